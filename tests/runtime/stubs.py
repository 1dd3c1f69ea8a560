"""Builds small libraries, and runs hipify-rs and the real loader on them."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

BIN = str(Path(os.environ["HIPIFY_RS_BIN"]).resolve())
HIP, HSA = "libamdhip64.so.6", "libhsa-runtime64.so.1"
# Nothing of the machine's ROCm or library path reaches a test unless it asks.
BASE = {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}", "LC_ALL": "C.UTF-8"}


def run(*command, env=None, status=0, **options):
    """Runs a command and checks its status, unless `status` is None."""
    env = BASE | {name: str(value) for name, value in (env or {}).items()}
    options |= {"capture_output": True, "text": True, "errors": "surrogateescape", "timeout": 120}
    done = subprocess.run([str(word) for word in command], env=env, **options)
    assert status in (None, done.returncode), f"{command} gave {done.returncode}\n{done.stdout}{done.stderr}"
    return done


def link(path, code="", *needs, runpath=None, rpath=None, flags=()):
    """Builds a library, or a program if `code` has a main."""
    path.parent.mkdir(parents=True, exist_ok=True)
    flags = [*flags] if "main(" in code else ["-shared", "-fPIC", f"-Wl,-soname,{path.name}", *flags]
    if runpath:
        flags.append(f"-Wl,--enable-new-dtags,-rpath,{runpath}")
    if rpath:
        flags.append(f"-Wl,--disable-new-dtags,-rpath,{rpath}")
    linking = ["-Wl,--no-as-needed,--allow-shlib-undefined", *needs]
    run("cc", *flags, "-o", path, "-x", "c", "-", "-x", "none", *linking, input=code)
    return path


def fake_rocm(root):
    """A ROCm whose HIP runtime passes on what its HSA runtime says."""
    (root / "include/hip").mkdir(parents=True)
    (root / "include/hip/hip_runtime.h").touch()
    hsa = link(root / "lib" / HSA, 'const char *hsa(void) { return "right"; }')
    link(root / "lib" / HIP, "const char *hsa(void); const char *hip(void) { return hsa(); }", hsa, runpath="$ORIGIN")
    return root


def report(*args, status=None, **options):
    done = run(BIN, "doctor", "--format", "json", *args, status=status, **options)
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout)


def doctor(*args, **options):
    """The report on one file."""
    (file,) = report(*args, **options)["files"]
    return file


def problem(file, code):
    """The one problem of that kind."""
    (found,) = [it for it in file["problems"] if it["code"] == code]
    return found


def walk(node):
    for need in node["needs"]:
        yield need
        yield from walk(need)


def resolved(file):
    """The files that doctor finds, and the names that it does not."""
    needs = list(walk(file))
    found = {os.path.realpath(need["path"]) for need in needs if need["path"]}
    return without_loader(found, file["path"]), {need["name"] for need in needs if need["status"] == "missing"}


def ldd(path, **options):
    """The same from the real loader."""
    text = run("ldd", path, **options).stdout
    folder = options.get("cwd", "")
    paths = re.findall(r"^\t(?:\S+ => )?(?!linux-vdso)(.+) \(0x", text, re.M)
    found = {os.path.realpath(os.path.join(folder, it)) for it in paths}
    return without_loader(found, path), set(re.findall(r"^\t(\S+) => not found", text, re.M))


def without_loader(paths, own):
    """ldd lists the loader whether or not anything links to it, and never the file itself."""
    return {path for path in paths if "/ld-linux" not in path} - {os.path.realpath(own)}
