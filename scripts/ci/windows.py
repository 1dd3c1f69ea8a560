#!/usr/bin/env python3
"""Runs the tests as Windows programs: `cargo test`, and then tests/windows against the wheel.

On Linux it uses Wine, and needs maturin and the environment of `scripts/toolchains/windows.sh DIR --python`.
On Windows it needs maturin, CMake, ninja, setuptools and pytest, and a real drive D:. It is meant for a CI machine,
where it leaves behind the folders C:\\ci and D:\\ci, the drives B: and N:, a share for this user, and the wheel.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WINE = os.name != "nt"
TARGET = ["--target", "x86_64-pc-windows-gnu"] if WINE else []
#: For each real drive, one folder's own name and then its aliases.
DRIVES = [[r"C:\ci\checkouts\work", r"B:\work", r"C:\ci\junction"], [r"D:\ci"]]
SHARE = [r"\\localhost\hipify\work", r"N:\work"]


def run(*command: str | Path, **variables: str) -> None:
    """Windows Python under Wine needs pipes for its standard streams."""
    print("+", *command, flush=True)
    pipe = subprocess.PIPE
    env = os.environ | variables
    with subprocess.Popen(command, cwd=ROOT, env=env, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT) as child:
        assert child.stdin and child.stdout
        child.stdin.close()
        for line in child.stdout:
            sys.stdout.buffer.write(line)
            sys.stdout.buffer.flush()
    if child.returncode:
        sys.exit(f"{command[0]} exited with {child.returncode}")


def windows_drives() -> list[list[str]]:
    for real, *_ in DRIVES:
        os.makedirs(real, exist_ok=True)
    if not os.path.exists(r"B:\work"):
        run("subst", "B:", r"C:\ci\checkouts")
    if not os.path.exists(r"C:\ci\junction"):
        run("cmd", "/c", "mklink", "/J", r"C:\ci\junction", r"C:\ci\checkouts\work")
    if not os.path.exists(r"N:\work"):
        os.makedirs(r"D:\ci\shared\work", exist_ok=True)
        run("net", "share", r"hipify=D:\ci\shared", f"/grant:{os.environ['USERNAME']},FULL")
        run("net", "use", "N:", r"\\localhost\hipify", "/persistent:no")
    return [*DRIVES, SHARE]


def wine_drives() -> list[list[str]]:
    """Wine's `subst` and `mklink` do nothing. These links resolve as those would, but for `B:\\` itself."""
    prefix = Path(os.environ["WINEPREFIX"])
    for folder in "drive_c/ci/checkouts/work", "drive_b", "drive_d/ci":
        (prefix / folder).mkdir(parents=True, exist_ok=True)
    links = {
        "drive_b/work": "../drive_c/ci/checkouts/work",
        "drive_c/ci/junction": "checkouts/work",
        "dosdevices/b:": "../drive_b",
        "dosdevices/d:": "../drive_d",
    }
    for name, target in links.items():
        (prefix / name).unlink(missing_ok=True)
        (prefix / name).symlink_to(target)
    return DRIVES


def spelled(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\") if WINE else str(path)


def test_wheel(scratch: Path, pytest_args: list[str]) -> None:
    python = ["wine", r"C:\venv\Scripts\python.exe"] if WINE else [sys.executable]
    run("maturin", "build", "--profile", "dev", *TARGET, "--compression-method", "stored", "--out", scratch)
    (wheel,) = scratch.glob("*.whl")
    run(*python, "-m", "pip", "install", "--quiet", "--no-index", "--no-deps", "--force-reinstall", spelled(wheel))
    recorder = scratch / "recorder.exe"
    sysroot = os.environ["CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUSTFLAGS"].split() if WINE else []
    run("rustc", "--edition=2024", "-Cstrip=symbols", *TARGET, *sysroot, "tests/windows/recorder.rs", "-o", recorder)
    drives = json.dumps(wine_drives() if WINE else windows_drives())
    pytest = ["-m", "pytest", "-p", "no:cacheprovider", "tests/windows", *pytest_args]
    run(*python, *pytest, DRIVES=drives, RECORDER=spelled(recorder), PYTHONUTF8="1", PYTHONDONTWRITEBYTECODE="")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--wheel-only", action="store_true", help="leave out `cargo test`; other flags go to pytest")
    args, pytest_args = parser.parse_known_args()
    if WINE and "WINEPREFIX" not in os.environ:
        sys.exit("WINEPREFIX is not set: run `scripts/toolchains/windows.sh DIR --python`, and source DIR/env.sh")
    if not args.wheel_only:
        run("cargo", "test", "--locked", "--quiet", "--no-fail-fast", *TARGET)
    with tempfile.TemporaryDirectory() as scratch:
        test_wheel(Path(scratch), pytest_args)


if __name__ == "__main__":
    main()
