"""Runs under Windows Python with the wheel installed. `scripts/ci/windows.py` arranges that, and sets these:

RECORDER  recorder.rs, compiled
DRIVES    a JSON list with, for each real drive, the names of one folder on it: its own, and then its aliases
"""

import json
import os
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path

import pytest

DRIVES = [[Path(name) for name in names] for names in json.loads(os.environ["DRIVES"])]
OURS = ["ROCM_PATH", "ROCM_HOME", "MAX_JOBS", "HIPIFY_RS_LAUNCHER", "PYTHONPATH", "CC", "AR"]


class Place:
    """An empty folder. `real` is its canonical path, and `names` starts with that."""

    def __init__(self, names, stack):
        self.real = Path(tempfile.mkdtemp(dir=names[0]))
        self.names = [name / self.real.name for name in names]
        stack(lambda: shutil.rmtree(f"\\\\?\\{self.real}" if self.real.drive[1] == ":" else self.real))

    def write(self, files):
        for name, text in files.items():
            (self.real / name).parent.mkdir(parents=True, exist_ok=True)
            (self.real / name).write_text(text, encoding="utf-8")


class Machine:
    """A HIP SDK in `Program Files` and an MSVC, both with the recording compiler."""

    def __init__(self, top):
        self.sdk, self.state = top / "Program Files/AMD/ROCm/6.4", top / "records"
        cl = top / "Program Files (x86)/MSVC/cl.exe"
        for folder in self.sdk / "bin", self.sdk / "lib", self.sdk / "include/hip", self.state, cl.parent:
            folder.mkdir(parents=True)
        for name in "amdhip64", "hipblas":
            (self.sdk / f"lib/{name}.lib").write_text(name)
        for name in "hip_runtime", "hip_runtime_api", "hip_vector_types":
            (self.sdk / f"include/hip/{name}.h").touch()
        for program in self.sdk / "bin/clang++.exe", cl:
            shutil.copy(os.environ["RECORDER"], program)
        self.env = {name: value for name, value in os.environ.items() if name not in OURS}
        self.env["PATH"] = sysconfig.get_path("scripts") + os.pathsep + self.env["PATH"]
        # The SDK's installer ends HIP_PATH with a backslash.
        self.env |= {"HIP_PATH": f"{self.sdk}\\", "CXX": str(cl), "RECORDS": str(self.state)}
        self.env["PYTORCH_ROCM_ARCH"] = "gfx1100"

    def run(self, program, *args, cwd, code=0):
        command = [shutil.which(program, path=self.env["PATH"]), *map(str, args)]
        streams = {"input": "", "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        done = subprocess.run(command, cwd=cwd, env=self.env, encoding="utf-8", timeout=300, **streams)
        assert done.returncode == code, done.stdout
        assert "\\\\?\\" not in done.stdout
        assert "//?/" not in done.stdout
        return done.stdout

    def records(self):
        """The arguments of each run since the last call."""
        files = sorted(self.state.iterdir())
        runs = [file.read_text(encoding="utf-8").split("\n") for file in files]
        for file in files:
            file.unlink()
        return runs

    def compiled(self):
        sources = (args[at + 1] for args in self.records() for at, arg in enumerate(args) if arg in ("-c", "/c"))
        return sorted(Path(source).name for source in sources)


@pytest.fixture(autouse=True)
def the_wheels_program(monkeypatch):
    monkeypatch.delenv("HIPIFY_RS_BIN", raising=False)


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path.resolve())


@pytest.fixture
def drives(request):
    """A place on each drive. The first has aliases, B: and then a junction."""
    return [Place(names, request.addfinalizer) for names in DRIVES]


@pytest.fixture
def outside(request):
    """A place on the first drive that none of the aliases reaches."""
    return Place([DRIVES[0][0].parents[1]], request.addfinalizer)
