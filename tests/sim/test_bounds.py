"""Inferred launch bounds reach the built code, and no launch fails for them. The simulator refuses one that would."""

import json
from pathlib import Path

import pytest
import simulator

RULE_INPUT = simulator.REPOSITORY / "tests/rules/inferred_bounds/input"
FILES = {
    "count.cuh": """
#pragma once
template <class T> __global__ void count_threads(T* total) { atomicAdd(total, 1); }
template <class T> void count_few(T* total) { count_threads<<<1, 64>>>(total); }
""",
    "few.cu": '#include "count.cuh"\nvoid few(int* total) { count_few(total); }\n',
    "main.cu": """
#include <stdio.h>
#include "count.cuh"
void few(int* total);
int main() {
    int* total;
    cudaMallocManaged(&total, sizeof(int));
    *total = 0;
    few(total);
    count_threads<<<1, 512>>>(total);
    cudaError_t launched = cudaGetLastError();
    cudaDeviceSynchronize();
    printf("%d %d\\n", launched, *total);
}
""",
}


def nvcc(*arguments, **variables):
    simulator.tool(simulator.setting("HIPIFY_RS_BIN"), "nvcc", "-std=c++17", *arguments, **variables)


def bounds(file: Path):
    report = simulator.tool(simulator.setting("HIPIFY_RS_BIN"), "doctor", "--kernels", "--format=json", file)
    return sorted((it["name"], it["max_threads"]) for it in json.loads(report)["files"][0]["kernels"])


@pytest.fixture
def folder(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    return tmp_path


@pytest.mark.parametrize(
    ("rocm", "flags"),
    [("ROCM_PATH", []), ("ROCM_PATH", ["-rdc=true"]), ("ROCM6_PATH", []), ("CLANG23_PATH", ["-rdc=true"])],
)
def test_a_unit_that_launches_more_keeps_its_own_copy_of_a_template(folder, rocm, flags):
    variables = {"ROCM_PATH": simulator.setting(rocm), "HIPIFY_RS_SIMULATE": "gfx942"}
    nvcc(*flags, folder / "few.cu", folder / "main.cu", "-o", folder / "program", **variables)
    assert bounds(folder / "program") == [("count_threads<int>", 64), ("count_threads<int>", 1024)]
    assert simulator.execute(folder / "program") == "0 576\n"


@pytest.mark.parametrize("flags", [["-cubin"], ["-c", "-DHIPIFY_NO_INFERRED_BOUNDS"]])
def test_a_module_has_no_inferred_bound_and_a_build_can_decline(folder, flags):
    nvcc(*flags, "--offload-arch=gfx942", folder / "few.cu", "-o", folder / "few.out")
    assert bounds(folder / "few.out") == [("count_threads<int>", 1024)]


def test_a_unit_that_another_includes_does_not_decide(tmp_path):
    nvcc("-c", "--offload-arch=gfx942", RULE_INPUT / "user_of_unit.cu", "-o", tmp_path / "k.o")
    assert bounds(tmp_path / "k.o") == [("scale_kernel<float>", 1024)]


def test_each_form_of_a_mark_reaches_the_code(tmp_path):
    (tmp_path / "sizes.h").write_text((RULE_INPUT / "sizes.h").read_text())
    (tmp_path / "k.cu").write_text((RULE_INPUT / "bounded.cu").read_text() + "template void run<8>(float*, int);\n")
    nvcc("-c", "--offload-arch=gfx1100", tmp_path / "k.cu", "-o", tmp_path / "k.o")
    assert {name.split("<")[0].split("::")[-1]: threads for name, threads in bounds(tmp_path / "k.o")} == {
        "largest": 256,
        "declared_first": 32,
        "overloaded": 512,
        "unnamed": 192,
        "by_variable": 256,
        "by_dim3": 128,
        "by_header": 96,
        "by_macro": 192,
        "by_parameter": 128,
        "by_product": 32,
        "by_coincidence": 128,
    }


def test_a_bounded_template_takes_a_lambda(tmp_path):
    (tmp_path / "k.cu").write_text("""
#include "sim.h"
template <class F> __global__ void each(F f) { f(threadIdx.x); }
inline void square(int* p) { each<<<1, 96>>>([=] __device__(int i) { p[i] = i * i; }); }
int main() { int all[96]; square(all); CHECK_EQ(all[95], 9025); }
""")
    program = simulator.build(tmp_path / "k.cu", tmp_path, lanes=[64])[64]
    assert [threads for _, threads in bounds(program)] == [96]
    simulator.execute(program)


def test_a_mark_holds_for_windows(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/k.cu").write_text("template <int n> __global__ void k() {}\nvoid run() { k<64><<<1, 64>>>(); }\n")
    translation = simulator.translate(tmp_path / "in/k.cu", tmp_path / "out")
    # HIP's own headers would need MSVC's.
    (tmp_path / "hip").mkdir()
    (tmp_path / "hip/hip_runtime.h").write_text(
        '#define __global__ __attribute__((global))\nextern "C" int hipLaunchKernel(...), hipConfigureCall(...);\n'
    )
    (tmp_path / "out/_hipify/vectors.h").write_text("")
    flags = ["--target=x86_64-pc-windows-msvc", "-nogpuinc", "-nogpulib", "-fno-hip-new-launch-api", f"-I{tmp_path}"]
    simulator.clang("-x", "hip", *flags, "--offload-arch=gfx1100", "-c", translation, "-o", tmp_path / "k.obj")
    assert bounds(tmp_path / "k.obj") == [("k<64>", 64)]
