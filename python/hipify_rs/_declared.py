"""The extensions that `[[tool.hipify-rs.extension]]` declares."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any, NoReturn

from setuptools import Extension

from . import _sdist
from . import setuptools as ours

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

_FILE = "pyproject.toml"
#: The keys that hold lists of strings, and the argument or the compiler that each is for.
_ARGUMENTS = {
    "include-dirs": "include_dirs",
    "undefines": "undef_macros",
    "objects": "extra_objects",
    "libraries": "libraries",
    "library-dirs": "library_dirs",
    "link-flags": "extra_link_args",
    "runpath": "runtime_library_dirs",
    "preload": "preload",
}
_COMPILERS = {"host-flags": "cxx", "nvcc-flags": "nvcc", "hip-flags": "hip"}
_TYPES: dict[str, type] = {
    "name": str,
    **dict.fromkeys(["sources", "defines", *_COMPILERS, *_ARGUMENTS], list),
    "py-limited-api": bool,
}


def read() -> tuple[list[Extension], type]:
    """The extensions, and the `build_ext` command for them."""
    try:
        whole = tomllib.loads(Path(_FILE).read_text(encoding="utf-8-sig"))
    except ValueError as cause:
        _fail(str(cause), "correct the file")
    table = whole.get("tool", {}).get("hipify-rs", {})
    entries = table.get("extension")
    if not entries or not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        _fail("no extension is declared", "add a [[tool.hipify-rs.extension]] table with `name` and `sources`")
    if Path("hipify.toml").exists() and set(table) != {"extension"}:
        _fail("hipify.toml hides the other keys of [tool.hipify-rs]", "keep the settings in one of the two files")
    if not _is_for_torch(table):
        return [ours.HipExtension(**_arguments(entry)) for entry in entries], ours.BuildExtension
    try:
        from . import torch
    except ModuleNotFoundError as cause:
        _fail(f"`torch` is set, but: {cause}", "install torch, and build with --no-build-isolation")
    return [torch.CUDAExtension(**_arguments(entry)) for entry in entries], torch.BuildExtension


def _is_for_torch(table: dict[str, Any]) -> bool:
    own = Path("hipify.toml")
    try:
        return bool((tomllib.loads(own.read_text(encoding="utf-8-sig")) if own.exists() else table).get("torch"))
    except ValueError:
        return False  # The program reports what is wrong with it.


def _arguments(entry: dict[str, Any]) -> dict[str, Any]:
    where = f"in the extension `{entry['name']}`" if "name" in entry else "in an extension"
    for key, value in entry.items():
        if key not in _TYPES:
            _fail(f"{where}, unknown key `{key}`", f"use {', '.join(_TYPES)}")
        if type(value) is not _TYPES[key] or (isinstance(value, list) and any(type(it) is not str for it in value)):
            kinds = {str: "a string", list: "a list of strings", bool: "true or false"}
            _fail(f"{where}, `{key}` is not {kinds[_TYPES[key]]}", "correct the value")
    for key in ("name", "sources"):
        if not entry.get(key):
            _fail(f"{where}, `{key}` is missing", "give each extension a `name` and its `sources`")
    if not all(part.isidentifier() for part in entry["name"].split(".")):
        _fail(f"`{entry['name']}` is not a module's name", "write one such as `package._C`")
    macros = (definition.partition("=") for definition in entry.get("defines", ()))
    return {
        "name": entry["name"],
        "sources": list(dict.fromkeys(file for pattern in entry["sources"] for file in _files(pattern, where))),
        "define_macros": [(name, value if sign else None) for name, sign, value in macros],
        "extra_compile_args": {compiler: entry[key] for key, compiler in _COMPILERS.items() if key in entry},
        "py_limited_api": entry.get("py-limited-api", False),
        **{argument: entry[key] for key, argument in _ARGUMENTS.items() if key in entry},
    }


def _files(pattern: str, where: str) -> list[str]:
    files = _sdist.matches(pattern)
    if not files:
        _fail(f"{where}, no file matches `{pattern}`", f"name files from the folder of {_FILE}, as in `csrc/*.cu`")
    return files


def _fail(cause: str, way_out: str) -> NoReturn:
    raise SystemExit(f"error: {_FILE}: {cause}\n  help: {way_out}")
