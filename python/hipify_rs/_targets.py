"""Describes extensions to the program as targets, the tables of docs/building.md, and has them built."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from setuptools import Extension

from . import _binary, _files

Target = dict[str, Any]

#: Lets through the flags that are not nvcc's.
FORWARD = "--forward-unknown-to-hip-compiler"
#: Headers among the sources do no harm.
_SUFFIXES = (".cu", ".hip", ".cpp", ".cc", ".cxx", ".c++", ".c", ".cuh", ".h", ".hpp")


def strings(items: Iterable[str | os.PathLike[str]] | None) -> list[str]:
    return [os.fspath(item) for item in items or ()]


def definitions(macros: Iterable[tuple[str, object]] | None) -> list[str]:
    return [name if value is None else f"{name}={value}" for name, value in macros or ()]


def of_extension(ext: Extension) -> Target:
    """What the extension itself says about its compiles and its link."""
    flags: Any = ext.extra_compile_args
    if not isinstance(flags, Mapping):
        flags = {"cxx": flags, "nvcc": [FORWARD, *flags]}
    return {
        "kind": "shared",
        "sources": strings(ext.sources),
        "include-dirs": strings(ext.include_dirs),
        "system-include-dirs": [],
        "defines": definitions(ext.define_macros),
        "undefines": strings(ext.undef_macros),
        "host-flags": strings(flags.get("cxx")),
        "nvcc-flags": strings(flags.get("nvcc")),
        "hip-flags": strings(flags.get("hip")),
        "objects": strings(ext.extra_objects),
        "libraries": strings(ext.libraries),
        "library-dirs": strings(ext.library_dirs),
        "link-flags": strings(ext.extra_link_args),
        "runpath": strings(ext.runtime_library_dirs),
        # A wheel must not point into the folders that it was built from.
        "library-runpath": False,
        "preload": strings(getattr(ext, "preload", None)),
    }


def search_path(target: Target) -> list[str]:
    """All that may decide which file an include names. Targets that agree on it can share one translation."""
    flags = [*target["nvcc-flags"], *target["host-flags"]]
    options = ("-I", "/I", "-i", "/FI", "--include", "--pre-include", "--options-file", "-optf", "-X", "--compiler")
    after = ["", *flags]
    named = [flag for before, flag in zip(after, flags) if flag.startswith(options) or before.startswith(options)]
    return [*target["include-dirs"], *named]


def build(
    targets: Sequence[Target], out: Path, options: Sequence[str], *, show: bool, env: Mapping[str, str] | None = None
) -> None:
    """Builds in `out`. Relative paths start at the working folder."""
    for source in (source for target in targets for source in target["sources"]):
        if os.path.isfile(source) and not source.lower().endswith(_SUFFIXES):
            raise _binary.HipifyError(
                f"{source} is not CUDA, HIP, C++ or C\n  help: build it first, and name its output instead"
            )
    _binary.run(["build", *_request(targets, out), *options], show=show, env=env)


def inputs(target: Target, options: Sequence[str]) -> list[Path]:
    """The project's files that a target is built from: sources, headers, the config and its maps. Needs no ROCm."""
    with tempfile.TemporaryDirectory() as temporary:
        out = Path(temporary).resolve()
        # Any architecture reads the same files.
        answer = _binary.ask(["plan", *_request([target], out), *options, "--arch=gfx942", "--list-inputs"])
    paths = (Path(os.path.normpath(out / name)) for name in json.loads(answer))
    return [path for path in paths if path.is_file()]


def install(built: Path, place: Path) -> None:
    """Replaces the file whole, since a running Python may have the old one mapped."""
    if place.is_file() and place.read_bytes() == built.read_bytes():
        return
    place.parent.mkdir(parents=True, exist_ok=True)
    partial = place.with_name(f".{place.name}.{os.getpid()}")
    try:
        shutil.copy2(built, partial)
        _files.replace(partial, place)
    finally:
        partial.unlink(missing_ok=True)


def _request(targets: Sequence[Target], out: Path) -> list[str]:
    out.mkdir(parents=True, exist_ok=True)
    if not os.path.lexists(out / ".gitignore"):
        (out / ".gitignore").write_text("*\n")
    text = json.dumps(targets, indent=1)
    # The processes of a distributed job all build at once, and a build of other targets may be waiting for its turn.
    file = out / f".targets-{hashlib.sha256(text.encode()).hexdigest()[:16]}.json"
    partial = out / f".targets.{os.getpid()}"
    partial.write_text(text, encoding="utf-8")
    install(partial, file)
    partial.unlink()
    return [f"--targets={file}", f"--output={out}"]
