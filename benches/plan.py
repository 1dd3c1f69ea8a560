#!/usr/bin/env python3
"""Times planning 5,000 units, and a build with nothing to do, beside `cp -r` and a bare ninja.

HIPIFY_RS_BIN names a release build. ninja must be on PATH. The compiler is a stand-in that writes empty files.
"""

import argparse
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

UNITS, HEADERS, LIMIT = 5000, 50, 0.5
UNIT = """#include "common{header}.h"
__global__ void scale{index}(float* x) {{ x[threadIdx.x] *= {index}; }}
cudaError_t launch{index}(float* x, cudaStream_t s) {{
    scale{index}<<<1, 64, 0, s>>>(x);
    return cudaGetLastError();
}}
"""
#: It reports its own header and forty of the system's, so that ninja has dependencies to check.
COMPILER = """#!/bin/sh
while [ $# -gt 0 ]; do
    case $1 in -o) out=$2 ;; -MF) depfile=$2 ;; -c) source=$2 ;; @*) out=libk.so ;; esac
    shift
done
: >"$out"
[ -z "$depfile" ] || echo "$out: $source _external/_up1/include/common0.h {system}" >"$depfile"
"""

Command = Sequence[str | Path]


def write_project(work: Path) -> None:
    system = [work / f"rocm/include/hip/part{index}.h" for index in range(40)]
    files = dict.fromkeys(system, "")
    files |= {work / f"include/common{index}.h": "#include <cuda_runtime.h>\n" for index in range(HEADERS)}
    for index in range(UNITS):
        files[work / f"src/part{index // 100}/unit{index}.cu"] = UNIT.format(index=index, header=index % HEADERS)
    files[work / "rocm/bin/amdclang++"] = COMPILER.replace("{system}", " ".join(map(str, system)))
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    (work / "rocm/bin/amdclang++").chmod(0o755)


def processor_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(command: Command, work: Path, afresh: str | None = None, says: str = "") -> tuple[float, float]:
    """Seconds on the clock, and of the processors."""
    if afresh:
        shutil.rmtree(work / afresh, ignore_errors=True)
    start, used = time.perf_counter(), processor_time()
    done = subprocess.run(command, cwd=work, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    cost = time.perf_counter() - start, processor_time() - used
    if done.returncode or says not in done.stdout:
        sys.exit(f"{' '.join(map(str, command))} exited with {done.returncode}:\n{done.stdout[-2000:]}")
    return cost


def benchmark(work: Path, rounds: int) -> bool:
    ours = os.path.abspath(shutil.which(os.environ.get("HIPIFY_RS_BIN", "hipify-rs")) or "hipify-rs")
    write_project(work)
    request = ["src", "-Iinclude", "--link", "libk.so", "--arch", "gfx942", "--rocm-path", "rocm", "-o"]
    measure([ours, "build", *request, "out"], work)
    idle = "no work to do"
    jobs: dict[str, tuple[Command, str | None, str]] = {
        "cp -r": (["cp", "-r", "src", "copy"], "copy", ""),
        "plan, from nothing": ([ours, "plan", *request, "fresh"], "fresh", f"compile {UNITS} files"),
        "ninja, nothing to do": (["ninja", "-C", "out"], None, idle),
        "build, nothing to do": ([ours, "build", *request, "out"], None, idle),
    }
    runs = [{name: measure(job[0], work, *job[1:]) for name, job in jobs.items()} for _ in range(rounds)]
    wall, used = ({name: statistics.median(run[name][at] for run in runs) for name in jobs} for at in (0, 1))
    peers = {"plan, from nothing": "cp -r", "build, nothing to do": "ninja, nothing to do"}
    for name in jobs:
        line = f"{name:<24}{wall[name]:7.3f} s {used[name]:7.3f} s of CPU"
        if name in peers:
            line += f"{wall[name] / wall[peers[name]]:7.1f} x {peers[name].split(',')[0]}"
            line += f"   at most {LIMIT} s{'' if wall[name] <= LIMIT else '   MISSED'}"
        print(line)
    return all(wall[name] <= LIMIT for name in peers)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=11)
    parser.add_argument("--storage", default="/dev/shm", help="where the files go; it must let programs run")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=args.storage) as work:
        return 0 if benchmark(Path(work), args.rounds) else 1


if __name__ == "__main__":
    sys.exit(main())
