"""`run --cuda` with Windows's own CMake and ninja. tests/toolkit has real compilers carry out such a build."""

from pathlib import Path

LISTS = """
cmake_minimum_required(VERSION 3.24)
project(p LANGUAGES CUDA)
find_package(CUDAToolkit 12 REQUIRED)
add_library(kernels OBJECT k.cu)
target_link_libraries(kernels PRIVATE CUDA::cublas)
file(WRITE "${PROJECT_BINARY_DIR}/blas.txt" "${CUDA_cublas_LIBRARY}")
"""
# The stand-in compiler copies its input, so this is what a real one would have left in CMake's test program.
IDENTITY = (
    "compiler[NVIDIA] compiler_version[12.4.0] simulate[MSVC] simulate_version[19.40] platform[Windows] arch[x64]"
)
IDENTITY += " standard_default[17] extensions_default[OFF]"


def test_cmake_finds_nvcc_exe_and_ninja_builds_without_the_environment(machine, tmp_path):
    top = tmp_path.resolve() / "my project"
    top.mkdir()
    (top / "CMakeLists.txt").write_text(LISTS)
    (top / "k.cu").write_text('#include "k.cuh"\n')
    (top / "k.cuh").write_text("cudaStream_t stream;\n")
    (tmp_path / "identity.h").write_text("".join(f"INFO:{fact}\n" for fact in IDENTITY.split()))
    machine.env["XDG_CACHE_HOME"] = str(tmp_path / "my cache")
    machine.env["NVCC_APPEND_FLAGS"] = f"-include {(tmp_path / 'identity.h').as_posix()}"
    options = ["-B", "build", "-G", "Ninja", "-DCMAKE_CUDA_COMPILER_FORCED=ON", "-DCMAKE_BUILD_TYPE=Release"]
    machine.run("hipify-rs", "run", "--cuda", "--", "cmake", *options, cwd=top)
    assert Path((top / "build/blas.txt").read_text()).read_text() == "hipblas"

    for name in "NVCC_APPEND_FLAGS", "HIP_PATH", "PYTORCH_ROCM_ARCH":
        del machine.env[name]
    machine.records()
    machine.run("ninja", "-C", "build", cwd=top)
    (command,) = machine.records()
    assert "--offload-arch=gfx1100" in command and "-fms-runtime-lib=dll" in command
    assert "hipStream_t stream;" in next(top.rglob("k.cu.obj")).read_text()
    assert "no work to do" in machine.run("ninja", "-C", "build", cwd=top)
    (top / "k.cuh").write_text("cudaEvent_t event;\n")
    machine.run("ninja", "-C", "build", cwd=top)
    assert "hipEvent_t event;" in next(top.rglob("k.cu.obj")).read_text()
