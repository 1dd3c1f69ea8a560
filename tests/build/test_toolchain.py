"""`build`, with AMD's compiler. Nothing here needs a GPU."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parents[2] / "corpus"))
from packages import read_manifest, unpack

CONFIG = """
output = "out"
include-dirs = ["include"]

[build]
nvcc-flags = ["-O2", "--use_fast_math", "-lineinfo", "-gencode", "arch=compute_80,code=sm_80"]

[[target]]
link = "lib/libscale.so"
sources = ["src/scale.cu"]

[[target]]
link = "bin/program"
sources = ["src/main.cpp"]
needs = ["lib/libscale.so"]

[[target]]
link = "separate"
sources = ["src/caller.cu", "src/callee.cu"]
nvcc-flags = ["-rdc=true"]
"""


def compiled(said):
    return sorted(line.split("Compiling ")[1] for line in said.splitlines() if "] Compiling " in line)


@pytest.mark.parametrize("rocm", ["ROCM_PATH", "ROCM6_PATH", "CLANG23_PATH"])
def test_a_library_a_program_and_relocatable_code_build_and_load(project, rocm):
    project.use(rocm)
    project.write("hipify.toml", CONFIG)
    project.hipify("build")
    project.start(sys.executable, "-c", "import ctypes; ctypes.CDLL('out/lib/libscale.so').scale")
    assert project.start("out/bin/program") == "hipSuccess hipErrorInvalidValue\n"
    assert project.start("out/separate") == "hipSuccess\n"
    assert b"amdgcn-amd-amdhsa--gfx90a" in (project.path / "out/separate").read_bytes()
    assert "no work to do" in project.hipify("build")

    # Only the device pass includes this header.
    project.write("include/factor.cuh", "constexpr float factor = 3;\n")
    assert compiled(project.run("ninja", "-C", "out")) == ["src/scale.cu"]

    project.write("include/factor.cuh", "\n\nconstexpr float factor = oops;\n")
    said = project.hipify("build", code=1)
    assert f"In file included from {project.path}/src/scale.cu:3:" in said
    assert f"{project.path}/include/factor.cuh:3:26: error" in said


@pytest.mark.parametrize("compiler", ["amdclang++", "hipcc"])
def test_odd_characters_stay_text(project, compiler):
    rocm = Path(os.environ["ROCM_PATH"])
    if compiler == "hipcc":
        # A ROCm as distributions pack it, whose clang lies elsewhere.
        lean = project.path.parent / "rocm"
        runtime = [f"lib/{it.name}" for it in rocm.glob("lib/libamdhip64*")]
        for name in ["bin/hipcc", "include", "share", "amdgcn", *runtime]:
            (lean / name).parent.mkdir(parents=True, exist_ok=True)
            (lean / name).symlink_to(rocm / name)
        project.env["HIP_CLANG_PATH"] = str(rocm / "lib/llvm/bin")
        rocm = lean
    odd = "a $b:c 'd' é&;#"
    text = "$HOME 'q' `x` é; a,b \\\\ \\\" $(y)"
    project.write(f"{odd}/in {odd}/h.h", "#include <stdio.h>\n")
    project.write(f"{odd}/k {odd}.cu", '#include "h.h"\n__global__ void k() {}\nint main() { puts(TEXT); }\n')
    args = [odd, "-o", f"out {odd}", "--link", f"p {odd}", "--rocm-path", str(rocm)]
    project.hipify("build", *args, "--", f"-I{odd}/in {odd}", f'-DTEXT="{text}"')
    assert project.start(f"out {odd}/p {odd}") == "$HOME 'q' `x` é; a,b \\ \" $(y)\n"
    assert "no work to do" in project.run("ninja", "-C", f"out {odd}")
    assert json.loads((project.path / f"out {odd}/plan.json").read_text())["targets"][0]["arguments"][0].endswith(
        compiler
    )


def test_preloading_lets_a_plugin_find_the_library_beside_it(project):
    # `doctor` looks at this system's libraries, which are too old for the newer runtime.
    project.use("ROCM6_PATH")
    project.write("helper.c", "int help(void) { return 42; }\n")
    project.write("plugin.c", "int help(void);\nint work(void) { return help(); }\n")
    project.write(
        "extension.cpp",
        '#include <dlfcn.h>\nextern "C" int opens(const char *path) { return dlopen(path, RTLD_NOW) != 0; }\n',
    )
    (project.path / "site").mkdir()
    project.run("cc", "-shared", "-fPIC", "helper.c", "-Wl,-soname,libhelper.so", "-o", "site/libhelper.so")
    project.run("cc", "-shared", "-fPIC", "plugin.c", "-Lsite", "-lhelper", "-o", "site/plugin.so")

    def opens(folder):
        script = f"import ctypes; print(ctypes.CDLL('{folder}/ext.so').opens(b'{folder}/plugin.so'))"
        return project.run(sys.executable, "-c", script)

    for flags, expected in [([], "0\n"), (["--preload", "libhelper.so"], "1\n")]:
        project.hipify("build", "extension.cpp", "-o", "out", "--link", "ext.so", *flags)
        shutil.copy(project.path / "out/ext.so", project.path / "site")
        assert opens("site") == expected
        said = project.hipify("doctor", "site/ext.so", "--plugin", "site/plugin.so", code=int(not flags))
        assert ("--preload libhelper.so" in said) == (not flags)
    (project.path / "site").rename(project.path / "moved")
    assert opens("moved") == "1\n"
    (project.path / "moved/libhelper.so").unlink()
    assert opens("moved").startswith("warning: cannot preload libhelper.so")


def test_with_sccache_a_clean_rebuild_is_all_hits(project):
    build = ["build", "src/scale.cu", "src/main.cpp", "-Iinclude", "-o", "out", "--link", "p", "--launcher", "sccache"]
    build += ["--", "-O2", "-g", "-lineinfo", "--use_fast_math"]
    project.env = {name: value for name, value in project.env.items() if not name.startswith("SCCACHE_")}
    project.write("sccache.toml", "")
    project.env["SCCACHE_CONF"] = str(project.path / "sccache.toml")
    project.env["SCCACHE_DIR"] = str(project.path.parent / "cache")
    project.env["SCCACHE_SERVER_UDS"] = str(project.path.parent / "s")
    project.run("sccache", "--start-server")
    try:
        project.hipify(*build)
        shutil.rmtree(project.path / "out")
        project.run("sccache", "--zero-stats")
        project.hipify(*build)
        stats = json.loads(project.run("sccache", "--show-stats", "--stats-format", "json"))["stats"]
        assert (stats["compile_requests"], sum(stats["cache_hits"]["counts"].values())) == (2, 2)
        assert project.start("out/p").startswith("hipSuccess")
        # Only the device pass includes this header, and no pass ran for the cached object.
        project.write("include/factor.cuh", "constexpr float factor = oops;\n")
        assert "'oops'" in project.run("ninja", "-C", "out", code=1)
    finally:
        project.run("sccache", "--stop-server")


@pytest.mark.slow
def test_every_kernel_file_of_dfdx_builds_from_one_command(project):
    source = unpack(next(package for package in read_manifest() if package.name == "dfdx"))
    project.hipify("build", str(source), "-I", str(source / "tensor_ops/utilities"), "-o", "out")
    assert len(list(project.path.glob("out/_objects/**/*.o"))) == len(list(source.rglob("*.cu"))) == 49
