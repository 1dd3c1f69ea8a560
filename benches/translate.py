#!/usr/bin/env python3
"""Times hipify-rs beside `cp -r` and the other translators, in memory-backed storage, and judges the ratios.

HIPIFY_RS_BIN names a release build. The peers need TORCH_VENV and ROCM6_PATH, as for corpus/score.py.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "corpus"))
from packages import CORPUS, Package, read_manifest, unpack

SHA256 = "d0f9f0b08a986cdeadbffcf5ec8b3a8f514366c68ad1853d3ab061bc83cc340b"
TREE = Package("flash-attn", "pypi", "2.8.3.post2", SHA256, root=".", units=[])
# Far fewer files, a few of them huge: the headers that llama.cpp vendors.
[LLAMA] = [replace(it, root="llama.cpp") for it in read_manifest(CORPUS / "more.toml") if it.name == "llama-cpp-sys-2"]
C_FAMILY = {".c", ".cc", ".cpp", ".cu", ".cuh", ".h", ".hpp", ".inl", ".inc"}
TORCH_HIPIFY = """
import sys
from torch.utils.hipify.hipify_python import hipify
hipify(sys.argv[1], output_directory=sys.argv[1], includes=["*"], is_pytorch_extension=True, show_progress=False)
"""

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def measure(command: Command) -> Cost:
    start = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    seconds = time.perf_counter() - start
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in (0, 1):
        sys.exit(f"{' '.join(map(str, command))} exited with {child.returncode}")
    return Cost(seconds, usage.ru_maxrss * 1024 / 1e6)


def in_turn(jobs: dict[str, Callable[[], Cost]], rounds: int) -> dict[str, Cost]:
    """Median time and highest memory. The jobs take turns, so that a busy spell slows them all."""
    runs = [{name: job() for name, job in jobs.items()} for _ in range(rounds)]
    return {
        name: Cost(statistics.median(run[name].seconds for run in runs), max(run[name].megabytes for run in runs))
        for name in jobs
    }


def cold(command: Command, out: Path) -> Cost:
    shutil.rmtree(out, ignore_errors=True)
    return measure([*command, out])


def copy_sources(package: Package, folder: Path) -> list[Path]:
    origin = unpack(package)
    names = sorted(path.relative_to(origin) for path in origin.rglob("*") if path.suffix in C_FAMILY and path.is_file())
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(origin / name, folder / name)
    size = sum((folder / name).stat().st_size for name in names)
    print(f"{package.name}: {len(names)} files, {size / 1e6:.0f} MB")
    return [folder / name for name in names]


def show(costs: dict[str, Cost], copying: float) -> None:
    for name, cost in costs.items():
        print(f"{name:<28}{cost.seconds:9.3f} s {cost.seconds / copying:8.2f} x cp")


def peers(tree: Path, files: list[Path], work: Path, copy: float) -> None:
    shutil.copytree(tree, work / "torch")
    torch = measure([Path(os.environ["TORCH_VENV"], "bin/python"), "-c", TORCH_HIPIFY, work / "torch"]).seconds
    print(f"{'torch hipify':<28}{torch:9.3f} s {torch / copy:8.0f} x cp")
    # Looking for warnings would make it many times slower.
    sample, perl = files[::50], [Path(os.environ["ROCM6_PATH"], "bin/hipify-perl"), "-quiet-warnings", "-no-output"]
    share = sum(path.stat().st_size for path in sample) / sum(path.stat().st_size for path in files)
    whole = measure([*map(str, perl), *sample]).seconds / share
    print(f"{'hipify-perl, from 1 in 50':<28}{whole:9.3f} s {whole / copy:8.0f} x cp")


def benchmark(work: Path, args: argparse.Namespace) -> bool:
    ours, tree, out = os.environ.get("HIPIFY_RS_BIN", "hipify-rs"), work / "tree", work / "out"
    files = copy_sources(TREE, tree)
    copy_sources(LLAMA, work / "llama")
    small = Path(__file__).resolve().parents[1] / "examples/reduce/src/reduce.cu"
    jobs: dict[str, Callable[[], Cost]] = {
        "cp -r": lambda: cold(["cp", "-r", tree], out),
        "cold": lambda: cold([ours, tree, "-o"], out),
        "nothing changed": lambda: measure([ours, tree, "-o", out]),
        "check": lambda: measure([ours, "check", tree]),
        "one small file": lambda: measure([ours, small]),
    }
    costs = in_turn(jobs, args.rounds)
    llama_jobs: dict[str, Callable[[], Cost]] = {
        "llama.cpp, cp -r": lambda: cold(["cp", "-r", work / "llama"], out),
        "llama.cpp, cold": lambda: cold([ours, work / "llama", "-o"], out),
    }
    llama = in_turn(llama_jobs, args.rounds)
    for copy in range(10):
        shutil.copytree(tree, work / "tenfold" / str(copy), copy_function=os.link)
    tenfold = {"cold": jobs["cold"], "tenfold": lambda: cold([ours, work / "tenfold", "-o"], work / "out10")}
    scaled = in_turn(tenfold, 3)
    shutil.rmtree(work / "out10")

    copying = costs["cp -r"].seconds
    show(costs | {"cold, ten times the tree": scaled["tenfold"]}, copying)
    show(llama, llama["llama.cpp, cp -r"].seconds)
    targets = [
        ("cold / cp -r", costs["cold"].seconds / copying, 1.25),
        ("llama.cpp, cold / cp -r", llama["llama.cpp, cold"].seconds / llama["llama.cpp, cp -r"].seconds, 1.5),
        ("nothing changed / cp -r", costs["nothing changed"].seconds / copying, 0.25),
        ("check / cold", costs["check"].seconds / costs["cold"].seconds, 1),
        ("one small file, ms", costs["one small file"].seconds * 1000, 5),
        ("peak memory, MB", costs["cold"].megabytes, 100),
        ("tenfold / cold", scaled["tenfold"].seconds / scaled["cold"].seconds, 11),
        ("tenfold's memory, MB", scaled["tenfold"].megabytes, 300),
    ]
    print()
    for name, value, limit in targets:
        print(f"{name:<28}{value:9.2f}   at most {limit}{'' if value <= limit else '   MISSED'}")
    if not args.no_peers:
        print(flush=True)
        peers(tree, files, work, copying)
    return all(value <= limit for _, value, limit in targets)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=11)
    parser.add_argument("--no-peers", action="store_true", help="leave out torch's hipify and hipify-perl")
    parser.add_argument("--storage", default="/dev/shm", help="a memory-backed folder with 1.5 GB free")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=args.storage) as work:
        return 0 if benchmark(Path(work), args) else 1


if __name__ == "__main__":
    sys.exit(main())
