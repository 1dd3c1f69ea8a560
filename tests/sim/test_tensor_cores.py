"""CUTLASS, CuTe and FlashAttention as they are published, beside plain references."""

import os
import re
import sys
from pathlib import Path

import pytest
import simulator

DRIVERS = Path(__file__).parent / "published"
GPUS = {"gfx942": 64, "gfx1100": 32, "gfx950": 64}


def fetch(package):
    corpus = simulator.REPOSITORY / "corpus"
    command = [corpus / "score.py", "fetch", "--manifest", corpus / "matrices.toml", "--package", package]
    return Path(simulator.tool(sys.executable, *command).strip())


@pytest.fixture(scope="module")
def cutlass():
    return fetch("cutlass")


def includes(cutlass):
    folders = ["include", "tools/util/include", "examples/common", "examples/cute/tutorial"]
    return [f"-I{cutlass / folder}" for folder in folders]


def run(monkeypatch, folder, gpu, source, flags, *arguments):
    """Gives what the program printed, and how many matrix instructions the GPU's own code holds."""
    monkeypatch.setitem(simulator.TARGETS, GPUS[gpu], gpu)
    (program,) = simulator.build(source, folder, lanes=[GPUS[gpu]], flags=[*flags, "-I", DRIVERS]).values()
    objdump = simulator.clang("-print-prog-name=llvm-objdump").strip()
    simulator.tool(objdump, "--offloading", program)
    assembly = simulator.tool(objdump, "-d", *folder.glob(f"*{gpu}"))
    assert "s_endpgm" in assembly
    return simulator.execute(program, *arguments), len(re.findall(r"v_(mfma|wmma)_", assembly))


def test_nothing_for_newer_gpus_is_reported(cutlass):
    check = [simulator.setting("HIPIFY_RS_BIN"), "check", "--all", *includes(cutlass)]
    report = simulator.tool(*check, cutlass / "examples/cute/tutorial/sgemm_sm80.cu")
    assert "Found no errors" in report
    assert not re.findall("wgmma|tcgen05|mbarrier|unresolved-include", report)


@pytest.mark.parametrize("gpu", ["gfx1100", pytest.param("gfx942", marks=pytest.mark.slow)])
def test_the_basic_gemm_passes_its_own_check(monkeypatch, tmp_path, cutlass, gpu):
    source = cutlass / "examples/00_basic_gemm/basic_gemm.cu"
    assert run(monkeypatch, tmp_path, gpu, source, includes(cutlass), "130", "70", "36") == ("Passed.\n", 0)


@pytest.mark.parametrize("gpu", ["gfx942", pytest.param("gfx1100", marks=pytest.mark.slow)])
def test_a_gemm_on_tensor_cores(monkeypatch, tmp_path, cutlass, gpu):
    assert run(monkeypatch, tmp_path, gpu, DRIVERS / "cutlass_gemm.cu", includes(cutlass))[1] > 0


@pytest.mark.slow
@pytest.mark.parametrize("gpu", GPUS)
def test_cutes_tutorial(monkeypatch, tmp_path, cutlass, gpu):
    printed, products = run(monkeypatch, tmp_path, gpu, DRIVERS / "cute_gemm.cu", includes(cutlass))
    assert products > 0 and ("three stages" in printed) == (gpu == "gfx950")


@pytest.mark.slow
@pytest.mark.parametrize("gpu", ["gfx942", "gfx1100"])
def test_flash_attention(monkeypatch, tmp_path, gpu):
    source, torch = fetch("flash"), next(Path(os.environ["TORCH_VENV"]).glob("lib/*/site-packages/torch/include"))
    (tmp_path / "hipify.toml").write_text("torch = true\n")
    monkeypatch.chdir(tmp_path)
    flags = ["-std=c++20", "--use_fast_math", "-DUSE_ROCM", f"-I{torch}"]
    flags += [f"-I{source / folder}" for folder in ["flash_attn/src", "cutlass/include"]]
    # Its own switches, which leave 4 kernels of each file's dozens.
    flags += [f"-DFLASHATTENTION_DISABLE_{it}" for it in ["DROPOUT", "ALIBI", "SOFTCAP", "UNEVEN_K", "LOCAL"]]
    assert run(monkeypatch, tmp_path, gpu, DRIVERS / "attention.cu", flags)[1] > 0
