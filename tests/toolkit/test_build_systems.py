"""One small project, built unedited by each build system."""

import os
import re
import shutil

import pytest
from conftest import Project

RIGHT = "21 with 32 lanes of 32 on sm_80\n"


def compiled(output):
    return sorted(re.findall(r"Building \w+ object \S*/(\w+\.\w+)\.\w+$", output, re.M))


def test_cmake_with_ninja_passes_ctest_and_rebuilds_what_an_edit_touches(tmp_path):
    project = Project(tmp_path / "my project")
    project.simulated("cmake", "-B", "build", "-G", "Ninja", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
    # From here on nothing leads to hipify-rs or ROCm but the build folder.
    project.run("cmake", "--build", "build")
    assert "100% tests passed" in project.run("ctest", "--test-dir", "build")
    assert "no work to do" in project.run("cmake", "--build", "build")
    project.write("include/factor.h", "#define FACTOR 5\n")
    assert compiled(project.run("cmake", "--build", "build")) == ["main.cpp", "scale.cu", "times.cu"]
    assert project.run("build/app") == RIGHT.replace("21", "35")
    assert "Checked 11 files: 0 errors" in project.run(project.binary, "check", "-p", "build")


def test_cmake_with_make_links_to_rocm(project):
    project.with_cuda("cmake", "-B", "build", "-G", "Unix Makefiles", "-DCMAKE_BUILD_TYPE=Release")
    # The GPU is the configured one, though this toolkit names none.
    project.with_cuda("cmake", "--build", "build", "--target", "app", flags=())
    assert project.loads("build/app") and "libhipblas.so" in project.run("readelf", "-d", "build/app")
    assert b"amdgcn-amd-amdhsa--gfx942" in (project.path / "build/app").read_bytes()
    project.write("vendor/lanes.cuh", project.read("vendor/lanes.cuh") + "\n")
    said = project.with_cuda("cmake", "--build", "build", "--target", "kernels", flags=["--arch=gfx1100"])
    assert compiled(said) == ["scale.cu"] and "builds for gfx942, and not for gfx1100" in said


def test_findcuda(project):
    project.simulated("cmake", "-S", "findcuda", "-B", "build", "-G", "Ninja")
    project.run("cmake", "--build", "build")
    assert project.run("build/app") == RIGHT
    assert str(project.path / "vendor/lanes.cuh") in next(project.path.rglob("*scale.cu.o.depend")).read_text()


def test_meson(project):
    project.simulated("meson", "setup", "build")
    project.run("ninja", "-C", "build")
    assert project.run("build/app") == RIGHT
    project.write("include/opaque.h", project.read("include/opaque.h") + "\n")
    stale = re.findall(r"Compiling .* app.p/src_(\S+)\.o", project.run("ninja", "-C", "build", "-n"))
    assert sorted(stale) == ["opaque.cpp", "scale.cu"]


def test_cargo(project):
    said = project.simulated("cargo", "build", "--locked", cwd="cargo", CARGO_TARGET_DIR="target")
    assert project.run("cargo/target/debug/app") == "21 with 32 lanes\n", said


def test_a_makefile_with_gcc(project):
    # This runtime loads on the machine's own C library. It comes with no BLAS.
    project.rocm = os.environ["ROCM6_PATH"]
    assert "warning" not in project.with_cuda("make", "DEFINES=-DWITHOUT_BLAS")
    assert project.run("./app") == "no GPU\n"
    project.write("include/opaque.h", project.read("include/opaque.h") + "\n")
    assert re.findall(r"-c src/(\S+)", project.with_cuda("make", "-n")) == ["scale.cu", "opaque.cpp"]


def test_configure_finds_the_header_and_links_the_function(project):
    script = """
        set -e
        echo '#include <cuda_runtime.h>' > conftest.c && $CC -E -I$CUDA_HOME/include conftest.c > /dev/null
        for pair in cudart:cudaMalloc cuda:cuInit cublas:cublasCreate_v2 cudart:cudaNoSuchThing; do
            echo "char ${pair#*:}(); int main(void) { return ${pair#*:}(); }" > conftest.c
            $CC conftest.c -L$CUDA_HOME/lib64 -l${pair%:*} 2> /dev/null && echo yes || echo no
        done"""
    assert project.with_cuda("sh", "-c", script).split() == ["yes", "yes", "yes", "no"]


def test_a_toolkit_outlives_the_program_that_wrote_it(project, tmp_path):
    project.binary = shutil.copy(project.binary, tmp_path)
    project.toolkit("../the toolkit", HIPIFY_RS_SIMULATE="gfx1100")
    os.remove(project.binary)
    os.symlink("the toolkit", tmp_path / "cuda")
    project.run("make", f"CUDA_HOME={tmp_path}/cuda", PATH=f"{tmp_path}/the toolkit/bin:{project.env['PATH']}")
    assert project.run("./app") == RIGHT


@pytest.mark.slow
@pytest.mark.parametrize("rocm", ["ROCM6_PATH", "CLANG23_PATH"])
def test_cmake_with_other_compilers(project, rocm):
    project.rocm = os.environ[rocm]
    project.with_cuda("cmake", "-B", "build", "-G", "Ninja", "-DCMAKE_CXX_FLAGS=-DWITHOUT_BLAS")
    project.run("cmake", "--build", "build")
    assert project.loads("build/app") and b"amdgcn-amd-amdhsa--gfx942" in (project.path / "build/app").read_bytes()
