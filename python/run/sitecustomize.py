"""`hipify-rs run --torch` puts this on PYTHONPATH. It changes torch's modules when, and if, they are imported."""

from __future__ import annotations

import atexit
import importlib.machinery
import importlib.util
import os
import sys
from collections.abc import Sequence
from types import FrameType, ModuleType

_WATCHED = ("torch", "torch.utils.cpp_extension", "torch.utils.hipify.hipify_python")
#: What pip and its kin call in a build backend.
_HOOKS = ("build_wheel", "build_editable", "build_sdist", "get_requires_for_build_", "prepare_metadata_for_build_")


def _is_building() -> bool:
    """Whether this Python runs a build script or a build backend, rather than the user's program or its tests."""
    for top in sys._current_frames().values():
        frame: FrameType | None = top
        while frame is not None:
            is_script = frame.f_globals.get("__name__") == "__main__"
            if is_script and os.path.basename(frame.f_globals.get("__file__") or "") == "setup.py":
                return True
            if frame.f_code.co_name.startswith(_HOOKS):
                return True
            frame = frame.f_back
    return False


def _answer_as_cuda(*modules: str) -> bool:
    from hipify_rs._disguise import disguise
    from hipify_rs._toolkit import Toolkit

    toolkit = Toolkit.active()
    if toolkit is not None:
        os.environ["TORCH_CUDA_ARCH_LIST"] = os.environ.get("TORCH_CUDA_ARCH_LIST") or toolkit.arch_list()
        for name in modules:
            disguise(sys.modules[name], toolkit.answers(name))
    return toolkit is not None


def _take_over(module: ModuleType) -> None:
    if not sys.modules["torch"].version.hip:
        if module.__name__ == "torch" and os.environ.get("HIPIFY_RS_TOOLKIT") and _is_building():
            sys.exit(
                f"error: --cuda --torch builds for AMD GPUs, but the torch in {os.path.dirname(module.__file__ or '')} "
                "is not for ROCm\n  help: install a torch for ROCm"
            )
    elif module.__name__ == "torch":
        if (
            _is_building()
            and not _answer_as_cuda("torch.version", "torch.cuda")
            and importlib.util.find_spec("setuptools")
        ):
            from hipify_rs import _left_out

            _left_out.watch()
    elif module.__name__.endswith("cpp_extension"):
        from hipify_rs import _torch_build, _torch_load

        vars(module).update(
            BuildExtension=_torch_build.BuildExtension,
            CUDAExtension=_torch_build.CUDAExtension,
            _jit_compile=_torch_load.jit_compile,
        )
        if _is_building():
            _answer_as_cuda(module.__name__)
    else:
        from hipify_rs import hipify_python

        vars(module).update(hipify=hipify_python.hipify, HIPIFY_FINAL_RESULT=hipify_python.HIPIFY_FINAL_RESULT)


class _Loader(importlib.machinery.SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        _take_over(module)


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        if name not in _WATCHED:
            return None
        # An editable torch has a finder of its own.
        specs = (finder.find_spec(name, path) for finder in sys.meta_path if not isinstance(finder, _Finder))
        spec = next(filter(None, specs), None)
        if spec is not None and spec.origin is not None and spec.origin.endswith(".py"):
            spec.loader = _Loader(name, spec.origin)
        return spec


def _run_the_hidden_one() -> None:
    """Python runs only the first `sitecustomize` that it finds."""
    folders = [os.path.realpath(folder) for folder in sys.path]
    later = folders[folders.index(os.path.dirname(os.path.realpath(__file__))) + 1 :]
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", later)
    if spec is not None and spec.loader is not None:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))


def _print_warnings(path: str, owner: int) -> None:
    if os.getpid() == owner and os.path.exists(path):
        with open(path, encoding="utf-8") as file:
            print(*dict.fromkeys(file), sep="", end="", file=sys.stderr)
        os.remove(path)


if not os.environ.get("HIPIFY_RS_WARNINGS"):
    _file = os.path.join(os.path.dirname(__file__), f"warnings-{os.urandom(8).hex()}")
    os.environ["HIPIFY_RS_WARNINGS"] = _file
    atexit.register(_print_warnings, _file, os.getpid())
sys.meta_path.insert(0, _Finder())
_run_the_hidden_one()
