import sys
from pathlib import Path

# The tests read the tables with the generator's own code.
sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
