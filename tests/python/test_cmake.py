"""`find_package(HipifyRs)`, with AMD's compiler."""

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
    assert shell.run("build/demo") in ["hipErrorNoDevice\n", "42\nhipSuccess\n"]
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
    shell.run("build/Debug/p", code=42)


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
