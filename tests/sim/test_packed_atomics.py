"""Pairs of halves are added with one instruction where that is right, and the sums are CUDA's either way."""

import re
from pathlib import Path

import pytest
import simulator

PROGRAM = Path(__file__).parent / "programs" / "packed_atomics.cu"
UNSAFE = "-munsafe-fp-atomics"
SOURCE = r"""
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#define KERNEL(name, T) extern "C" __global__ void name(T* p, T v)
KERNEL(global_f16, __half2) { atomicAdd(p + threadIdx.x, v); }
KERNEL(global_bf16, __nv_bfloat162) { atomicAdd(p + threadIdx.x, v); }
KERNEL(shared_f16, __half2) { __shared__ __half2 s[64]; p[0] = atomicAdd(s + threadIdx.x, v); }
KERNEL(atom_f16, unsigned) { asm volatile("atom.global.add.noftz.f16x2 %0, [%1], %0;" : "+r"(v) : "l"(p)); p[1] = v; }
KERNEL(red_bf16, unsigned) { asm volatile("red.global.add.noftz.bf16x2 [%1], %0;" :: "r"(v), "l"(p)); }
KERNEL(loop_system, __half2) { atomicAdd_system(p, v); }
KERNEL(loop_single, __half) { atomicAdd(p, v); }
KERNEL(loop_release, unsigned) { asm volatile("red.release.gpu.add.noftz.f16x2 [%1], %0;" :: "r"(v), "l"(p)); }
KERNEL(loop_sys, unsigned) { asm volatile("red.relaxed.sys.add.noftz.f16x2 [%1], %0;" :: "r"(v), "l"(p)); }
"""
ALL = {"global_f16": "f16", "global_bf16": "bf16", "shared_f16": "f16", "atom_f16": "f16", "red_bf16": "bf16"}


@pytest.mark.parametrize(
    ("gpu", "flags", "packed"),
    [
        ("gfx942", [], ALL),
        ("gfx950", [], ALL),
        ("gfx1201", [], ALL),
        ("gfx90a", [UNSAFE], {"global_f16": "f16", "atom_f16": "f16"}),
        ("gfx90a", [], {}),
        ("gfx1100", [UNSAFE], {}),
    ],
)
def test_the_instruction_is_used_where_it_is_right(gpu, flags, packed, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/k.cu").write_text(SOURCE)
    translation = simulator.translate(tmp_path / "in/k.cu", tmp_path / "out")
    target = [f"--offload-arch={gpu}", "--cuda-device-only", "-std=c++17"]
    assembly = simulator.clang("-x", "hip", *target, *flags, "-O3", "-S", translation, "-o", "-")
    bodies = dict(re.findall(r"^([a-z]+_[a-z0-9]+):(.*?)^\.Lfunc_end", assembly, re.MULTILINE | re.DOTALL))
    assert len(bodies) == 9
    found = {name: re.search(r"(?:atomic|ds)_pk_add_(?:rtn_)?(b?f16)", body) for name, body in bodies.items()}
    assert {name: match[1] for name, match in found.items() if match} == packed
    loops = {name for name, body in bodies.items() if re.search("cmpswap|ds_cmpst", body)}
    assert loops == bodies.keys() - packed.keys()


@pytest.mark.parametrize(
    ("rocm", "gpu", "flags"),
    [
        ("ROCM_PATH", "gfx942", []),
        ("ROCM_PATH", "gfx1201", []),
        ("ROCM_PATH", "gfx90a", [UNSAFE]),
        ("ROCM_PATH", "gfx1100", []),
        ("ROCM6_PATH", "gfx942", []),
    ],
)
def test_the_sums_are_cudas(rocm, gpu, flags, monkeypatch):
    monkeypatch.setenv("ROCM_PATH", simulator.setting(rocm))
    lanes = 32 if gpu.startswith("gfx1") else 64
    monkeypatch.setitem(simulator.TARGETS, lanes, gpu)
    simulator.run(PROGRAM, lanes=[lanes], flags=["-O2", *flags])
