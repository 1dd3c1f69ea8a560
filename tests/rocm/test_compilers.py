"""Where the compilers of ROCm's releases differ, from each other or from nvcc, and translations must not."""

import os
import re
from pathlib import Path

import pytest
from rocm_support import errors, hip_errors, output

# HIP's function, the type, and the same in PTX and in libcu++.
ATOMICS = [
    ("atomicOr", "int", "or.b32", "fetch_or"),
    ("atomicAnd", "int", "and.b32", "fetch_and"),
    ("atomicXor", "int", "xor.b32", "fetch_xor"),
    ("atomicAdd", "int", "add.s32", "fetch_add"),
    ("atomicMin", "int", "min.s32", "fetch_min"),
    ("atomicMax", "int", "max.s32", "fetch_max"),
    ("atomicAdd", "float", "add.f32", "fetch_add"),
    ("atomicAdd", "double", "add.f64", "fetch_add"),
]
SCOPES = [("_system", "sys", "system"), ("", "gpu", "device")]


def atomic_instructions(rocm, translation, arch):
    """By kernel."""
    flags = ["-O3", f"--offload-arch={arch}", "--offload-device-only", "-S", "-o", "-"]
    kernels = re.findall(
        r"^(\w+):.*?\n(.*?)s_endpgm", output(rocm / "bin/amdclang++", *flags, translation), re.M | re.S
    )
    return {name: set(re.findall(r"\b(?:global|flat)_atomic_\w+", code)) for name, code in kernels}


@pytest.mark.parametrize("arch", ["gfx90a", "gfx942", "gfx1100"])
def test_our_atomics_use_the_instructions_of_hips_own(translated, arch):
    text, names = "#include <cuda/atomic>\n", []
    for function, kind, instruction, member in ATOMICS:
        for suffix, ptx_scope, scope in SCOPES:
            names.append(f"{function}_{kind}_{scope}")
            letter = {"int": "r", "float": "f", "double": "d"}[kind]
            reference = f"cuda::atomic_ref<{kind}, cuda::thread_scope_{scope}>(*p)"
            forms = {
                "hip": f"{function}{suffix}(p, v)",
                "ptx": f'asm volatile("red.{ptx_scope}.global.{instruction} [%0],%1;" ::"l"(p), "{letter}"(v))',
                "std": f"{reference}.{member}(v, cuda::memory_order_relaxed)",
            }
            for form, call in forms.items():
                text += f'extern "C" __global__ void {form}_{names[-1]}({kind}* p, {kind} v) {{ {call}; }}\n'
    text += 'extern "C" __global__ void wrap(unsigned* p) { atomicInc_system(p, 9); atomicDec_system(p + 1, 9); }\n'
    found = atomic_instructions(Path(os.environ["ROCM_PATH"]), translated(text), arch)
    for name in names:
        assert found[f"ptx_{name}"] == found[f"std_{name}"] == found[f"hip_{name}"] != set(), name
    assert all("cmpswap" in instruction for instruction in found["wrap"])


@pytest.mark.parametrize(
    ("flags", "lanes"),
    [
        (["--offload-arch=gfx90a"], 64),
        (["--offload-arch=gfx950"], 64),
        (["--offload-arch=gfx1030"], 32),
        (["--offload-arch=gfx1201"], 32),
        (["--offload-arch=gfx1100", "-mwavefrontsize64"], 64),
        (["--offload-arch=gfx1201", "-mwavefrontsize64"], 64),
    ],
)
def test_the_size_of_a_wavefront_is_the_compilers(tmp_path, flags, lanes):
    (tmp_path / "k.hip").write_text(f'#include "warp_size.h"\nstatic_assert(hipify::wave_size == {lanes});\n')
    assert hip_errors(Path(os.environ["ROCM_PATH"]), *flags, "--offload-device-only", tmp_path / "k.hip") == ""


@pytest.mark.parametrize("header", ["cub/block/block_reduce.cuh", "thrust/reduce.h"])
def test_rocprim_is_not_compiled_for_wavefronts_that_it_mistakes(translated, header):
    flags = ["--offload-arch=gfx1100", "--offload-device-only", "-E", translated(f"#include <{header}>\n")]
    compiler = Path(os.environ["ROCM_PATH"], "bin/amdclang++")
    assert errors(compiler, *flags) == ""
    assert "wrong results on this GPU" in errors(compiler, *flags, "-mwavefrontsize64")


def test_a_unit_gets_every_standard_header_that_nvcc_includes_unasked(tmp_path, rocm, translated):
    def standard_headers(rule):
        paths = (os.path.realpath(word) for word in rule.split())
        return {path for path in paths if re.fullmatch(r"/usr/include/(\w+\.h|c\+\+/\d+/\w+)", path)}

    (tmp_path / "user.h").write_text("int n = strlen(0);\n")
    translation = translated('#include "user.h"\n')
    theirs = standard_headers(output(Path(os.environ["CUDA_WHEELS"], "nvidia/cu13/bin/nvcc"), "-M", tmp_path / "k.cu"))
    ours = standard_headers(
        output(rocm / "bin/amdclang++", "--offload-arch=gfx942", "--offload-host-only", "-M", translation)
    )
    assert "/usr/include/string.h" in theirs
    assert theirs - ours == set()


CONVERSIONS = """
#include <cuda_bf16.h>
#include <stdio.h>
template <class To, class From> To as(From from) { To to; memcpy(&to, &from, sizeof to); return to; }
template <class T> unsigned code(T narrow) { return as<unsigned short>(narrow); }
int main() {
    unsigned long long sum = 0, seed = 1;
    for (unsigned i = 0; i < 1000000; i++) {
        seed = seed * 6364136223846793005ull + 1442695040888963407ull;
        // Every other one is near a tie.
        unsigned bits = i % 2 ? seed >> 32 : (seed >> 32 & ~0xfffu) + i % 3 - 1;
        // Clang's leaves a few signalling NaNs as they are, where IEEE 754 and we make them quiet.
        if (bits << 1 > 0xff000000) bits |= 0x400000;
        volatile float narrow = as<float>(bits);
        volatile double wide = as<double>(as<long long>(double(narrow)) + (narrow ? int(i % 5) - 2 : 0));
        volatile _Float16 half = as<_Float16>((unsigned short)i);
        for (unsigned result : {code(__bf16(narrow)), code(__bf16(wide)), code(_Float16(narrow)), code(_Float16(wide)),
                                half == half ? as<unsigned>(float(half)) : 0})
            sum = sum * 31 + result;
    }
    printf("%llx %g\\n", sum, double(float(nv_bfloat16(float(sum % 1 + 1.5f)) * nv_bfloat16(3.f))));
}
"""


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_host_conversions_need_no_runtime_library_and_agree_with_clangs(tmp_path, rocm, translated, level):
    translation, clang = translated(CONVERSIONS), rocm / "bin/amdclang++"
    compile = [clang, level, "--offload-arch=gfx942", "--offload-host-only", "-fPIE", "-c", translation, "-o"]
    output(*compile, tmp_path / "ours.o")
    output("g++", tmp_path / "ours.o", "-nodefaultlibs", "-lstdc++", "-lc", "-o", tmp_path / "ours")
    output(*compile, tmp_path / "clangs.o", "-DHIPIFY_HOST_CONVERSIONS_H")
    output(clang, tmp_path / "clangs.o", "--rtlib=compiler-rt", "--unwindlib=libgcc", "-o", tmp_path / "clangs")
    assert output(tmp_path / "ours") == output(tmp_path / "clangs")
    assert output(tmp_path / "ours").endswith(" 4.5\n")
