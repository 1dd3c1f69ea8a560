"""Unedited source archives, built under `hipify-rs run --torch`."""

import sys

import pytest
from python_support import Shell, compiled, published

pytestmark = pytest.mark.slow

# warp-rnnt's setup.py stops unless it sees a GPU, and has no override.
FAKE_GPU = """
import runpy, sys, torch.utils.cpp_extension
torch.cuda.is_available = lambda: True
sys.argv[0] = "setup.py"
runpy.run_path("setup.py", run_name="__main__")
"""


@pytest.fixture
def shell(torch_shell, tmp_path):
    # warp-rnnt's `setup_requires` has it.
    Shell(tmp_path).run(sys.executable, "-m", "pip", "install", "--target=requires", "pybind11")
    torch_shell.env["PYTHONPATH"] += f":{tmp_path / 'requires'}"
    # Python's own flags ask for debug information, which only costs time here. The rest is torch-scatter's override.
    torch_shell.env |= {"CXXFLAGS": "-g0", "FORCE_ONLY_CUDA": "1"}
    return torch_shell


def test_warp_rnnt_builds_and_loads(shell):
    shell.copy(published("warp-rnnt"))
    before = shell.files()
    shell.run("hipify-rs", "run", "--torch", "--", "python", "-c", FAKE_GPU, "build_ext", "--build-lib=build/lib")
    assert [name for name in shell.files() if not name.startswith("build/")] == before
    assert "rnnt_loss" in shell.execute("import torch, _C; print(dir(_C))", cwd="build/lib/warp_rnnt")


def test_torch_scatter_installs_and_rebuilds_only_what_an_edit_reaches(shell):
    shell.copy(published("torch-scatter"))
    install = ["hipify-rs", "run", "--torch", "--", "pip", "install", "-v", "--no-build-isolation", "--upgrade"]
    install += ["--target=../site", "."]
    assert len(compiled(shell.run(*install))) == 10
    program = (
        "import torch, torch_scatter as s; print(s.scatter_max(torch.tensor([1, 5, 3]), torch.tensor([0, 0, 1]))[0])"
    )
    assert "tensor([5, 3])" in shell.execute(program, cwd="../site")
    shell.append("csrc/cuda/scatter_cuda.h", "// edited\n")
    assert compiled(shell.run(*install)) == ["scatter.cpp", "scatter_cuda.cu"]


@pytest.mark.parametrize("name", ["warp-rnnt", "torch-scatter"])
def test_torchs_hipify_cannot_build_it(shell, name):
    shell.copy(published(name))
    output = shell.run("python", "-c", FAKE_GPU, "build_ext", code=1)
    print(*[line for line in output.splitlines() if " error: " in line][:3], sep="\n")
    assert "generated when compiling for gfx942" in output
