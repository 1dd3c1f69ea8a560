"""The built-in functions and types that HIP lacks or defines otherwise, against CUDA's results."""

import re
from pathlib import Path

import pytest
import simulator

PROGRAMS = Path(__file__).parent / "programs"
DIGESTS = PROGRAMS / "narrow_floats.txt"
TORCH = ["-std=c++20", "-D__HIP_NO_HALF_OPERATORS__=1", "-D__HIP_NO_HALF_CONVERSIONS__=1"]


def test_narrow_floats_give_cudas_bits_on_the_host_and_on_the_gpu():
    printed = simulator.run(PROGRAMS / "narrow_floats.cu", lanes=[64])[64]
    assert printed.splitlines() == DIGESTS.read_text().splitlines() * 2


# The two GPUs have different instructions for dot products, and barriers depend on the size of a wavefront.
@pytest.mark.parametrize(
    ("name", "lanes", "flags"),
    [
        ("simd", [32, 64], []),
        ("rounding", [64], []),
        ("memory", [32], []),
        ("cuda_std", [64], []),
        ("cuda_std", [32], ["-std=c++20"]),
        ("torch_halves", [32], TORCH),
    ],
)
def test_a_program_passes_its_checks(name, lanes, flags):
    simulator.run(PROGRAMS / f"{name}.cu", lanes=lanes, flags=flags)


def test_a_host_compiler_shares_the_narrow_types_with_hips(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/halves.cu").write_bytes((PROGRAMS / "host_halves.cu").read_bytes())
    translation = simulator.translate(tmp_path / "in/halves.cu", tmp_path / "out")
    flags = ["-D__HIP_PLATFORM_AMD__", "-isystem", Path(simulator.setting("ROCM_PATH"), "include")]
    simulator.clang(
        "-x", "hip", "--offload-arch=gfx942", "--cuda-host-only", "-fPIE", "-c", translation, "-o", tmp_path / "hip.o"
    )
    simulator.tool("g++", *flags, "-DCALLER", tmp_path / "hip.o", "-x", "c++", translation, "-o", tmp_path / "program")
    assert simulator.execute(tmp_path / "program") == "6.5 7e\n"


KERNELS = {
    "plain": "f[0] = f[1] * f[2] + f[3];",
    "product": "f[0] = hipify_fmul_rn(f[1], f[2]) + f[3];",
    "sum": "f[0] = hipify_fadd_rn(f[1] * f[2], f[3]);",
    "wide": "d[0] = hipify_dsub_rn(hipify_dmul_rn(d[1], d[2]), d[3]);",
    "narrow": "h[0] = hipify_hmul2_rn(h[1], h[2]) + h[3];",
    "packed": "h[0] = hipify_hfma2(h[1], h[2], h[3]);",
    "dot": "i[0] = hipify_dp4a(i[1], i[2], i[3]);",
    "permute": "i[0] = hipify_byte_perm(i[1], i[2], i[3]);",
}


@pytest.mark.parametrize(
    ("arch", "flags"), [("gfx942", ["-ffast-math", "-ffp-contract=fast"]), ("gfx1100", []), ("gfx900", [])]
)
def test_stated_rounding_is_never_fused_and_hot_intrinsics_are_one_instruction(tmp_path, arch, flags):
    headers = "".join(f'#include "{name}.h"\n' for name in ["fp16", "half_math", "intrinsics", "rounding", "simd"])
    head = 'extern "C" __global__ void {}(float* f, double* d, __half2* h, int* i) {{ {} }}\n'
    (tmp_path / "k.hip").write_text(headers + "".join(head.format(*kernel) for kernel in KERNELS.items()))
    target = [f"--offload-arch={arch}", "--offload-device-only", *simulator.COMPAT_FLAGS]
    assembly = simulator.clang("-x", "hip", "-O3", *target, *flags, "-S", tmp_path / "k.hip", "-o", "-")
    bodies = dict(re.findall(r"^(\w+):.*?\n(.*?)s_endpgm", assembly, re.MULTILINE | re.DOTALL))
    fused = {name for name in KERNELS if re.search(r"\bv_(pk_)?(fma|ma[cd]_(f|mix))", bodies[name])}
    assert fused == {"plain", "packed"}
    assert bodies["packed"].count("v_pk_fma_f16") == bodies["permute"].count("v_perm_b32") == 1
    assert bodies["dot"].count("v_dot4") == (arch != "gfx900")


def cuda(path):
    return Path(simulator.setting("CUDA_WHEELS"), "nvidia/cu13", path)


@pytest.mark.slow
def test_the_digests_come_from_cudas_own_headers(tmp_path):
    flags = ["-O1", "-fno-strict-aliasing", "-DREFERENCE", "-I", cuda("include"), "-I", simulator.SUPPORT]
    simulator.tool("g++", "-x", "c++", *flags, PROGRAMS / "narrow_floats.cu", "-o", tmp_path / "reference")
    assert simulator.execute(tmp_path / "reference") == DIGESTS.read_text()


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["narrow_floats", "simd", "rounding", "memory", "cuda_std", "torch_halves", "host_halves"]
)
def test_a_program_is_valid_cuda(tmp_path, name):
    flags = ["-std=c++17", "-arch=sm_100", "--extended-lambda", "--expt-relaxed-constexpr", "-I", simulator.SUPPORT]
    simulator.tool(cuda("bin/nvcc"), *flags, "-cuda", PROGRAMS / f"{name}.cu", "-o", tmp_path / "out.ii")
