"""Translated inline PTX: what it computes, and what the compilers make of it."""

import re
from collections import Counter
from pathlib import Path

import pytest
import simulator

PROGRAMS = [
    Path(__file__).parent / "programs" / f"ptx_{name}.cu"
    for name in ["integers", "floats", "statements", "matrices", "barriers"]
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


MOVES = r"""
#define COPY(name, text, size, given) extern "C" __global__ void name(const char* from, unsigned to, int n) { \
    _Pragma("unroll") for (int i = 0; i < 4; i++) \
        asm volatile(text :: "r"(to + i * 1024), "l"(from + i * 4096 + threadIdx.x * 16), "n"(size), "r"(given)); }
#define FILLED "cp.async.ca.shared.global.L2::128B [%0], [%1], %2, %3;"
#define HAS (threadIdx.x + i < n)
COPY(whole, "cp.async.cg.shared.global [%0], [%1], %2;", 16, 0)
COPY(filled16, FILLED, 16, HAS ? 16 : 0)
COPY(filled8, FILLED, 8, HAS * 8)
COPY(filled4, FILLED, 4, HAS ? 4 : 0)
COPY(ignored, "{ .reg .pred p; setp.eq.b32 p, %3, 0; cp.async.cg.shared.global [%0], [%1], %2, p; }", 16, int(HAS))
COPY(guarded, "{ .reg .pred p; setp.ne.b32 p, %3, 0; @p cp.async.cg.shared.global [%0], [%1], %2; }", 16, int(HAS))
#define MOVE(name, text) extern "C" __global__ void name(uint4* p, unsigned at) { uint4 v = p[threadIdx.x]; \
    asm volatile(text : "+r"(v.x), "+r"(v.y), "+r"(v.z), "+r"(v.w) : "r"(at + threadIdx.x * 16)); p[threadIdx.x] = v; }
MOVE(load, "ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];")
MOVE(load_transposed, "ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0,%1,%2,%3}, [%4];")
MOVE(store, "stmatrix.sync.aligned.m8n8.x4.shared.b16 [%4], {%0,%1,%2,%3};")
MOVE(store_transposed, "stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [%4], {%0,%1,%2,%3};")
MOVE(transpose, "movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;")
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


@pytest.mark.parametrize("target", ["gfx942", "gfx1100"])
def test_copies_and_matrix_moves_take_few_accesses(tmp_path, target):
    text = assembly(translated(tmp_path, MOVES), "-O3", target=target)
    # RDNA's names stand for both.
    names = {"_dwordx4": "_b128", "_dwordx2": "_b64", "_dword": "_b32", "ds_read": "ds_load", "ds_write": "ds_store"}
    for old, new in names.items():
        text = text.replace(old, new)
    bodies = dict(re.findall(r"^(\w+): +; @(.*?)^\.Lfunc_end", text, re.MULTILINE | re.DOTALL))

    def accesses(name, kinds="ds|global|flat|scratch"):
        return re.findall(rf"^\t((?:{kinds})_\w+)", bodies[name], re.MULTILINE)

    for name, bits in {"whole": 128, "filled16": 128, "filled8": 64, "ignored": 128}.items():
        # All loads are under way before the first store waits for one.
        assert accesses(name)[:4] == [f"global_load_b{bits}"] * 4 and "s_cbranch" not in bodies[name], name
        assert len(accesses(name)) <= 8 and all(it.startswith("ds_store") for it in accesses(name)[4:]), name
    assert accesses("filled4", "global|flat") == ["global_load_b32"] * 4 and "s_cbranch" not in bodies["filled4"]
    assert accesses("guarded") == ["global_load_b128", "ds_store_b128"] * 4

    swizzles = Counter(ds_swizzle_b32=int(target == "gfx942"))
    for name in ["load", "store"]:
        words = Counter({f"ds_{name}_b32": 4})
        assert Counter(accesses(name, "ds|flat")) == words + Counter(ds_bpermute_b32=1)
        shuffles = Counter(ds_bpermute_b32=4, ds_swizzle_b32=4 * swizzles.total())
        assert Counter(accesses(f"{name}_transposed", "ds|flat")) == words + shuffles
    assert Counter(accesses("transpose", "ds")) == swizzles + Counter(ds_bpermute_b32=1)
