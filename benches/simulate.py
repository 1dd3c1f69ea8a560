#!/usr/bin/env python3
"""Times two kernels in the simulator beside the same work as plain loops on one core, and judges the ratios.

HIPIFY_RS_BIN names a release build, and ROCM_PATH a ROCm.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SOURCE = Path(__file__).with_suffix(".cu").resolve()
LIMITS = {"addition": 200, "tiles": 10}


def simulate(out: str) -> tuple[float, str]:
    command = [os.environ.get("HIPIFY_RS_BIN", "hipify-rs"), "simulate", str(SOURCE), "-o", out, "--arch=gfx942", "-q"]
    start = time.perf_counter()
    printed = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    return time.perf_counter() - start, printed


def main() -> int:
    with tempfile.TemporaryDirectory() as out:
        (first, _), (again, printed) = simulate(out), simulate(out)
    print(f"the command: {first:.1f} s at first, and {again:.1f} s again")
    missed = False
    for name, simulated, plain in map(str.split, printed.splitlines()):
        ratio = float(simulated) / float(plain)
        missed |= ratio > LIMITS[name]
        print(f"{name}: {float(simulated):.3f} s, {ratio:.0f} times the loop's time (limit {LIMITS[name]})")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
