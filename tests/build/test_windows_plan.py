"""A plan for Windows, carried out by the real clang, clang-cl and lld-link. HIP and the C runtime are stubs."""

import json
import shlex
import shutil

HIP = """
#pragma once
#ifdef __HIP__
#define __global__ __attribute__((global))
struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long long, void *);
#endif
"""
RUNTIME = (
    "hipLaunchKernel __hipPopCallConfiguration __hipRegisterFatBinary __hipRegisterFunction __hipUnregisterFatBinary"
)
CRT = "int _DllMainCRTStartup(void) { return 1; }\nint atexit(void *f) { return 0; }\nint _fltused;\n"
CRT += "long long __security_cookie;\nvoid __security_check_cookie(void) {}\n"


def test_clang_and_clang_cl_take_the_flags_and_lld_links_a_module(project):
    sdk = project.path / "Program Files/ROCm"
    project.write(sdk / "include/hip/hip_runtime.h", HIP)
    target = "--target=x86_64-pc-windows-msvc"
    clang = f"{project.env['ROCM_PATH']}/bin/amdclang++"
    llvm = project.run(clang, "-print-prog-name=lld-link").strip()
    quiet = "--start-no-unused-arguments -nogpuinc -nogpulib --end-no-unused-arguments"
    for name, mode in ("clang++.exe", f"--driver-mode=g++ {quiet}"), ("clang-cl.exe", "--driver-mode=cl"):
        program = shlex.quote(llvm.replace("lld-link", "clang"))
        project.write(sdk / "bin" / name, f'#!/bin/sh\nexec {program} {mode} {target} -Werror "$@"\n')
        (sdk / "bin" / name).chmod(0o755)
    (sdk / "lib").mkdir()
    project.write("hip.def", "LIBRARY amdhip64_6.dll\nEXPORTS\n" + RUNTIME.replace(" ", "\n"))
    project.write("crt.c", CRT)
    project.run(llvm, "/def:hip.def", "/machine:x64", f"/out:{sdk}/lib/amdhip64.lib")
    project.run(sdk / "bin/clang-cl.exe", "/c", "/Zl", "crt.c")
    project.run(llvm, "/lib", "crt.obj", f"/out:{sdk}/lib/msvcrt.lib")
    # There is no libcmt.lib, so a link that mixed in the static C runtime would fail.
    shutil.copy(sdk / "lib/msvcrt.lib", sdk / "lib/oldnames.lib")

    project.write("ext/k.cu", "__global__ void k(float *x) { *x = 1 / *x; }\n")
    project.write("ext/module.cpp", 'extern "C" const char *PyInit__C() { return NAME; }\n')
    project.write("hipify.toml", "[[target]]\nlink = '_C.pyd'\nexports = ['PyInit__C']\ndefines = ['NAME=\"a b\"']\n")
    flags = ["-O3", "--use_fast_math", "-std=c++20", "-Xcompiler", "/EHsc,/wd4819,/MD", "-Xlinker", "/OPT:REF"]
    project.hipify("plan", "ext", "-o", "out", "--arch", "gfx1100", "--rocm-path", sdk, "--", *flags)
    (planned,) = json.loads((project.path / "out/plan.json").read_text())["targets"]
    (project.path / "out/_objects/_C.pyd").mkdir(parents=True)
    for step in *planned["units"], planned:
        project.run("env", "-C", "out", *step["arguments"])
    said = project.hipify("doctor", "out/_C.pyd", code=1)
    assert "gfx1100" in said
    assert "amdhip64_6.dll" in said
    assert b"PyInit__C" in (project.path / "out/_C.lib").read_bytes()
