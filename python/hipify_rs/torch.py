"""Stands in for `torch.utils.cpp_extension`. A ROCm torch builds through hipify-rs, and any other as ever."""

from __future__ import annotations

from typing import Any

import torch
from torch.utils import cpp_extension

__all__ = ["BuildExtension", "CUDAExtension", "load", "load_inline"]

if torch.version.hip:
    from ._torch_build import BuildExtension, CUDAExtension
    from ._torch_load import load, load_inline


def __getattr__(name: str) -> Any:
    """`CppExtension`, `CUDA_HOME` and the rest."""
    if name.startswith("__"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(cpp_extension, name)
