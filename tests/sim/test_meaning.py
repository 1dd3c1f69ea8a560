"""What docs/meaning.md promises, beyond the cases of corpus/cases."""

from pathlib import Path

import pytest
import simulator

VECTORS = Path(__file__).parent / "programs/vectors.cu"
MARKS = Path(__file__).parent / "programs/marks.cu"
DIALECT = Path(__file__).parent / "programs/dialect.cu"
LETTERS = ["-DN=4", "-DD=3", "--expt-relaxed-constexpr"]
BOTH = pytest.mark.parametrize("rocm", ["ROCM_PATH", pytest.param("ROCM6_PATH", marks=pytest.mark.slow)])
FOR_ROCM = """#define CONSTRUCTED
#ifdef __HIP_PLATFORM_AMD__
__device__ int2 doubled(int x) { return int2(x, x) * 2 + int2(1, 2); }
#endif
"""


def write(folder, files):
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text)


@BOTH
@pytest.mark.parametrize("first", ["", FOR_ROCM], ids=["aggregates", "constructors"])
def test_vectors_are_cudas(tmp_path, monkeypatch, rocm, first):
    monkeypatch.setenv("ROCM_PATH", simulator.setting(rocm))
    write(tmp_path, {"k.cu": first + VECTORS.read_text()})
    simulator.run(tmp_path / "k.cu", lanes=[64])


@BOTH
def test_the_marks_change_nothing_else(monkeypatch, rocm):
    monkeypatch.setenv("ROCM_PATH", simulator.setting(rocm))
    simulator.run(MARKS, lanes=[64], flags=LETTERS)


@BOTH
def test_what_only_nvcc_takes_keeps_its_meaning(monkeypatch, rocm):
    monkeypatch.setenv("ROCM_PATH", simulator.setting(rocm))
    simulator.run(DIALECT, lanes=[64])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "flags"),
    [(VECTORS, []), (MARKS, LETTERS), (DIALECT, ["-arch=sm_80"])],
    ids=["vectors", "marks", "dialect"],
)
def test_a_program_is_valid_cuda(tmp_path, source, flags):
    nvcc = Path(simulator.setting("CUDA_WHEELS"), "nvidia/cu13/bin/nvcc")
    simulator.tool(nvcc, "-std=c++17", "-I", simulator.SUPPORT, *flags, "-c", source, "-o", tmp_path / "k.o")


MIXED = {
    "shared.h": """
        #include <cuda_runtime.h>
        #ifdef __cplusplus
        float3 from_hip(float2 a, double2 b, char4 c);
        float3 from_cxx(float2 a, double2 b, char4 c);
        extern "C"
        #endif
        float3 from_c(float2 a, double2 b, char4 c);
        #define BODY { float3 made = {a.y, (float)b.y, (float)c.w}; return made; }
    """,
    "in_c.c": '#include "shared.h"\nstruct float3 from_c(float2 a, double2 b, char4 c) BODY\n',
    "in_cxx.cpp": '#include "shared.h"\nfloat3 from_cxx(float2 a, double2 b, char4 c) BODY\n',
    "main.cu": """
        #include "shared.h"
        int main() {
            for (auto call : {from_hip, from_cxx, from_c}) {
                float3 got = call({1, 2}, {3, 4}, {5, 6, 7, -8});
                if (got.x != 2 || got.y != 4 || got.z != -8) return 1;
            }
        }
    """,
}
BY_HAND = """#include <hip/hip_runtime.h>
float3 from_hip(float2 a, double2 b, char4 c) { return float3((a * 2).y, b.y * 2, (signed char)c.w * 2) / 2; }
"""


@BOTH
def test_vectors_pass_to_other_compilers_and_to_hip_that_was_not_translated(tmp_path, monkeypatch, rocm):
    monkeypatch.setenv("ROCM_PATH", simulator.setting(rocm))
    write(tmp_path / "src", MIXED)
    write(tmp_path, {"by_hand.hip": BY_HAND})
    by_hand = ["-x", "hip", "--offload-arch=gfx942", "--cuda-host-only", "-fPIC", "-c", tmp_path / "by_hand.hip"]
    simulator.clang(*by_hand, "-o", tmp_path / "by_hand.o")
    nvcc = [simulator.setting("HIPIFY_RS_BIN"), "nvcc", "-o", tmp_path / "program", tmp_path / "by_hand.o"]
    sources = [tmp_path / "src" / name for name in MIXED if name != "shared.h"]
    simulator.tool(*nvcc, *sources, HIPIFY_RS_SIMULATE="gfx942")
    simulator.execute(tmp_path / "program")


LIBRARIES = """
#include <cublas_v2.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cufft.h>
#include <curand_kernel.h>
#include <cusparse.h>
static_assert(std::is_aggregate<float2>::value, "");
__global__ void k(curandStatePhilox4_32_10_t* state, float4* out, __nv_bfloat162 b, __half2 h) {
    *out = curand_uniform4(state);
    out->x += __bfloat1622float2(b).x + __half22float2(h).y;
}
void call(cublasHandle_t blas, cufftHandle plan, int plan_size, float2* z) {
    cuComplex one{1}, narrowed{1.0 * plan_size};
    cublasCaxpy(blas, 1, &one, &narrowed, 1, z, 1);
    cufftExecC2C(plan, z, z, CUFFT_FORWARD);
}
"""


SUMS = """
#include <cub/block/block_scan.cuh>
__device__ float2 operator+(float2 a, float2 b) { return {a.x + b.x, a.y + b.y}; }
__global__ void k(float2* p) {
    __shared__ cub::BlockScan<float2, 64>::TempStorage storage;
    cub::BlockScan<float2, 64>(storage).ExclusiveSum(p[0], p[1]);
}
"""


@BOTH
@pytest.mark.parametrize("text", [LIBRARIES, SUMS], ids=["aggregates", "cub"])
def test_the_libraries_take_vectors(tmp_path, monkeypatch, rocm, text):
    monkeypatch.setenv("ROCM_PATH", simulator.setting(rocm))
    write(tmp_path / "src", {"k.cu": text})
    translation = simulator.translate(tmp_path / "src/k.cu", tmp_path / "out")
    simulator.clang("-x", "hip", "-std=c++17", "--offload-arch=gfx942", "-fsyntax-only", translation)


@BOTH
def test_the_flags_serve_a_relocatable_build_without_a_warning(tmp_path, monkeypatch, rocm):
    monkeypatch.setenv("ROCM_PATH", simulator.setting(rocm))
    write(tmp_path / "src", {"k.cu": "__global__ void k(int* p) { *p = 1; }\n"})
    translation = simulator.translate(tmp_path / "src/k.cu", tmp_path / "out")
    flags = ["--offload-arch=gfx942", "-fgpu-rdc", "-fPIC", "-Werror", f"@{tmp_path}/out/hipify.flags"]
    simulator.clang(*flags, "-c", translation, "-o", tmp_path / "k.o")
    simulator.clang(*flags, "--hip-link", "-no-hip-rt", "-shared", tmp_path / "k.o", "-o", tmp_path / "k.so")


SHIFTS = """
#include "sim.h"
template <class T>
__device__ void check(T value, int n) {
    auto left = +value, right = +value;
    for (int i = 0; i < n; i++) left = decltype(left)(2ull * left), right >>= 1;
    CHECK(value << n == left && value >> n == right);
    value <<= n;
    CHECK(value == T(left));
}
__global__ void k(unsigned long long bits) {
    int n = threadIdx.x;
    check((unsigned char)bits, n), check((short)bits, n), check((int)bits, n), check((unsigned)bits, n);
    check((long long)bits, n), check(bits, n);
}
int main() { k<<<1, 130>>>(0x9e3779b9ff4a8c15); }
"""


def test_a_shift_by_any_count_is_one_by_single_bits(tmp_path):
    write(tmp_path, {"k.cu": SHIFTS})
    simulator.run(tmp_path / "k.cu", lanes=[64])


VOTES = """
#include "sim.h"
__global__ void k(int threads) {
    for (; int(threadIdx.x) < threads; threads -= 37) {
        CHECK_EQ(__syncthreads_count(threadIdx.x % 2 == 0), (threads + 1) / 2);
        CHECK(__syncthreads_and(1) && !__syncthreads_or(0));
        CHECK(__syncthreads_or(threadIdx.x == threads - 1) && !__syncthreads_and(threadIdx.x != 0));
    }
}
int main() { k<<<2, 256>>>(200); }
"""


def test_a_barrier_counts_the_votes_of_threads_that_have_not_ended(tmp_path):
    write(tmp_path, {"k.cu": VOTES})
    simulator.run(tmp_path / "k.cu")


TORCH_WARPS = """
#include <c10/macros/Macros.h>
__global__ void sum(float* v) {
    float x = threadIdx.x;
    for (int d = C10_WARP_SIZE / 2; d; d /= 2) x += __shfl_xor_sync(0xffffffff, x, d);
    if (threadIdx.x % C10_WARP_SIZE == 0) atomicAdd(v, x);
}
int main() {
    float* v;
    cudaMallocManaged(&v, 4);
    *v = 0;
    sum<<<1, 64>>>(v);
    return cudaDeviceSynchronize() || *v != 2016;
}
"""


def test_torchs_warp_size_follows_warp_32(tmp_path):
    write(tmp_path, {"k.cu": TORCH_WARPS})
    include = next(Path(simulator.setting("TORCH_VENV")).glob("lib/*/site-packages/torch/include"))
    options = ["--torch", "--warp=32", "--arch=gfx942", "-I", include]
    simulator.simulate("k.cu", "-o", "out", *options, "--", "-DUSE_ROCM", cwd=tmp_path)


def test_a_variable_whose_address_is_returned_lasts():
    simulator.run(Path(__file__).parent / "programs" / "returned_local.cu")
