"""Translated inline PTX: what it computes, and what the compilers make of it."""

import re
from pathlib import Path

import pytest
import simulator

PROGRAMS = [
    Path(__file__).parent / "programs" / f"ptx_{name}.cu" for name in ["integers", "floats", "statements", "matrices", "barriers"]
]
each_program = pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)

UNPORTED = r"""
__device__ inline void unused(float x, long long y) {
    asm volatile("tcgen05.fence::before_thread_sync;" : "+f"(x) : "l"(y));
}
template <int N> __global__ void kernel(short x) {
    if (N) asm volatile("wgmma.fence.sync.aligned;" ::"h"(x));
}
template __global__ void kernel<REACHED>(short);
"""

SHARED_HEADER = r"""
inline float device_only(float x, const int* p) {
    asm("ex2.approx.f32 %0, %0;" : "+f"(x) : "l"(p) : "memory");
    asm("wgmma.fence.sync.aligned;");
    return x;
}
int main() {}
"""

COSTS = r"""
extern "C" __global__ void dequantize(unsigned* p) {
    asm("lop3.b32 %0, %0, %1, %2, %3; fma.rn.f16x2 %0, %0, %0, %0; prmt.b32 %0, %0, 0x64646464, 0x5150;"
        : "+r"(p[threadIdx.x]) : "n"(0xf000f), "n"(0x64006400), "n"(0xea));
}
extern "C" __global__ void chain(uint4* p) {
    uint4& a = p[threadIdx.x];
    asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(a.x) : "r"(a.z));
    asm volatile("addc.u32 %0, %0, %1;" : "+r"(a.y) : "r"(a.w));
}
extern "C" __global__ void separate(float* p) {
    asm("mul.rn.f32 %0, %0, %0; add.rn.f32 %0, %0, 1.0;" : "+f"(p[threadIdx.x]));
}
"""


def translated(folder, text):
    (folder / "in").mkdir()
    (folder / "in" / "k.cu").write_text(text)
    return simulator.translate(folder / "in" / "k.cu", folder / "out")


def assembly(source, *flags, target="gfx942"):
    device = [f"--offload-arch={target}", "--cuda-device-only"]
    return simulator.clang("-x", "hip", *device, "-I", simulator.SUPPORT, *flags, "-S", source, "-o", "-")


@each_program
def test_instructions_give_the_documented_results(program):
    simulator.run(program)


@each_program
def test_nvcc_accepts_the_programs(program, tmp_path):
    nvcc = Path(simulator.setting("CUDA_WHEELS"), "nvidia", "cu13", "bin", "nvcc")
    flags = ["-arch=sm_90a", "-Xptxas=-O0", "-cubin", "-I", simulator.SUPPORT]
    simulator.tool(nvcc, *flags, program, "-o", tmp_path / "program.cubin")


@pytest.mark.slow
@pytest.mark.parametrize("target", ["gfx90a", "gfx942", "gfx1100"])
@each_program
def test_the_programs_compile_for_real_gpus(program, target, tmp_path):
    assert "s_endpgm" in assembly(translated(tmp_path, program.read_text()), "-O3", target=target)


def test_what_is_not_ported_fails_only_where_it_is_reached(tmp_path):
    source = translated(tmp_path, UNPORTED)
    assembly(source, "-O0", "-DREACHED=0")
    with pytest.raises(simulator.BuildError, match=r"k\.(hip|cu):\d+:\d+: error: .*this inline PTX has no port"):
        assembly(source, "-O3", "-DREACHED=1")


def test_a_mask_of_64_lanes_is_not_cut_to_32(tmp_path):
    source = translated(tmp_path, '__global__ void k(unsigned* p) { asm("activemask.b32 %0;" : "=r"(*p)); }')
    assembly(source, "-O1", "-DHIPIFY_WARP_NATIVE", target="gfx1100")
    with pytest.raises(simulator.BuildError, match="cannot hold a mask of 64 lanes"):
        assembly(source, "-O1", "-DHIPIFY_WARP_NATIVE")


def test_shuffles_span_a_native_warp(tmp_path):
    source = translated(
        tmp_path,
        r"""
        #include "sim.h"
        __global__ void k() {
            unsigned self = threadIdx.x, d;
            asm("shfl.sync.down.b32 %0, %1, 1, 31, -1;" : "=r"(d) : "r"(self));
            CHECK_EQ(d, self == 63 ? 63 : self + 1);
            asm("shfl.sync.up.b32 %0, %1, 1, 0, -1;" : "=r"(d) : "r"(self));
            CHECK_EQ(d, self ? self - 1 : 0);
            asm("shfl.sync.idx.b32 %0, %1, 3, 0x181f, -1;" : "=r"(d) : "r"(self));
            CHECK_EQ(d, self / 8 * 8 + 3);
        }
        int main() { k<<<1, 64>>>(); }
        """,
    )
    simulator.run(source, lanes=[64], flags=["-DHIPIFY_WARP_NATIVE"])


def test_a_host_compiler_takes_functions_that_it_does_not_call(tmp_path):
    source = translated(tmp_path, SHARED_HEADER)
    rocm = ["-D__HIP_PLATFORM_AMD__", "-isystem", Path(simulator.setting("ROCM_PATH"), "include")]
    simulator.tool("g++", "-x", "c++", "-std=c++11", "-Wall", "-Werror", *rocm, source, "-o", tmp_path / "host")


def test_the_headers_stand_alone_without_warnings():
    inputs = [*simulator.COMPAT_FLAGS, *sorted(simulator.COMPAT.glob("ptx/*.h"))]
    simulator.tool("gcc", "-x", "c", "-Wall", "-Werror", "-fsyntax-only", *inputs)
    device = ["--offload-arch=gfx1100", "--cuda-device-only"]
    simulator.clang("-x", "hip", *device, "-std=c++14", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", *inputs)


def test_the_wrapping_costs_nothing(tmp_path):
    text = assembly(translated(tmp_path, COSTS), "-O3")
    bodies = dict(re.findall(r"^(dequantize|chain|separate):(.*?)s_endpgm", text, re.MULTILINE | re.DOTALL))
    work = {
        name: re.findall(r"^\t(v_(?!mov|lshlrev)\w+?|ds_\w+)(?:_e\d+)? ", body, re.MULTILINE)
        for name, body in bodies.items()
    }
    assert work["dequantize"][-2:] == ["v_pk_fma_f16", "v_perm_b32"] and len(work["dequantize"]) <= 4
    assert work["chain"] == ["v_add_co_u32", "v_addc_co_u32"]
    assert work["separate"] == ["v_mul_f32", "v_add_f32"]
