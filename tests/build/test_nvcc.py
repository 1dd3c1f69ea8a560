"""`hipify-rs nvcc`, beside the real one."""

import os
import re
import sys
from pathlib import Path

import pytest

TABLE = Path(__file__).parents[2] / "mappings/nvcc.tsv"


def rows():
    return [line.split("\t") for line in TABLE.read_text().splitlines() if not line.startswith("#")]


def test_the_table_has_every_option_of_the_real_nvcc(project, real_nvcc):
    listed = re.findall(r"^(--\S+)(.*?) +\(?(-[^\s)]+)\)? *$", project.run(real_nvcc, "--help"), re.MULTILINE)
    assert len(listed) > 120
    ours = {(option, short, takes != "-") for option, short, takes, *_ in rows()}
    # The help has no short name for one option, and shows no value for two that take one.
    unshown = ("--qpp-config", "--dependency-output")
    theirs = {
        (option, "-no-align-double" if option == "--no-align-double" else short, bool(value) or option in unshown)
        for option, value, short in listed
    }
    assert theirs - ours == set()


def test_clang_takes_every_flag_that_the_table_gives_it(project):
    flags = [
        option + ("" if takes == "-" else "=" + ("2" if value == "-" else value))
        for option, _, takes, value, action, result, _ in rows()
        if action in ("hip", "default", "host", "rounding", "per-thread") and result != "{}"
    ]
    for line in TABLE.with_name("nvcc-host.tsv").read_text().splitlines():
        if line.startswith("-") and "*" not in line:
            flags.append("-Xcompiler=" + line.split("\t")[0])
    project.write("empty.cu", "")
    assert project.hipify("nvcc", "-c", "empty.cu", *flags, "-Xhip", "-###").count('"-cc1"') == 2


def test_the_real_nvcc_builds_the_makefile(project, real_nvcc):
    project.run("make", f"NVCC={real_nvcc}")
    assert project.run("./separate") == "cudaSuccess\n"


@pytest.mark.parametrize("rocm", ["ROCM_PATH", "ROCM6_PATH", "CLANG23_PATH"])
def test_the_untouched_makefile_builds_for_amd(project, rocm):
    project.use(rocm)
    scratch = project.path.parent / "scratch"
    scratch.mkdir()
    project.env["TMPDIR"] = str(scratch)
    make = ["make", f"NVCC={project.binary} nvcc"]
    project.run(*make, "-j4")
    project.start(sys.executable, "-c", "import ctypes; ctypes.CDLL('./libscale.so').scale")
    assert project.start("./program") == "hipSuccess hipErrorInvalidValue\n"
    for program in ["separate", "linked_apart"]:
        assert project.start(f"./{program}") == "hipSuccess\n"
        assert b"amdgcn-amd-amdhsa--gfx90a" in (project.path / program).read_bytes()
    assert list(scratch.glob("hipify-rs*")) == []

    project.run(*make, "--question")
    later = (project.path / "program").stat().st_mtime + 60
    os.utime(project.path / "include/factor.cuh", (later, later))
    assert re.findall(r"-c (\S+)", project.run(*make, "--dry-run")) == ["src/scale.cu"]


def test_dependencies_text_and_errors_name_the_originals(project):
    rule = project.hipify("nvcc", "-MM", "-Iinclude", "src/scale.cu", "-MT", "obj/x.o")
    assert rule.replace("\\", "").split() == ["obj/x.o:", "src/scale.cu", "include/scale.h", "include/factor.cuh"]

    project.write("k.cpp", '#include "factor.cuh"\ncudaStream_t s;\nconst char *file = __FILE__;\n')
    project.write("plain.c", '#include "include/bad.h"\n')
    project.write("include/bad.h", "\nint x = oops;\n")
    text = project.hipify("nvcc", "-E", "-x", "cu", "-Iinclude", "k.cpp")
    assert "hipStream_t s;" in text
    assert '# 1 "include/factor.cuh" 1' in text
    assert 'file = "k.cpp";' in text
    assert "\ninclude/bad.h:2:9: error" in project.hipify("nvcc", "-c", "plain.c", code=1)
