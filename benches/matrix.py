#!/usr/bin/env python3
"""Counts the instructions and matrix cycles of one turn of a GEMM's main loop, in the GPU's assembly at -O3.

It compares the translations of matrix/gemm.cu with their emulation, and with matrix/by_hand.hip. HIPIFY_RS_BIN and
ROCM_PATH name the tools. It exits with 1 if a translation takes more than a fifth of its emulation's instructions.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ARCHITECTURES = {"gfx90a": "cdna2", "gfx942": "cdna3", "gfx1100": "rdna3", "gfx1201": "rdna4"}
LIMIT = 1 / 5
# Lines of assembly, by function.
Functions = dict[str, list[str]]


def compiled(source: Path, gpu: str, *flags: str) -> Functions:
    clang = Path(os.environ["ROCM_PATH"], "bin/amdclang++")
    command = [str(clang), f"--offload-arch={gpu}", "-O3", "--offload-device-only", "-S", *flags, str(source), "-o-"]
    text = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    bodies = re.findall(r"^(\w+): *; @(.*?)^\.Lfunc_end", text, re.MULTILINE | re.DOTALL)
    return {name: re.findall(r"^(\.LBB\w+:.*|\t[a-z].*)", body, re.MULTILINE) for name, body in bodies}


def one_turn(lines: list[str]) -> list[str]:
    """The way from the loop's head back to it that has the most matrix instructions, and of those the shortest."""
    labels = {line.split(":")[0]: at for at, line in enumerate(lines) if line.startswith(".")}
    head = next(at for at, line in enumerate(lines) if "Loop Header" in line)
    best: dict[int, tuple[int, int, list[str]] | None] = {}

    def onward(start: int, is_first: bool = False) -> tuple[int, int, list[str]] | None:
        if start == head and not is_first:
            return 0, 0, []
        if start not in best:
            best[start] = None
            end = next((at for at in range(start + 1, len(lines)) if re.match(r"\.|\ts_c?branch", lines[at])), None)
            is_branch = lines[start].startswith(("\ts_branch", "\ts_cbranch"))
            targets = [labels[lines[start].split()[-1]]] if is_branch else []
            block = lines[start:end]
            ways = [(onward(target), lines[start : start + 1]) for target in targets]
            if end and not lines[start].startswith("\ts_branch") and "\ts_endpgm" not in block:
                ways.append((onward(end), block))
            scored = [(way[0] - len(matrix(own)), way[1] + len(own), own + way[2]) for way, own in ways if way]
            best[start] = min(scored, default=None)
        return best[start]

    way = onward(head, is_first=True)
    assert way
    return [line for line in way[2] if line.startswith("\t")]


def matrix(lines: list[str]) -> list[str]:
    return [line.split()[0] for line in lines if re.match(r"\tv_(mfma|wmma)", line)]


def count(functions: Functions, kernel: str, gpu: str) -> tuple[int, int]:
    """Instructions, with those of the one function that the loop may call, and matrix cycles."""
    table = (HERE.parent / "src/simulate/matrices.tsv").read_text().splitlines()
    rows = [line.split("\t") for line in table if not line.startswith("#")]
    # gfx90a's instruction for floats is in the table under gfx942's name.
    known = {row[1].replace("_", ""): int(row[6]) for row in rows if row[0] == "cdna3"}
    known |= {row[1].replace("_", ""): int(row[6]) for row in rows if row[0] == ARCHITECTURES[gpu]}
    turn = one_turn(functions[kernel])
    called = sum(len(lines) for name, lines in functions.items() if name.startswith("_Z"))
    calls = sum(line.startswith("\ts_swappc") for line in turn)
    return len(turn) + calls * called, sum(known[name.replace("_", "")] for name in matrix(turn))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--arch", nargs="+", choices=ARCHITECTURES, default=["gfx942", "gfx1100"])
    is_met = True
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder)
        subprocess.run([os.environ["HIPIFY_RS_BIN"], str(HERE / "matrix/gemm.cu"), "-qo", folder], check=True)
        flags = f"@{out}/hipify.flags"
        for gpu in parser.parse_args().arch:
            ours = compiled(out / "gemm.hip", gpu, flags)
            # The guards of the headers for matrix cores leave them out.
            emulated = compiled(out / "gemm.hip", gpu, flags, "-DHIPIFY_MATRIX_MFMA_H", "-DHIPIFY_MATRIX_WMMA_H")
            by_hand, its_cycles = count(compiled(HERE / "matrix/by_hand.hip", gpu), "by_hand", gpu)
            print(f"{gpu:8} by hand    {by_hand:5} instructions {its_cycles:5} matrix cycles")
            for kernel in ["with_mma", "with_wmma"]:
                (size, cycles), (slow, _) = count(ours, kernel, gpu), count(emulated, kernel, gpu)
                ratios = f"1/{slow / size:.1f} of the emulation's {slow}, {size / by_hand:.1f} times by hand"
                print(f"{gpu:8} {kernel:10} {size:5} instructions {cycles:5} matrix cycles: {ratios}")
                is_met &= size <= LIMIT * slow
            size, cycles = count(compiled(out / "gemm.hip", gpu, flags, "-DHIPIFY_WMMA_NATIVE_H"), "with_wmma", gpu)
            print(f"{gpu:8} with_wmma  {size:5} instructions {cycles:5} matrix cycles if it kept NVIDIA's layout")
    return int(not is_met)


if __name__ == "__main__":
    sys.exit(main())
