"""mma.sync and nvcuda::wmma on each GPU's matrix cores, and the simulator's matrix instructions."""

import json
import re
import sys
from pathlib import Path

import pytest
import simulator

PROGRAMS = Path(__file__).parent / "programs"
LANES = {"gfx90a": 64, "gfx942": 64, "gfx950": 64, "gfx1030": 32, "gfx1100": 32, "gfx1201": 32}


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def run(monkeypatch, gpu, program):
    monkeypatch.setitem(simulator.TARGETS, LANES[gpu], gpu)
    simulator.run(program, lanes=[LANES[gpu]])


def compiled(source, gpu, *flags):
    """The assembly of each function."""
    translation = simulator.translate(source, source.parent.parent / "out")
    text = simulator.clang(f"--offload-arch={gpu}", "-O3", "--offload-device-only", *flags, "-S", translation, "-o-")
    return dict(re.findall(r"^(\w+): +; @(.*?)^\.Lfunc_end", text, re.MULTILINE | re.DOTALL))


@pytest.mark.parametrize("gpu", ["gfx90a", "gfx942", "gfx1100", slow("gfx950"), slow("gfx1201")])
def test_warps_stay_apart_and_small_numbers_count(monkeypatch, gpu):
    run(monkeypatch, gpu, PROGRAMS / "matrix_cores.cu")


@pytest.mark.parametrize("gpu", ["gfx90a", "gfx942", "gfx1100", "gfx1201", slow("gfx950"), slow("gfx1030")])
def test_fragments_in_the_native_layout(monkeypatch, gpu):
    run(monkeypatch, gpu, PROGRAMS / "native_fragments.cu")


def test_only_kernels_that_cannot_tell_get_the_native_layout(tmp_path):
    source = tmp_path / "src/k.cu"
    source.parent.mkdir()
    source.write_text((PROGRAMS / "native_fragments.cu").read_text())
    assembly = compiled(source, "gfx942", "-I", simulator.SUPPORT)
    kernels = {name: body for name, body in assembly.items() if "s_endpgm" in body}
    native = {name for name, body in kernels.items() if "v_mfma_f32_4x4x4" in body and "ds_bpermute" not in body}
    assert len(native) == 4 and kernels.keys() - native == {"_Z7by_rowsPf"}


def test_a_use_of_the_layout_that_translation_cannot_see_does_not_compile(tmp_path):
    source = tmp_path / "src/k.cu"
    source.parent.mkdir()
    kernel = WMMA_KERNEL.format("halves", *FRAGMENTS["halves"]).replace("store_", "EXTRA; store_")
    source.write_text(f"#include <mma.h>\n{kernel}")
    assert "v_wmma" in compiled(source, "gfx1100", "-DEXTRA=")["with_halves"]
    with pytest.raises(simulator.BuildError, match="no member named 'x'"):
        compiled(source, "gfx1100", "-DEXTRA=c.x[0] = 1")


@pytest.mark.parametrize("gpu", ["gfx942", "gfx1100", slow("gfx90a"), slow("gfx1201")])
def test_a_gemm_takes_at_most_a_fifth_of_the_emulations_instructions(gpu):
    report = simulator.tool(sys.executable, simulator.REPOSITORY / "benches/matrix.py", "--arch", gpu)
    shares = [float(it) for it in re.findall(r"1/([\d.]+) of the emulation", report)]
    assert len(shares) == 2 and min(shares) >= 5


# Other tests run both programs as gfx942 and gfx1100.
@pytest.mark.parametrize(
    ("gpu", "program"),
    [
        *((gpu, "ptx_matrices.cu") for gpu in ["gfx90a", "gfx1201"]),
        *(slow(gpu, "ptx_matrices.cu") for gpu in ["gfx950", "gfx1030"]),
        *(slow(gpu, "wmma.hip") for gpu in ["gfx90a", "gfx950", "gfx1030", "gfx1201"]),
    ],
)
def test_every_type_and_shape_on_the_other_gpus(monkeypatch, gpu, program):
    run(monkeypatch, gpu, PROGRAMS / program)


FORMS = {
    "f16": ("m16n8k16", "f32.f16.f16.f32"),
    "bf16": ("m16n8k16", "f32.bf16.bf16.f32"),
    "u8": ("m16n8k32", "s32.u8.s8.s32"),
    "tf32": ("m16n8k8", "f32.tf32.tf32.f32"),
    "e4m3": ("m16n8k32", "f32.e4m3.e4m3.f32"),
    "s4": ("m16n8k64", "s32.s4.s4.s32"),
}
KERNEL = """
extern "C" __global__ void {name}(unsigned* p) {{
    asm("mma.sync.aligned.{shape}.row.col.{types} {{%0,%1,%2,%3}}, {{%4,%5,%4,%5}}, {{%5,%4}}, {{%0,%1,%2,%3}};"
        : "+r"(p[0]), "+r"(p[1]), "+r"(p[2]), "+r"(p[3]) : "r"(p[4 + threadIdx.x]), "r"(p[5 + threadIdx.x]));
}}"""


def slow_lines(source, gpu):
    report = simulator.tool(simulator.setting("HIPIFY_RS_BIN"), "check", source, "--arch", gpu, "--format", "json")
    findings = [it for it in json.loads(report)["findings"] if it["code"] == "slow-emulation"]
    return [place["line"] for finding in findings for place in finding["places"]]


@pytest.mark.parametrize("gpu", LANES)
def test_slow_emulation_is_reported_where_the_assembly_has_no_matrix_instruction(tmp_path, gpu):
    source = tmp_path / "src/k.cu"
    source.parent.mkdir()
    source.write_text("".join(KERNEL.format(name=name, shape=it[0], types=it[1]) for name, it in FORMS.items()))
    bodies = compiled(source, gpu)
    emulated = {name for name in FORMS if not re.search(r"v_(mfma|wmma)_", bodies[name])}
    assert {list(FORMS)[line // 4] for line in slow_lines(source, gpu)} == emulated
    assert "s4" in emulated and ("f16" in emulated) == (gpu == "gfx1030")


FRAGMENTS = {
    "halves": ("16, 16, 16", "__half", "float"),
    "bytes": ("32, 8, 16", "unsigned char", "int"),
    "tf32": ("16, 16, 8", "precision::tf32", "float"),
    "doubles": ("8, 8, 4", "double", "double"),
    "nibbles": ("8, 8, 32", "experimental::precision::s4", "int"),
}
WMMA_KERNEL = (
    'extern "C" __global__ void with_{0}({3}* p) {{ using namespace nvcuda::wmma; '
    "fragment<matrix_a, {1}, {2}, row_major> a; fragment<matrix_b, {1}, {2}, col_major> b; "
    "fragment<accumulator, {1}, {3}> c = {{}}; load_matrix_sync(a, p, 32); load_matrix_sync(b, p, 32); "
    "mma_sync(c, a, b, c); store_matrix_sync(p, c, 32, mem_row_major); }}\n"
)


@pytest.mark.parametrize("gpu", ["gfx90a", "gfx942", "gfx1100", "gfx1201"])
def test_wmma_is_reported_by_the_types_that_are_emulated(tmp_path, gpu):
    source = tmp_path / "src/k.cu"
    source.parent.mkdir()
    source.write_text("#include <mma.h>\n" + "".join(WMMA_KERNEL.format(name, *it) for name, it in FRAGMENTS.items()))
    bodies = compiled(source, gpu)
    emulated = {
        line for line, name in enumerate(FRAGMENTS, 2) if not re.search("v_(mfma|wmma)_", bodies[f"with_{name}"])
    }
    assert set(slow_lines(source, gpu)) == emulated and len(emulated) == (1 if LANES[gpu] == 64 else 3)


# The layout is written out here from AMD's ISA guide, apart from the simulator's table and from the headers.
BY_HAND = """
#include <hip/hip_runtime.h>
#include "sim.h"
typedef _Float16 halves __attribute__((ext_vector_type(4)));
typedef float floats __attribute__((ext_vector_type(4)));
__device__ int number(int matrix, int row, int column) { return sim::random(row * 16 + column, matrix) % 9; }
__global__ void product() {
    int line = threadIdx.x % 16, first = threadIdx.x / 16 * 4;
    halves a, b;
    floats c;
    for (int i = 0; i < 4; i++) a[i] = number(0, line, first + i), b[i] = number(1, first + i, line), c[i] = i;
    c = __builtin_amdgcn_mfma_f32_16x16x16f16(a, b, c, 0, 0, 0);
    for (int i = 0; i < 4; i++) {
        int want = i;
        for (int k = 0; k < 16; k++) want += number(0, first + i, k) * number(1, k, line);
        CHECK_EQ(+c[i], want);
    }
}
int main() { product<<<1, THREADS>>>(); }
"""


def test_a_hand_written_instruction_runs_but_not_with_inactive_lanes():
    simulator.run(BY_HAND, lanes=[64], flags=["-DTHREADS=64"])
    with pytest.raises(simulator.ProgramFailed, match="inactive lanes"):
        simulator.run(BY_HAND, lanes=[64], flags=["-DTHREADS=32"])


# Each block of four lanes multiplies its own B with the A of the block that the modifiers choose.
BROADCAST = """
#include <hip/hip_runtime.h>
#include "sim.h"
typedef float floats __attribute__((ext_vector_type(4)));
__global__ void product() {
    int lane = threadIdx.x;
    floats d = __builtin_amdgcn_mfma_f32_4x4x1f32(lane, 100 + lane, floats(0), 3, SOURCE, 0);
    for (int i = 0; i < 4; i++) CHECK_EQ(+d[i], (lane / 32 * 32 + 4 * SOURCE + i) * (100 + lane));
}
int main() { product<<<1, 64>>>(); }
"""


def test_blocks_can_share_an_operand():
    simulator.run(BROADCAST, lanes=[64], flags=["-DSOURCE=5"])
    with pytest.raises(simulator.ProgramFailed, match="this form of the instruction"):
        simulator.run(BROADCAST, lanes=[64], flags=["-DSOURCE=8"])
