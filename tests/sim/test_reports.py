"""What the simulator says of each fault: the kernel, the thread, and the original file and line."""

import re
from pathlib import Path

import pytest
from simulator import simulate

SOURCE = Path(__file__).parent / "programs/faults.cu"
OUTSIDE = "an access outside device memory at <poke>\n  in kernel poke, thread (3,0,0) of block (1,0,0)\n  it writes 4"
REFUSED = "that this GPU refuses at"
REPORTS = {
    "after": f"{OUTSIDE} bytes at offset 400 of a device allocation of 400 bytes",
    "before": f"{OUTSIDE} bytes 4 bytes before a device allocation of 400 bytes",
    "null": f"{OUTSIDE} bytes through a null pointer",
    "host": "in host memory that is not pinned",
    "freed": f"{OUTSIDE} bytes in a device allocation of 400 bytes that was freed",
    "freed in order": "that was freed",
    "stale copy": "device memory at <stale copy>\n  it starts in a device allocation of 400 bytes that was freed",
    "shared": "outside shared memory at <shared>\n  in kernel shared, thread (0,0,0) of block (0,0,0)\n"
    "  it reads 4 bytes at offset 256, and the block has 256",
    "local": "an access outside local memory at <local>",
    "misaligned": "a misaligned atomic at <misaligned>",
    "assert": "a trap or failed assertion at <assert>\n  in kernel asserts, thread (7,0,0)",
    "trap": "a trap or failed assertion at <trap>",
    "bounds": f"a launch of bounded {REFUSED} <bounds>: 65 threads in a block, and launch bounds of 64, and the",
    "much shared": f"{REFUSED} <much shared>: 98304 bytes of shared memory, of at most 65536",
    "long grid": f"{REFUSED} <long grid>: (8388608,1,1) blocks of (512,1,1) make 2^32 threads",
    "lock": "thread 0: waiting for the rest of the wavefront at <unlock>\n"
    "    threads 1-3: going round a loop at <spin>",
    "flag": "threads 0-63: going round a loop at <flag>\n    threads 64-127: waiting at the barrier at <barrier>",
    "too many blocks": "more blocks cannot start, because only",
    "recursion": "a stack overflow at <recursion>",
    "call": "a call of what is no function of this device code at <call>",
    "crash": "failed: the host's code ended with signal: 11",
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    out = tmp_path_factory.mktemp("out")
    return lambda mode, *more, code: simulate(
        SOURCE.name, "-o", out, "--arg", mode, *more, cwd=SOURCE.parent, code=code
    )


def with_places(text):
    lines = SOURCE.read_text().splitlines()
    number = lambda mark: next(at for at, line in enumerate(lines, 1) if line.endswith(f"// {mark}"))  # noqa: E731
    return re.sub(r"<([\w ]+)>", lambda mark: f"faults.cu:{number(mark[1])}", text)


@pytest.mark.parametrize("mode", REPORTS)
def test_a_fault_is_reported_on_both_gpus(run, mode):
    output = run(mode, code=1)
    assert output.count(with_places(REPORTS[mode])) >= 2, output


@pytest.mark.parametrize("mode", ["none", "empty grid", "refusal is read", "resident blocks", "raised stack"])
def test_what_is_no_fault_passes(run, mode):
    assert run(mode, code=0).endswith("gfx942 (64 lanes): passed\ngfx1100 (32 lanes): passed\n")


@pytest.mark.parametrize(
    ("mode", "what"),
    [
        ("intrinsic", "the instruction llvm.amdgcn.s.getreg at <intrinsic>"),
        ("function", "hipIpcGetMemHandle at <function>"),
    ],
)
def test_what_is_not_simulated_is_named(run, mode, what):
    assert run(mode, code=2).endswith(with_places(f"gfx1100 (32 lanes): not simulated: {what}\n"))


def test_a_loop_that_never_repeats_itself_runs_out_of_time(run):
    assert "failed: no thread has ended for 1 s in kernel counts_for_ever" in run("for ever", "--timeout=1", code=1)
