"""The cases under corpus/cases/port do not only compile: they compute what they would under CUDA."""

import pytest
import simulator

CASES = simulator.REPOSITORY / "corpus" / "cases" / "port"

# The body of `main` for each case that has code to run.
# Where threads race to write one place, the simulator's last thread wins.
MAINS = {
    "guard-arch-level": """
        __half p[2] = {__float2half(1.5f), __float2half(2)};
        z<<<1, 1>>>(p);
        CHECK_EQ(__half2float(p[0]), 3.5f);""",
    "include-cg-reduce": """
        float p[64];
        for (int i = 0; i < 64; i++) p[i] = i + 1;
        total<<<1, 32>>>(p);
        CHECK_EQ(p[0], 32 * 33 / 2);""",
    "merged-error-types": "CHECK(go(nullptr) && !ok(cudaErrorInvalidValue) && !ok(CUDA_ERROR_INVALID_VALUE));",
    "own-atomic-max": """
        float p[2] = {1.5f, 2.5f};
        z<<<1, 64>>>(p);
        CHECK_EQ(p[0], 2.5f);
        // The project's function compares bit patterns, so among negative numbers it keeps the smaller.
        p[0] = -1, p[1] = -2;
        z<<<1, 64>>>(p);
        CHECK_EQ(p[0], -2);""",
    "own-vector-operators": """
        float4 p[3] = {{1, 2, 3, 4}, {10, 20, 30, 40}, {100, 200, 300, 400}};
        z<<<1, 1>>>(p);
        CHECK(p[0].x == 111 && p[0].y == 222 && p[0].z == 333 && p[0].w == 444);""",
    "ptx-lane-and-lop3": """
        unsigned p[64] = {0, 0x1235};
        z<<<1, 64>>>(p);
        for (int i = 0; i < 64; i++) CHECK_EQ(p[i], i < 32 ? 0x45 : 0);""",
    "simd-intrinsics": """
        int p[4] = {0, int(0x807f0510), 0x01ff0720, 0x010203ff};
        z<<<1, 1>>>(p);
        CHECK_EQ(p[0], -128 * 1 + 127 * 2 + -2 * 3 + -16 * -1);""",
    "warp-ballot-64": """
        int p[128];
        for (int i = 0; i < 128; i++) p[i] = i % 32 < 3 + i / 32;
        z<<<1, 128>>>(p);
        for (int warp = 0; warp < 4; warp++) CHECK_EQ(p[warp * 32], 3 + warp);""",
    "warp-mask-32": """
        float p[64];
        for (int i = 0; i < 64; i++) p[i] = i;
        z<<<1, 64>>>(p);
        CHECK_EQ(p[0], 62);""",
}


@pytest.mark.parametrize("name", MAINS)
def test_case_computes_what_cuda_would(tmp_path, name):
    kernel = (CASES / name / "in" / "k.cu").read_text()
    source = tmp_path / "k.cu"
    source.write_text(f'{kernel}\n#include "sim.h"\nint main() {{{MAINS[name]}\n}}\n')
    simulator.run(source)
