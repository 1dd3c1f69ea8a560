"""ROCm as it is really installed, and the environment that comes with it."""

import json
import os
import re
from pathlib import Path

import pytest

ROCM = Path(os.environ["ROCM_PATH"])
DEBIAN = ROCM / "debian/usr"
# OpenMP's runtime lies in the folder of another LLVM.
[LLVM] = (clang.parents[1] for clang in DEBIAN.glob("lib/llvm-*/bin/clang++"))
[DEVICE_LIBS] = LLVM.glob("lib/clang/*/amdgcn/bitcode")
KERNEL = """#include <stdio.h>
__global__ void k(float* p) { *p = sinf(*p); }
int main() { puts(cudaGetErrorName(cudaSuccess)); }
"""
# This runtime needs a newer C library than the linker finds.
LINK = ["-Xlinker", "--allow-shlib-undefined"]


def lay_out(root, links):
    for name, target in links.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).symlink_to(target)
    return str(root)


def like_amds(root, **changes):
    links = {name: ROCM / name for name in ("include", "share", "amdgcn", "lib/libamdhip64.so", "lib/libamdhip64.so.7")}
    links = links | {"lib/llvm/bin/clang++": LLVM / "bin/clang++"} | changes
    return lay_out(root, {name: target for name, target in links.items() if target})


def runpath(project, file):
    return re.findall(r"runpath: \[(.*)\]", project.run("readelf", "-d", file))


@pytest.mark.parametrize("distribution", ["debian", "fedora"])
def test_a_distributions_rocm_builds(project, tmp_path, distribution):
    usr = str(DEBIAN)
    if distribution == "fedora":
        links = {name: DEBIAN / name for name in ("include", "share", "bin/hipcc")}
        links |= {f"lib64/{name}": ROCM / "lib" / name for name in ("libamdhip64.so", "libamdhip64.so.7")}
        usr = lay_out(tmp_path / "usr", links | {"lib64/rocm/llvm": LLVM})
    project.write("k.cu", KERNEL)
    project.hipify("build", "k.cu", "-o", "out", "--link", "p", "--", *LINK, ROCM_PATH=usr)
    project.hipify("nvcc", "-rdc=true", "k.cu", "-o", "p", *LINK, ROCM_PATH=usr)
    assert project.start("out/p") == project.start("./p") == "hipSuccess\n"


def test_cub_is_found_in_hipccl(project, tmp_path):
    apart = ("hipcub", "rocprim", "thrust")
    headers = {f"include/{'hipccl/' * (it.name in apart)}{it.name}": it for it in (ROCM / "include").iterdir()}
    project.write("k.cu", "#include <cub/cub.cuh>\ncub::Sum sum;\n")
    project.hipify("nvcc", "-c", "k.cu", ROCM_PATH=like_amds(tmp_path / "rocm", include=None, **headers))


def test_amds_wheels_compile_and_say_what_a_link_needs(project, tmp_path):
    changes = {"amdgcn": None, "lib/llvm/amdgcn/bitcode": DEVICE_LIBS, "lib/libamdhip64.so": None}
    project.env["ROCM_PATH"] = like_amds(tmp_path / "site-packages/_rocm_sdk_core", **changes)
    project.write("k.cu", KERNEL)
    project.hipify("nvcc", "-c", "k.cu")
    assert "rocm[devel]" in project.hipify("nvcc", "k.o", code=2)
    assert "rocm[devel]" in project.hipify("build", "k.cu", "-o", "out", "--link", "p", code=2)
    assert "warning[no-link-library]" in project.run("sh", "-c", '"$0" doctor; true', project.binary)


def test_hip_path_does_not_bring_in_another_rocm(project):
    project.write("k.cu", KERNEL + "static_assert(HIP_VERSION_MAJOR == 7);\n")
    said = project.hipify("nvcc", "k.cu", "-o", "p", "-Xhip", "-v", "-Xlinker", "-t", HIP_PATH=os.environ["ROCM6_PATH"])
    assert f"Found HIP installation: {ROCM}," in said
    assert os.environ["ROCM6_PATH"] not in said


def test_amds_config_file_does_not_put_rocm_back_in_the_runpath(project, tmp_path):
    (tmp_path / "rocm.cfg").write_text("-frtlib-add-rpath\n")
    project.env["HIPCC_LINK_FLAGS_APPEND"] = f"--config={tmp_path}/rocm.cfg"
    project.write("k.cu", KERNEL)
    for setting, expected in [("true", [f"{ROCM}/lib"]), ("false", [])]:
        project.write("hipify.toml", f"[build]\nrocm-runpath = {setting}\n")
        project.hipify("build", "k.cu", "-o", "out", "--link", "k.so")
        project.hipify("nvcc", "-shared", "k.cu", "-o", "k.so")
        assert runpath(project, "out/k.so") == runpath(project, "k.so") == expected


@pytest.mark.parametrize("rocm", ["ROCM_PATH", "CLANG23_PATH"])
@pytest.mark.parametrize(("library", "runtime"), [("c10", "libamdhip64-bundled.so"), ("other", "libamdhip64.so.7")])
def test_only_torchs_runtime_wins_over_rocms(project, rocm, library, runtime):
    project.use(rocm)
    project.write("lib/empty.c", "void hipFree(void) {}\n")
    project.run("cc", "-shared", "lib/empty.c", "-Wl,-soname,libamdhip64-bundled.so", "-o", "lib/libamdhip64.so")
    project.run("cc", "-shared", "-x", "c", os.devnull, "-o", f"lib/lib{library}.so")
    project.write("k.cu", "void f() { cudaFree(0); }\n")
    project.hipify("build", "k.cu", "-o", "out", "--link", "k.so", "--", "-Llib", f"-l{library}")
    assert re.findall(r"\[(libamdhip.*)\]", project.run("readelf", "-d", "out/k.so")) == [runtime]
    assert runpath(project, "out/k.so")[0].startswith("$ORIGIN") == (library == "c10")


def test_hipccs_variables_reach_clang_and_stay_with_the_plan(project):
    project.write("k.cu", "static_assert(ADDED == 3);\n")
    variables = {"HIPCC_COMPILE_FLAGS_APPEND": "-DADDED=3 -w", "HIPCC_LINK_FLAGS_APPEND": "-Wl,-soname,added"}
    project.hipify("nvcc", "-c", "k.cu", **variables)
    project.hipify("plan", "k.cu", "-o", "out", "--link", "k.so", **variables)
    project.write("k.cu", "static_assert(ADDED > 2);\n")
    project.run("ninja", "-C", "out")
    assert "soname: [added]" in project.run("readelf", "-d", "out/k.so")


@pytest.mark.parametrize(("rocm", "least"), [("ROCM_PATH", 17), ("ROCM6_PATH", 14)])
def test_the_standard_is_raised_only_where_a_library_needs_it(project, rocm, least):
    project.use(rocm)
    project.write("s/sum.cuh", "#include <cub/block/block_reduce.cuh>\n")
    project.write("s/cub.cu", '#include "sum.cuh"\n')
    project.write("s/host.cpp", "#include <rocprim/rocprim_version.hpp>\n")
    project.write("s/ptx.cu", '__device__ void f(int x) { asm("add.s32 %0, %0, 1;" : "+r"(x)); }\n')
    project.write("s/old.cu", "void f() throw(int);\n")
    warning = f"warning: files that use CUB or Thrust need C++{least} here, and are compiled as that instead of C++11"
    assert project.hipify("build", "s", "-o", "out", "--", "-std=c++11").count(warning) == 1
    units = json.loads((project.path / "out/plan.json").read_text())["targets"][0]["units"]
    standards = {unit["file"]: [it for it in unit["arguments"] if it.startswith("-std")] for unit in units}
    expected = {"cub.hip": least, "host.cpp": least, "ptx.hip": 14, "old.hip": 11}
    assert standards == {name: [f"-std=c++{year}"] for name, year in expected.items()}
    assert warning in project.hipify("nvcc", "-std=c++11", "-c", "s/cub.cu", "s/old.cu")


LIBRARIES = """
#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>
#include <cusolverDn.h>
#include <cusparse.h>
int main() {
    float *x, one = 1;
    cudaMalloc(&x, 1024);
    curandGenerator_t generator;
    curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
    curandGenerateUniform(generator, x, 64);
    cublasHandle_t blas;
    cublasCreate(&blas);
    cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_T, 4, 4, 4, &one, x, 4, x, 4, &one, x + 16, 4);
    cublasGemmEx(blas, CUBLAS_OP_N, CUBLAS_OP_N, 4, 4, 4, &one, x, CUDA_R_32F, 4, x, CUDA_R_32F, 4, &one, x + 16,
                 CUDA_R_32F, 4, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
    cuComplex unit = make_cuComplex(1, 0);
    cublasCscal(blas, 8, &unit, (cuComplex*)x, 1);
    cufftHandle plan;
    cufftPlan1d(&plan, 32, CUFFT_C2C, 1);
    cufftExecC2C(plan, (cufftComplex*)x, (cufftComplex*)x, CUFFT_FORWARD);
    cusparseHandle_t sparse;
    cusolverDnHandle_t solver;
    return cusparseCreate(&sparse) + cusolverDnCreate(&solver);
}
"""


def test_a_program_links_to_the_real_libraries(project):
    project.write("k.cu", LIBRARIES)
    project.hipify("nvcc", "k.cu", "-o", "p", "-lcublas", "-lcufft", "-lcurand", "-lcusparse", "-lcusolver")
    needed = set(re.findall(r"\[libhip(\w+)\.so\.\d", project.run("readelf", "-d", "p")))
    assert needed == {"blas", "fft", "rand", "sparse", "solver"}
    assert "hipblasSgemm" in project.hipify("nvcc", "k.cu", "-lcufft", "-lcurand", "-lcusparse", "-lcusolver", code=1)
