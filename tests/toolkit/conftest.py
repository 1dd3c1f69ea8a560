"""Real build systems over a toolkit. ROCM_PATH and ROCM6_PATH are folders from scripts/toolchains."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
UNSET = ["LD_LIBRARY_PATH", "PYTORCH_ROCM_ARCH", "HIPIFY_RS_SIMULATE", "CXX", "CC", "NVCC", "MAKEFLAGS", "ROCM_PATH"]


class Project:
    """A copy of `project/`. Its environment names no ROCm, as that of a later build may not."""

    def __init__(self, path):
        self.path = shutil.copytree(HERE / "project", path)
        self.binary = str(Path(os.environ["HIPIFY_RS_BIN"]).resolve())
        self.env = {name: value for name, value in os.environ.items() if name not in UNSET}
        self.rocm = os.environ["ROCM_PATH"]

    def run(self, *args, code=0, cwd=".", **env):
        done = subprocess.run(
            args,
            cwd=self.path / cwd,
            env=self.env | env,
            errors="replace",
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        assert done.returncode == code, done.stdout
        return done.stdout

    def with_cuda(self, *args, flags=("--arch=gfx942",), **options):
        return self.run(self.binary, "run", "--cuda", *flags, "--", *args, ROCM_PATH=self.rocm, **options)

    def simulated(self, *args, **options):
        return self.with_cuda(*args, flags=(), HIPIFY_RS_SIMULATE="gfx942", **options)

    def toolkit(self, folder, *flags, **options):
        return self.run(self.binary, "toolkit", folder, *flags, ROCM_PATH=self.rocm, **options)

    def write(self, name, text):
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).write_text(text)

    def read(self, name):
        return (self.path / name).read_text()

    def loads(self, program):
        """Whether the loader finds ROCm's runtime by the program's own RUNPATH."""
        return f"=> {self.rocm}/lib/libamdhip64.so" in self.run("sh", "-c", 'ldd "$0" 2>&1', program)


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "project")
