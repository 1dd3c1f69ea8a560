import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "corpus"))
import packages  # noqa: E402

UNSET = ["HIPIFY_RS_BIN", "LD_LIBRARY_PATH", "PYTHONPATH", "ROCM_HOME", "CXX", "CC"]


class Shell:
    """A working folder and an environment."""

    def __init__(self, path, wheels=None):
        self.path = path
        self.env = {name: value for name, value in os.environ.items() if name not in UNSET}
        self.env |= {"PYTORCH_ROCM_ARCH": "gfx942", "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
        # ROCm 7's runtime needs a newer C library than the linker finds.
        self.env["LDFLAGS"] = "-Wl,--allow-shlib-undefined"
        if wheels:
            self.env |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(wheels), "PIP_NO_COMPILE": "0"}

    def activate(self, venv):
        self.python = venv / "bin/python"
        self.env["PATH"] = f"{venv / 'bin'}:{self.env['PATH']}"
        return self

    def make_venv(self, folder, python=sys.executable):
        self.run(python, "-m", "venv", "--without-pip", folder)
        return self.activate(folder)

    def run(self, *args, code=0, cwd=".", **env):
        done = subprocess.run(
            args, cwd=self.path / cwd, env=self.env | env, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
        assert done.returncode == code, done.stdout
        return done.stdout

    def pip(self, *args, **options):
        return self.run(sys.executable, "-m", "pip", "--python", self.python, *args, **options)

    def execute(self, program, **options):
        return self.start(self.python, "-c", program, **options)

    def start(self, *args, **options):
        """Runs a program that may load the HIP runtime."""
        return self.run(f"{self.env['ROCM_PATH']}/bin/run", *args, **options)

    def write(self, files):
        for name, text in files.items():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).write_bytes(text if isinstance(text, bytes) else text.encode())

    def read(self, name):
        return (self.path / name).read_text()

    def append(self, name, text):
        self.write({name: self.read(name) + text})

    def copy(self, folder):
        ignored = shutil.ignore_patterns("build", "dist", "*.so", "*.egg-info")
        shutil.copytree(folder, self.path, dirs_exist_ok=True, ignore=ignored)

    def example(self, name):
        self.copy(ROOT / "examples" / name)
        shutil.copy(ROOT / "examples/.gitignore", self.path)

    def commit(self):
        self.run("git", "init", "-q")
        self.run("git", "add", "-A")
        self.run("git", "-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "-qm", "All")

    def changes(self):
        return self.run("git", "status", "--porcelain")

    def files(self, folder="."):
        top = self.path / folder
        return sorted(path.relative_to(top).as_posix() for path in top.rglob("*") if path.is_file())


def compiled(output):
    """The names of the files that a build compiled."""
    return sorted(Path(path).name for path in re.findall(r"\] Compiling (.*)", output))


def published(name):
    """The top folder of a package of the corpus."""
    package = next(package for package in packages.read_manifest() if package.name == name)
    return packages.unpack(package).joinpath(*[".."] * len(Path(package.root).parts)).resolve()


def module(name, value="0"):
    """A host file for a module whose `value` is this expression."""
    return f"""
        #include <Python.h>
        static PyModuleDef definition = {{PyModuleDef_HEAD_INIT, "{name}", nullptr, -1}};
        PyMODINIT_FUNC PyInit_{name}() {{
            PyObject* module = PyModule_Create(&definition);
            PyModule_AddIntConstant(module, "value", {value});
            return module;
        }}
    """
