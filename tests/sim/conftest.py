import os

import simulator

# The tests leave the user's own cache alone, and all share one runtime for each ROCm.
os.environ["XDG_CACHE_HOME"] = os.path.join(os.environ.get("HIPIFY_CACHE") or simulator.REPOSITORY / ".cache", "user")
