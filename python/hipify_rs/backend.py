"""A PEP 517 backend: that of setuptools, plus the extensions that `[tool.hipify-rs]` declares."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, TypeVar

import setuptools
from setuptools import build_meta

from . import _declared
from .setuptools import BuildExtension

__all__ = [
    "build_editable",
    "build_sdist",
    "build_wheel",
    "get_requires_for_build_editable",
    "get_requires_for_build_sdist",
    "get_requires_for_build_wheel",
    "prepare_metadata_for_build_editable",
    "prepare_metadata_for_build_wheel",
]

_Result = TypeVar("_Result")
_plain_setup = setuptools.setup


def _setup(**attributes: Any) -> Any:
    extensions, command = _declared.read()
    attributes["ext_modules"] = [*(attributes.get("ext_modules") or ()), *extensions]
    attributes["cmdclass"] = {"build_ext": command, **(attributes.get("cmdclass") or {})}
    chosen = attributes["cmdclass"]["build_ext"]
    if not issubclass(chosen, command if issubclass(command, BuildExtension) else object):
        raise SystemExit(
            f"error: setup.py's {chosen.__name__} cannot build the extensions of pyproject.toml\n"
            "  help: derive it from hipify_rs's BuildExtension"
        )
    return _plain_setup(**attributes)


def _with_extensions(hook: Callable[..., _Result]) -> Callable[..., _Result]:
    """Each hook ends in a call of `setuptools.setup`, whether there is a setup.py or not."""

    @functools.wraps(hook)
    def call(*args: Any, **kwargs: Any) -> _Result:
        setuptools.setup = _setup
        try:
            return hook(*args, **kwargs)
        finally:
            setuptools.setup = _plain_setup

    return call


build_editable = _with_extensions(build_meta.build_editable)
build_sdist = _with_extensions(build_meta.build_sdist)
build_wheel = _with_extensions(build_meta.build_wheel)
get_requires_for_build_editable = _with_extensions(build_meta.get_requires_for_build_editable)
get_requires_for_build_sdist = _with_extensions(build_meta.get_requires_for_build_sdist)
get_requires_for_build_wheel = _with_extensions(build_meta.get_requires_for_build_wheel)
prepare_metadata_for_build_editable = _with_extensions(build_meta.prepare_metadata_for_build_editable)
prepare_metadata_for_build_wheel = _with_extensions(build_meta.prepare_metadata_for_build_wheel)
