"""`hipify-rs simulate`, and HIPIFY_RS_SIMULATE in builds."""

import json
import subprocess
from pathlib import Path

import pytest
import simulator
from simulator import setting, simulate, tool

FILES = {
    "include/factor.h": "#define FACTOR 2\n",
    "scale.cu": """
        #include "factor.h"
        __device__ int bias = 1;
        __device__ int scale(int x) { return x * FACTOR + bias; }
    """,
    "kernel.cu": """
        extern __device__ int scale(int);
        __global__ void kernel(int* x) { *x = scale(*x); }
        void launch(int* x) { kernel<<<1, 1>>>(x); }
    """,
    "main.cpp": """
        #include <cuda_runtime.h>
        #include <cstdio>
        void launch(int*);
        int main(int count, char** arguments) {
            int* x;
            if (cudaMallocManaged(&x, 4) || scanf("%d", x) != 1) return 9;
            launch(x);
            cudaDeviceSynchronize();
            printf("result %d%s\\n", *x, count > 1 ? arguments[1] : "");
        }
    """,
}


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "my $project"
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def files(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("rocm", ["ROCM_PATH", "ROCM6_PATH", "CLANG23_PATH"])
def test_several_units_are_built_once_outside_the_sources_with_no_ninja_or_python(project, tmp_path, rocm):
    (tmp_path / "bin").mkdir()
    for program in Path("/usr/bin").iterdir():
        if not program.name.startswith(("python", "ninja")):
            (tmp_path / "bin" / program.name).symlink_to(program)
    log = tmp_path / "compiles"
    (tmp_path / "bin/counting").write_text(f'#!/bin/sh\necho >> {log}\nexec "$@"\n')
    (tmp_path / "bin/counting").chmod(0o755)
    env = {"ROCM_PATH": setting(rocm), "PATH": str(tmp_path / "bin"), "HIPIFY_RS_LAUNCHER": "counting"}
    arguments = [".", "-I", "include", "--arg", "- $x 'y'", "--", "-rdc=true", "-arch=sm_80"]
    before = files(project)
    assert simulate(*arguments, cwd=project, stdin="20", **env).count("result 41- $x 'y'\n") == 2
    assert simulate(*arguments, cwd=project, stdin="3", **env).count("result 7") == 2
    assert files(project) == before and log.read_text() == "\n" * 3
    (project / "include/factor.h").write_text("#define FACTOR 10\n")
    assert simulate(*arguments, cwd=project, stdin="3", **env).count("result 31") == 2
    assert log.read_text() == "\n" * 4


def test_runs_that_differ_are_pointed_out(tmp_path):
    (tmp_path / "k.hip").write_text("""
        #include <hip/hip_runtime.h>
        __global__ void k() { int n = __popcll(__ballot(1)); if (!threadIdx.x) printf("%d lanes\\nsame\\n", n); }
        int main(int count, char**) {
            hipDeviceProp_t it;
            if (hipGetDeviceProperties(&it, 0)) return 9;
            puts(it.name);
            k<<<1, count > 1 ? 64 : 8>>>();
            return count > 2 && it.warpSize == 64 ? 5 : 0;
        }
    """)
    assert "differ" not in simulate("k.hip", "-o", "out", cwd=tmp_path)
    difference = "differ in 1 line of output\n  only gfx942: 64 lanes\n  only gfx1100: 32 lanes\n"
    assert difference in simulate("k.hip", "-o", "out", "--arg=a", cwd=tmp_path)
    output = simulate("k.hip", "-o", "out", "--arg=a", "--arg=b", cwd=tmp_path, code=1)
    assert output.endswith("gfx942 (64 lanes): failed: the program exited with 5\ngfx1100 (32 lanes): passed\n")


def test_what_does_not_build_or_needs_a_library_exits_with_2(tmp_path):
    (tmp_path / "k.cu").write_text("int main() { return missing; }\n")
    assert "k.cu:1:21: error: use of undeclared identifier" in simulate("k.cu", "-o", "out", cwd=tmp_path, code=2)
    (tmp_path / "k.cu").write_text("#include <cublas_v2.h>\nint main() { cublasHandle_t it; cublasCreate(&it); }\n")
    output = simulate("k.cu", "-o", "out", "--arch=gfx942", "--", "-lcublas", cwd=tmp_path, code=2)
    assert "not simulated: hipblasCreate at k.cu:2" in output


def test_each_thread_has_its_own_default_stream_on_request(tmp_path):
    (tmp_path / "k.cu").write_text("""
        #include <thread>
        __global__ void wait(volatile int* flag) { while (!*flag) {} }
        __global__ void set(int* flag) { *flag = 1; }
        int main() {
            int* flag;
            cudaMallocManaged(&flag, 4);
            wait<<<1, 1>>>(flag);
            std::thread([=] { set<<<1, 1>>>(flag); }).join();
            return cudaDeviceSynchronize();
        }
    """)
    arguments = ["k.cu", "-o", "out", "--arch=gfx942", "--"]
    assert "a hang" in simulate(*arguments, cwd=tmp_path, code=1)
    simulate(*arguments, "--default-stream=per-thread", cwd=tmp_path)


def output_of(program):
    return subprocess.run([program], input="20", capture_output=True, text=True, check=True).stdout


def problems(program):
    done = subprocess.run([setting("HIPIFY_RS_BIN"), "doctor", "--format=json", program], capture_output=True)
    return [problem["code"] for problem in json.loads(done.stdout)["files"][0]["problems"]]


def test_the_variable_simulates_a_build_and_doctor_tells(project, tmp_path):
    build = [setting("HIPIFY_RS_BIN"), "build", project, "-I", project / "include", "-o", tmp_path / "out"]
    build += ["--link=app", "--arch=gfx90a", "--", "-rdc=true"]
    tool(*build, HIPIFY_RS_SIMULATE="gfx1100")
    assert output_of(tmp_path / "out/app") == "result 41\n" and problems(tmp_path / "out/app") == ["simulated"]
    # ninja plans again without the variable.
    (project / "include/factor.h").write_text("#define FACTOR 3\n")
    tool("ninja", "-C", tmp_path / "out")
    assert output_of(tmp_path / "out/app") == "result 61\n"
    tool(*build)
    assert "simulated" not in problems(tmp_path / "out/app")
    assert b".llvmbc" not in (tmp_path / "out/app").read_bytes()


@pytest.mark.parametrize("rocm", ["ROCM_PATH", "CLANG23_PATH"])
def test_a_makefiles_own_test_runs(project, rocm):
    project = project.rename(project.with_name("project"))
    (project / "Makefile").write_text(
        "test: app\n\techo 20 | ./app\n"
        "%.o: %.cu\n\t$(NVCC) -arch=sm_80 -Iinclude -Xcompiler -fPIC -dc $< -o $@\n"
        "libk.so: scale.o kernel.o\n\t$(NVCC) -arch=sm_80 -dlink $^ -o linked.o\n\t$(NVCC) -shared $^ linked.o -o $@\n"
        "app: libk.so\n\t$(NVCC) main.cpp -L. -lk -lcudart -Xlinker -rpath=. -o $@\n"
    )
    nvcc = f"NVCC={Path(setting('HIPIFY_RS_BIN')).resolve()} nvcc"
    assert "result 41\n" in tool("make", "-C", project, nvcc, HIPIFY_RS_SIMULATE="gfx942", ROCM_PATH=setting(rocm))


def test_an_object_of_a_real_build_is_not_passed_off_as_simulated(tmp_path):
    (tmp_path / "k.cu").write_text("__global__ void k() {}\nint main() { k<<<1, 1>>>(); }\n")
    nvcc = [setting("HIPIFY_RS_BIN"), "nvcc"]
    tool(*nvcc, "-arch=gfx942", "-c", tmp_path / "k.cu", "-o", tmp_path / "k.o")
    tool(*nvcc, tmp_path / "k.o", "-o", tmp_path / "app", HIPIFY_RS_SIMULATE="gfx942")
    with pytest.raises(simulator.ProgramFailed, match="it was not built with HIPIFY_RS_SIMULATE"):
        simulator.execute(tmp_path / "app")


@pytest.mark.parametrize("rocm", ["ROCM_PATH", "ROCM6_PATH"])
def test_each_function_is_as_long_as_in_a_real_build(tmp_path, rocm):
    """So the IR that is simulated is what the GPU's back end gets."""

    def sizes(**variables):
        command = [setting("HIPIFY_RS_BIN"), "nvcc", "-arch=gfx942", "-cubin", "-I", simulator.SUPPORT]
        source = Path(__file__).parent / "programs/faults.cu"
        tool(
            *command,
            "-Xcompiler",
            "--no-gpu-bundle-output",
            source,
            "-o",
            tmp_path / "k",
            ROCM_PATH=setting(rocm),
            **variables,
        )
        symbols = map(str.split, tool("readelf", "--symbols", "--wide", tmp_path / "k").splitlines())
        return {row[7]: row[2] for row in symbols if row[3:4] == ["FUNC"]}

    real = sizes()
    assert len(real) > 10 and sizes(HIPIFY_RS_SIMULATE="gfx942") == real


@pytest.mark.parametrize("rocm", ["ROCM_PATH", "ROCM6_PATH"])
def test_the_runtime_compiles_without_a_warning(tmp_path, rocm, monkeypatch):
    monkeypatch.setenv("ROCM_PATH", setting(rocm))
    (tmp_path / "k.cpp").write_text("int main() {}\n")
    tool(setting("HIPIFY_RS_BIN"), "nvcc", tmp_path / "k.cpp", "-o", tmp_path / "app", HIPIFY_RS_SIMULATE="gfx942")
    (line,) = (line for line in tool("ldd", tmp_path / "app").splitlines() if "simulator" in line)
    kit = Path(line.split()[2]).parent.parent
    flags = ["-std=c++17", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", "-D__HIP_PLATFORM_AMD__"]
    simulator.clang(*flags, "-isystem", Path(setting(rocm), "include"), kit / "runtime.cpp", *kit.glob("device/*.cpp"))
