"""The warp headers against CUDA's documented results."""

from pathlib import Path

import pytest
import simulator

PROGRAMS = Path(__file__).parent / "programs"


@pytest.mark.parametrize("name", ["warp", "groups", "cub", "wmma"])
def test_warps_have_32_lanes_on_every_gpu(name):
    simulator.run(PROGRAMS / f"{name}.hip")


@pytest.mark.parametrize("name", ["warp", "groups", "cub"])
def test_native_warps_span_the_wavefront(name):
    simulator.run(PROGRAMS / f"{name}.hip", lanes=[64], flags=["-DHIPIFY_WARP_NATIVE"])
