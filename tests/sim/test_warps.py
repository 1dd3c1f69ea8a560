"""The warp headers against CUDA's documented results."""

from pathlib import Path

import pytest
import simulator

PROGRAMS = Path(__file__).parent / "programs"
NAMES = ["warp", "groups", "cub", "wmma"]


@pytest.mark.parametrize("name", NAMES)
def test_warps_have_32_lanes_on_every_gpu(name):
    simulator.run(PROGRAMS / f"{name}.hip")


# At 32 lanes the modes differ only in the type of a mask, which `warp` covers. HIP's own `_sync` functions are on here
# and off above.
@pytest.mark.parametrize(("name", "lanes"), [("warp", 32), *((name, 64) for name in NAMES)])
def test_native_warps_span_the_wavefront(name, lanes):
    flags = ["-DHIPIFY_WARP_NATIVE", "-DHIP_ENABLE_WARP_SYNC_BUILTINS"]
    simulator.run(PROGRAMS / f"{name}.hip", lanes=[lanes], flags=flags)


@pytest.mark.parametrize("name", NAMES)
def test_headers_work_on_rocm_6(monkeypatch, name):
    monkeypatch.setenv("ROCM_PATH", simulator.setting("ROCM6_PATH"))
    simulator.run(PROGRAMS / f"{name}.hip", lanes=[64])


@pytest.mark.parametrize("rocm", ["ROCM_PATH", "ROCM6_PATH"])
def test_what_some_releases_of_hipcub_lack_is_supplied(monkeypatch, rocm):
    monkeypatch.setenv("ROCM_PATH", simulator.setting(rocm))
    simulator.run(PROGRAMS / "cub_supplied.cu", lanes=[64], flags=["-Wall", "-Wextra", "-Werror"])


def test_warps_have_32_lanes_where_a_flag_widens_the_wavefront(monkeypatch):
    monkeypatch.setitem(simulator.TARGETS, 64, "gfx1100")
    for name in ("warp", "groups"):
        simulator.run(PROGRAMS / f"{name}.hip", lanes=[64], flags=["-mwavefrontsize64"])
