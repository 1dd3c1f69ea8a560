"""What the tests of the headers share."""

import subprocess
from pathlib import Path

MAPPINGS = Path(__file__).resolve().parents[2] / "mappings"
COMPAT = {path.name: path for path in MAPPINGS.glob("compat/*/*.h")}
COMPAT_FLAGS = sorted({f"-I{path.parent}" for path in COMPAT.values()})
STRICT = ["-fsyntax-only", "-Wall", "-Wextra", "-Werror", *COMPAT_FLAGS]


def run(*command):
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=600, check=False)


def errors(*command):
    done = run(*command)
    return f"exit {done.returncode}\n{done.stderr[:6000]}" if done.returncode else ""


def output(*command):
    done = run(*command)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def hip_errors(rocm, *arguments):
    return errors(rocm / "bin/amdclang++", "-x", "hip", "-std=c++17", *STRICT, *arguments)


def is_rocm_7(rocm):
    return (rocm / ".info/version").read_text().startswith("7.")
