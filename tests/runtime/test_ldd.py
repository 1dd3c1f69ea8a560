"""doctor resolves exactly what the real loader does."""

import os
import random
import shutil
from pathlib import Path

import pytest
from stubs import doctor, ldd, link, report, resolved, run


def libraries(folder, pattern):
    def is_library(path):
        with path.open("rb") as file:
            head = file.read(20)
        return head[:4] == b"\x7fELF" and head[16:] == b"\x03\0\x3e\0"

    return [
        path for path in sorted(folder.glob(pattern)) if not path.is_symlink() and path.is_file() and is_library(path)
    ]


def compare(paths):
    files = report(*paths)["files"]
    for path, file in zip(paths, files, strict=True):
        assert resolved(file) == ldd(path), path
    print(f"{len(paths)} libraries agree; {sum(bool(resolved(file)[1]) for file in files)} lack something")


def test_the_systems_and_rocms_libraries():
    paths = libraries(Path("/usr/lib/x86_64-linux-gnu"), "*.so*")[:400]
    paths += libraries(Path(os.environ["ROCM6_PATH"]), "**/*.so*")
    assert len(paths) >= 200
    compare(paths)


def test_torchs_libraries():
    paths = libraries(Path(os.environ["TORCH_VENV"]), "lib/**/*.so*")
    assert any(path.name == "libtorch_cpu.so" for path in paths)
    compare(paths)


@pytest.mark.parametrize("seed", range(40))
def test_random_graphs(seed, tmp_path):
    """Five names, each in some of three folders, with every kind of search path between them."""
    rng = random.Random(seed)
    names = [f"libstub{number}.so" for number in range(5)]
    empty = tmp_path / "empty.o"
    run("as", "-o", empty, input="")

    def build(path, *flags):
        path.parent.mkdir(exist_ok=True)
        run("ld", "-shared", "-o", path, empty, *flags)

    for name in names:
        build(tmp_path / "stubs" / name, "-soname", name)

    def folders():
        forms = ["$ORIGIN/../{}", "${{ORIGIN}}/../{}/", f"{tmp_path}/{{}}", "../{}", ""]
        return ":".join(rng.choice(forms).format(folder) for folder in rng.sample("xyz", rng.randint(1, 2)))

    paths = [tmp_path / "x/root.so"] + [tmp_path / at / name for name in names for at in rng.sample("xyz", 2)]
    for path in paths:
        needs = [tmp_path / "stubs" / name for name in rng.sample(names, 2) if name != path.name]
        tags = rng.choice(["--enable-new-dtags", "--disable-new-dtags", "--disable-new-dtags", None])
        soname = ["-soname", rng.choice([path.name] * 5 + names[:1])] * (rng.random() < 0.8)
        build(path, *needs, *soname, *([tags, "-rpath", folders()] if tags else []))
    options = {"cwd": tmp_path / "x", "env": {"LD_LIBRARY_PATH": folders()} if seed % 3 == 0 else {}}
    for path in paths:
        assert resolved(doctor(path, **options)) == ldd(path, **options), path


def test_tuned_builds_other_cpus_tokens_and_long_lists(tmp_path):
    plain = link(tmp_path / "b/libdep.so")
    tuned = link(tmp_path / "b/glibc-hwcaps/x86-64-v2/libdep.so")
    foreign = bytearray(plain.read_bytes())
    foreign[18] = 183  # AArch64
    (tmp_path / "libdep.so").write_bytes(foreign)
    token = link(tmp_path / "lib/x86_64-linux-gnu/libtoken.so")
    shutil.copytree(token.parent, tmp_path / "lib64")
    runpath = "/none/padding:" * 400 + "$ORIGIN:$ORIGIN/b:$ORIGIN/$LIB"
    top = link(tmp_path / "libtop.so", "", plain, token, runpath=runpath)
    found, missing = resolved(doctor(top, status=0))
    assert (found, missing) == ldd(top)
    assert str(tuned) in found


def test_nodefaultlib_and_ld_preload(tmp_path):
    top = link(tmp_path / "libtop.so", "", "-lm", flags=["-Wl,-z,nodefaultlib"])
    assert resolved(doctor(top, status=1)) == ldd(top) == (set(), {"libm.so.6", "libc.so.6"})
    forced = link(tmp_path / "away/libforced.so")
    top, env = link(top, "", forced), {"LD_PRELOAD": forced}
    assert resolved(doctor(top, env=env, status=0)) == ldd(top, env=env)
