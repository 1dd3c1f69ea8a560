"""The warp headers against CUDA's documented results."""

from pathlib import Path

import pytest
import simulator

PROGRAMS = Path(__file__).parent / "programs"
NAMES = ["warp", "groups", "cub", "wmma"]
# The variants of these two take long to build.
VARIANTS = ["warp", "cub", *(pytest.param(name, marks=pytest.mark.slow) for name in ["groups", "wmma"])]


@pytest.mark.parametrize("name", NAMES)
def test_warps_have_32_lanes_on_every_gpu(name):
    simulator.run(PROGRAMS / f"{name}.hip")


# At 32 lanes the modes differ only in the type of a mask, which `warp` covers. HIP's own `_sync` functions are on here
# and off above.
@pytest.mark.parametrize("name", VARIANTS)
def test_native_warps_span_the_wavefront(name):
    flags = ["-DHIPIFY_WARP_NATIVE", "-DHIP_ENABLE_WARP_SYNC_BUILTINS"]
    simulator.run(PROGRAMS / f"{name}.hip", lanes=[32, 64] if name == "warp" else [64], flags=flags)


@pytest.mark.parametrize("name", VARIANTS)
def test_headers_work_on_rocm_6(monkeypatch, name):
    monkeypatch.setenv("ROCM_PATH", simulator.setting("ROCM6_PATH"))
    simulator.run(PROGRAMS / f"{name}.hip", lanes=[64])


@pytest.mark.parametrize("rocm", ["ROCM_PATH", "ROCM6_PATH"])
def test_what_some_releases_of_hipcub_lack_is_supplied(monkeypatch, rocm):
    monkeypatch.setenv("ROCM_PATH", simulator.setting(rocm))
    simulator.run(PROGRAMS / "cub_supplied.cu", lanes=[64], flags=["-Wall", "-Wextra", "-Werror"])


@pytest.mark.parametrize("name", ["warp", pytest.param("groups", marks=pytest.mark.slow)])
def test_warps_have_32_lanes_where_a_flag_widens_the_wavefront(monkeypatch, name):
    monkeypatch.setitem(simulator.TARGETS, 64, "gfx1100")
    simulator.run(PROGRAMS / f"{name}.hip", lanes=[64], flags=["-mwavefrontsize64"])
