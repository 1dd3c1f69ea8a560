"""In gfx942 assembly, a translated shuffle or vote costs no more than what a person would write in HIP."""

import re

import pytest
import simulator

# Ours, then the hand-written form that keeps 32 lanes. `x` is the lane's value and `n` is known only at run time.
FORMS = {
    "xor": ("hipify_shfl_xor_sync(~0u, x, 16)", "__shfl_xor(x, 16, 32)"),
    "down": ("hipify_shfl_down_sync(~0u, x, 4)", "__shfl_down(x, 4, 32)"),
    "up": ("hipify_shfl_up_sync(~0u, x, 1)", "__shfl_up(x, 1, 32)"),
    "broadcast": ("hipify_shfl_sync(~0u, x, 0)", "__shfl(x, 0, 32)"),
    "index": ("hipify_shfl_sync(~0u, x, n)", "__shfl(x, n, 32)"),
    "narrow": ("hipify_shfl_xor_sync(~0u, x, 2, 8)", "__shfl_xor(x, 2, 8)"),
    "double": ("hipify_shfl_down_sync(~0u, x * 0.1, 8)", "__shfl_down(x * 0.1, 8, 32)"),
    "ballot": ("hipify_ballot_sync(~0u, x > 0)", "unsigned(__ballot(x > 0) >> (__lane_id() & 32))"),
    "butterfly": ("SUM(hipify_shfl_xor_sync(~0u, x, i))", "SUM(__shfl_xor(x, i, 32))"),
    "tree": ("SUM(hipify_shfl_down_sync(~0u, x, i))", "SUM(__shfl_down(x, i, 32))"),
    "tile": ("SUM(TILE.shfl_down(x, i))", "SUM(__shfl_down(x, i, 32))"),
    "reduce": ("cg::reduce(TILE, x, cg::plus<float>())", "SUM(__shfl_xor(x, i, 32))"),
}
PRELUDE = """
#include "groups_reduce.h"
#include "warp.h"
namespace cg = hipify_cooperative_groups;
#define TILE cg::tiled_partition<32>(cg::this_thread_block())
#define SUM(other) ({ _Pragma("unroll") for (int i = 16; i; i /= 2) x += other; x; })
#define KERNEL(name, ...) \\
    extern "C" __global__ void name(float* p, int n) { float x = p[threadIdx.x]; p[threadIdx.x] = __VA_ARGS__; }
"""


@pytest.fixture(scope="module")
def instructions(tmp_path_factory):
    source = tmp_path_factory.mktemp("cost") / "forms.hip"
    kernels = [
        f"KERNEL({side}_{name}, {form})"
        for name, forms in FORMS.items()
        for side, form in zip(["ours", "hand"], forms, strict=True)
    ]
    source.write_text(PRELUDE + "\n".join(kernels))
    target = ["--offload-arch=gfx942", "--cuda-device-only"]
    assembly = simulator.clang("-x", "hip", *target, "-O3", "-S", *simulator.COMPAT_FLAGS, source, "-o", "-")
    bodies = re.findall(r"^((?:ours|hand)_\w+):(.*?)s_endpgm", assembly, re.MULTILINE | re.DOTALL)
    # Waits and padding follow from the scheduler's order, not from the code.
    return {name: re.findall(r"^\t(?!s_nop|s_waitcnt)([a-z]\w+)", body, re.MULTILINE) for name, body in bodies}


@pytest.mark.parametrize("name", FORMS)
def test_no_more_instructions_than_by_hand(instructions, name):
    ours, hand = instructions[f"ours_{name}"], instructions[f"hand_{name}"]
    assert 0 < len(ours) <= len(hand)
    assert ours.count("ds_bpermute_b32") == hand.count("ds_bpermute_b32")
