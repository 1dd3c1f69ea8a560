"""Runs whole HIP programs on the CPU, at 32 and at 64 lanes. See docs/simulator.md."""

import hashlib
import os
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from .retarget import retarget

REPOSITORY = Path(__file__).resolve().parents[3]
COMPAT = REPOSITORY / "mappings" / "compat"
RUNTIME = Path(__file__).resolve().parent / "runtime"
CACHE = Path(os.environ.get("HIPIFY_CACHE") or REPOSITORY / ".cache")
TARGETS = {32: "gfx1100", 64: "gfx942"}

Argument = str | Path


class BuildError(Exception):
    """A tool failed, so the program never ran."""


class ProgramFailed(AssertionError):
    """The program ran, and failed a check or crashed."""


def setting(name: str) -> str:
    if not os.environ.get(name):
        raise BuildError(f"{name} is not set; see docs/simulator.md")
    return os.environ[name]


def tool(*command: Argument) -> str:
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        raise BuildError(f"{' '.join(map(str, command))}\n{done.stdout[:2000]}{done.stderr[:8000]}")
    return done.stdout


def clang(*arguments: Argument) -> str:
    """Runs ROCm's compiler and returns its standard output."""
    return tool(Path(setting("ROCM_PATH"), "bin", "amdclang++"), *arguments)


def runtime_objects() -> list[Path]:
    contents = b"".join(path.read_bytes() for path in sorted(RUNTIME.iterdir()))
    folder = CACHE / "simulator" / hashlib.sha256(contents + setting("ROCM_PATH").encode()).hexdigest()[:16]
    folder.mkdir(parents=True, exist_ok=True)
    objects = {folder / f"{source.stem}.o": source for source in sorted(RUNTIME.glob("*.cpp"))}
    for target, source in objects.items():
        if not target.exists():
            partial = target.with_suffix(f".{os.getpid()}")
            include = Path(setting("ROCM_PATH"), "include")
            clang("-std=c++17", "-O2", "-D__HIP_PLATFORM_AMD__", "-isystem", include, "-c", source, "-o", partial)
            partial.replace(target)
    return list(objects)


def translate(source: Path, out: Path, options: Sequence[Argument] = ()) -> Path:
    """Translates the folder that holds `source` into `out`, and returns the twin of `source`."""
    tool(setting("HIPIFY_RS_BIN"), source.parent, "-o", out, *options)
    return out / source.with_suffix(".hip").name


def build(
    source: Path,
    folder: Path,
    *,
    lanes: Sequence[int] = (32, 64),
    flags: Sequence[Argument] = (),
    optimize: bool = False,
) -> dict[int, Path]:
    """Builds a HIP source into one host executable in `folder` for each wavefront size."""
    common: list[Argument] = ["-x", "hip", "-std=c++17", "-fuse-cuid=none", *flags, "-I", RUNTIME, source]
    host = folder / "host.o"
    level = "-O2" if optimize else "-O0"
    clang(*common, f"--offload-arch={TARGETS[64]}", "--cuda-host-only", level, "-c", "-o", host)
    programs = {}
    for size in lanes:
        # Unoptimized, so that control flow is still the source's. Without the builtin, printf stays a plain call.
        unoptimized = ["-O1", "-Xclang", "-disable-llvm-passes", "-fno-builtin-printf"]
        target = [f"--offload-arch={TARGETS[size]}", "--cuda-device-only"]
        ir = clang(*common, *target, *unoptimized, "-S", "-emit-llvm", "-o", "-")
        device = folder / f"device{size}.ll"
        device.write_text(f"{retarget(ir)}\n@sim_wave_size = constant i32 {size}\n")
        programs[size] = folder / f"program{size}"
        # At a fixed low address, shared memory is within reach of 32-bit pointers, as on a GPU.
        link = ["-fno-pic", "-no-pie", "-fuse-ld=lld", "--rtlib=compiler-rt", "--unwindlib=libgcc"]
        clang("-w", level, *link, device, host, *runtime_objects(), "-o", programs[size])
    return programs


def execute(program: Path, *arguments: Argument) -> str:
    """Runs a built program and returns its standard output."""
    done = subprocess.run([program, *arguments], capture_output=True, text=True, timeout=300, check=False)
    if done.returncode:
        raise ProgramFailed(f"{program.name} ended with {done.returncode}\n{done.stdout[-3000:]}{done.stderr[-3000:]}")
    return done.stdout


def run(
    source: Path | str, *, lanes: Sequence[int] = (32, 64), flags: Sequence[Argument] = (), optimize: bool = False
) -> dict[int, str]:
    """Builds and runs a program, and returns what it printed at each wavefront size.

    A `.cu` file is translated first. Any other file, or source text, is HIP and may include the compatibility headers.
    """
    with tempfile.TemporaryDirectory(prefix="hipify-sim-") as name:
        folder = Path(name)
        if isinstance(source, str):
            (folder / "main.hip").write_text(source)
            source = folder / "main.hip"
        if source.suffix == ".cu":
            (folder / "in").mkdir()
            (folder / "in" / source.name).write_bytes(source.read_bytes())
            source = translate(folder / "in" / source.name, folder / "out")
        else:
            flags = [*flags, "-I", COMPAT]
        programs = build(source, folder, lanes=lanes, flags=flags, optimize=optimize)
        return {size: execute(program) for size, program in programs.items()}
