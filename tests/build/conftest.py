"""Builds with real ninja: by AMD's compiler, and by stand-ins that record or only preprocess.

ROCM_PATH, ROCM6_PATH and CLANG23_PATH are folders from scripts/toolchains. CUDA_WHEELS holds the real nvcc.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
OURS = ["MAX_JOBS", "LD_LIBRARY_PATH", "PYTORCH_ROCM_ARCH", "HIPIFY_RS_LAUNCHER", "CXX", "CC", "MAKEFLAGS"]


class Folder:
    def __init__(self, path):
        self.path = path
        self.binary = str(Path(os.environ["HIPIFY_RS_BIN"]).resolve())
        self.env = {name: value for name, value in os.environ.items() if name not in OURS}
        path.mkdir(exist_ok=True)

    def write(self, name, text):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    def run(self, *args, code=0, **env):
        done = subprocess.run(
            args, cwd=self.path, env=self.env | env, errors="replace", stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
        assert done.returncode == code, done.stdout
        return done.stdout

    def start(self, *args, **options):
        """Runs a program that loads the HIP runtime."""
        return self.run(f"{self.env['ROCM_PATH']}/bin/run", *args, **options)

    def use(self, variable):
        self.env["ROCM_PATH"] = os.environ[variable]

    def hipify(self, *args, **options):
        return self.run(self.binary, *args, **options)


class Recorded(Folder):
    """A folder whose ROCm has the recording compiler."""

    def __init__(self, top):
        super().__init__(top / "checkout")
        self.state = top / "records"
        self.state.mkdir()
        compiler = top / "rocm/bin/amdclang++"
        compiler.parent.mkdir(parents=True)
        compiler.write_text(f"#!{sys.executable} -S\n" + (HERE / "recording_compiler.py").read_text())
        compiler.chmod(0o755)
        self.env |= {"ROCM_PATH": str(top / "rocm"), "RECORDS": str(self.state), "PYTORCH_ROCM_ARCH": "gfx942"}

    def records(self):
        """The runs since the last call."""
        log = self.state / "log"
        lines = log.read_text().splitlines() if log.exists() else []
        log.unlink(missing_ok=True)
        return [json.loads(line) for line in lines]

    def compiled(self):
        return sorted(Path(record["source"]).name for record in self.records() if record["source"])


class Preprocessed(Folder):
    """A folder whose ROCm only preprocesses, so that a library's text shows what went into it."""

    def __init__(self, top, stopper):
        super().__init__(top / "checkout")
        self.top, self.stopper, self.rocm = top, stopper, top / "rocm"
        for name in ["include/hip/hip_runtime.h", "lib/libamdhip64.so", "bin/amdclang++", "../checkout/.git/HEAD"]:
            self.write(self.rocm / name, "")
        shutil.copy(HERE / "preprocessing_compiler.sh", self.rocm / "bin/amdclang++")
        self.env |= {"ROCM_PATH": str(self.rocm), "RECORDS": str(top), "PYTORCH_ROCM_ARCH": "gfx942"}

    def read(self, name):
        return (self.path / name).read_text()

    def link(self, name, target):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        path.symlink_to(target)

    def tree(self, name):
        """Each file's text and each link's target, hidden ones too."""
        found = {}
        for path in (self.path / name).rglob("*"):
            held = f"-> {path.readlink()}" if path.is_symlink() else path.read_bytes() if path.is_file() else None
            found[str(path.relative_to(self.path / name))] = held
        return found

    def compiled(self):
        """The sources since the last call."""
        log = self.top / "compiled"
        names = log.read_text().splitlines() if log.exists() else []
        log.unlink(missing_ok=True)
        return sorted(names)

    def attempt(self, *args, **env):
        return subprocess.run(args, cwd=self.path, env=self.env | env, text=True, capture_output=True, timeout=60)

    def stop(self, *args, at, by="kill"):
        """Runs a command, and stops it at that change to the disk. Gives None if it makes fewer."""
        count = self.top / "count"
        count.write_text("")
        done = self.attempt(*args, LD_PRELOAD=self.stopper, STOP_COUNT=str(count), STOP_AT=str(at), STOP_BY=by)
        return done if count.stat().st_size >= at else None


@pytest.fixture(scope="session")
def stopper(tmp_path_factory):
    library = str(tmp_path_factory.mktemp("stopper") / "kill_at.so")
    flags = ["-Wall", "-Wextra", "-Werror", "-shared", "-fPIC"]
    subprocess.run(["cc", *flags, HERE / "kill_at.c", "-o", library, "-ldl"], check=True)
    return library


@pytest.fixture
def preprocessed(tmp_path, stopper):
    return Preprocessed(tmp_path, stopper)


@pytest.fixture
def recorded(tmp_path):
    return Recorded(tmp_path)


@pytest.fixture
def project(tmp_path):
    """A copy of `project/`, for the real compiler."""
    assert (Path(os.environ["ROCM_PATH"]) / "bin/amdclang++").exists()
    shutil.copytree(HERE / "project", tmp_path / "project")
    folder = Folder(tmp_path / "project")
    folder.env["PYTORCH_ROCM_ARCH"] = "gfx90a"
    return folder


@pytest.fixture
def real_nvcc():
    return str(Path(os.environ["CUDA_WHEELS"]) / "nvidia/cu13/bin/nvcc")
