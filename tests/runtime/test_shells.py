"""Real shells apply what `env` prints."""

import os
import random
import shlex
from pathlib import Path

import pytest
from stubs import BIN, run

APPLY = {
    "sh": 'eval "$("$BIN" env)"',
    "bash": 'eval "$("$BIN" env --shell sh)"',
    "fish": "$BIN env --shell fish | source",
    "fish-eval": "eval ($BIN env --shell fish)",
    "pwsh": "& $env:BIN env --shell pwsh | Invoke-Expression",
}
SHELLS = [pytest.param(name, marks=[pytest.mark.slow] * (name == "pwsh")) for name in APPLY]
NAMES = ["a b", "it's", '"q"', "$HOME", "$(touch ran)", "`touch ran`", "'$(touch ran)'", "(x)", "a\\", "\\'", "*", "~"]
NAMES += ["line\nbreak", "end\n", "tab\t", "é☃\u2019", "{a,b}", "#!", "%s", "a&b|c>d", os.fsdecode(b"\xff\xfe")]


def make_rocm(root):
    (root / "lib").mkdir(parents=True)
    (root / "lib/libamdhip64.so").touch()
    (root / "include/hip").mkdir(parents=True)
    (root / "include/hip/hip_runtime.h").touch()
    return root


def apply(shell, rocm, entries, cwd):
    """The entries that a child of the shell sees. Applying twice must change nothing."""
    show = "printenv -0 LD_LIBRARY_PATH"
    start = {"fish": ["fish", "--no-config"], "pwsh": ["pwsh", "-NoProfile"]}.get(shell[:4], [shell])
    env = {"BIN": BIN, "ROCM_PATH": rocm, "HOME": cwd, "POWERSHELL_TELEMETRY_OPTOUT": 1}
    env |= {"POWERSHELL_UPDATECHECK": "Off"} | ({"LD_LIBRARY_PATH": ":".join(entries)} if entries else {})
    done = run(*start, "-c", f"{APPLY[shell]}; {show}; {APPLY[shell]}; {show}", env=env, cwd=cwd)
    once, twice, _ = done.stdout.split("\0")
    assert once == twice
    assert done.stderr == ""
    return once.split(":")


@pytest.mark.parametrize("shell", SHELLS)
def test_any_folder_name_stays_text(shell, tmp_path):
    # PowerShell holds only Unicode.
    names = NAMES[:-1] if shell == "pwsh" else NAMES
    rocm = make_rocm(tmp_path / "".join(names))
    entries = [str(tmp_path / name) for name in names]
    assert apply(shell, rocm, entries, tmp_path) == [f"{rocm}/lib", *entries]
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("shell", SHELLS)
def test_no_empty_entry_is_added_and_the_users_own_stays(shell, tmp_path):
    rocm = make_rocm(tmp_path / "rocm")
    assert apply(shell, rocm, [], tmp_path) == [f"{rocm}/lib"]
    assert apply(shell, rocm, ["/none", "", "lib", ""], tmp_path) == [f"{rocm}/lib", "/none", "", "lib"]


@pytest.mark.parametrize("shell", ["sh", "bash", "fish"])
def test_order_duplicates_and_idempotence(shell, tmp_path):
    rocm = make_rocm(tmp_path / "rocm")
    folders = [rocm / "lib", *(tmp_path / name for name in NAMES)]
    for number, folder in enumerate(folders):
        folder.mkdir(exist_ok=True)
        (tmp_path / f"link{number}").symlink_to(folder)
    for seed in range(25):
        rng = random.Random(seed)
        entries, expected = [], {0: str(folders[0])}
        for number in rng.choices([0, *rng.sample(range(len(folders)), 4)], k=rng.randrange(10)):
            folder = folders[number]
            spellings = [f"{folder}", f"{folder}/", f"/{folder}/../{folder.name}", f"{tmp_path}/link{number}"]
            entries.append(rng.choice(spellings))
            expected.setdefault(number, entries[-1])
        assert apply(shell, rocm, entries, tmp_path) == list(expected.values()), seed


def test_shards_go_by_the_cpus_that_the_process_may_use(tmp_path):
    """A stand-in for sched_getaffinity gives this machine 192 CPUs, less any cgroup quota."""
    code = "#include <string.h>\nint sched_getaffinity(int p, size_t n, void *set)"
    code += "{ memset(set, 0, n); memset(set, 255, 24); return 0; }"
    run("cc", "-shared", "-fPIC", "-o", tmp_path / "cpus.so", "-x", "c", "-", input=code)
    env = {"ROCM_PATH": make_rocm(tmp_path / "rocm"), "LD_PRELOAD": tmp_path / "cpus.so"}
    script = f"{shlex.quote(BIN)} run --shards 8 -- printenv OMP_NUM_THREADS; echo ${{OMP_NUM_THREADS-unset}}"
    assert run("sh", "-c", script, env=env).stdout.split() == [str(max(4, min(192, quota()) // 8)), "unset"]


def quota():
    """The whole CPUs that the container's cgroup allows."""
    for names in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        paths = [Path("/sys/fs/cgroup", name) for name in names]
        if paths[0].exists():
            time, period = " ".join(path.read_text() for path in paths).split()
            return int(time) // int(period) if time.isdigit() else 192
    return 192
