"""Every function of arithmetic that the tables call supported, against a reference. See docs/maths.md."""

import re
from pathlib import Path

import pytest
import simulator

HERE = Path(__file__).parent
MAPPINGS = simulator.REPOSITORY / "mappings"
SWEEPS = sorted((HERE / "sweeps").glob("*.cu"))
# test_pieces.py runs these, which judge the rest.
PROGRAMS = [HERE / "programs" / f"{name}.cu" for name in ["narrow_floats", "rounding", "simd"]]
TORCH = ["-std=c++20", "-D__HIP_NO_HALF_OPERATORS__=1", "-D__HIP_NO_HALF_CONVERSIONS__=1"]
NO_ARITHMETIC = re.compile(
    r"__(activemask|all|any|assert|ballot|brkpt|ld|match|nanosleep|reduce|shfl|sync|threadfence|trap)\w*"
)


def faults(source, folder, count, lanes=64, flags=()):
    """The lines of a sweep that have a wrong result, or too few results that could be judged."""
    program = simulator.build(source, folder, lanes=[lanes], flags=flags)[lanes]
    lines = [line.split("\t") for line in simulator.execute(program, str(count)).splitlines()]
    assert lines
    return [" ".join(line) for line in lines if int(line[3]) or int(line[2]) < count / 10]


@pytest.mark.parametrize("source", SWEEPS, ids=lambda path: path.stem)
def test_a_sweep_finds_nothing(tmp_path, source):
    assert faults(source, tmp_path, 3000) == []


# With so many operands, a function of one half or bfloat16 meets every value.
@pytest.mark.slow
@pytest.mark.parametrize(("rocm", "lanes"), [("ROCM_PATH", 32), ("ROCM6_PATH", 64)])
@pytest.mark.parametrize("source", SWEEPS, ids=lambda path: path.stem)
def test_a_long_sweep_finds_nothing(tmp_path, monkeypatch, source, rocm, lanes):
    monkeypatch.setenv("ROCM_PATH", simulator.setting(rocm))
    assert faults(source, tmp_path, 256 + 65536, lanes) == []


@pytest.mark.slow
def test_conversions_hold_under_torchs_defines(tmp_path):
    assert faults(HERE / "sweeps/narrow_conversions.cu", tmp_path, 3000, flags=TORCH) == []


def test_a_sweep_notices_each_kind_of_fault(tmp_path):
    wrong = [
        "SWEEP(float, float, nextafterf(a, 0), a)",
        "SWEEP(double, double, nextafter(nextafter(a, 0.0), 0.0), Want(a, 1))",
        "SWEEP(float, float, a == 0 ? 0 : a, a)",
        "SWEEP(float, float, fmaxf(a, -INFINITY), a)",
        "SWEEP(double, float, __double2float_rn(a), rounded(a, rz))",
        "SWEEP(int, int, unsigned(a), a)",
        "SWEEP(float, float, a, anything)",
    ]
    (tmp_path / "in").mkdir()
    source = tmp_path / "in/wrong.cu"
    source.write_text(f'#include "sweep.h"\nvoid everything() {{ {"; ".join(wrong)}; SWEEP(float, float, a, a); }}\n')
    assert len(faults(source, tmp_path, 1000, flags=["-I", HERE / "sweeps"])) == len(wrong)


def rows(path):
    return [line.split("\t") for line in path.read_text().splitlines() if not line.startswith("#")]


def without_comments(path):
    return re.sub(r"//.*|/\*(?s:.*?)\*/", "", path.read_text())


def swept():
    return {word for path in SWEEPS + PROGRAMS for word in re.findall(r"\w+", without_comments(path))}


def supported():
    headers = [path for folder in ["math", "half"] for path in (simulator.COMPAT / folder).glob("*.h")]
    tables = [MAPPINGS / "ports" / f"{path.stem}.tsv" for path in [*headers, Path("std_complex.h")]]
    ported = [row for table in tables if table.exists() for row in rows(table)]
    kept = [row for row in rows(MAPPINGS / "names/device.tsv") if row[3] != "none"]
    names = {row[0].split("::")[-1] for row in ported + kept if row[2] == "function"}
    return {name for name in names if not NO_ARITHMETIC.fullmatch(name)}


def test_every_supported_function_is_in_a_sweep():
    assert len(supported()) > 600
    assert supported() - swept() == set()


@pytest.mark.slow
def test_every_function_that_needs_no_row_is_in_a_sweep():
    include = Path(simulator.setting("CUDA_WHEELS"), "nvidia/cu13/include")
    library = re.findall(r"__device_builtin__[\w ]* ([a-z]\w+)\(", without_comments(include / "crt/math_functions.h"))
    narrow = re.findall(r"\b(h[a-z2]\w+|make_\w+)\(", without_comments(include / "cuda_fp16.h"))
    assert len(set(library)) > 150
    assert len(set(narrow)) > 30
    assert {*library, *narrow} - swept() == set()


@pytest.mark.slow
@pytest.mark.parametrize("source", SWEEPS, ids=lambda path: path.stem)
def test_a_sweep_is_valid_cuda(tmp_path, source):
    nvcc = Path(simulator.setting("CUDA_WHEELS"), "nvidia/cu13/bin/nvcc")
    flags = ["-std=c++17", "-arch=sm_100", "--extended-lambda", "--expt-relaxed-constexpr", "-I", simulator.SUPPORT]
    simulator.tool(nvcc, *flags, "-cuda", source, "-o", tmp_path / "out.ii")


# The host takes its own way through these: the C library's jn, and casts that are no instruction.
HOST = """
#include <cuComplex.h>
#include <cuda_bf16.h>
#include "sim.h"
__host__ __device__ void check(float x) {
    CHECK(fabs(jn(20, double(x)) / 3.8735030085246576e-25 - 1) < 1e-13 && ilogb(8 * x) == 3);
    CHECK(cuCabsf(make_cuComplex(0x3p100f * x, 0x4p100f)) == 0x5p100f);
    CHECK(cuCdiv(make_cuDoubleComplex(-0x5p-600 * x, 0xap-600), make_cuDoubleComplex(0x1p-600, 0x2p-600)).y == 4);
    CHECK((signed char)__half(200 * x) == 127 && (unsigned char)__half(-x) == 0 && short(__half(4e4f * x)) == 32767);
    CHECK((signed char)__nv_bfloat16(-200 * x) == -128 && unsigned(__nv_bfloat16(-x)) == 0);
}
__global__ void on_gpu(float x) { check(x); }
double (*second_kind)(int, double) = yn;
int main(int count, char**) { CHECK(second_kind(2, count) < -1); check(count); on_gpu<<<1, 1>>>(count); }
"""


@pytest.mark.parametrize("first", ["", "#include <cub/cub.cuh>\n"], ids=["alone", "after_cub"])
def test_a_function_for_both_sides_gets_cudas_results_on_each(tmp_path, first):
    (tmp_path / "both.cu").write_text(first + HOST)
    simulator.run(tmp_path / "both.cu", lanes=[32])


def test_torchs_defines_may_change_between_hips_header_and_ours(tmp_path):
    lines = ["#include <hip/hip_fp16.h>", "#undef __HIP_NO_HALF_CONVERSIONS__", '#include "fp16.h"']
    (tmp_path / "k.hip").write_text("\n".join(lines))
    flags = ["--offload-arch=gfx942", "-fsyntax-only", *TORCH, *simulator.COMPAT_FLAGS]
    simulator.clang("-x", "hip", *flags, tmp_path / "k.hip")
