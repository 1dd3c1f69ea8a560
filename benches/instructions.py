#!/usr/bin/env python3
"""Compares what two builds of hipify-rs cost the corpus's kernels, in instructions of the GPU's assembly at -O3.

    instructions.py BEFORE AFTER

Each translation is compiled with its own hipify.flags. ROCM_PATH and TORCH_VENV are as for corpus/score.py. A build's
assembly is kept in the cache, so only a new one takes time. It exits with 1 if the median kernel grows by more than 2%.
"""

import argparse
import hashlib
import os
import re
import statistics
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "corpus"))
import score
from packages import CACHE, CORPUS, Package, read_manifest, unpack

MEDIAN_LIMIT = 1.02
NOTABLE = 1.15
FUNCTION = re.compile(r"^([\w$.]+): +; @.*?^\.Lfunc_end\d+:", re.MULTILINE | re.DOTALL)
INSTRUCTION = re.compile(r"^\t[a-z]", re.MULTILINE)

# Instructions, by package, unit and kernel.
Counts = dict[tuple[str, str, str], int]


def kernels(assembly: str) -> dict[str, int]:
    names = set(re.findall(r"\.amdhsa_kernel (\S+)", assembly))
    sizes = {found[1]: len(INSTRUCTION.findall(found[0])) for found in FUNCTION.finditer(assembly) if found[1] in names}
    # An inferred bound makes a kernel static, which changes its symbol.
    demangled = subprocess.check_output(["c++filt"], input="\n".join(sizes), text=True).splitlines()
    return dict(zip(demangled, sizes.values(), strict=True))


def count(binary: Path, package: Package, args: argparse.Namespace) -> Counts:
    build = hashlib.sha256(binary.read_bytes() + os.environ["ROCM_PATH"].encode()).hexdigest()[:12]
    folder = CACHE / "instructions" / f"{build}-{args.arch}" / package.name
    units = [unit for unit in score.recorded_kernels(args.manifest)[package.name] if re.search(args.unit, unit)]
    os.environ["HIPIFY_RS_BIN"] = str(binary.resolve())
    files = score.translate("hipify-rs", package, unpack(package), folder / "tree", units, args.arch)
    compiler = score.compiler("hipify-rs", package, folder / "tree", args.arch)

    def one(unit: str) -> Counts:
        assembly = folder / (unit.replace("/", "-") + ".s")
        if not assembly.exists():
            done = score.run([*compiler, "-O3", "--cuda-device-only", "-S", files[unit], "-o", assembly], 1800)
            if done.returncode:
                sys.exit(f"{package.name}/{unit} does not compile with {binary}:\n{done.stderr[-2000:]}")
        return {(package.name, unit, name): size for name, size in kernels(assembly.read_text()).items()}

    with ThreadPoolExecutor(args.jobs) as pool:
        return {kernel: size for counts in pool.map(one, units) for kernel, size in counts.items()}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("before", type=Path)
    parser.add_argument("after", type=Path)
    parser.add_argument("--manifest", type=Path, default=CORPUS / "packages.toml")
    parser.add_argument("--package", default="", help="only packages that match this pattern")
    parser.add_argument("--unit", default="", help="only units that match this pattern")
    parser.add_argument("--arch", default="gfx942")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    args = parser.parse_args()
    before: Counts = {}
    after: Counts = {}
    for package in read_manifest(args.manifest):
        if re.search(args.package, package.name):
            before |= count(args.before, package, args)
            after |= count(args.after, package, args)
    ratios = {kernel: after[kernel] / size for kernel, size in before.items() if kernel in after}
    notable = sorted(kernel for kernel, ratio in ratios.items() if ratio > NOTABLE)
    for kernel in notable:
        print(f"{ratios[kernel] - 1:+6.0%} {before[kernel]:6} -> {after[kernel]:6}", *kernel)
    median = statistics.median(ratios.values())
    total = sum(after[kernel] for kernel in ratios) / sum(before[kernel] for kernel in ratios)
    print(f"{len(ratios)} kernels, and {len(before.keys() ^ after.keys())} that only one build has")
    print(f"median {median - 1:+.2%}, sum {total - 1:+.2%}; {len(notable)} grew by more than {NOTABLE - 1:.0%}")
    return int(median > MEDIAN_LIMIT)


if __name__ == "__main__":
    sys.exit(main())
