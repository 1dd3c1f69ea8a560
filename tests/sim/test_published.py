"""Kernels of published packages, translated and run beside plain references."""

import shutil
import sys
from pathlib import Path

import pytest
import simulator

DRIVERS = Path(__file__).parent / "published"
INFERENCE = "transformer/inference/includes"
DEEPSPEED = ["-DROCM_WAVEFRONT_SIZE={lanes}", "-DROCM_VERSION_MAJOR=6", "-DROCM_VERSION_MINOR=4"]
# The driver, its package, what to take from the package's source folder, and the flags of its own ROCm build.
KERNELS = [
    ("rmsnorm", "candle-kernels", ["reduce.cu", "cuda_utils.cuh", "compatibility.cuh"], []),
    ("moe_gemm", "candle-kernels", ["moe/moe_wmma.cu", "moe/moe_utils.cuh"], []),
    ("gemv", "mistralrs-quant", ["gemv/gemv.cu"], []),
    ("transducer", "warp-rnnt", ["core.cu", "core.h"], []),
    (
        "layer_norm",
        "deepspeed",
        ["transformer/inference/csrc/layer_norm.cu", "includes/*", INFERENCE + "/*"],
        DEEPSPEED,
    ),
]


@pytest.fixture(scope="module")
def packages():
    folders = simulator.tool(sys.executable, simulator.REPOSITORY / "corpus" / "score.py", "fetch").splitlines()
    return [Path(folder) for folder in folders]


@pytest.mark.parametrize(("driver", "package", "patterns", "flags"), KERNELS, ids=[k[0] for k in KERNELS])
def test_kernel_matches_its_reference(packages, tmp_path, driver, package, patterns, flags):
    source = tmp_path / "in"
    origin = next(folder for folder in packages if f"/{package}-" in str(folder))
    for path in (path for pattern in patterns for path in origin.glob(pattern)):
        copy = source / path.relative_to(origin)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, copy)
    shutil.copy(DRIVERS / f"{driver}.cu", source / "driver.cu")
    includes = [f"-I{folder}" for folder in source.rglob("includes")]
    for lanes in (32, 64):
        own = [flag.format(lanes=lanes) for flag in flags]
        simulator.run(source / "driver.cu", lanes=[lanes], flags=[*own, *includes, "-I", DRIVERS])
