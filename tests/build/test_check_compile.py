"""`check --compile` with AMD's real compiler."""

import json
import os
from pathlib import Path

import pytest
from conftest import Folder

FAULTS = """\
#include <vector>
#include "lib/macros.h"
struct Plain {};
void f(cudaStream_t s) { /* é */ cudaStreamSynchronize(s); CUctx_flags map; unknown(); }
void g() { CALL(1); }
void h(std::vector<Plain>& all) { (void)(all == all); }
CUctx_flags quiet;  // hipify-rs: ignore[missing-name]
int silent = nothing;  // hipify-rs: ignore[compile-error]
#ifndef __CUDA_ARCH__
int host = only_here;
#endif
"""
LATE = """\
template <int N> __device__ void fence() { if (N) asm volatile("wgmma.fence.sync.aligned;"); }
__global__ void fenced() { fence<1>(); }
"""


@pytest.fixture
def tree(tmp_path):
    folder = Folder(tmp_path / "tree")
    folder.env["XDG_CACHE_HOME"] = str(tmp_path / "cache")
    return folder


def check(tree, *flags, **options):
    """Each error as (path, line, column, code), and the whole report."""
    report = json.loads(tree.hipify("check", "--compile", "--format=json", "--fail-on=never", *flags, **options))
    errors = [it for it in report["findings"] if it["severity"] == "error"]
    return sorted((at["path"], at["line"], at["column"], it["code"]) for it in errors for at in it["places"]), report


@pytest.mark.parametrize("rocm", ["ROCM_PATH", "ROCM6_PATH"])
def test_each_fault_is_reported_once_at_the_users_own_place(tree, rocm):
    tree.use(rocm)
    tree.write("my k.cu", FAULTS)
    tree.write("lib/macros.h", "#define CALL(x) absent(x)\n")
    errors, report = check(tree)
    assert errors == [
        ("my k.cu", 4, 60, "missing-name"),
        ("my k.cu", 4, 77, "compile-error"),
        ("my k.cu", 5, 12, "compile-error"),
        ("my k.cu", 6, 46, "compile-error"),
        ("my k.cu", 10, 12, "compile-error"),
    ]
    assert (report["compiled"], report["arch"]) == (True, ["gfx942"])
    assert sorted(path.name for path in tree.path.rglob("*")) == ["lib", "macros.h", "my k.cu"]

    tree.hipify("check", "--compile", "--write-baseline=known.json")
    assert "(1 from the cache)" in tree.hipify("check", "--compile", "--baseline=known.json")
    tree.write("hipify.toml", "[check]\nignore = ['missing-name']\n")
    assert check(tree)[0] == errors[1:]


def test_the_compiler_judges_what_shows_only_in_generated_code(tree):
    tree.write("late.cu", LATE)
    tree.write("linked.cu", "__device__ int far();\n__global__ void k(int* p) { *p = far(); }\n")
    tree.write("dropped.cu", "#define DROP(x)\nDROP(CUctx_flags)\n")
    assert "dropped.cu:2:6: error[" in tree.hipify("check", code=1)
    assert check(tree)[0] == [("late.cu", 1, 51, "unported-ptx"), ("linked.cu", 1, 16, "compile-error")]
    assert check(tree, "late.cu", "linked.cu", "--", "-rdc=true")[0] == [("late.cu", 1, 51, "unported-ptx")]


def test_the_cache_gives_what_a_fresh_run_gives(tree):
    tree.write("hipify.toml", "sources = ['src']\n[build]\ninclude-dirs = ['a', 'b']\nsystem-include-dirs = ['sys']\n")
    tree.write("src/k.cpp", '#include "h.h"\n#if __has_include(<deep/new.h>)\nint x = fresh;\n#endif\nint y = VALUE;\n')
    for name, text in [("a/other.h", ""), ("b/h.h", "#define VALUE 1\n"), ("sys/deep/old.h", "")]:
        tree.write(name, text)

    def lines(*flags, **env):
        errors = check(tree, *flags, **env)[0]
        assert errors == check(tree, "--force", *flags, **env)[0]
        assert "from the cache" in tree.hipify("check", "--compile", "--fail-on=never", *flags, **env)
        return [line for _, line, _, _ in errors]

    assert lines() == []
    tree.write("a/h.h", "")
    assert lines() == [5]
    tree.write("a/h.h", "#define VALUE 2\n")
    assert lines() == []
    tree.write("elsewhere/deep/new.h", "")
    assert lines(CPATH=str(tree.path / "elsewhere")) == [3]
    assert lines() == []
    tree.write("sys/deep/new.h", "")
    assert lines() == [3]
    assert lines("-Dfresh=1") == []

    compiler = tree.path / "c++"
    for flag, expected in [("-Dfresh=1", []), ("", [3])]:
        compiler.write_text(f'#!/bin/sh\nexec c++ {flag} "$@"\n')
        compiler.chmod(0o755)
        assert lines(CXX=str(compiler)) == expected
    for result in Path(tree.env["XDG_CACHE_HOME"]).rglob("results/*"):
        result.write_bytes(result.read_bytes()[:40])
    assert lines() == [3]


def test_a_builds_own_commands_are_followed(tree):
    tree.write("k.cu", "static_assert(__cplusplus > 201703 && SIZE == 4);\n#if __gfx90a__\nint a = old;\n#endif\n")
    tree.write("host.cpp", "#include <cuda_runtime.h>\nvoid f() {\n\tcudaFree(0); cudaFree(bad);\n}\n")
    commands = {"k.cu": "nvcc -std=c++20 -DSIZE=4 -arch=sm_80", "host.cpp": "c++ -MD -MF h.d"}
    entries = [{"directory": ".", "file": it, "command": f"{line} -o x.o -c {it}"} for it, line in commands.items()]
    tree.write("compile_commands.json", json.dumps(entries))
    errors, _ = check(tree, "-p.", "--arch=gfx90a")
    assert errors == [("host.cpp", 3, 24, "compile-error"), ("k.cu", 3, 9, "compile-error")]
    assert "correct the flags or the GPU" in tree.hipify("check", "--compile", "k.cu", "--arch=gfx9999", code=2)
    assert len(os.listdir(tree.path)) == 3


def test_the_stand_in_prints_errors_only_if_the_compile_fails(tree):
    launch = "void f() { cudaFuncSetAttribute((void*)f, cudaFuncAttributeMaxDynamicSharedMemorySize, 99000); }\n"
    tree.write("k.cu", f"#define DROP(x)\nDROP(CUctx_flags)\n{launch}")
    said = tree.hipify("nvcc", "-arch=gfx942", "-c", "k.cu")
    assert "warning[shared-memory]" in said
    assert "error[" not in said
    tree.write("k.cu", "CUctx_flags map;\n")
    assert "k.cu:1:1: error[missing-name]" in tree.hipify("nvcc", "-arch=gfx942", "-c", "k.cu", code=1)
