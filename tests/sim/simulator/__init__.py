"""Runs test programs in hipify-rs's simulator, at 32 and at 64 lanes. See docs/architecture.md."""

import os
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[3]
COMPAT = REPOSITORY / "mappings" / "compat"
COMPAT_FOLDERS = sorted({path.parent for path in COMPAT.glob("*/*.h")})
COMPAT_FLAGS = [f"-I{folder}" for folder in COMPAT_FOLDERS]
SUPPORT = Path(__file__).resolve().parent
TARGETS = {32: "gfx1100", 64: "gfx942"}

Argument = str | Path


class BuildError(Exception):
    """A tool failed, so the program never ran."""


class ProgramFailed(AssertionError):
    """The program ran, and failed a check or crashed."""


def setting(name: str) -> str:
    if not os.environ.get(name):
        raise BuildError(f"{name} is not set; see docs/architecture.md")
    return os.environ[name]


def tool(*command: Argument, **variables: str) -> str:
    env = os.environ | variables
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", env=env, check=False)
    if done.returncode:
        raise BuildError(f"{' '.join(map(str, command))}\n{done.stdout[:2000]}{done.stderr[:8000]}")
    return done.stdout


def clang(*arguments: Argument) -> str:
    """Runs ROCm's compiler and returns its standard output."""
    return tool(Path(setting("ROCM_PATH"), "bin", "amdclang++"), *arguments)


def translate(source: Path, out: Path, options: Sequence[Argument] = ()) -> Path:
    """Translates the folder that holds `source` into `out`, and returns the translation of `source`."""
    tool(setting("HIPIFY_RS_BIN"), source.parent, "-o", out, *options)
    return out / source.with_suffix(".hip").name


def build(
    source: Path, folder: Path, *, lanes: Sequence[int] = (32, 64), flags: Sequence[Argument] = ()
) -> dict[int, Path]:
    """Builds a CUDA or HIP source into one program in `folder` for each wavefront size."""
    if source.suffix == ".cu":
        flags = [*flags, "-I", SUPPORT]
    else:
        # An include that a macro names is not followed, so the HIP is compiled as it is.
        flags = [*flags, "-isystem", SUPPORT, f'-DTEST_SOURCE="{source}"']
        source = folder / "untranslated.hip"
        source.write_text("#include TEST_SOURCE\n")
    programs = {size: folder / f"program{size}" for size in lanes}
    for size, program in programs.items():
        nvcc = [setting("HIPIFY_RS_BIN"), "nvcc", "--forward-unknown-to-hip-compiler", "-std=c++17", "-O0"]
        tool(*nvcc, *flags, source, SUPPORT / "host_memory.c", "-o", program, HIPIFY_RS_SIMULATE=TARGETS[size])
    return programs


def simulate(*arguments: Argument, cwd: Path, code: int = 0, stdin: str = "", **variables: str) -> str:
    """Runs `hipify-rs simulate`, and returns all that it printed."""
    command = [Path(setting("HIPIFY_RS_BIN")).resolve(), "simulate", *arguments]
    pipes = {"input": stdin, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    done = subprocess.run(command, cwd=cwd, env=os.environ | variables, text=True, timeout=300, check=False, **pipes)
    assert done.returncode == code, done.stdout
    return done.stdout


def execute(program: Path, *arguments: Argument) -> str:
    """Runs a built program and returns its standard output."""
    # Tests read a kernel's results at once.
    env = os.environ | {"HIP_LAUNCH_BLOCKING": "1"}
    done = subprocess.run([program, *arguments], capture_output=True, text=True, timeout=300, env=env, check=False)
    if done.returncode:
        raise ProgramFailed(f"{program.name} ended with {done.returncode}\n{done.stdout[-3000:]}{done.stderr[-3000:]}")
    return done.stdout


def run(source: Path | str, *, lanes: Sequence[int] = (32, 64), flags: Sequence[Argument] = ()) -> dict[int, str]:
    """Builds and runs a program, and returns what it printed at each wavefront size.

    Source text, or any file but a `.cu` one, is HIP and may include the compatibility headers.
    """
    with tempfile.TemporaryDirectory(prefix="hipify-sim-") as name:
        folder = Path(name)
        if isinstance(source, str):
            (folder / "main.hip").write_text(source)
            source = folder / "main.hip"
        if source.suffix != ".cu":
            flags = [*flags, *(f"-isystem{folder}" for folder in COMPAT_FOLDERS)]
        programs = build(source, folder, lanes=lanes, flags=flags)
        return {size: execute(program) for size, program in programs.items()}
