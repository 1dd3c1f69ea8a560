#!/usr/bin/env python3
"""Times compiles that use no CUDA through a toolkit's g++ and with the real one, and judges the ratios.

HIPIFY_RS_BIN names a release build, and ROCM_PATH a ROCm.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = 15
USUAL = "".join(f"#include <{name}>\n" for name in ("algorithm", "iostream", "map", "string", "vector"))
#: Each source, with the ratio that it may reach.
SOURCES = {
    "empty": ("", 2.0),
    "usual": (USUAL + '#include "0.h"\n', 1.1),
    "names CUDA in a dead arm": (USUAL + '#include "0.h"\n#ifdef GPU\n#include <cuda_runtime.h>\n#endif\n', 1.3),
}


def seconds(compiler: str, top: Path) -> float:
    start = time.perf_counter()
    subprocess.run([compiler, "-O2", "-Iinclude", "-c", "a.cpp"], cwd=top, check=True)
    return time.perf_counter() - start


def write_headers(folder: Path, count: int) -> None:
    folder.mkdir()
    for number in range(count):
        functions = "".join(f"inline int f{number}_{i}(int a) {{ return a + {i}; }}\n" for i in range(50))
        next_one = f'#include "{number + 1}.h"\n' if number + 1 < count else ""
        (folder / f"{number}.h").write_text(f"#pragma once\n{next_one}{functions}")


def main() -> int:
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        top = Path(folder)
        subprocess.run([os.environ.get("HIPIFY_RS_BIN", "hipify-rs"), "toolkit", top / "cuda"], check=True)
        write_headers(top / "include", 50)
        for name, (source, limit) in SOURCES.items():
            (top / "a.cpp").write_text(source)
            rounds = [(seconds("g++", top), seconds(f"{top}/cuda/bin/g++", top)) for _ in range(ROUNDS)]
            real, ours = map(statistics.median, zip(*rounds, strict=True))
            missed |= ours / real > limit
            print(f"{name}: {ours:.3f} s, {ours / real:.2f} times g++'s {real:.3f} s (limit {limit})")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
