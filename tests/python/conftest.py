"""The wheel, installed as users install it. Needs ROCM_PATH and TORCH_VENV, and pip, build, maturin and cmake."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from python_support import ROOT, Shell


@pytest.fixture(scope="session")
def wheels(tmp_path_factory):
    """A folder with our wheel and those that it needs. pip is given no other source."""
    folder = tmp_path_factory.mktemp("wheels")
    shell = Shell(ROOT)
    if "HIPIFY_RS_WHEEL" in os.environ:
        shutil.copy(os.environ["HIPIFY_RS_WHEEL"], folder)
    else:
        shell.run(sys.executable, "-m", "maturin", "build", "--profile=dev", "--compression-level=1", "-o", folder)
    shell.run(sys.executable, "-m", "pip", "download", "--dest", folder, *folder.glob("*.whl"))
    return folder


@pytest.fixture(scope="session")
def venv(wheels, tmp_path_factory):
    """A new virtual environment with the wheel in it."""
    folder = tmp_path_factory.mktemp("venv")
    Shell(folder, wheels).make_venv(folder).pip("install", "hipify-rs")
    return folder


@pytest.fixture
def shell(tmp_path, wheels, venv):
    """An empty folder, with that environment active."""
    folder = tmp_path / "my project"
    folder.mkdir()
    return Shell(folder, wheels).activate(venv)


@pytest.fixture(scope="session")
def package(wheels, tmp_path_factory):
    """The wheel in a folder of its own, for the Python that has torch."""
    folder = tmp_path_factory.mktemp("package")
    Shell(folder, wheels).run(sys.executable, "-m", "pip", "install", "--no-deps", "--target=.", "hipify-rs")
    return folder


@pytest.fixture
def torch_shell(tmp_path, wheels, package):
    (tmp_path / "project").mkdir()
    shell = Shell(tmp_path / "project", wheels).activate(Path(os.environ["TORCH_VENV"]))
    shell.env |= {
        "PYTHONPATH": str(package),
        "PATH": f"{package / 'bin'}:{shell.env['PATH']}",
        "TORCH_EXTENSIONS_DIR": str(tmp_path / "jit"),
        "XDG_CACHE_HOME": str(tmp_path / "cache"),
    }
    return shell
