#!/usr/bin/env python3
"""Generates trees of awkward shapes at two sizes, and judges how the CPU time of `check` grows and what reports hold.

HIPIFY_RS_BIN names a release build. It exits with 1 if a figure is over its limit.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

FACTOR = 4
# Linear time gives FACTOR, and quadratic time its square.
RATIO_LIMIT = 2 * FACTOR
# A shorter time says more about the start of a process than about growth.
LEAST_SECONDS = 0.05
PLACES = 100_000
MEGABYTE_LIMIT = 200

WARP_CODE = "__device__ int lane() { return __shfl_sync(1, 1, 1); }\n"
OWN_WIDTH = "#ifdef USE_ROCM\n#define WARP_SIZE 64\n#endif\n"
ERROR = "cudaFuncGetParamInfo(0, 0, 0, 0);"
# The rules ask what `HELPER` and the function's other declarations say about where it runs.
LOOKUP = "HELPER int f@(int x) { return x << warpSize; }\n__global__ void k@(int* p) { p[0] = f@(undeclared@); }\n"
BOUNDED = "static __global__ void k@() {}\nvoid run@() { k@<<<1, 64>>>(); }\n"

# Texts by path. Only `src` is checked.
Files = dict[str, str]


def includes(*names: str) -> str:
    return "".join(f'#include "{name}"\n' for name in names)


def numbered(text: str, number: int) -> str:
    return text.replace("@", str(number))


def chain(size: int, each: str = "", last: str = WARP_CODE, name: str = "src/h@.h") -> Files:
    files = {
        numbered(name, i): "#pragma once\n" + includes(Path(numbered(name, i + 1)).name) + numbered(each, i)
        for i in range(size)
    }
    return files | {numbered(name, size): "#pragma once\n" + last}


def diamonds(size: int) -> Files:
    sides = {f"src/{side}{i}.h": includes(f"h{i + 1}.h", f"g{i + 1}.h") for side in "hg" for i in range(size // 2)}
    return sides | {f"src/{side}{size // 2}.h": WARP_CODE for side in "hg"}


def fan(size: int, each: str = "", last: str = WARP_CODE) -> Files:
    leaves = {f"src/leaf{i}.h": numbered(each, i) for i in range(size)}
    return leaves | {"src/h0.h": includes(*(Path(name).name for name in leaves)) + last}


def units(size: int, text: str = "", suffix: str = "cu") -> Files:
    return {f"src/u{i}.{suffix}": includes("h0.h") + numbered(text, i) for i in range(size)}


SHAPES: dict[str, Callable[[int], Files]] = {
    "chain of units": lambda n: chain(n, name="src/h@.cu"),
    "chain of units outside SRC": lambda n: chain(n, name="out/h@.cu") | {"src/a.cu": includes("../out/h0.cu")},
    "own width, over a chain": lambda n: chain(n) | units(n, OWN_WIDTH),
    "own width, over a cycle": lambda n: chain(n, last=includes("h0.h") + WARP_CODE) | units(n, OWN_WIDTH),
    "own width, over diamonds": lambda n: diamonds(n) | units(n, OWN_WIDTH),
    "own width, over a fan": lambda n: fan(n, "#define LEAF@_HIP\n") | units(n, OWN_WIDTH),
    "host units over settings": lambda n: chain(n, "#define _GNU_SOURCE\n") | units(n, suffix="cpp"),
    "one macro tested along a chain": lambda n: chain(n, f"#if ON\n{ERROR}\n#endif\n#define ON 0\n", "#define ON 0\n"),
    "many macros tested along a chain": lambda n: chain(
        n, f"#if ON@\n{ERROR}\n#endif\n", "".join(f"#define ON{i} 0\n" for i in range(n))
    ),
    "undeclared names along a chain": lambda n: chain(n, LOOKUP),
    "names from the end of a chain": lambda n: chain(n, LOOKUP, "#define HELPER __device__\n"),
    "names along a cycle": lambda n: chain(n, LOOKUP, includes("h0.h") + "#define HELPER __device__\n"),
    "names from a fan": lambda n: fan(n, last="#define HELPER __device__\n") | units(n, LOOKUP),
    "bounded kernels over a chain": lambda n: chain(n) | units(n, BOUNDED),
    "bounded kernels in a fan": lambda n: fan(n, BOUNDED) | units(n),
    "bounded kernels in one file": lambda n: {"src/a.cu": "".join(numbered(BOUNDED, i) for i in range(n))},
    "error at the end of a chain": lambda n: chain(n, last=f"void f() {{ {ERROR} }}\n") | units(n),
    # Both sizes use up the budget of the units' walks.
    "error beside a fan": lambda n: fan(3 * n, last=f"void f() {{ {ERROR} }}\n") | units(3 * n),
    "error after foreign headers": lambda n: fan(4 * n, "#include <lib@.h>\n", f"#if ON\n{ERROR}\n#endif\n") | units(1),
    "error in a macro of all units": lambda n: (
        {"src/h0.h": f"#define FAIL {ERROR}\n"} | units(4 * n, "void f() { FAIL }\n")
    ),
}


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def check(files: Files, args: argparse.Namespace, report: str = "text") -> Cost:
    """The least of some rounds, as other work on the machine only adds to the CPU time."""
    binary = os.environ.get("HIPIFY_RS_BIN", "hipify-rs")
    with tempfile.TemporaryDirectory(dir=args.storage) as work:
        for name, text in files.items():
            Path(work, name).parent.mkdir(parents=True, exist_ok=True)
            Path(work, name).write_text(text)
        costs = [measure([binary, "check", f"{work}/src", "--format", report]) for _ in range(args.rounds)]
    return Cost(min(cost.seconds for cost in costs), min(cost.megabytes for cost in costs))


def measure(command: list[str]) -> Cost:
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in (0, 1):
        sys.exit(f"{' '.join(command)} exited with {child.returncode}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)


def judge(line: str, value: float, limit: float) -> bool:
    print(f"{line}   at most {limit}{'' if value <= limit else '   MISSED'}", flush=True)
    return value <= limit


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--size", type=int, default=2000, help="about how many files the smaller trees have")
    parser.add_argument("--only", default="", help="only the shapes and reports that match this pattern")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--storage", default="/dev/shm", help="a memory-backed folder")
    args = parser.parse_args()
    results = []
    # These go first, because a child's peak memory is at least what this process had when it started the child.
    many_places = {f"src/u{i}.cu": f"void f() {{\n{f'{ERROR}{os.linesep}' * 100}}}\n" for i in range(PLACES // 100)}
    for report in ("sarif", "json", "github", "html"):
        name = f"{report}, {PLACES:,} places"
        if re.search(args.only, name):
            peak = check(many_places, args, report).megabytes
            results.append(judge(f"{name:<52}{peak:5.0f} MB", peak, MEGABYTE_LIMIT))
    for name, shape in SHAPES.items():
        if re.search(args.only, name):
            small, large = (check(shape(size), args).seconds for size in (args.size, FACTOR * args.size))
            ratio = large / max(small, LEAST_SECONDS)
            results.append(judge(f"{name:<34}{small:6.2f} s {large:6.2f} s {ratio:5.1f} x ", ratio, RATIO_LIMIT))
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
