"""`CUDAExtension` and `BuildExtension` for a ROCm torch. The flags and the libraries are asked of that torch."""

from __future__ import annotations

import contextlib
import os
import re
import sys
import threading
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

from setuptools import Extension
from torch.utils import cpp_extension
from torch.utils.hipify import hipify_python

from . import _targets
from . import setuptools as ours
from ._binary import HipifyError
from ._toolkit import Toolkit

# `hipify-rs run --torch` replaces these in torch's module.
_TorchBuildExtension = cpp_extension.BuildExtension
_torch_cuda_extension = cpp_extension.CUDAExtension

_swapping = threading.RLock()


@contextlib.contextmanager
def swapped(module: ModuleType, name: str, value: object) -> Iterator[None]:
    with _swapping:
        original = getattr(module, name)
        setattr(module, name, value)
        try:
            yield
        finally:
            setattr(module, name, original)


def options() -> list[str]:
    """For `hipify-rs build`. The ROCm is the one whose folders torch names."""
    toolkit = Toolkit.active()
    return ["--torch", f"--rocm-path={cpp_extension.ROCM_HOME}", *(toolkit.options() if toolkit else ())]


def require_rocm() -> None:
    if not cpp_extension.ROCM_HOME:
        raise HipifyError("this torch is for ROCm, but finds none to build with\n  help: set ROCM_PATH to its folder")


def add_torch_flags(target: _targets.Target) -> _targets.Target:
    """Puts torch's flags before the target's own, which win unless they name too old a C++."""
    # torch has no constant for the standard that its headers need.
    standards = re.findall(r"std[=:]c\+\+(\d\d)['\"]", Path(cpp_extension.__file__).read_text(encoding="utf-8"))
    common = [*cpp_extension.COMMON_HIP_FLAGS, f"-std=c++{max(standards, default=17)}"]
    msvc = cpp_extension.COMMON_MSVC_FLAGS if sys.platform == "win32" else []
    target["host-flags"][:0] = [*common, *msvc]
    # A setup.py that knows of ROCm has hipcc's flags among nvcc's.
    target["nvcc-flags"][:0] = [_targets.FORWARD, *common, *cpp_extension.COMMON_HIPCC_FLAGS]
    return target


class TorchExtension(ours.HipExtension):
    relocatable = False

    def _target(self) -> _targets.Target:
        target = add_torch_flags(super()._target())
        target["nvcc-flags"] += ["-rdc=true"] if self.relocatable else []
        return target

    def _options(self) -> list[str]:
        return options()


def CUDAExtension(name: str, sources: Iterable[str | os.PathLike[str]], *args: Any, **kwargs: Any) -> Extension:
    """torch's `CUDAExtension`, except that nothing is translated until the build, and then only into its folder."""
    require_rocm()
    flags = kwargs.get("extra_compile_args")
    if isinstance(flags, Mapping) and not set(flags) <= set(ours._COMPILERS):
        kwargs["extra_compile_args"] = {key: flags[key] for key in ours._COMPILERS if key in flags}
    device_libraries = list(kwargs.pop("dlink_libraries", None) or ())
    relocatable = bool(kwargs.pop("dlink", False) or device_libraries)
    ext = TorchExtension(name, sources, *args, **kwargs)
    ext.relocatable = relocatable
    with swapped(hipify_python, "hipify", lambda *args, **kwargs: {}):
        bare = _torch_cuda_extension(name, [], py_limited_api=bool(ext.py_limited_api))
    ext.include_dirs = [*ext.include_dirs, *bare.include_dirs]
    ext.library_dirs = [*ext.library_dirs, *bare.library_dirs]
    ext.libraries = [*ext.libraries, *device_libraries, *bare.libraries]
    ext.language = bare.language
    return ext


class BuildExtension(_TorchBuildExtension, ours.BuildExtension):  # type: ignore[misc,valid-type]
    """torch's command adds its macros and its ABI flags to each extension, and builds those that are not CUDA."""

    def _hipify_compile_flags(self, extension: Extension) -> None:
        # torch turns any CUDA in a flag into HIP, so -DWITH_CUDA would no longer reach `#ifdef WITH_CUDA`.
        if not isinstance(extension, ours.HipExtension):
            super()._hipify_compile_flags(extension)
