"""Runs that are killed, run out of space, or meet another run."""

import itertools
import os
import shutil
import signal
import subprocess
import time

import pytest

BUILD = ["build", "src", "-o", "out", "-q", "--link"]
LOCK = [".hipify", ".hipify/lock"]


def wait_until(condition):
    for _ in range(3000):
        if condition():
            return
        time.sleep(0.01)
    raise TimeoutError


class Held:
    """A command whose compiler has read its files, and waits to write."""

    def __init__(self, folder, *args, **env):
        self.mark = folder.top / "hold"
        env = folder.env | env | {"HOLD": str(self.mark)}
        self.process = subprocess.Popen(args, cwd=folder.path, env=env, start_new_session=True)
        reached = self.mark.with_suffix(".reached")
        wait_until(lambda: reached.exists() and reached.read_text())
        self.compiler = int(reached.read_text())

    def release(self):
        self.mark.with_suffix(".released").touch()

    def compiler_has_ended(self):
        return state_of(self.compiler) in (None, "Z")


def state_of(pid):
    try:
        with open(f"/proc/{pid}/stat") as stat:
            return stat.read().rpartition(")")[2].split()[0]
    except (FileNotFoundError, ProcessLookupError):
        return None


def start_waiting(folder, *args):
    """Starts a run, which must say that it waits."""
    process = subprocess.Popen([folder.binary, *args], cwd=folder.path, env=folder.env, stderr=subprocess.PIPE)
    assert b"waiting for another run" in process.stderr.readline()
    return process


@pytest.mark.parametrize("second", [[*BUILD, "libb.so"], ["src", "-o", "out", "-q"]])
def test_a_build_keeps_out_to_itself_until_it_has_linked(preprocessed, second):
    for name in "ab":
        preprocessed.write(f"src/{name}.cu", "int NAME;\n")
        preprocessed.write(f"{name}.toml", f"names.NAME = 'from_{name}'\n")
    first = Held(preprocessed, preprocessed.binary, *BUILD, "liba.so", "--map", "a.toml", "-j1")
    waiting = start_waiting(preprocessed, *second, "--map", "b.toml")
    first.release()
    assert (first.process.wait(), waiting.wait()) == (0, 0)
    assert preprocessed.read("out/liba.so") == "int from_a;\n" * 2
    assert "from_b" in preprocessed.read("out/a.hip")


@pytest.mark.parametrize("kill", [os.kill, os.killpg])
@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_a_killed_build_takes_its_compilers_along(preprocessed, ending, kill):
    preprocessed.write("src/k.cu", "int old_code;\n")
    first = Held(preprocessed, preprocessed.binary, *BUILD, "l.so")
    kill(first.process.pid, ending)
    assert first.process.wait() == -ending
    wait_until(first.compiler_has_ended)
    preprocessed.write("src/k.cu", "int new_code;\n")
    preprocessed.hipify(*BUILD, "l.so")
    assert preprocessed.read("out/l.so") == "int new_code;\n"


def test_a_build_waits_for_the_compiler_that_a_killed_ninja_left(preprocessed):
    preprocessed.write("src/k.cu", "int old_code;\n")
    preprocessed.hipify("plan", *BUILD[1:], "l.so")
    first = Held(preprocessed, "ninja", "-C", "out", DEAF="1")
    first.process.kill()
    first.process.wait()
    preprocessed.write("src/k.cu", "int new_code;\n")
    waiting = start_waiting(preprocessed, *BUILD, "l.so")
    first.release()
    assert waiting.wait() == 0 and first.compiler_has_ended()
    assert preprocessed.read("out/l.so") == "int new_code;\n"


def held_nvcc(folder, *before):
    folder.write("k.cu", "int k;\n")
    (folder.top / "tmp").mkdir()
    folder.env["TMPDIR"] = str(folder.top / "tmp")
    return Held(folder, *before, folder.binary, "nvcc", "-c", "k.cu")


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_an_interrupted_nvcc_leaves_no_temporary_files(preprocessed, ending):
    held = held_nvcc(preprocessed, "env", "--default-signal")
    assert preprocessed.tree("../tmp")
    held.process.send_signal(ending)
    assert held.process.wait() == -ending
    wait_until(held.compiler_has_ended)
    assert preprocessed.tree("../tmp") == {}


def test_nvcc_under_nohup_goes_on(preprocessed):
    held = held_nvcc(preprocessed, "env", "--ignore-signal=HUP")
    held.process.send_signal(signal.SIGHUP)
    held.release()
    assert held.process.wait() == 0 and preprocessed.read("k.o") == "int k;\n"


def test_the_next_nvcc_clears_away_what_a_killed_one_left(preprocessed):
    held = held_nvcc(preprocessed)
    os.killpg(held.process.pid, signal.SIGKILL)
    held.process.wait()
    assert preprocessed.tree("../tmp")
    preprocessed.hipify("nvcc", "-c", "k.cu")
    assert preprocessed.tree("../tmp") == {}


def unported(folder):
    """How k.cu is ported depends on what the other files said before they were."""
    shutil.rmtree(folder.path / "src", ignore_errors=True)
    folder.write("src/a.h", "void check(cudaError_t e);\nvoid check(CUresult e);\n")
    folder.write("src/b.cu", "cudaStream_t s;\nCUctx_flags m;\n")
    folder.write("src/k.cu", '#include "a.h"\n#include "b.cu"\nvoid f() { check(cuInit(0)); }\n')
    folder.write("src/w.h", "int w = warpSize;\n")
    folder.write("src/w.h.prehip", "an earlier backup\n")
    folder.write("src/hipify.flags", "the user's flags\n")
    folder.link("src/z.cu", "b.cu")


@pytest.mark.parametrize("by", ["kill", "full", "term"])
@pytest.mark.parametrize("sources", ["src", "src/*.cu src/*.h"])
def test_a_port_in_place_ends_the_same_wherever_it_was_stopped(preprocessed, sources, by):
    command = ["sh", "-c", f'exec "$0" {sources} --in-place', preprocessed.binary]
    unported(preprocessed)
    before, unbroken = preprocessed.tree("src"), preprocessed.attempt(*command)
    after, halves = preprocessed.tree("src"), 0
    assert unbroken.returncode == 0 and "k.hip" in after and not any(".hipify" in name for name in after)
    for at in itertools.count(1):
        unported(preprocessed)
        stopped = preprocessed.stop(*command, at=at, by=by)
        if not stopped:
            break
        left = preprocessed.tree("src")
        if by == "full":
            assert left == (before if stopped.returncode else after), at
        elif by == "term":
            assert {name: held for name, held in left.items() if name not in LOCK} in (before, after), at
        elif ".hipify/port.json" in left:
            halves += 1
            for source in [".", "src/hipify.flags" if "hipify.flags" in left else "src"]:
                assert "half ported" in preprocessed.hipify("check", source, code=2)
        # Past its last rename the port is whole, and a pattern for `.cu` files matches none.
        if ".hipify/port.json" in left or "k.cu" in left:
            again = preprocessed.attempt(*command)
            assert (again.returncode, again.stderr) == (0, unbroken.stderr), at
            assert preprocessed.tree("src") == after, at
        else:
            assert {name: held for name, held in left.items() if not name.startswith(".hipify")} == after, at
    assert at > 15 and (halves > 8 or by != "kill")


@pytest.mark.parametrize(
    "undo", ["git checkout -q . && git clean -fq", "git checkout -q .", "git clean -fq -e '*.hip' -e '*.prehip'"]
)
def test_a_stopped_port_that_git_has_undone_starts_again(preprocessed, undo):
    for name in ["a.cu", "b.cu", "c.h"]:
        preprocessed.write(f"src/{name}", "cudaStream_t s;\n")
    preprocessed.run("sh", "-c", "rm -r .git && git init -q && git add src")
    preprocessed.hipify("src", "--in-place")
    after = preprocessed.tree("src")
    for at in itertools.count(1):
        preprocessed.run("sh", "-c", "git checkout -q . && git clean -fdq")
        preprocessed.stop(preprocessed.binary, "src", "--in-place", at=at)
        if "a.hip" in preprocessed.tree("src"):
            break
    preprocessed.run("sh", "-c", undo)
    preprocessed.hipify("src", "--in-place")
    assert preprocessed.tree("src") == after


def test_an_interrupted_translation_leaves_no_temporary_files(preprocessed):
    for at in itertools.count(1):
        shutil.rmtree(preprocessed.path / "src", ignore_errors=True)
        for name in ["a.h", "b.h", f"new{at}/c.h"]:
            preprocessed.write(f"src/{name}", f"int version{at};\n")
        stopped = preprocessed.stop(preprocessed.binary, "src", "-o", "out", at=at, by="term")
        assert [name for name in preprocessed.tree("out") if ".tmp" in name] == [], at
        if not stopped:
            break
    assert at > 8


def test_a_stopped_port_does_not_lose_an_edit_that_came_after(preprocessed):
    for at in itertools.count(1):
        unported(preprocessed)
        preprocessed.stop(preprocessed.binary, "src", "--in-place", at=at)
        if (preprocessed.path / "src/.hipify/port.json").exists():
            break
    preprocessed.write("src/k.cu", "int edited;\n")
    assert "k.cu has changed since the port began" in preprocessed.hipify("src", "--in-place", code=2)
    (preprocessed.path / "src/k.cu").rename(preprocessed.path / "edited.cu")
    preprocessed.write("src/added.cu", "")
    preprocessed.hipify("src", "--in-place")
    assert "hipInit" in preprocessed.read("src/k.hip") and "added.hip" in preprocessed.tree("src")


@pytest.mark.parametrize("by", ["kill", "full"])
def test_a_build_that_was_stopped_anywhere_needs_no_force(preprocessed, by):
    def sources(version):
        shutil.rmtree(preprocessed.path / "src", ignore_errors=True)
        preprocessed.write("src/k.cu", f'#include "{version}/h.h"\n')
        preprocessed.write(f"src/{version}/h.h", f"int {version};\n")
        preprocessed.write(f"src/{version}.cu", "")

    for at in itertools.count(1):
        sources("stopped")
        stopped = preprocessed.stop(preprocessed.binary, *BUILD, "l.so", "-j1", at=at, by=by)
        assert not stopped or "panicked" not in stopped.stderr
        sources("final")
        preprocessed.hipify(*BUILD, "l.so", "-j1")
        assert preprocessed.read("out/l.so").split() == ["int", "final;"], at
        assert [name for name in preprocessed.tree("out") if name.endswith((".tmp", "stopped", "stopped.hip"))] == []
        if not stopped:
            break
    assert at > 25
