"""Stands in for `torch.utils.hipify.hipify_python`, with its arguments, results and file names. It needs no torch."""

from __future__ import annotations

import enum
import fnmatch
import importlib.util
import os
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Union

from . import _beside
from ._binary import HipifyError, say

__all__ = ["CurrentState", "GeneratedFileCleaner", "HipifyResult", "get_hip_file_path", "hipify", "matched_files_iter"]

_Path = Union[str, "os.PathLike[str]"]
_Paths = Union[_Path, Iterable[_Path]]


class CurrentState(enum.Enum):
    INITIALIZED = 1
    DONE = 2


@dataclass
class HipifyResult:
    current_state: CurrentState
    #: The file to compile, which is the source itself if nothing in it had to change. None if it was ignored.
    hipified_path: str | None
    status: str = ""


#: As in torch, the results of all calls so far.
HIPIFY_FINAL_RESULT: dict[str, HipifyResult] = {}


class GeneratedFileCleaner:
    """On leaving the `with` block, removes the files and folders that were made through it."""

    def __init__(self, keep_intermediates: bool = False) -> None:
        self.keep_intermediates = keep_intermediates
        self.files_to_clean: set[str] = set()
        self.dirs_to_clean: list[str] = []

    def __enter__(self) -> GeneratedFileCleaner:
        return self

    def __exit__(self, *exception: object) -> None:
        if not self.keep_intermediates:
            while self.files_to_clean:
                Path(self.files_to_clean.pop()).unlink(missing_ok=True)
            for folder in reversed(self.dirs_to_clean):
                if os.path.isdir(folder) and not os.listdir(folder):
                    os.rmdir(folder)

    def open(self, fn: _Path, *args: Any, **kwargs: Any) -> IO[Any]:
        if not os.path.lexists(fn):
            self.files_to_clean.add(os.path.abspath(fn))
        stream: IO[Any] = open(fn, *args, **kwargs)  # noqa: SIM115
        return stream

    def makedirs(self, dn: _Path, exist_ok: bool = False) -> None:
        folder = Path(os.path.abspath(dn))
        missing = [str(above) for above in [*reversed(folder.parents), folder] if not above.exists()]
        os.makedirs(folder, exist_ok=exist_ok)
        self.dirs_to_clean += missing


def get_hip_file_path(rel_filepath: str, is_pytorch_extension: bool = False) -> str:
    """torch's name for a file's translation."""
    if os.path.isabs(rel_filepath):
        raise AssertionError(f"{rel_filepath} is not a relative path")
    in_torch_itself = ("torch/", "third_party/nvfuser/", "tools/autograd/templates/")
    if not is_pytorch_extension and rel_filepath.startswith(in_torch_itself):
        return rel_filepath

    def renamed(text: str, thc: str = "THH") -> str:
        return text.replace("cuda", "hip").replace("CUDA", "HIP").replace("THC", thc)

    folder, name = os.path.split(rel_filepath)
    stem, suffix = os.path.splitext(name)
    new_folder = renamed(folder)
    new_name = renamed(stem, "THC" if folder == "caffe2/core" else "THH") + (".hip" if suffix == ".cu" else suffix)
    if new_folder == folder and not is_pytorch_extension:
        new_folder = os.path.join(folder, "hip")
    elif (new_folder, new_name) == (folder, name):
        new_name = f"{stem}_hip{suffix}"
    return os.path.join(new_folder, new_name)


def matched_files_iter(
    root_path: _Path,
    includes: _Paths = (),
    ignores: _Paths = (),
    extensions: Iterable[str] = (),
    out_of_place_only: bool = False,
    is_pytorch_extension: bool = False,
) -> Iterator[str]:
    """The files below `root_path` whose whole paths match. Its own `.git`, `build` and `third_party` are left out."""
    root, wanted, unwanted, suffixes = os.fspath(root_path), _slashed(includes), _slashed(ignores), _slashed(extensions)
    for folder, below, names in os.walk(root):
        if folder == root:
            kept = ["third_party/nvfuser"] if "third_party" in below else []
            below[:] = [name for name in below if name not in (".git", "build", "third_party")] + kept
        below[:] = [name for name in below if name != _beside.SUPPORT]
        for path in _slashed(os.path.join(folder, name) for name in names):
            if (path.endswith(suffixes) or path in wanted) and _matches(path, wanted) and not _matches(path, unwanted):
                yield path


def hipify(
    project_directory: _Path,
    show_detailed: bool = False,
    extensions: Iterable[str] = (".cu", ".cuh", ".c", ".cc", ".cpp", ".h", ".in", ".hpp"),
    header_extensions: Iterable[str] = (".cuh", ".h", ".hpp"),
    output_directory: _Path = "",
    header_include_dirs: _Paths = (),
    includes: _Paths = ("*",),
    extra_files: _Paths = (),
    out_of_place_only: bool = False,
    ignores: _Paths = (),
    show_progress: bool = True,
    hip_clang_launch: bool = False,
    is_pytorch_extension: bool = False,
    hipify_extra_files_only: bool = False,
    clean_ctx: GeneratedFileCleaner | None = None,
    *,
    custom_map_list: _Path = "",
) -> dict[str, HipifyResult]:
    """Translates the files of `output_directory`, which starts as a copy of the project, and writes each beside its
    source. The result's keys are the sources' absolute paths. docs/hipify-python.md lists what differs from torch."""
    project = os.fspath(project_directory) or os.getcwd()
    if not os.path.isdir(project):
        raise HipifyError(f"{project} is not a folder\n  help: check project_directory")
    output = os.fspath(output_directory) or project.rstrip("/" + os.sep) + "_amd"
    if not os.path.exists(output):
        copy_project(project, output)
    wanted, unwanted = (_rebased(patterns, project, output) for patterns in (includes, ignores))
    root = os.path.abspath(output)
    folders = [os.path.abspath(os.path.join(root, folder)) for folder in _slashed(header_include_dirs)]
    extra = [os.path.abspath(os.path.join(root, file)) for file in _slashed(extra_files)]
    files = list(extra)
    if not hipify_extra_files_only:
        files += map(os.path.abspath, matched_files_iter(output, wanted, unwanted, extensions))
        suffixes = _slashed(header_extensions)
        for folder in filter(os.path.isdir, folders):
            found = _slashed(path for path in Path(folder).rglob("*") if _beside.SUPPORT not in path.parts)
            found = tuple(path for path in found if path.endswith(suffixes) and os.path.isfile(path))
            files += (os.path.abspath(it) for it in found if _matches(it, wanted) and not _matches(it, unwanted))

    def takes(header: str) -> bool:
        spellings = _slashed([header, output + header[len(root) :]] if header.startswith(root) else [header])
        return any(_matches(it, wanted) for it in spellings) and not any(_matches(it, unwanted) for it in spellings)

    cleaner = clean_ctx or GeneratedFileCleaner(keep_intermediates=True)
    layout = _beside.Layout(
        root=root,
        name=lambda path: get_hip_file_path(path, is_pytorch_extension),
        takes=takes,
        skips_unchanged=is_pytorch_extension,
        is_copy=not os.path.samefile(project, output),
        cleaner=cleaner,
    )
    flags = ["--torch", *(f"--include-dir={folder}" for folder in [*folders, *_torch_headers()])]
    custom_map = os.fspath(custom_map_list) or os.path.join(project, "custom_hipify_mapping.json")
    flags += [f"--map={custom_map}"] if custom_map_list or os.path.isfile(custom_map) else []
    for source, (path, status) in layout.translate(list(dict.fromkeys(files)), flags).items():
        HIPIFY_FINAL_RESULT[source] = HipifyResult(CurrentState.DONE, path, status)
        if show_progress and path is not None:
            say(f"{source} -> {path} {status}")
    return HIPIFY_FINAL_RESULT


def copy_project(project: str, output: str) -> None:
    """Copies what is missing or older in `output`, which may lie inside `project`."""
    inside = os.path.realpath(output)

    def is_output(folder: str, names: list[str]) -> list[str]:
        return [name for name in names if os.path.realpath(os.path.join(folder, name)) == inside]

    def copy(source: str, target: str) -> None:
        if not os.path.exists(target) or os.path.getmtime(source) > os.path.getmtime(target):
            shutil.copy2(source, target)

    shutil.copytree(project, output, ignore=is_output, copy_function=copy, dirs_exist_ok=True)


def _slashed(paths: _Paths) -> tuple[str, ...]:
    paths = [paths] if isinstance(paths, (str, os.PathLike)) else paths
    return tuple(os.fspath(path).replace(os.sep, "/") for path in paths)


def _rebased(patterns: _Paths, project: str, output: str) -> tuple[str, ...]:
    """Patterns for the project's files, made to match their copies."""
    old, new = (folder.rstrip("/") + "/" for folder in _slashed([project, output]))
    # One that names the copy already stays, even if the copy lies in the project.
    stays = (new,) if len(new) > len(old) else ()
    slashed = _slashed(patterns)
    return tuple(new + it[len(old) :] if it.startswith(old) and not it.startswith(stays) else it for it in slashed)


def _matches(path: str, patterns: tuple[str, ...]) -> bool:
    # A folder's name may hold brackets, and then must match as it is written.
    return any(fnmatch.fnmatch(path, it) or fnmatch.fnmatch(path, it.replace("[", "[[]")) for it in patterns)


def _torch_headers() -> list[str]:
    """The program learns from this folder which names the installed torch has."""
    spec = importlib.util.find_spec("torch")
    return [os.path.join(os.path.dirname(spec.origin), "include")] if spec and spec.origin else []
