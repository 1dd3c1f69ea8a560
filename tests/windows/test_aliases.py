"""The commands and ninja, on aliased drives and on two real ones."""

import itertools
import json
import os
import shutil

import pytest

HEADER = "#pragma once\ncudaStream_t {}();\n"
SOURCES = {
    "src/k.cu": '#include "a.h"\n__global__ void k() { cudaEGLStreamProducerConnect(); }\n',
    "src/my é/host.cpp": '#include "a.h"\n',
    "include/a.h": HEADER.format("first"),
    "vendor/extra.obj": "extra\n",
    "vendor/v.h": "",
}
LINK = ["--link", "k.dll", "-j2"]


def tree(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and ".hipify" not in str(path.relative_to(folder)))
    return {path.relative_to(folder): path.read_bytes() for path in files}


def test_relpath_fails_between_an_alias_and_what_it_resolves_to(drives):
    drives[0].write(SOURCES)
    alias = drives[0].names[1]
    with pytest.raises(ValueError, match="path is on mount 'C:', start on mount 'B:'"):
        os.path.relpath(os.path.realpath(alias / "src/k.cu"), alias)


def test_every_mix_of_names_gives_the_same_bytes(machine, drives):
    for place in [place for place in drives if len(place.names) > 1]:
        place.write(SOURCES)
        results = []
        pairs = [itertools.product([place.real, alias], repeat=4) for alias in place.names[1:]]
        # After the first alias, each of the others stands in one position at a time.
        mixes = [*pairs[0], *(mix for more in pairs[1:] for mix in more if mix.count(place.real) in (0, 3))]
        for cwd, src, out, include in mixes:
            args = ["plan", src / "src", "-o", out / "new/out", *LINK, "--", f"-I{include}\\include"]
            said = machine.run("hipify-rs", *args, cwd=cwd)
            results.append((said, tree(place.real / "new/out")))
            shutil.rmtree(place.real / "new")
        assert "src/k.cu:2:" in results[0][0]
        assert all(result == results[0] for result in results)


@pytest.mark.parametrize("command", [["--diff"], ["check"], ["check", "--format", "sarif"]], ids=" ".join)
def test_reports_are_the_same_from_every_name(command, machine, drives):
    place = drives[0]
    place.write(SOURCES)
    code = int(command[0] == "check")
    mixes = zip(place.names, [*place.names[1:], place.real], strict=True)
    said = [machine.run("hipify-rs", *command, src / "src", "-Iinclude", cwd=cwd, code=code) for cwd, src in mixes]
    assert "src/k.cu" in said[0]
    assert said == [said[0]] * len(said)


def build_and_edit(machine, sources, out):
    """Plans from the last names of the two places, and has ninja build from every name of OUT."""
    sources.write(SOURCES)
    src = sources.names[-1]
    flags = [f"-I{src}\\include", f"-isystem={src}\\vendor", "-include=v.h", src / "vendor/extra.obj", "-lcublas"]
    machine.run("hipify-rs", "plan", src / "src", "-o", out.names[-1] / "out", *LINK, "--", *flags, cwd=src)
    for number, name in enumerate(reversed(out.names)):
        sources.write({"include/a.h": HEADER.format(f"edit{number}")})
        machine.run("ninja", "-C", name / "out", cwd=src)
        assert machine.compiled() == ["host.cpp", "k.hip"]
        linked = (out.real / "out/k.dll").read_text(encoding="utf-8")
        assert (linked.count(f"hipStream_t edit{number}();"), linked.count("extra\n")) == (2, 1)
        machine.run("ninja", "-C", name / "out", cwd=src)
        assert machine.compiled() == []
    assert "no work to do" in machine.run("ninja", cwd=out.real / "out")
    sources.write({"vendor/v.h": "// edited\n"})
    machine.run("ninja", "-C", out.names[-1] / "out", cwd=src)
    assert machine.compiled() == ["host.cpp", "k.hip"]

    sources.write({"include/a.h": "#error\n"})
    said = machine.run("ninja", "-k0", "-C", out.names[-1] / "out", cwd=src, code=1)
    assert f"{sources.real}\\include\\a.h:1:2: error" in said
    assert f"{sources.real}\\include\\a.h(1): error" in said
    return json.loads((out.real / "out/plan.json").read_text(encoding="utf-8"))["targets"][0]["units"]


def test_ninja_builds_from_every_name_of_out(machine, drives):
    assert build_and_edit(machine, drives[0], drives[0])[0]["source"] == "../src/k.cu"


def test_ninja_builds_sources_that_the_alias_does_not_reach(machine, drives, outside):
    assert build_and_edit(machine, outside, drives[0])[0]["source"].startswith("../../../../")


def test_sources_on_another_drive_are_absolute_and_their_objects_stay_in_out(machine, drives):
    for sources in drives[1:]:
        units = build_and_edit(machine, sources, drives[0])
        assert units[0]["source"] == (sources.real / "src/k.cu").as_posix()
        assert all(unit["output"].startswith("_objects/") and ".." not in unit["output"] for unit in units)
        assert {path.as_posix() for path in tree(sources.real)} == set(SOURCES)
        shutil.rmtree(drives[0].real / "out")


def test_one_build_takes_sources_and_headers_from_two_drives(machine, drives):
    drives[0].write({"k.cu": SOURCES["src/k.cu"]})
    drives[1].write({"k.cu": "cudaEvent_t other;\n", "include/a.h": HEADER.format("far")})
    args = ["k.cu", drives[1].real / "k.cu", "-I", drives[1].real / "include", "-o", "out", *LINK]
    machine.run("hipify-rs", "build", *args, cwd=drives[0].names[1])
    linked = (drives[0].real / "out/k.dll").read_text()
    assert "hipStream_t far();" in linked
    assert "hipEvent_t other;" in linked
    assert machine.compiled() == ["k.hip", "k.hip"]


def test_messages_name_files_in_a_way_that_holds_from_the_alias(machine, drives):
    place = drives[0]
    beside = place.real.parents[1] / f"{place.real.name}.cu"
    beside.write_text("void f() { cudaEGLStreamProducerConnect(); }\n")
    try:
        for cwd in place.names:
            said = machine.run("hipify-rs", "--diff", beside, cwd=cwd)
            shown = next(word for word in said.split() if ".cu:1:" in word).split(":1:")[0]
            assert (cwd / shown).resolve() == beside
    finally:
        beside.unlink()


def test_nvcc_compiles_from_an_alias_and_from_another_drive(machine, drives):
    machine.env["NVCC_CCBIN"] = machine.env["CXX"]
    for place in drives:
        place.write(SOURCES)
        cwd = drives[0].names[1]
        args = ["nvcc", "-I", place.real / "include", place.names[-1] / "src/k.cu"]
        machine.run("hipify-rs", *args, "-c", "-MMD", cwd=cwd)
        named = (cwd / "k.d").read_text().replace(" \\\n", "").split()[1:]
        assert [(cwd / name).resolve() for name in named] == [place.real / "src/k.cu", place.real / "include/a.h"]
