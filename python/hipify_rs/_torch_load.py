"""`load` and `load_inline` for a ROCm torch."""

from __future__ import annotations

import functools
import hashlib
import inspect
import os
import shlex
import sys
import sysconfig
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from setuptools import Extension
from torch.utils import cpp_extension

from . import _targets, _torch_build

# Both of torch's functions end in this one. `hipify-rs run --torch` replaces it in torch's module.
_torch_jit_compile = cpp_extension._jit_compile

#: For each name, the digest of the library that was loaded last, its version, and what loading it gave.
_loaded: dict[str, tuple[bytes, int, Any]] = {}


def _through_us(function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        with _torch_build.swapped(cpp_extension, "_jit_compile", jit_compile):
            return function(*args, **kwargs)

    return call


load = _through_us(cpp_extension.load)
load_inline = _through_us(cpp_extension.load_inline)


def jit_compile(*args: Any, **kwargs: Any) -> Any:
    call = inspect.signature(_torch_jit_compile).bind(*args, **kwargs).arguments
    sources = _targets.strings(call["sources"])
    with_cuda = call["with_cuda"]
    if not (any(map(cpp_extension._is_cuda_file, sources)) if with_cuda is None else with_cuda):
        return _torch_jit_compile(*args, **kwargs)
    _torch_build.require_rocm()
    if call["is_standalone"] and call["is_python_module"]:
        raise ValueError("a standalone program is no Python module; pass is_python_module=False")
    name, folder = call["name"], Path(call["build_directory"]).absolute()
    digest, version, result = _loaded.get(name, (b"", 0, None))
    built = _build(_versioned(name, version), folder, call)
    if call["is_standalone"]:
        return str(built)
    if result is not None:
        if _digest(built) == digest:
            return result
        # A process cannot load a changed library under the old name.
        version += 1
        built = _build(_versioned(name, version), folder, call)
    place = folder / built.name
    _targets.install(built, place)
    if sys.platform == "win32":
        os.add_dll_directory(os.path.join(cpp_extension.ROCM_HOME, "bin"))
    result = cpp_extension._import_module_from_library(place.stem, str(folder), call["is_python_module"])
    _loaded[name] = (_digest(built), version, result or str(place))
    return result


def _versioned(name: str, version: int) -> str:
    return f"{name}_v{version}" if version else name


def _digest(file: Path) -> bytes:
    return hashlib.sha256(file.read_bytes()).digest()


def _words(flags: Iterable[str] | None) -> list[str]:
    """torch hands these flags to a shell, so one item may hold several."""
    split = shlex.split if os.name == "posix" else lambda flag: [flag.strip()]
    return [word for flag in flags or () for word in split(flag)]


def _build(name: str, folder: Path, call: dict[str, Any]) -> Path:
    standalone = call["is_standalone"]
    common = ["-DWITH_HIP"]
    if not standalone:
        common += [f"-DTORCH_EXTENSION_NAME={name}", "-DTORCH_API_INCLUDE_EXTENSION_H"]
    for older_torch in ("_get_pybind11_abi_build_flags", "_get_glibcxx_abi_build_flags"):
        common += _words(getattr(cpp_extension, older_torch, list)())
    host = _words(call["extra_cflags"])
    # On ROCm torch gives the host's flags to CUDA files too.
    shared = [flag for flag in host if flag.startswith(("-D", "-U", "-I", "-std=")) and len(flag) > 2]
    ext: Extension = _torch_build.CUDAExtension(
        name,
        call["sources"],
        include_dirs=_targets.strings(call["extra_include_paths"]),
        extra_compile_args={"cxx": common[1:] + host, "nvcc": common + shared + _words(call["extra_cuda_cflags"])},
        extra_link_args=_words(call["extra_ldflags"]),
        py_limited_api=standalone,  # Leaves out torch's Python library.
    )
    target = _torch_build.add_torch_flags(_targets.of_extension(ext))
    target["system-include-dirs"] = [sysconfig.get_config_var("INCLUDEPY") or sysconfig.get_path("include")]
    if sys.platform == "win32":
        target["library-dirs"].append(os.path.join(sys.base_exec_prefix, "libs"))
    target["link"] = name + (cpp_extension.EXEC_EXT if standalone else cpp_extension.LIB_EXT)
    if standalone:
        target.update({"kind": "program", "library-runpath": True})
    out = folder / "hipify-rs"
    _targets.build([target], out, _torch_build.options(), show=bool(call["verbose"]))
    return out / str(target["link"])
