#!/usr/bin/env python3
"""Builds this machine's wheel and an archive of the program in dist/, and tries both. It needs maturin."""

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def try_out(command: list[str | Path], scratch: Path) -> None:
    out = Path(tempfile.mkdtemp(dir=scratch))
    subprocess.run([*command, ROOT / "examples/reduce/src", "-o", out], check=True, cwd=scratch)
    if "hipMallocManaged" not in (out / "reduce.hip").read_text(encoding="utf-8"):
        sys.exit(f"{command[0]} did not translate the example")


def pack_program(wheel: Path, version: str, scratch: Path) -> tuple[Path, Path]:
    """The archive, and the program in it."""
    folder = scratch / f"hipify-rs-{version}-{wheel.stem.split('-')[-1].split('.')[0]}"
    folder.mkdir()
    with zipfile.ZipFile(wheel) as files:
        (member,) = [name for name in files.namelist() if ".data/scripts/hipify-rs" in name]
        program = folder / Path(member).name
        program.write_bytes(files.read(member))
    program.chmod(0o755)
    for name in "README.md", "LICENSE":
        shutil.copy(ROOT / name, folder)
    kind = "zip" if program.suffix == ".exe" else "gztar"
    return Path(shutil.make_archive(str(folder), kind, scratch, folder.name)), program


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tag", help="fail unless this is v and the crate's version")
    parser.add_argument("--profile", default="release", help="cargo's profile")
    args = parser.parse_args()
    version = tomllib.loads((ROOT / "Cargo.toml").read_text(encoding="utf-8"))["package"]["version"]
    if args.tag and args.tag != f"v{version}":
        sys.exit(f"the tag is {args.tag}, but Cargo.toml has the version {version}")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        maturin: list[str | Path] = [sys.executable, "-m", "maturin", "build", "--profile", args.profile]
        subprocess.run([*maturin, "--compatibility", "pypi", "--out", scratch], check=True, cwd=ROOT)
        (wheel,) = scratch.glob("*.whl")
        archive, program = pack_program(wheel, version, scratch)
        try_out([program], scratch)
        subprocess.run([sys.executable, "-m", "venv", scratch / "venv"], check=True)
        python = scratch / "venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
        subprocess.run([python, "-m", "pip", "install", "--quiet", "--no-index", "--no-deps", wheel], check=True)
        try_out([python, "-m", "hipify_rs"], scratch)
        digest = archive.with_name(f"{archive.name}.sha256")
        digest.write_bytes(f"{hashlib.sha256(archive.read_bytes()).hexdigest()}  {archive.name}\n".encode())
        for file, folder in (wheel, "wheels"), (archive, "programs"), (digest, "programs"):
            (ROOT / "dist" / folder).mkdir(parents=True, exist_ok=True)
            print(shutil.copy(file, ROOT / "dist" / folder))


if __name__ == "__main__":
    main()
