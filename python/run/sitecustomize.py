"""`hipify-rs run --torch` puts this on PYTHONPATH. It changes torch's modules when, and if, they are imported."""

from __future__ import annotations

import importlib.machinery
import importlib.util
import os
import sys
from collections.abc import Sequence
from types import ModuleType

_WATCHED = ("torch.utils.cpp_extension", "torch.utils.hipify.hipify_python")


def _take_over(module: ModuleType) -> None:
    if not sys.modules["torch"].version.hip:
        return
    if module.__name__.endswith("cpp_extension"):
        from hipify_rs import _torch_build, _torch_load

        vars(module).update(
            BuildExtension=_torch_build.BuildExtension,
            CUDAExtension=_torch_build.CUDAExtension,
            _jit_compile=_torch_load.jit_compile,
        )
    else:
        from hipify_rs import hipify_python

        vars(module).update(hipify=hipify_python.hipify, HIPIFY_FINAL_RESULT=hipify_python.HIPIFY_FINAL_RESULT)


class _Loader(importlib.machinery.SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        _take_over(module)


class _Finder:
    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        spec = importlib.machinery.PathFinder.find_spec(name, path) if name in _WATCHED else None
        if spec is not None and spec.origin is not None:
            spec.loader = _Loader(name, spec.origin)
        return spec


def _run_the_hidden_one() -> None:
    """Python runs only the first `sitecustomize` that it finds."""
    folders = [os.path.realpath(folder) for folder in sys.path]
    later = folders[folders.index(os.path.dirname(os.path.realpath(__file__))) + 1 :]
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", later)
    if spec is not None and spec.loader is not None:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))


sys.meta_path.insert(0, _Finder)
_run_the_hidden_one()
