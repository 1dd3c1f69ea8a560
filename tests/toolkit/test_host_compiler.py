"""What stands before gcc and g++ in a toolkit, and the headers for compilers that nothing stands before."""

import os
import shutil

import pytest

GXX = shutil.which("g++")


@pytest.fixture
def recorded(project):
    """Each command that the real g++ gets is a line of `log`."""
    project.write("../real/g++", f'#!/bin/sh\necho "$*" >> {project.path}/log\nexec {GXX} "$@"\n')
    (project.path / "../real/g++").chmod(0o755)
    project.env["PATH"] = f"{project.path.parent}/real:{project.env['PATH']}"
    return project


def test_a_command_without_cuda_reaches_the_compiler_as_it_came(recorded):
    recorded.write("a.cpp", "#include <vector>\nint min(int a, int) { return a; }\nint main() {}\n")
    recorded.with_cuda("g++", "-Iinclude", "a.cpp", "-oa", "-lm")
    assert recorded.read("log") == "-Iinclude a.cpp -oa -lm\n"
    assert "RUNPATH" not in recorded.run("readelf", "-d", "a")


def test_a_library_that_only_knows_of_cuda_is_not_translated(recorded):
    recorded.write("a.cpp", "#ifdef WITH_GPU\n#include <cuda_runtime.h>\n#endif\n")
    recorded.with_cuda("g++", "-c", "a.cpp")
    assert recorded.read("log").splitlines()[1:] == ["-c a.cpp"]
    recorded.with_cuda("g++", "-c", "a.cpp", "-DWITH_GPU")
    assert "-D__HIP_PLATFORM_AMD__" in recorded.read("log").splitlines()[-1]


def test_messages_and_rules_name_the_originals(project):
    project.write("a dir/a.cpp", '#include "shapes.h"\n#include "b $.h"\nconst char* file = __FILE__;\n')
    project.write("a dir/b $.h", "inline cudaError_t wrong() { return cudaFree(); }\n")
    command = ["g++", "-Iinclude", "a dir/a.cpp"]
    assert "a dir/b $.h:1:" in project.with_cuda(*command, "-c", code=1)
    project.write("a dir/b $.h", "")
    listed = project.with_cuda(*command, "-MM")
    project.with_cuda(*command, "-c", "-MMD")
    for rule in (listed, project.read("a.d")):
        assert rule.startswith("a.o:") and "/hip/" not in rule
        assert all(name in rule for name in (" a\\ dir/a.cpp", " include/factor.h", " a\\ dir/b\\ $$.h"))
    assert b"\0a dir/a.cpp\0" in (project.path / "a.o").read_bytes()


def test_a_compiler_that_a_variable_names_is_kept(recorded):
    recorded.write("other/g++", f'#!/bin/sh\necho other >> log\nexec {GXX} "$@"\n')
    (recorded.path / "other/g++").chmod(0o755)
    recorded.with_cuda("sh", "-c", "$CXX -Iinclude -c src/opaque.cpp", CXX=f"env {recorded.path}/other/g++ -O1")
    assert set(recorded.read("log").split()) == {"other"}
    assert "ihipStream_t" in recorded.run("nm", "opaque.o")


def test_a_run_inside_a_run_changes_nothing(project):
    inner = [project.binary, "run", "--cuda", "--"]
    assert project.with_cuda(*inner, "env") == project.with_cuda("env")


def test_openmp_in_a_cuda_file_links_with_gcc(project):
    project.write("a.cu", "#include <cstdio>\nint main() {\n#pragma omp parallel num_threads(2)\nputchar('a');\n}\n")
    project.simulated("sh", "-c", "nvcc -Xcompiler -fopenmp -c a.cu && g++ -fopenmp a.o -lcudart")
    assert project.run("./a.out") == "aa"


def test_a_compiler_that_is_named_by_its_path_gets_headers_that_agree(project):
    project.toolkit("../cuda", HIPIFY_RS_SIMULATE="gfx942")
    project.run("../cuda/bin/nvcc", "-Iinclude", "-Ivendor", "-c", "src/scale.cu", "src/opaque.cpp", "src/plain.c")
    said = project.run(GXX, "-Wall", "-Wextra", "-Werror", "-Iinclude", "-I../cuda/include", "-c", "src/main.cpp")
    assert "has not translated this file" in said
    project.run("../cuda/bin/g++", "main.o", "scale.o", "opaque.o", "plain.o", "-lcublas")
    assert project.run("./a.out").startswith("21 with 32 lanes")


@pytest.mark.parametrize("language", ["c", "c++"])
def test_the_hosts_headers_compile(project, language):
    project.toolkit("../cuda")
    names = "cuda_runtime cuda cuda_runtime_api cublas_v2 cufft cusparse cusolverDn cuComplex nvrtc vector_types"
    names += " nvtx3/nvToolsExt cuda_profiler_api" + (
        " cuda_fp16 cuda_bf16 cublasLt curand" if language == "c++" else ""
    )
    uses = "cudaStream_t s; CUmodule m; cublasHandle_t b; cufftHandle f; cuComplex c; float4 v;"
    project.write("a.h", "".join(f"#include <{name}.h>\n" for name in names.split()) + uses)
    project.run(shutil.which("gcc"), "-x", language, "-fsyntax-only", "-I../cuda/include", "a.h")


def test_the_folder_is_kept_up_to_date_and_nothing_of_the_users_is_lost(project):
    assert "is not empty" in project.toolkit("src", code=2)
    assert sorted(os.listdir(project.path / "src")) == sorted(os.listdir(os.path.dirname(__file__) + "/project/src"))
    project.toolkit("cuda")
    script = project.path / "cuda/lib64/libcudart.so"
    before = script.stat().st_mtime_ns
    project.write("cuda/include/mine.h", "mine")
    project.toolkit("cuda", "--cuda-version=13.0", "--cuda-arch=86")
    version = project.run("cuda/bin/nvcc", "--version")
    assert "release 13.0" in version and "hipify-rs, which builds for AMD GPUs" in version
    assert project.run("cuda/bin/__nvcc_device_query") == "86"
    assert script.stat().st_mtime_ns == before and project.read("cuda/include/mine.h") == "mine"
    (project.path / "cuda/bin/gcc").unlink()
    project.write("cuda/bin/gcc", "my wrapper")
    assert "bin/gcc is not the program" in project.toolkit("cuda", code=2)
    assert project.read("cuda/bin/gcc") == "my wrapper"
    project.toolkit("cuda", "--force")
    project.write("cuda/version.txt", "edited")
    assert "version.txt was edited by hand" in project.toolkit("cuda", code=2)
    project.write("cuda/hipify-toolkit.json", '{"format": 2}')
    assert "has format 2" in project.run("cuda/bin/g++", "--version", code=2)


@pytest.mark.parametrize("cache", ["ccache", "sccache"])
def test_a_compiler_cache_tells_gpus_apart_and_sees_the_hosts_side(project, tmp_path, cache):
    project.env |= {"CCACHE_DIR": f"{tmp_path}/c", "SCCACHE_DIR": f"{tmp_path}/s", "SCCACHE_IDLE_TIMEOUT": "20"}
    project.env["SCCACHE_SERVER_UDS"] = f"{tmp_path}/socket"
    for gpu, word in [("gfx942", "first"), ("gfx1100", "first"), ("gfx1100", "second")]:
        project.write("a.cu", f'__global__ void k() {{}}\n#ifndef __CUDA_ARCH__\nchar word[] = "{word}";\n#endif\n')
        project.with_cuda("sh", "-c", f'{cache} "$NVCC" -c a.cu -o a.o', flags=[f"--arch={gpu}"])
        made = (project.path / "a.o").read_bytes()
        assert f"amdhsa--{gpu}".encode() in made and word.encode() in made


def test_a_header_by_its_whole_path_and_an_archive_after_the_runtime(project):
    project.write("a.cpp", '#include "/usr/local/cuda-10.1/include/cuda_runtime.h"\nint f() { return cudaFree(0); }\n')
    project.write("main.cpp", "int f();\nint main() { return f(); }\n")
    project.simulated(
        "sh", "-c", "g++ -Werror -c a.cpp && ar rc liba.a a.o && g++ main.cpp -lcudart -L. -la && ./a.out"
    )


def test_nvtx_needs_no_library(project):
    project.write("a.cpp", '#include <nvtx3/nvToolsExt.h>\nint main() { nvtxRangePushA("a"); }\n')
    project.with_cuda("g++", "a.cpp", "-lcudart")
    assert "libroctx64" in project.run("readelf", "-d", "a.out")
