"""What setuptools knows about the host's compiler."""

from __future__ import annotations

import itertools
import os
import shlex
import shutil
from typing import Any

from setuptools.errors import PlatformError


def compile_flags(compiler: Any) -> list[str]:
    """Python's flags for extensions, with the user's CFLAGS or CXXFLAGS."""
    if compiler.compiler_type == "msvc":
        return ["/O2", "/DNDEBUG"]
    command = getattr(compiler, "compiler_so_cxx", None) or compiler.compiler_so
    return list(itertools.dropwhile(lambda word: not word.startswith("-"), command))


def link_flags() -> list[str]:
    return shlex.split(os.environ.get("LDFLAGS", "")) if os.name == "posix" else []


def environment(compiler: Any) -> dict[str, str]:
    """The environment to build in. On Windows it is that of a developer prompt, if Visual Studio can be found."""
    env = dict(os.environ)
    if compiler.compiler_type != "msvc" or shutil.which("cl"):
        return env
    try:
        if not compiler.initialized:
            compiler.initialize()
    except (PlatformError, OSError):
        return env  # The HIP SDK's clang-cl looks for itself, and says what is missing.
    env["PATH"] = getattr(compiler, "_paths", None) or os.path.dirname(compiler.cc) + os.pathsep + env["PATH"]
    for variable, name in (("INCLUDE", "include_dirs"), ("LIB", "library_dirs")):
        # Newer releases of setuptools keep Visual Studio's folders on the class.
        folders = [*getattr(type(compiler), name, []), *getattr(compiler, name), env.get(variable)]
        env[variable] = os.pathsep.join(folder for folder in folders if folder)
    return env
