#!/usr/bin/env python3
"""Runs hipify-rs on small inputs that other translators get wrong: run.py [FOLDER...]

A case is a folder with the input under in/ and an expect.txt of these lines:

    # text              why the case exists
    link NAME TARGET    a symbolic link to make first
    root DIR            the folder to translate (default: in/ itself)
    include DIR         passed as -I, in order
    compile FILE        its translation must compile to an object for gfx942, with only OUT/hipify.flags, if any
    run FILE            `hipify-rs simulate FILE` exits with 0: the program is right at 32 and at 64 lanes
    has FILE TEXT       its translation contains TEXT
    lacks FILE TEXT     its translation does not
    quiet               hipify-rs reports no error
    reports TEXT        hipify-rs prints TEXT, and exits with 0 or 1
    ported-or-reports CUDA HIP    hipify-rs prints the name CUDA, or else k.cu's translation does not call HIP
    rocm X.Y            translate for this ROCm, and not for the installed one

Paths after `link` and `root` are relative to in/; other paths are relative to the root. In every case the input
must be left as it was. HIPIFY_RS_BIN names the binary and ROCM_PATH a ROCm from scripts/toolchains.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SETTINGS = {"#", "link", "root", "include", "rocm"}
KEYS = SETTINGS | {"compile", "run", "has", "lacks", "quiet", "reports", "ported-or-reports"}
NAMED = os.environ.get("HIPIFY_RS_BIN", "hipify-rs")
# Simulations run in the case's folder.
PROGRAM = os.path.abspath(NAMED) if os.sep in NAMED else NAMED


def contents(folder: Path) -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def first_fault(case: Path, work: Path) -> str | None:
    lines = [line.split(" ", 1) for line in (case / "expect.txt").read_text("utf-8").splitlines()]

    if unknown := {line[0] for line in lines} - KEYS:
        return f"expect.txt has the unknown key {min(unknown)}"

    def values(key: str) -> list[str]:
        return [line[1] for line in lines if line[0] == key]

    def translation(name: str) -> Path:
        return out / re.sub(r"\.cu$", ".hip", name)

    shutil.copytree(case / "in", work / "in", copy_function=shutil.copyfile)
    for name, target in (value.split(" ", 1) for value in values("link")):
        (work / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (work / "in" / name).symlink_to(target)
    root, out = Path(work, "in", *values("root")), work / "out"
    before = contents(work / "in")
    command: list[str | Path] = [PROGRAM, root, "-o", out, *(f"--rocm={it}" for it in values("rocm"))]
    try:
        done = subprocess.run(command + [f"-I{root / d}" for d in values("include")], capture_output=True, timeout=20)
    except subprocess.TimeoutExpired:
        return "no answer in 20 s"
    printed = (done.stdout + done.stderr).decode(errors="replace")
    if done.returncode not in ((0, 1) if values("reports") else (0,)):
        return f"exit {done.returncode}: {printed.strip()[-120:]}"
    if contents(work / "in") != before:
        return "the input changed"
    if ["quiet"] in lines and "error[" in printed:
        return "reported: " + str(re.findall(r"error\[.*", printed)[0][:120])
    for text in values("reports"):
        if text not in printed:
            return f"not reported: {text}"
    for cuda, hip in (value.split() for value in values("ported-or-reports")):
        if cuda not in printed and re.search(rf"\b{hip}\(\)", re.sub("//.*", "", translation("k.cu").read_text())):
            return f"neither ported nor reported: {cuda}"
    for key in ("has", "lacks"):
        for name, text in (value.split(" ", 1) for value in values(key)):
            if not translation(name).exists():
                return f"no translation of {name}"
            if (text.encode() in translation(name).read_bytes()) != (key == "has"):
                return f"expected: {name} {key} {text}"
    hipcc = [str(Path(os.environ["ROCM_PATH"], "bin/hipcc")), "--offload-arch=gfx942", "-std=c++17", "-O1", "-w", "-c"]
    if (out / "hipify.flags").exists():
        hipcc.append(f"@{out / 'hipify.flags'}")
    for name in values("compile"):
        command = [
            *hipcc,
            *(f"-I{out / d}" for d in values("include")),
            "-x",
            "hip",
            translation(name),
            "-o",
            work / "k.o",
        ]
        built = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if built.returncode:
            return f"{name}: " + str((re.findall(r"error: (.*)", built.stderr) or [built.stderr])[0][:120])
    return next(filter(None, (simulated_fault(name, root, work) for name in values("run"))), None)


def simulated_fault(name: str, root: Path, work: Path) -> str | None:
    command: list[str | Path] = [PROGRAM, "simulate", name, "-o", work / "simulated"]
    try:
        ran = subprocess.run(command, cwd=root, stdin=subprocess.DEVNULL, capture_output=True, timeout=180)
    except subprocess.TimeoutExpired:
        return f"{name}: the simulation did not end in 180 s"
    said = " ".join((ran.stdout + ran.stderr).decode(errors="replace").split())
    return f"{name}: simulate exits with {ran.returncode}: {said[-120:]}" if ran.returncode else None


def check(case: Path) -> str | None:
    with tempfile.TemporaryDirectory() as work:
        return first_fault(case, Path(work))


def main() -> int:
    folders = [Path(folder) for folder in sys.argv[1:]] or [Path(__file__).parent]
    cases = sorted(path.parent for folder in folders for path in folder.rglob("expect.txt"))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        faults = {case: fault for case, fault in zip(cases, pool.map(check, cases), strict=True) if fault}
    for case, fault in faults.items():
        print(f"{case.name}: {fault}")
    print(f"{len(cases) - len(faults)} of {len(cases)} cases hold")
    return 1 if faults or not cases else 0


if __name__ == "__main__":
    sys.exit(main())
