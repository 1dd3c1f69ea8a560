"""The adapters in mappings/compat/api/api_*.h: valid CUDA compiles once translated, and the arguments arrive."""

import os
from pathlib import Path

import pytest
from table_support import API, API_FLAGS, PROGRAMS, hip_errors, host_flags, run

from scripts.tables import inputs
from scripts.tables.libraries import includes

HEADERS = sorted(path.name for path in API.glob("api_*.h"))
STRICT = ["-Wall", "-Wextra", "-Werror", "-fsyntax-only"]
QUIET = ["--offload-host-only", "-w"]


@pytest.fixture(scope="module")
def translated(tmp_path_factory, release):
    folder = tmp_path_factory.mktemp("translated")
    assert run(os.environ["HIPIFY_RS_BIN"], *sorted(PROGRAMS.glob("*.c*")), "-o", folder, "--rocm", release) == ""
    return folder


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("runtime.hip", ["-w"]),
        ("runtime.hip", [*QUIET, "-DHIP_API_PER_THREAD_DEFAULT_STREAM"]),
        ("cuda11.hip", QUIET),
        ("libraries.hip", QUIET),
        ("libraries.hip", [*QUIET, "-DHIPBLAS_V2", "-DHIPBLAS_USE_HIP_HALF"]),
    ],
)
def test_a_translated_program_compiles(translated, release, name, flags):
    assert hip_errors(release, translated / name, *flags) == ""


@pytest.mark.parametrize("language", ["c", "c++"])
def test_the_driver_api_compiles_with_a_host_compiler(translated, release, language):
    flags = [*STRICT, "-Wno-deprecated-declarations", "-Wno-unused-result", "-Wno-unused-but-set-parameter"]
    assert run("cc", "-x", language, *flags, *host_flags(release), translated / "driver.c") == ""


@pytest.mark.parametrize("language", ["c", "c++"])
@pytest.mark.parametrize("with_rocm", [False, True])
def test_the_headers_raise_no_warning(tmp_path, release, language, with_rocm):
    source = tmp_path / "all.c"
    # Headers that C and C++ share are often included inside extern "C".
    body = includes(" ".join(HEADERS))
    source.write_text(body if language == "c" else f'extern "C" {{\n{body}}}\n')
    assert run("cc", "-x", language, *STRICT, *API_FLAGS, *(host_flags(release) if with_rocm else []), source) == ""


@pytest.mark.parametrize("name", ["behaviour.hip", "descriptors.hip"])
def test_the_adapters_pass_on_their_arguments(tmp_path, release, name):
    compiler, program = inputs.rocm(release) / "bin/amdclang++", tmp_path / "behaviour"
    flags = ["--offload-arch=gfx942", *QUIET, "-std=c++17", "-fuse-cuid=none", *API_FLAGS, "-c"]
    assert run(compiler, *flags, PROGRAMS / name, "-o", f"{program}.o") == ""
    assert run("c++", f"{program}.o", "-o", program) == ""
    assert run(program) == ""


@pytest.mark.slow
@pytest.mark.parametrize("name", ["runtime.cu", "libraries.cu", "driver.c"])
def test_a_program_is_valid_cuda(tmp_path, name):
    nvcc = Path(os.environ["CUDA_WHEELS"], "nvidia/cu13/bin/nvcc")
    flags = ["-arch=sm_90", "-c", f"-I{inputs.unpacked('cuda13')}", "-o", tmp_path / "program.o"]
    assert run(nvcc, *flags, PROGRAMS / name) == ""


@pytest.mark.slow
def test_the_old_program_is_valid_cuda_11():
    headers = [f"-I{inputs.unpacked(label)}" for label in ("cuda11", "cuda13")]
    assert run("c++", "-x", "c++", "-fsyntax-only", *headers, PROGRAMS / "cuda11.cu") == ""


def test_looking_up_a_function_that_hip_cannot_find_fails_the_compile(tmp_path, release):
    source = tmp_path / "k.hip"
    source.write_text('#include "api_tensor_map.h"\nvoid f(void** to) { cudaGetDriverEntryPoint(NAME, to, 0); }\n')
    assert hip_errors(release, source, *QUIET, *API_FLAGS, '-DNAME="cuTensorMapEncodeTiled"') == ""
    assert "call it directly" in hip_errors(release, source, *QUIET, *API_FLAGS, '-DNAME="cuMemCreate"')
