"""`hipify_rs.torch` and `run --torch`, with the torch of scripts/toolchains/torch.sh."""

import json

import pytest
from python_support import compiled, module


@pytest.fixture
def shell(torch_shell):
    return torch_shell


def test_the_example_installs_and_its_operator_runs_on_the_cpu(shell):
    shell.example("torch")
    shell.commit()
    output = shell.run("pip", "install", "-v", "--no-build-isolation", "--target=../site", ".")
    assert compiled(output) == ["kernel.cu", "ops.cpp"] and shell.changes() == ""
    assert "[2., 2.]" in shell.execute("import torch, twice; print(twice.twice(torch.ones(2)))", cwd="../site")
    (target,) = json.loads(next(shell.path.glob("build/*/hipify-rs/*/plan.json")).read_text())["targets"]
    assert {"-lc10_hip", "-ltorch_hip", "-ltorch_python"} <= set(target["arguments"])
    for unit in target["units"]:
        assert {"-std=c++20", "-DUSE_ROCM=1", "-DTORCH_EXTENSION_NAME=_C"} <= set(unit["arguments"])
        assert ("-D__HIP_NO_HALF_OPERATORS__=1" in unit["arguments"]) == (unit["language"] == "hip")


def test_run_takes_over_an_unedited_setup_py_without_the_package_installed(shell):
    setup = """
from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CppExtension, CUDAExtension
from torch.utils.hipify import hipify_python
assert hipify_python.hipify.__module__ == "hipify_rs.hipify_python"
setup(name="p", packages=[], ext_modules=[CUDAExtension("a", ["a.cpp"]), CppExtension("b", ["b.cpp"])],
      cmdclass={"build_ext": BuildExtension.with_options(no_python_abi_suffix=True)})
"""
    shell.write({"setup.py": setup, "a.cpp": "#include <cuda_runtime_api.h>\n" + module("a", "cudaErrorInvalidValue")})
    shell.write({"b.cpp": module("b", "USE_ROCM + 1"), "../own/sitecustomize.py": "print('my own start')"})
    command = ["hipify-rs", "run", "--torch", "--", "python", "setup.py", "build_ext", "--inplace"]
    output = shell.run(*command, PYTHONPATH=str(shell.path / "../own"))
    assert "my own start" in output and "planned to compile 1 file" in output
    assert [name for name in shell.files() if "/" not in name] == ["a.cpp", "a.so", "b.cpp", "b.so", "setup.py"]
    assert shell.execute("import torch, a, b; print(a.value, b.value)") == "1 2\n"


def test_an_extension_is_changed_after_it_is_made_as_with_torch(shell):
    setup = """
from setuptools import setup
from hipify_rs.torch import BuildExtension, CUDAExtension
bare = CUDAExtension("a", ["a.cu"], rocm_runpath=False)
bare.extra_compile_args.append("-DN=1")
listed = CUDAExtension("b", ["b.cpp"], extra_compile_args=["-std=c++17"])
listed.extra_compile_args += ["-DN=2"]
setup(name="p", packages=[], ext_modules=[bare, listed], cmdclass={"build_ext": BuildExtension})
"""
    needs_20 = "#include <c10/macros/Macros.h>\nstatic_assert(__cplusplus >= 202002L);\n"
    shell.write({"setup.py": setup, "a.cu": module("a", "N + ADDED"), "b.cpp": needs_20 + module("b", "N")})
    output = shell.run("python", "setup.py", "build_ext", "--inplace", HIPCC_COMPILE_FLAGS_APPEND="-DADDED=10")
    assert "files that use torch need C++20 here, and are compiled as that instead of C++17" in output
    assert "torch was built with" not in output
    assert shell.execute("import torch, b, a; print(a.value, b.value)") == "11 2\n"
    assert ["runpath" in shell.run("sh", "-c", f"readelf -d {name}.*.so") for name in "ab"] == [False, True]
    for target in json.loads(next(shell.path.glob("build/*/hipify-rs/*/plan.json")).read_text())["targets"]:
        folders = [argument for argument in target["arguments"] if argument.startswith("-L")]
        assert folders[0].endswith("torch/lib") and f"-L{shell.env['ROCM_PATH']}/lib" in folders


def test_load_warns_when_torchs_rocm_is_not_the_compilers(shell):
    shell.env["ROCM_PATH"] = shell.env["ROCM6_PATH"]
    shell.write({"m.cu": module("m", "HIP_VERSION_MAJOR")})
    said = shell.execute("from hipify_rs.torch import load; print(load('m', ['m.cu']).value)")
    assert "UserWarning: torch was built with ROCm 7.2, but extensions are built with 6.4" in said
    assert said.endswith("\n6\n")


def test_run_warns_that_an_isolated_build_does_not_see_it(shell):
    assert "--no-build-isolation" in shell.run("hipify-rs", "run", "--torch", "--", "true", "pip", "install", ".")
    assert shell.run("hipify-rs", "run", "--torch", "--", "true", "pip", "install", "--no-build-isolation") == ""


def test_load_builds_again_only_after_an_edit_and_raises_the_diagnostic(shell):
    source = '#include <cuda_runtime_api.h>\n#include "n.h"\n' + module("NAME", "N + TEN + HUNDRED + cudaSuccess")
    source = source.replace("PyInit_NAME", "INIT(TORCH_EXTENSION_NAME)")
    shell.write({"m.cpp": "#define JOIN(n) PyInit_##n\n#define INIT(n) JOIN(n)\n" + source, "n.h": "#define N 1\n"})
    shell.execute("""
import pathlib, hipify_rs
from hipify_rs.torch import load
def again(): return load("m", "m.cpp", extra_cflags=["-DTEN=10 -DHUNDRED=100"], with_cuda=True)
first = again()
assert first.value == 111 and again() is first
pathlib.Path("n.h").write_text("#define N 2")
assert again().value == 112
pathlib.Path("n.h").write_text("#error broken")
try: again()
except hipify_rs.HipifyError as error: assert "n.h:1:2: error: #error broken" in str(error), error
else: assert False
""")
    assert shell.files() == ["m.cpp", "n.h"]


def test_any_other_torch_gets_its_own_functions(shell):
    shell.execute("""
import torch
torch.version.hip = None
from torch.utils import cpp_extension
import hipify_rs.torch as ours
for name in ["BuildExtension", "CUDAExtension", "CppExtension", "load", "load_inline", "CUDA_HOME"]:
    assert getattr(ours, name) is getattr(cpp_extension, name), name
""")


@pytest.mark.slow
def test_load_inline_and_a_standalone_program(shell):
    shell.write({"p.cu": "int main() { return cudaErrorInvalidValue + 40; }\n"})
    shell.execute("""
import os, subprocess
from hipify_rs.torch import load, load_inline
program = load("p", ["p.cu"], is_python_module=False, is_standalone=True)
assert subprocess.call([os.environ["ROCM_PATH"] + "/bin/run", program]) == 41
cuda = 'extern "C" int code() { return cudaErrorInvalidValue; }'
path = load_inline("i", "", cuda, is_python_module=False, no_implicit_headers=True)
import ctypes
assert ctypes.CDLL(path).code() == 1
""")


@pytest.mark.slow
def test_the_backend_builds_for_torch_and_links_device_code(shell):
    project = """
[build-system]
requires = []
build-backend = "hipify_rs.backend"
[project]
name = "p"
version = "1"
[tool.hipify-rs]
torch = true
[[tool.hipify-rs.extension]]
name = "m"
sources = ["*.cu"]
nvcc-flags = ["-rdc=true"]
"""
    caller = "__device__ int far();\n__global__ void k(int* p) { *p = far(); }\n" + module("m", "USE_ROCM")
    shell.write({"pyproject.toml": project, "m.cu": caller, "far.cu": "__device__ int far() { return 1; }\n"})
    shell.run("pip", "install", "--no-build-isolation", "--target=../site", ".")
    assert shell.execute("import torch, m; print(m.value)", cwd="../site") == "1\n"


CHECKS_FOR_CUDA = """
import os, re, subprocess, torch
from setuptools import setup
from torch.utils.cpp_extension import CUDA_HOME, BuildExtension, CUDAExtension

extensions = []
if torch.version.cuda and torch.cuda.is_available() and CUDA_HOME:
    release = re.search(r"release (\\S+),", subprocess.check_output([f"{CUDA_HOME}/bin/nvcc", "-V"], text=True))[1]
    assert release == torch.version.cuda and torch.version.hip is None
    (capability,) = [torch.cuda.get_device_capability(i) for i in range(torch.cuda.device_count())]
    assert os.environ["TORCH_CUDA_ARCH_LIST"] == "%d.%d" % capability
    arch = "%d%d" % capability
    flags = [f"-gencode=arch=compute_{arch},code=sm_{arch}", f"-DTOLD={release.replace('.', '')}{arch}"]
    folders = {"include_dirs": [f"{CUDA_HOME}/include"], "library_dirs": [f"{CUDA_HOME}/lib64"]}
    extensions.append(CUDAExtension("a", ["a.cu"], extra_compile_args={"nvcc": flags}, libraries=["cuda"], **folders))
setup(name="p", packages=[], ext_modules=extensions, cmdclass={"build_ext": BuildExtension})
"""
PIP_INSTALL = ["pip", "install", "-q", "--no-build-isolation", "--target=../site", "."]


def test_a_setup_py_that_checks_for_cuda_is_answered_during_the_build_only(shell):
    guard = '#include "n.h"\n#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ != 860\n#error\n#endif\n'
    shell.write({"setup.py": CHECKS_FOR_CUDA, "a.cu": guard + module("a", "TOLD + CUDART_VERSION * 100000 + N")})
    shell.write({"n.h": "#define N 0\n"})
    run = ["hipify-rs", "run", "--cuda", "--cuda-version=12.6", "--cuda-arch=86", "--torch", "--"]
    assert "warning" not in shell.run(*run, *PIP_INSTALL)
    program = "import torch, a; print(a.value, torch.version.cuda, torch.cuda.is_available())"
    rocms_loader = f"{shell.env['ROCM_PATH']}/bin/run"
    assert shell.run(*run, rocms_loader, shell.python, "-c", program, cwd="../site") == "1206012686 None False\n"


def test_without_cuda_pip_shows_that_no_kernel_was_built(shell):
    shell.write({"setup.py": CHECKS_FOR_CUDA, "a.cu": ""})
    said = shell.run("hipify-rs", "run", "--torch", "--", *PIP_INSTALL)
    assert said.count("has CUDA sources, such as a.cu, but its build compiled none") == 1
