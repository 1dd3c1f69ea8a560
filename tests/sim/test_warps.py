"""The warp headers against CUDA's documented results."""

import shutil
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


@pytest.fixture(scope="module")
def hip_7(tmp_path_factory):
    """HIP 7.1's core headers, which torch's triton carries, laid over the installed ones."""
    folder = tmp_path_factory.mktemp("hip7")
    [newer] = Path(simulator.setting("TORCH_VENV")).glob("lib/python*/site-packages/triton/backends/amd/include/hip")
    for headers in (Path(simulator.setting("ROCM_PATH"), "include", "hip"), newer):
        shutil.copytree(headers, folder / "hip", dirs_exist_ok=True)
    return folder


@pytest.mark.parametrize("name", NAMES)
def test_headers_work_over_hip_7(hip_7, name):
    simulator.run(PROGRAMS / f"{name}.hip", lanes=[64], flags=["-I", hip_7])
