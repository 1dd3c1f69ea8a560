"""The simulator itself: it behaves as the hardware does, and it notices faults."""

from pathlib import Path

import pytest
import simulator

PROGRAMS = Path(__file__).parent / "programs"

FAULTY = r"""
#include <hip/hip_runtime.h>
#include "sim.h"
__global__ void faulty(char fault, int* out) {
    __shared__ volatile int shared[128];
    shared[threadIdx.x] = 0;
    if (fault == 'c') CHECK_EQ(threadIdx.x, 0);
    if (fault == 'b') CHECK(shared[127 - threadIdx.x] == 0);
    if (fault == 'i') *out = __builtin_amdgcn_s_getreg(1);
    if (fault == 'a') asm volatile("v_mov_b32 %0, 1" : "=v"(*out));
}
int main(int, char** argv) {
    int out;
    faulty<<<1, 128>>>(argv[1][0], &out);
}
"""


def test_hip_primitives_behave_as_on_the_hardware():
    assert simulator.run(PROGRAMS / "simulator.hip") == {32: "32", 64: "64"}


def test_faults_end_the_program(tmp_path):
    (tmp_path / "faulty.hip").write_text(FAULTY)
    program = simulator.build(tmp_path / "faulty.hip", tmp_path, lanes=[64])[64]
    simulator.execute(program, "none")
    for fault, message in [
        ("check", "got 1 .* want 0"),
        ("barrier is missing", r"check failed: shared\["),
        ("intrinsic", "not simulated: amdgcn_s_getreg"),
        ("assembly", "not simulated: assembly: v_mov_b32"),
    ]:
        with pytest.raises(simulator.ProgramFailed, match=message):
            simulator.execute(program, fault)
