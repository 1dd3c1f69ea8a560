"""Host files and CUDA files agree on what they share, and are rebuilt together."""

import os

import pytest

SHARED = """
#pragma once
#include <cuda_runtime.h>
#include <cuda_fp16.h>
struct __align__(16) Padded { char c; };
struct Mixed { __half one; __half2 two; short n; double4 four; Padded padded; int last; };
int last_of(const Mixed& mixed);
"""
KERNELS = """
#include "shared.h"
static_assert(sizeof(Mixed) == 80, "as nvcc has it");
int last_of(const Mixed& mixed) { return mixed.n + mixed.last; }
"""
MAIN = """
#include <cstdio>
#include "shared.h"
int main() {
    Mixed mixed[2] = {};
    mixed[0].n = 40, mixed[0].last = 2;
    half sum = 2048, one = 1;
    sum += one;
    float2 pair = __half22float2(__floats2half2_rn(1, 2));
    printf("%d %g %g %g %g", last_of(mixed[0]), float(sum), float(sum + one + one), pair.x, pair.y);
}
"""
#: A half cannot hold 2049.
PRINTED = "42 2048 2048 1 2"


@pytest.fixture
def shared(project):
    for name, text in [("shared.h", SHARED), ("k.cu", KERNELS), ("main.cpp", MAIN)]:
        project.write(f"two/{name}", text)
    return project


def test_a_precompiled_header_and_an_installed_program(shared):
    shared.write(
        "two/CMakeLists.txt",
        """cmake_minimum_required(VERSION 3.18)
        project(two CXX CUDA)
        find_package(CUDAToolkit REQUIRED)
        add_executable(app main.cpp k.cu)
        target_link_libraries(app CUDA::cudart)
        target_precompile_headers(app PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${CMAKE_SOURCE_DIR}/shared.h>")
        install(TARGETS app)""",
    )
    shared.simulated("cmake", "-S", "two", "-B", "build", "-G", "Ninja", "-DCMAKE_INSTALL_PREFIX=installed")
    assert "has not translated" not in shared.run("cmake", "--build", "build", "--target", "install")
    assert shared.run("installed/bin/app") == PRINTED
    runpath = shared.run("readelf", "-d", "installed/bin/app").split("runpath: [")[1].split("]")[0]
    assert "" not in runpath.split(":")


@pytest.mark.parametrize("rocm", ["ROCM_PATH", "ROCM6_PATH"])
def test_clang_as_the_hosts_compiler(shared, rocm):
    shared.rocm = os.environ[rocm]
    shared.write("two/main.cpp", MAIN + 'static_assert(sizeof(Mixed) == 80, "");')
    shared.write("clang++", f'#!/bin/sh\nexec {shared.rocm}/bin/amdclang++ "$@"\n')
    (shared.path / "clang++").chmod(0o755)
    precompile = "$CXX -Xclang -emit-pch -x c++-header -c two/shared.h -o shared.pch"
    use = "$CXX -Xclang -include-pch -Xclang shared.pch -Xclang -include -Xclang two/shared.h -c two/main.cpp"
    assert shared.with_cuda("sh", "-c", f"{precompile} && {use}", CXX=f"{shared.path}/clang++") == ""


def test_a_header_is_rebuilt_through_ccache_in_the_simulator(project, tmp_path):
    project.write(
        "a.cu", '#ifndef __CUDA_ARCH__\n#include "value.h"\n#else\n#define V 0\n#endif\nint main() { return V; }'
    )
    for value in (1, 2):
        project.write("value.h", f"#define V {value}\n")
        # ccache does not trust files that are new.
        for name in ("a.cu", "value.h"):
            os.utime(project.path / name, (value, value))
        cache = {"CCACHE_DIR": f"{tmp_path}/cache", "CCACHE_SLOPPINESS": "include_file_ctime"}
        project.simulated("sh", "-c", "ccache nvcc -c a.cu && g++ a.o -lcudart && ./a.out", code=value, **cache)


def test_every_object_depends_on_the_toolkit(shared):
    shared.toolkit("cuda", "--arch=gfx942")
    for compiler, source in [("nvcc", "two/k.cu"), ("g++", "two/main.cpp")]:
        assert "cuda/bin/nvcc" in shared.run(f"cuda/bin/{compiler}", "-MM", source)


@pytest.mark.parametrize("compiler, name", [("g++", "a.cpp"), ("nvcc", "a.cu")])
def test_a_file_knows_its_name_as_it_was_given(project, compiler, name):
    project.write(f"sub/{name}", "#include <cuda_runtime.h>\nconst char* file = __FILE__;\n")
    mapping = ["-Xcompiler"] * (compiler == "nvcc") + [f"-ffile-prefix-map={project.path}=/top"]
    for flags, top in [([], project.path), (mapping, "/top")]:
        project.with_cuda(compiler, *flags, "-c", f"{project.path}/sub/{name}")
        assert f"{top}/sub/{name}\0".encode() in (project.path / "a.o").read_bytes()


def test_static_symbols_with_separable_compilation(project):
    project.write("in.cuh", "static __constant__ int in[2];")
    project.write(
        "a.cu",
        """#include "in.cuh"
        namespace { __device__ int out; }
        __global__ void add() { out = in[0] + in[1]; }
        int main() {
            int both[2] = {3, 4}, sum = 0;
            cudaMemcpyToSymbol(in, both, sizeof both);
            add<<<1, 1>>>();
            cudaMemcpyFromSymbol(&sum, out, sizeof sum);
            return sum;
        }""",
    )
    project.simulated("nvcc", "-rdc=true", "a.cu")
    project.run("./a.out", code=7)
