"""Warns when a `setup.py` finds no CUDA, and builds without its kernels."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from setuptools.dist import Distribution

from ._disguise import disguise

_WAY_OUT = "If it looks for CUDA, build it with `hipify-rs run --cuda --torch`"


def watch() -> None:
    """Call it once torch is imported, and before `setup()` runs its commands."""
    asked_for_cuda = False
    run_commands = Distribution.run_commands

    def note_question(value: object) -> object:
        nonlocal asked_for_cuda
        asked_for_cuda = True
        return value

    def run_and_review(self: Any) -> None:
        run_commands(self)
        if any(self.have_run.get(command) for command in ("build", "build_ext", "build_py")):
            _review(self.ext_modules or [], asked_for_cuda)

    disguise(sys.modules["torch.version"], {"cuda": note_question})
    Distribution.run_commands = run_and_review  # type: ignore[method-assign]


def _review(extensions: list[Any], asked_for_cuda: bool) -> None:
    # An extension without sources is built by something else, such as CMake.
    if not all(extension.sources for extension in extensions):
        return
    top = Path.cwd().resolve()
    listed = {Path(source).resolve() for extension in extensions for source in extension.sources}
    present = set(_cuda_sources(top))
    left = sorted(present - listed)
    if not left:
        return
    example = left[0].relative_to(top)
    if not any(source.suffix in (".cu", ".hip") for source in listed):
        _warn(f"{top} has CUDA sources, such as {example}, but its build compiled none. {_WAY_OUT}")
    elif asked_for_cuda:
        counts = f"{len(left)} of {len(present)} CUDA sources, such as {example}"
        _warn(f"the build of {top} found no torch.version.cuda, and left out {counts}. {_WAY_OUT}")


def _cuda_sources(top: Path) -> Iterator[Path]:
    for folder, below, names in os.walk(top):
        is_environment = "pyvenv.cfg" in names or "conda-meta" in below
        below[:] = [name for name in below if not (is_environment or name.startswith(".") or name == "build")]
        yield from (
            Path(folder, name) for name in names if name.endswith(".cu") and not Path(folder, name).is_symlink()
        )


def _warn(text: str) -> None:
    """pip hides what a build prints, so the outermost Python prints this file when it ends."""
    with open(os.environ["HIPIFY_RS_WARNINGS"], "a", encoding="utf-8", errors="backslashreplace") as file:
        print(f"warning: {text}", file=file)
