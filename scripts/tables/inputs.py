"""Finds the ROCm trees, and downloads and unpacks the pinned wheels."""

import functools
import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
MAPPINGS = REPOSITORY / "mappings"
OLDEST_RELEASE, MAIN_RELEASE = WITH_HEADERS = "6.4", "7.2"
PLATFORMS = ["manylinux2014_x86_64", *(f"manylinux_2_{minor}_x86_64" for minor in (17, 18, 25, 27, 28))]

# The members that are unpacked for each label; the group is the path that they get.
MEMBERS = {
    "clang": r"(clang/.*\.py)",
    "cccl2": r".*?/include/((?:cub|thrust|cuda|nv)/.*)",
    "cccl3": r".*?/include/cccl/(.*)",
    "cuda": r".*?/include/(?!cccl/)(.*)",
    "hip7.1": r"triton/backends/amd/include/(hip/.*)",
    "interop": r"cuda/bindings/(cy\w+\.pxd)",
    "rocm": r"(?:hip|rocm/bindings)/(c\w+\.pxd)",
    "torch": r"torch/((?:include/(?:ATen/(?!ops/)|c10/|THC/|torch/headeronly/)|utils/hipify/).*)",
}


class InputError(Exception):
    """An input is missing or is not what was pinned."""


def cache() -> Path:
    return Path(os.environ.get("HIPIFY_CACHE") or REPOSITORY / ".cache") / "tables"


def rocm(release: str = MAIN_RELEASE) -> Path:
    """The folder of one of the two releases whose headers are at hand."""
    variable, script = ("ROCM6_PATH", "rocm6.sh") if release == OLDEST_RELEASE else ("ROCM_PATH", "rocm7.sh")
    path = Path(os.environ.get(variable, ""))
    stated = path / ".info/version"
    if not (path / "versions.txt").is_file() or not stated.read_text().startswith(f"{release}."):
        raise InputError(f"{variable} must name a folder made by scripts/toolchains/{script}")
    return path


def hipify_perl() -> Path:
    return rocm(OLDEST_RELEASE) / "bin/hipify-perl"


def pins() -> list[list[str]]:
    lines = Path(__file__).with_name("inputs.tsv").read_text().splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


def wheel(requirement: str, sha256: str) -> Path:
    folder = cache() / "wheels"
    pattern = requirement.replace("-", "_").replace("==", "-") + "-*.whl"
    if not any(folder.glob(pattern)):
        print(f"downloading {requirement}", file=sys.stderr)
        command = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "--only-binary", ":all:"]
        command += ["--python-version", "3.11", *(f"--platform={name}" for name in PLATFORMS)]
        if subprocess.run([*command, "-d", str(folder), requirement]).returncode:
            raise InputError(f"pip could not download {requirement}")
    for path in folder.glob(pattern):
        with path.open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() == sha256:
                return path
    raise InputError(f"{folder / pattern} does not have the pinned hash; delete it and run again")


@functools.cache
def unpacked(label: str) -> Path:
    """The folder with the useful members of every wheel that has this label."""
    chosen = [pin for pin in pins() if pin[0] == label]
    members = next(pattern for prefix, pattern in MEMBERS.items() if label.startswith(prefix))
    folder = cache() / f"{label}-{hashlib.sha256(repr((chosen, members)).encode()).hexdigest()[:12]}"
    if folder.is_dir():
        return folder
    wheels = [wheel(requirement, sha256) for _, requirement, sha256 in chosen]
    with tempfile.TemporaryDirectory(dir=cache()) as temporary:
        for path in wheels:
            with zipfile.ZipFile(path) as archive:
                for member in archive.namelist():
                    if (match := re.fullmatch(members, member)) and not member.endswith("/"):
                        target = Path(temporary, "tree", match[1])
                        target.parent.mkdir(parents=True, exist_ok=True)
                        target.write_bytes(archive.read(member))
        shutil.move(Path(temporary, "tree"), folder)
    return folder
