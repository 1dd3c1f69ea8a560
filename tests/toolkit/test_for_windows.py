"""CMake's rules for Windows, carried out on Linux by clang, clang-cl and lld-link. HIP and the CRT are stubs."""

import shlex
import shutil

HIP = """
#pragma once
#define __host__
#define __device__
typedef enum { hipSuccess } hipError_t;
typedef struct ihipStream_t* hipStream_t;
#ifdef __HIP__
#define __global__ __attribute__((global))
struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long long, void *);
#endif
"""
RUNTIME = "hipLaunchKernel __hipPopCallConfiguration __hipRegisterFatBinary __hipRegisterFunction"
RUNTIME += " __hipUnregisterFatBinary"
CRT = """
int main(int, char **);
int mainCRTStartup(void) { return main(0, 0); }
int atexit(void *f) { return 0; }
int _fltused;
long long __security_cookie;
void __security_check_cookie(void) {}
"""
LISTS = """
cmake_minimum_required(VERSION 3.24)
project(p LANGUAGES CUDA)
add_executable(app app.cu)
"""


def test_cmake_knows_the_toolkit_and_links_a_program(project):
    sdk, clang = project.path / "Program Files/ROCm", f"{project.rocm}/bin/amdclang++"
    for name in "hip_runtime", "hip_runtime_api", "hip_vector_types":
        project.write(sdk / f"include/hip/{name}.h", HIP if name == "hip_runtime" else "")
    link = project.run(clang, "-print-prog-name=lld-link").strip()
    quiet = "--start-no-unused-arguments -nogpuinc -nogpulib --end-no-unused-arguments"
    for name, mode in ("clang++.exe", f"--driver-mode=g++ {quiet}"), ("clang-cl.exe", "--driver-mode=cl"):
        program = shlex.quote(link.replace("lld-link", "clang"))
        project.write(sdk / "bin" / name, f'#!/bin/sh\nexec {program} {mode} --target=x86_64-pc-windows-msvc "$@"\n')
        (sdk / "bin" / name).chmod(0o755)
    (sdk / "lib").mkdir()
    project.write("hip.def", "LIBRARY amdhip64_6.dll\nEXPORTS\n" + RUNTIME.replace(" ", "\n"))
    project.write("crt.c", CRT)
    project.run(link, "/def:hip.def", "/machine:x64", f"/out:{sdk}/lib/amdhip64.lib")
    project.run(sdk / "bin/clang-cl.exe", "/c", "/Zl", "crt.c")
    project.run(link, "/lib", "crt.obj", f"/out:{sdk}/lib/msvcrt.lib")
    shutil.copy(sdk / "lib/msvcrt.lib", sdk / "lib/oldnames.lib")

    project.rocm, project.env["LIB"] = str(sdk), str(sdk / "lib")
    project.write("windows/CMakeLists.txt", LISTS)
    project.write("windows/app.cu", "__global__ void k(float* x) { *x = 1; }\nint main(int, char**) { return 0; }\n")
    settings = {
        "SYSTEM_NAME": "Windows",
        "BUILD_TYPE": "Release",
        "LINKER": link,
        "RC_COMPILER": link.replace("lld-link", "llvm-rc"),
        "EXE_LINKER_FLAGS": "/manifest:no",
        "CUDA_STANDARD_LIBRARIES": "",
        # Its test of the ABI needs the C++ library.
        "CUDA_COMPILER_FORCED": "ON",
    }
    options = [f"-DCMAKE_{name}={value}" for name, value in settings.items()]
    said = project.with_cuda("cmake", "-S", "windows", "-B", "build", "-G", "Ninja", *options, flags=["--arch=gfx1100"])
    assert "identification is NVIDIA 12.4" in said
    assert 'SIMULATE_ID "MSVC"' in next(project.path.glob("build/CMakeFiles/*/CMakeCUDACompiler.cmake")).read_text()
    project.run("cmake", "--build", "build")
    said = project.run(project.binary, "doctor", "build/app.exe", code=1)
    assert "gfx1100" in said and "amdhip64_6.dll" in said
