import os

# Python on Windows does not look for an extension's DLLs on PATH.
if os.name == "nt" and "HIP_PATH" in os.environ:
    os.add_dll_directory(os.path.join(os.environ["HIP_PATH"], "bin"))

from ._C import warp_sum

__all__ = ["warp_sum"]
