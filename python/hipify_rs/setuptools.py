"""`HipExtension` and `BuildExtension`, for `setup.py`."""

from __future__ import annotations

import os
import shutil
import sys
import threading
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from setuptools import Extension
from setuptools.command.build_ext import build_ext
from setuptools.errors import CompileError

from . import _host, _sdist, _targets
from ._binary import HipifyError

__all__ = ["BuildExtension", "HipExtension"]

_COMPILERS = ("cxx", "nvcc", "hip")


class _BuildError(HipifyError, CompileError):
    """setuptools prints this kind without a traceback, and passes over it for an optional extension."""


class HipExtension(Extension):
    """An extension module whose sources are CUDA, HIP, C++ or C. It takes the arguments of `setuptools.Extension`.

    `extra_compile_args` may be a dict of lists: "cxx" for host files, "nvcc" for CUDA files in nvcc's syntax, and
    "hip" for CUDA files as AMD's compiler takes them. `preload` names libraries to open when the module loads.
    `rocm_runpath=False` leaves this machine's ROCm out of the RUNPATH.
    """

    def __init__(
        self,
        name: str,
        sources: Iterable[str | os.PathLike[str]],
        *args: Any,
        preload: Iterable[str] = (),
        rocm_runpath: bool | None = None,
        **kwargs: Any,
    ) -> None:
        flags = kwargs.get("extra_compile_args")
        lists = {"sources": sources, "preload": preload}
        lists.update((key, value) for key, value in kwargs.items() if key != "language")
        if isinstance(flags, Mapping):
            for key in flags:
                if key not in _COMPILERS:
                    raise ValueError(f"{name}: extra_compile_args has the key {key!r}; use one of {_COMPILERS}")
                lists[f"extra_compile_args[{key!r}]"] = flags[key]
        for key, value in lists.items():
            if isinstance(value, (str, os.PathLike)):
                raise TypeError(f"{name}: {key} must be a list; write [{value!r}]")
        super().__init__(name, _targets.strings(sources), *args, **kwargs)
        self.preload = list(preload)
        self.rocm_runpath = rocm_runpath

    def _target(self) -> _targets.Target:
        chosen = {} if self.rocm_runpath is None else {"rocm-runpath": bool(self.rocm_runpath)}
        return {**_targets.of_extension(self), **chosen}

    def _options(self) -> list[str]:
        """The flags of `hipify-rs build` that it needs."""
        return []


class BuildExtension(build_ext):
    """The `build_ext` command. It builds each `HipExtension` with hipify-rs, and other extensions as usual."""

    def initialize_options(self) -> None:
        super().initialize_options()
        self._hip_built: set[str] = set()
        self._hip_lock = threading.Lock()

    def finalize_options(self) -> None:
        super().finalize_options()
        # torch's subclass goes on to set `force`, which there means only that ninja decides.
        self._hip_afresh = bool(self.force)

    def get_source_files(self) -> list[str]:
        """What an sdist needs: the sources, and the headers that they include."""
        ours = [ext for ext in self.extensions if isinstance(ext, HipExtension)]
        named = {source for ext in ours for source in ext.sources}
        others = [file for file in super().get_source_files() if file not in named]
        requests = [(self._translation(ext), ext._options()) for ext in ours]
        return others + _sdist.source_files(self.distribution, requests)

    def build_extension(self, ext: Extension) -> None:
        if not isinstance(ext, HipExtension):
            return super().build_extension(ext)
        with self._hip_lock:
            if ext.name not in self._hip_built:
                group = self._group(ext)
                try:
                    self._build(group)
                except HipifyError as error:
                    names = ", ".join(member.name for member in group)
                    raise _BuildError(f"cannot build {names}: {error}") from None
                self._hip_built.update(member.name for member in group)
            self._hip_built.remove(ext.name)

    def _group(self, ext: HipExtension) -> list[HipExtension]:
        """The extensions that are built along with `ext`, so that they share the jobs."""
        # A subclass may change each extension just before its turn, or need the one before it.
        if ext.optional or type(self).build_extension is not BuildExtension.build_extension:
            return [ext]

        def key(other: HipExtension) -> object:
            return _targets.search_path(other._target()), other._options()

        group = [ext]
        rest = self.extensions[self.extensions.index(ext) + 1 :] if ext in self.extensions else []
        for other in rest:
            if isinstance(other, HipExtension) and not other.optional and key(other) == key(ext):
                if _links_to(other, self.extensions):
                    break
                group.append(other)
        return group

    def _build(self, group: list[HipExtension]) -> None:
        self._refuse_simulated_wheel()
        out = Path(self.build_temp, "hipify-rs", group[0].name).absolute()
        if self._hip_afresh:
            shutil.rmtree(out / "_objects", ignore_errors=True)
        options = group[0]._options()
        if type(self.parallel) is int and self.parallel > 0:
            options.append(f"--jobs={self.parallel}")
        if self.verbose > 1:
            options.append("--verbose")
        targets = [self._whole_target(ext) for ext in group]
        _targets.build(targets, out, options, show=self.verbose > 0, env=_host.environment(self.compiler))
        for ext, target in zip(group, targets):
            _targets.install(out / target["link"], Path(self.get_ext_fullpath(ext.name)))

    def _refuse_simulated_wheel(self) -> None:
        is_editable = getattr(self, "editable_mode", False)
        packs = any(command.startswith("bdist") for command in self.distribution.have_run) and not is_editable
        if packs and os.environ.get("HIPIFY_RS_SIMULATE") and os.environ.get("HIPIFY_RS_SIMULATE_WHEEL") != "1":
            raise HipifyError(
                "HIPIFY_RS_SIMULATE is set, so this wheel would run only on this machine, and on no GPU\n"
                "  help: unset it, install with -e, or ask for such a wheel with HIPIFY_RS_SIMULATE_WHEEL=1"
            )

    def _translation(self, ext: HipExtension) -> _targets.Target:
        """The extension's target, with the command's own -I, -D and -U."""
        target = ext._target()
        for folder in _targets.strings(self.include_dirs):
            is_pythons = any(Path(folder).is_relative_to(Path(it, "include")) for it in (sys.prefix, sys.base_prefix))
            target["system-include-dirs" if is_pythons else "include-dirs"].append(folder)
        target["defines"] += _targets.definitions(self.define)
        target["undefines"] += _targets.strings(self.undef)
        return _sdist.relocated(target)

    def _whole_target(self, ext: HipExtension) -> _targets.Target:
        target = self._translation(ext)
        target["link"] = "/".join([*ext.name.split(".")[:-1], os.path.basename(self.get_ext_fullpath(ext.name))])
        debug = ["-g"] if self.debug else []
        target["host-flags"][:0] = _host.compile_flags(self.compiler) + debug
        target["nvcc-flags"][:0] = debug
        target["link-flags"][:0] = _host.link_flags()
        target["libraries"] = [*self.get_libraries(ext), *self.compiler.libraries]
        target["library-dirs"] += _targets.strings(self.compiler.library_dirs)
        target["objects"] += _targets.strings(self.link_objects)
        target["runpath"] += _targets.strings(self.rpath)
        target["exports"] = list(self.get_export_symbols(ext))  # type: ignore[no-untyped-call]
        return target


def _links_to(ext: Extension, extensions: Iterable[Extension]) -> bool:
    """Whether `ext` may link to one of the others, which must then be in its place first."""
    named = _targets.strings([*ext.libraries, *ext.extra_objects, *ext.extra_link_args])
    stems = (other.name.rpartition(".")[2].removeprefix("lib") for other in extensions if other is not ext)
    return any(stem in name for stem in stems for name in named)
