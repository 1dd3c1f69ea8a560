"""Whole CUDA kernels keep their meaning when they are translated, and lose it when they are only renamed."""

from pathlib import Path

import pytest
import simulator

KERNELS = Path(__file__).parent / "kernels"
NAMES = ["reduction", "scan", "compaction", "broadcast", "partial_mask", "matrix_tile"]

# The usual port: HIP's functions of the same names, with each mask widened to the lanes that are there.
RENAMED = """
#define HIP_ENABLE_WARP_SYNC_BUILTINS
#include <hip/hip_runtime.h>
#define WIDE(mask) ((mask) == ~0u ? __activemask() : (unsigned long long)(mask))
#define __shfl_sync(mask, ...) __shfl_sync(WIDE(mask), __VA_ARGS__)
#define __shfl_up_sync(mask, ...) __shfl_up_sync(WIDE(mask), __VA_ARGS__)
#define __shfl_down_sync(mask, ...) __shfl_down_sync(WIDE(mask), __VA_ARGS__)
#define __ballot_sync(mask, ...) __ballot_sync(WIDE(mask), __VA_ARGS__)
"""


@pytest.fixture(scope="module")
def translated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("translated")
    return simulator.build(simulator.translate(KERNELS / "lanes.cu", folder / "out"), folder)


@pytest.fixture(scope="module")
def renamed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("renamed")
    (folder / "cuda_runtime.h").write_text(RENAMED)
    # Without HIP's assertions on masks, what fails is the comparison with the reference.
    (folder / "lanes.hip").write_bytes((KERNELS / "lanes.cu").read_bytes())
    return simulator.build(folder / "lanes.hip", folder, flags=["-isystem", folder, "-DNDEBUG"])


@pytest.mark.parametrize("lanes", [32, 64])
@pytest.mark.parametrize("name", NAMES)
def test_translated_kernel_matches_its_reference(translated, name, lanes):
    simulator.execute(translated[lanes], name)


@pytest.mark.parametrize("name", NAMES)
def test_renamed_kernel_is_right_at_32_lanes_and_wrong_at_64(renamed, name):
    simulator.execute(renamed[32], name)
    with pytest.raises(simulator.ProgramFailed, match=r"got\[i\] == want\[i\]"):
        simulator.execute(renamed[64], name)


def test_groups_cub_and_wmma_keep_their_meaning():
    simulator.run(KERNELS / "libraries.cu")
