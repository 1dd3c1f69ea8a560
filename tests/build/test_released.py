"""What the released commit 382f342 stored still opens, with no --force.

The archive is a project with a config and a map, in which that commit's binary ran `build --link earlier.so`, `build`
and `check --write-baseline baseline.json`, with `preprocessing_compiler.sh` as its ROCm's compiler.
"""

from pathlib import Path

import pytest

ARCHIVE = Path(__file__).with_name("released-382f342.tar.gz")


@pytest.fixture
def released(preprocessed):
    """The project after an upgrade, on a machine whose ROCm is elsewhere."""
    preprocessed.run("tar", "--no-same-owner", "-xzf", str(ARCHIVE))
    for name in ["out/build.ninja", "out/.hipify-plan/request.json"]:
        preprocessed.write(name, preprocessed.read(name).replace("/tmp/released/rocm", str(preprocessed.rocm)))
    preprocessed.link("out/.hipify-plan/hipify-rs", preprocessed.binary)
    return preprocessed


def change_sources(released):
    released.write("include/k.h", "cudaEvent_t event;\n")
    (released.path / "src/gone.cu").unlink()


def test_its_translations_are_ours(released):
    change_sources(released)
    released.hipify()
    assert released.read("out/_external/_up1/include/k.h") == "hipEvent_t event;\n"
    assert "mapped_name" in released.read("out/k.hip") and not (released.path / "out/gone.hip").exists()


@pytest.mark.parametrize("command", ["build", "ninja"])
def test_its_plan_and_its_libraries_are_ours(released, command):
    change_sources(released)
    released.run("ninja", "-C", "out") if command == "ninja" else released.hipify("build")
    assert released.read("out/lib/libk.so") == "hipEvent_t event;\nint mapped_name = 3;\n"
    released.hipify("build", "--link", "earlier.so")
    assert released.read("out/earlier.so") == released.read("out/lib/libk.so")


def test_its_ninja_file_links_before_any_new_plan(released):
    (released.path / "out/_objects/lib/libk.so/k.hip.o").unlink()
    released.run("ninja", "-C", "out")
    assert released.compiled() and "mapped_name" in released.read("out/lib/libk.so")
    released.hipify("build", "--link", "earlier.so")


def test_what_the_user_put_there_stays_the_users(released):
    released.write("out/compile_commands.json", '["mine"]')
    assert "compile_commands.json was not written by hipify-rs" in released.hipify("build", code=2)


def test_its_baseline_knows_its_findings_and_no_others(released):
    check = ["check", "--fail-on", "warning"]
    released.hipify(*check, "--baseline", "baseline.json")
    # The name that it knows is ported now, so one of the same length takes its place.
    for name in ["src/known.h", "baseline.json"]:
        released.write(name, released.read(name).replace("CUtensorMap", "CUctx_flags"))
    released.hipify(*check, code=1)
    released.hipify(*check, "--baseline", "baseline.json")
    released.write("src/known.h", released.read("src/known.h") + "CUctx_flags added;\n")
    assert "added" in released.hipify(*check, "--baseline", "baseline.json", code=1)
