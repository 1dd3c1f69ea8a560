"""What an sdist holds. It has no place above `setup.py`, so files from there travel in a folder inside it."""

from __future__ import annotations

import glob
import json
import os
import shutil
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from . import _targets
from ._binary import HipifyError

#: Mirrors the folder that holds both the project and the files above it.
ABOVE = "_above"
_LAYOUT = f"{ABOVE}/layout.json"
_FORMAT = 1


def source_files(distribution: Any, requests: Iterable[tuple[_targets.Target, Sequence[str]]]) -> list[str]:
    """The targets' files below the working folder. If an sdist is being made, it is told of those above."""
    here = Path.cwd().resolve()
    sdist = distribution.command_obj.get("sdist")
    found: set[Path] = set()
    for target, options in requests:
        # A build may generate the rest later.
        sources = [source for source in target["sources"] if os.path.exists(source)]
        try:
            found.update(_targets.inputs({**target, "sources": sources}, options) if sources else ())
        except HipifyError as error:
            if sdist is not None:
                raise SystemExit(f"error: cannot list the headers for the sdist: {error}") from None
            found.update(Path(os.path.abspath(source)) for source in sources)  # The build will say why.
    installed = [Path(folder).resolve() for folder in {sys.prefix, sys.base_prefix}]
    installed = [folder for folder in installed if not here.is_relative_to(folder)]
    found = {path for path in found if not any(path.is_relative_to(folder) for folder in installed)}
    inside = sorted(path.relative_to(here).as_posix() for path in found if path.is_relative_to(here))
    above = sorted(path for path in found if not path.is_relative_to(here) and path.is_relative_to(_top(here)))
    if above and sdist is not None:
        _carry(sdist, here, inside, above)
    return inside + ([_LAYOUT] if os.path.isfile(_LAYOUT) else [])


def _top(here: Path) -> Path:
    """How far up the project reaches. What lies beyond belongs to the machine."""
    repositories = (folder for folder in [here, *here.parents] if (folder / ".git").exists())
    return next(repositories, here.parents[min(1, len(here.parents) - 2)] if len(here.parents) > 1 else here)


def _carry(sdist: Any, here: Path, inside: list[str], above: list[Path]) -> None:
    top = Path(os.path.commonpath([here, *above]))
    folders = sorted({PurePosixPath(file).parent.as_posix() for file in inside})
    layout = {"format": _FORMAT, "project": here.relative_to(top).as_posix(), "folders": folders}

    def make_release_tree(base_dir: str, files: list[str]) -> None:
        type(sdist).make_release_tree(sdist, base_dir, files)
        for path in above:
            copy = Path(base_dir, ABOVE, path.relative_to(top))
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(path, copy)
        Path(base_dir, _LAYOUT).write_text(json.dumps(layout), encoding="utf-8")

    sdist.make_release_tree = make_release_tree


def _layout() -> dict[str, Any] | None:
    if not os.path.isfile(_LAYOUT):
        return None
    layout: dict[str, Any] = json.loads(Path(_LAYOUT).read_text(encoding="utf-8"))
    if layout["format"] != _FORMAT:
        raise SystemExit(f"error: {_LAYOUT} has format {layout['format']}\n  help: upgrade hipify-rs")
    return layout


def matches(pattern: str) -> list[str]:
    """The files that a name or a glob stands for, in a checkout or in its sdist."""
    layout = _layout()
    if layout is not None and pattern.startswith(".."):
        pattern = os.path.normpath(os.path.join(ABOVE, layout["project"], pattern))
    files = [pattern] if os.path.isfile(pattern) else sorted(glob.glob(pattern, recursive=True))
    return [Path(file).as_posix() for file in files if os.path.isfile(file)]


def relocated(target: _targets.Target) -> _targets.Target:
    """In an unpacked sdist, the target with its paths above the project led to their copies."""
    layout = _layout()
    if layout is None:
        return target
    here = Path.cwd()
    project = PurePosixPath(layout["project"])
    tops = here.parents

    def moved(name: str) -> str:
        path = Path(os.path.abspath(name))
        for up, top in zip(project.parents, tops):
            if not path.is_relative_to(here) and path.is_relative_to(top):
                copy = Path(ABOVE, up, path.relative_to(top))
                return str(copy) if copy.exists() else name
        return name

    def in_flag(flag: str) -> str:
        option = "-I" if flag.startswith("-I") else ""
        path = flag.removeprefix(option)
        return flag if not path or path.startswith("-") else option + moved(path)

    # `#include "../x.h"` is looked for in these, which stand where the project's own folders stood.
    stand_ins = [Path(ABOVE, project, folder) for folder in layout["folders"]]
    for folder in stand_ins:
        folder.mkdir(parents=True, exist_ok=True)
    return {
        **target,
        "sources": [moved(source) for source in target["sources"]],
        "include-dirs": [*map(moved, target["include-dirs"]), *map(str, stand_ins)],
        "nvcc-flags": [in_flag(flag) for flag in target["nvcc-flags"]],
        "host-flags": [in_flag(flag) for flag in target["host-flags"]],
    }
