"""The simulator behaves as the hardware does, and does not forgive what the GPU's optimizer makes of a program."""

from pathlib import Path

import pytest
import simulator
from simulator import simulate

PROGRAMS = Path(__file__).parent / "programs"
OPTIMIZER = Path(__file__).parent / "optimizer"
# They undo the flags that keep CUDA's meaning.
CLANGS_DEFAULTS = [
    "-fstrict-aliasing",
    *("-Xclang", "-enable-noundef-analysis"),
    *("-Xarch_device", "-mllvm=-simplifycfg-max-small-block-size=10"),
]


@pytest.mark.parametrize("rocm", ["ROCM_PATH", "ROCM6_PATH"])
def test_hip_primitives_behave_as_on_the_hardware(rocm, monkeypatch):
    monkeypatch.setenv("ROCM_PATH", simulator.setting(rocm))
    assert simulator.run(PROGRAMS / "simulator.hip") == {32: "32", 64: "64"}


@pytest.mark.parametrize("rocm", ["ROCM_PATH", "ROCM6_PATH"])
def test_the_runtime(rocm, tmp_path):
    arguments = ["runtime.cu", "-o", tmp_path, "-I", simulator.SUPPORT]
    output = simulate(*arguments, cwd=PROGRAMS, ROCM_PATH=simulator.setting(rocm))
    assert "gfx942: has 304\n" in output and "gfx1100 has 48\n" in output
    assert output.count("  2.2|-1 |text|c|10000000000|  7|%\n") == 2


@pytest.mark.slow
@pytest.mark.parametrize("gpu", ["gfx90a", "gfx950", "gfx1030", "gfx1201"])
def test_the_other_gpus(gpu, tmp_path):
    assert gpu in simulate("runtime.cu", "-o", tmp_path, "-I", simulator.SUPPORT, "--arch", gpu, cwd=PROGRAMS)


@pytest.mark.slow
@pytest.mark.parametrize("rocm", ["ROCM_PATH", "ROCM6_PATH"])
def test_thrust(rocm, tmp_path):
    simulate("thrust.cu", "-o", tmp_path, "-I", simulator.SUPPORT, cwd=PROGRAMS, ROCM_PATH=simulator.setting(rocm))


@pytest.mark.parametrize(
    ("name", "shown"),
    [("work_queue", "failed: a hang in kernel drain"), ("unset_broadcast", "32 taken"), ("punned_access", "read 0")],
)
def test_it_runs_what_the_optimizer_made(name, shown, tmp_path):
    # Included by a macro, the HIP stays as it is whatever translation learns to repair.
    (tmp_path / "main.hip").write_text("#include SOURCE\n")
    flags = ["main.hip", "-o", "out", "--", f'-DSOURCE="{OPTIMIZER / name}.hip"']
    flags += ["--forward-unknown-to-hip-compiler", *CLANGS_DEFAULTS]
    assert simulate(*flags, cwd=tmp_path, code=1).count(shown) == 2
    # The fault is the optimizer's, and not the simulator's.
    simulate("--arch=gfx942", *flags, "-G", cwd=tmp_path)


def test_fast_math_flushes_subnormals_and_divides_roughly(tmp_path):
    (tmp_path / "k.cu").write_text("""
        #include <cstdio>
        __global__ void k(float tiny, float a, float b, int* count) {
            *count = printf("%d %d\\n", __float_as_int(tiny * 2), int(a / b));
        }
        int main() {
            int* count;
            cudaMallocManaged(&count, 4);
            k<<<1, 1>>>(0x1p-149f, 41, 41, count);
            return cudaDeviceSynchronize() || *count != 4;
        }
    """)
    arguments = ["k.cu", "-o", "out", "--arch=gfx942", "--"]
    assert "\n2 1\n" in simulate(*arguments, cwd=tmp_path)
    assert "\n0 0\n" in simulate(*arguments, "--use_fast_math", cwd=tmp_path)
    assert "leave out -G" in simulate(*arguments, "-G", cwd=tmp_path, code=2, ROCM_PATH=simulator.setting("ROCM6_PATH"))


def test_a_missing_barrier_shows_and_unknown_assembly_stops(tmp_path):
    (tmp_path / "faulty.hip").write_text("""
        #include <hip/hip_runtime.h>
        #include "sim.h"
        __global__ void faulty(char fault, int* out) {
            __shared__ volatile int shared[128];
            shared[threadIdx.x] = 0;
            if (fault == 'c') CHECK_EQ(threadIdx.x, 0);
            if (fault == 'b') CHECK(shared[127 - threadIdx.x] == 0);
            if (fault == 'a') asm volatile("v_mov_b32 %0, 1" : "=v"(*out));
        }
        int main(int, char** argv) { int out; faulty<<<1, 128>>>(argv[1][0], &out); }
    """)
    program = simulator.build(tmp_path / "faulty.hip", tmp_path, lanes=[64])[64]
    simulator.execute(program, "none")
    for fault, message in [
        ("check", "check failed: threadIdx.x == 0"),
        ("barrier is missing", r"check failed: shared\["),
        ("assembly", r"not simulated: the assembly `v_mov_b32 \$0, 1` at .*faulty.hip:9"),
    ]:
        with pytest.raises(simulator.ProgramFailed, match=message):
            simulator.execute(program, fault)
