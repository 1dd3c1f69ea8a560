"""`find_package(HipifyRs)`, with AMD's compiler."""

import json
import re
from pathlib import Path

import pytest

HEAD = "cmake_minimum_required(VERSION 3.21)\nproject(p LANGUAGES {})\nfind_package(HipifyRs REQUIRED)\n"


def build(shell):
    """The names of the files that were compiled."""
    output = shell.run("cmake", "--build", "build")
    return sorted(Path(path).stem for path in re.findall(r"Building \w+ object (.*)", output))


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_the_example_runs_and_rebuilds_only_what_an_edit_reaches(shell, generator):
    shell.example("cmake")
    shell.commit()
    shell.run("cmake", "-B", "build", "-G", generator, MAX_JOBS="1")
    assert build(shell) == ["devices.cpp", "main.cpp", "scale.hip"]
    assert shell.start("build/demo") in ["hipErrorNoDevice\n", "42\nhipSuccess\n"]
    assert shell.changes() == "" and build(shell) == []
    shell.write({"src/new.cuh": "cudaError_t added;\n"})
    shell.append("src/devices.cpp", '#include "new.cuh"\n')
    assert build(shell) == ["devices.cpp"]
    # CMake has never heard of this header.
    shell.append("src/new.cuh", "cudaStream_t edited;\n")
    assert build(shell) == ["devices.cpp"]
    assert build(shell) == []
    if generator == "Ninja":
        assert "pool hipify_rs\n  depth = 1" in shell.read("build/CMakeFiles/rules.ninja")
        assert shell.read("build/build.ninja").count("pool = hipify_rs") == 3


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_a_header_that_shadows_another_and_a_deleted_translation_are_noticed(shell, generator):
    lists = "enable_language(HIP)\nadd_executable(p src/main.cpp)\nhipify_target(p)\n"
    shell.write(
        {"CMakeLists.txt": HEAD.format("CXX") + lists + "target_include_directories(p PRIVATE later/inc include)\n"}
    )
    shell.write(
        {"src/main.cpp": '#include "code.h"\nint main() { return CODE; }\n', "include/code.h": "#define CODE 3"}
    )
    shell.run("cmake", "-B", "build", "-G", generator)
    build(shell)
    for code, folder in enumerate(["later/inc", "src"], 4):
        shell.write({f"{folder}/code.h": f"#define CODE {code}\n"})
        assert build(shell) == ["main.cpp"]
        shell.start("build/p", code=code)
    shell.run("find", "build", "-name", "code.h", "-delete")
    build(shell)
    assert "code.h" in shell.run("find", "build", "-name", "code.h") and build(shell) == []


def test_generated_sources_and_the_properties_of_sources_and_of_linked_targets(shell):
    lists = """
enable_language(HIP)
add_custom_command(OUTPUT made/made.cpp COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/made.txt made/made.cpp)
add_library(headers INTERFACE)
add_executable(p main.cpp made/made.cpp)
set_source_files_properties(main.cpp PROPERTIES LANGUAGE CUDA COMPILE_DEFINITIONS N=40)
hipify_target(p)
target_include_directories(headers INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(p PRIVATE headers)
"""
    main = "int made();\n__global__ void k() { (void)threadIdx.x; }\nint main() { return N + made(); }\n"
    shell.write({"CMakeLists.txt": HEAD.format("CXX") + lists, "main.cpp": main})
    shell.write({"made.txt": "#include <code.h>\nint made() { return CODE; }\n"})
    shell.write({"include/code.h": "#include <cuda_runtime_api.h>\n#define CODE cudaErrorMemoryAllocation\n"})
    shell.run("cmake", "-B", "build", "-G", "Ninja Multi-Config")
    build(shell)
    shell.start("build/Debug/p", code=42)


def device_code(shell, name):
    """The assembly of a source, as CMake's own command compiles it."""
    (entry,) = (it for it in json.loads(shell.read("build/compile_commands.json")) if it["file"].endswith(name))
    return shell.run("sh", "-c", entry["command"] + " --offload-device-only -S -o -", cwd="build")


def test_what_the_project_says_of_cuda_holds_for_hip(shell):
    lists = """
enable_language(HIP)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_FLAGS "--expt-relaxed-constexpr -gencode arch=compute_80,code=sm_80 -DIN_FLAGS=1 -Iflagged")
add_library(usage INTERFACE)
target_compile_options(usage INTERFACE $<$<COMPILE_LANGUAGE:CUDA>:--use_fast_math>)
target_compile_definitions(usage INTERFACE $<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:LINKED=1>)
add_library(l STATIC k.cu debugged.cu host.cpp)
set_source_files_properties(debugged.cu PROPERTIES COMPILE_OPTIONS -G)
hipify_target(l)
target_link_libraries(l PRIVATE usage)
target_compile_options(l PRIVATE "-DARROW=p->x" "$<$<COMPILE_LANGUAGE:CUDA>:SHELL:-Xcompiler -DHOST=1;--fmad=false>"
    $<$<NOT:$<COMPILE_LANGUAGE:CUDA>>:-DNOT_CUDA>)
add_library(old STATIC old.cu)
set_target_properties(old PROPERTIES CUDA_STANDARD 14)
target_compile_options(old PRIVATE --extended-lambda -lineinfo)
hipify_target(old)
"""
    kernel = "__global__ void k(float* p) { p[threadIdx.x] = p[1] * p[2] + p[3] / p[4]; }\n"
    checks = "static_assert(__cplusplus >= 202002L && IN_FLAGS && LINKED && HOST);\n#ifdef NOT_CUDA\n#error\n#endif\n"
    arrow = "struct S { int x; };\nstatic int get(S* p) { return ARROW; }\n"
    shell.write({"CMakeLists.txt": HEAD.format("CXX") + lists, "debugged.cu": kernel})
    shell.write({"k.cu": "#include <in.h>\n" + checks + arrow + kernel, "flagged/in.h": "cudaError_t status;\n"})
    shell.write({"host.cpp": arrow + "static_assert(NOT_CUDA);\n", "old.cu": "#include <cub/util_type.cuh>\n"})
    shell.run("cmake", "-B", "build", "-G", "Ninja", HIP_PATH=shell.env["ROCM6_PATH"])
    assert "need C++17 here" in shell.run("cmake", "--build", "build", HIP_PATH=shell.env["ROCM6_PATH"])
    code = device_code(shell, "k.hip")
    assert "s_swappc" not in code and "s_swappc" in device_code(shell, "debugged.hip")
    assert "v_rcp_f32" in code and "v_div_scale" not in code and "v_fma" not in code

    assert build(shell) == []
    shell.append("CMakeLists.txt", "target_compile_options(old PRIVATE -G)\n")
    assert build(shell) == ["old.hip"]


def test_hips_own_options_stay_and_another_directory_may_add_cudas(shell):
    top = """
enable_language(HIP)
add_subdirectory(sub)
set_target_properties(l PROPERTIES CUDA_STANDARD 20)
target_compile_options(l PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-DLATE=1>)
"""
    sub = """
add_library(imported INTERFACE IMPORTED)
target_compile_options(imported INTERFACE "$<$<COMPILE_LANGUAGE:CUDA>:-DIMPORTED=1;-lineinfo>")
add_library(l k.cu)
hipify_target(l)
target_link_libraries(l PRIVATE imported)
target_sources(l PRIVATE own.hip)
target_compile_options(l PRIVATE -Werror "SHELL:-iquote ." "-DBOTH=int a\\;int b"
    "$<$<COMPILE_LANGUAGE:HIP>:--offload-arch=gfx1100;-O0;-MP>")
"""
    checks = "BOTH;\nstatic_assert(LATE && IMPORTED && __cplusplus >= 202002L);\n#ifdef __OPTIMIZE__\n#error\n#endif\n"
    shell.write({"CMakeLists.txt": HEAD.format("CXX") + top, "sub/CMakeLists.txt": sub, "sub/own.hip": "BOTH;\n"})
    shell.write({"sub/k.cu": checks + "__global__ void k() {}\nvoid unchecked() { cudaDeviceSynchronize(); }\n"})
    shell.run("cmake", "-B", "build", "-G", "Unix Makefiles")
    assert build(shell) == ["k.hip", "own.hip"]
    assert all(arch in (shell.path / "build/sub/libl.a").read_bytes() for arch in (b"--gfx942", b"--gfx1100"))


@pytest.mark.parametrize("rocm", ["ROCM_PATH", "CLANG23_PATH", "ROCM6_PATH"])
def test_cxx_programs_link_to_libraries_with_relocatable_device_code(shell, rocm):
    lists = """
enable_language(HIP)
foreach(kind SHARED STATIC)
  add_library(l${kind} ${kind} a.cu b.cu)
  hipify_target(l${kind})
  set_target_properties(l${kind} PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
  add_executable(${kind} main.cpp)
  target_link_libraries(${kind} PRIVATE l${kind})
endforeach()
set_target_properties(lSHARED PROPERTIES LINKER_LANGUAGE CXX)
"""
    shell.env["ROCM_PATH"] = shell.env[rocm]
    caller = "__device__ int far();\n__global__ void k(int* p) { *p = far(); }\nint code() { return 42; }\n"
    shell.write({"CMakeLists.txt": HEAD.format("CXX") + lists, "a.cu": caller})
    shell.write(
        {"b.cu": "__device__ int far() { return 1; }\n", "main.cpp": "int code();\nint main() { return code(); }"}
    )
    shell.run("cmake", "-B", "build", "-G", "Ninja")
    build(shell)
    for program, holder in [("SHARED", "liblSHARED.so"), ("STATIC", "STATIC")]:
        shell.start(f"build/{program}", code=42)
        assert b"_Z1kPi.kd" in (shell.path / "build" / holder).read_bytes()


def test_a_distributions_rocm_builds(shell):
    shell.write(
        {"CMakeLists.txt": HEAD.format("CXX") + "enable_language(HIP)\nadd_library(l k.cu)\nhipify_target(l)\n"}
    )
    shell.write({"k.cu": "__global__ void k(float* p) { *p = sinf(*p); }\n"})
    usr = shell.env["ROCM_PATH"] + "/debian/usr"
    # The linker would know the real /usr's folder.
    shell.env |= {"ROCM_PATH": usr, "LIBRARY_PATH": f"{usr}/lib/x86_64-linux-gnu", "HIPFLAGS": shell.env["LDFLAGS"]}
    shell.run("cmake", "-B", "build", "-G", "Ninja")
    assert build(shell) == ["k.hip"]


@pytest.mark.parametrize(
    ("lists", "expected"),
    [
        ("hipify_target(gone)", "there is no target gone"),
        ("add_library(l k.cu)\nhipify_target(l)", "enable_language(HIP)"),
        ("hipify()", "CUDA_SOURCE_DIR or CONFIG_FILE"),
        ("hipify(CONFIG_FILE c.json)", "unknown key `include`"),
    ],
)
def test_mistakes_are_named(shell, lists, expected):
    shell.write({"CMakeLists.txt": HEAD.format("NONE") + lists, "c.json": '{"include": []}'})
    assert expected in " ".join(shell.run("cmake", "-B", "build", code=1).split())


LIST = 'get_hipified_list("src/k.cu;src/plain.cpp;src/skip/s.cu" all)\nfile(WRITE ${CMAKE_BINARY_DIR}/all "${all}")\n'
SOURCES = {
    "src/k.cu": "#include <a.h>\nMINE x;\n",
    "src/inc/a.h": "cudaError_t e;\n",
    "src/plain.cpp": "int x;\n",
    "src/skip/s.cu": "cudaError_t e;\n",
    "map.json": '{"custom_map": {"MINE": "YOURS"}}',
}


def listed(shell):
    shell.run("cmake", "-B", "build", "-G", "Ninja")
    return [Path(path).relative_to(shell.path).as_posix() for path in shell.read("build/all").split(";")]


def test_hipify_torchs_functions_translate_a_copy_and_keep_it_fresh(shell):
    call = """hipify(CUDA_SOURCE_DIR ${PROJECT_SOURCE_DIR} HIP_SOURCE_DIR ${PROJECT_BINARY_DIR}/out
        CUSTOM_MAP_FILE map.json HEADER_INCLUDE_DIR src/inc IGNORES "*/skip/*")\n"""
    shell.write({"CMakeLists.txt": HEAD.format("NONE") + call + LIST, **SOURCES})
    assert listed(shell) == ["build/out/src/k.hip", "build/out/src/plain.cpp", "src/skip/s.cu"]
    assert '#include "inc/a_hip.h"\nYOURS x;' in shell.read("build/out/src/k.hip")
    shell.append("src/inc/a.h", "cudaStream_t s;\n")
    build(shell)
    assert "hipStream_t s;" in shell.read("build/out/src/inc/a_hip.h")


def test_hipify_torchs_config_file(shell):
    config = """{"project_directory": "../src", "header_include_dirs": ["inc"], "custom_map_json": "../map.json",
        "extra_files": ["k.cu"], "hipify_extra_files_only": true}"""
    lists = HEAD.format("NONE") + "hipify(CONFIG_FILE tools/c.json)\n" + LIST
    shell.write({"CMakeLists.txt": lists, "tools/c.json": b"\xef\xbb\xbf" + config.encode(), **SOURCES})
    assert listed(shell) == ["src/k.hip", "src/plain.cpp", "src/skip/s.cu"]
    assert '#include "inc/a_hip.h"\nYOURS x;' in shell.read("src/k.hip")


@pytest.mark.parametrize("separable", ["OFF", "ON"])
def test_a_simulated_build_runs_under_ctest_and_stays_simulated(shell, separable):
    shell.example("cmake")
    shell.append("CMakeLists.txt", "enable_testing()\nadd_test(NAME demo COMMAND demo)\n")
    options = ["-G", "Ninja", f"-DCMAKE_CUDA_SEPARABLE_COMPILATION={separable}"]
    assert "on the CPU, as gfx1100" in shell.run("cmake", "-B", "build", *options, HIPIFY_RS_SIMULATE="gfx1100")
    shell.append("CMakeLists.txt", "# So that it configures again.\n")
    build(shell)
    assert "1: 42\n1: hipSuccess\n" in shell.run("ctest", "--test-dir", "build", "-V")
    assert "libscale.so is simulated" in shell.run("hipify-rs", "doctor", "build/libscale.so", code=1)
    assert "HIPIFY_RS_SIMULATE_WHEEL=1" in shell.run("cmake", "-B", "build", "-DSKBUILD=2", code=1)
