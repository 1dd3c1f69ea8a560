"""What `hipify-rs run --cuda` states, and how a ROCm torch answers a build script under it."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ._disguise import Answer


@dataclass(frozen=True)
class Toolkit:
    root: str
    version: str
    #: 80 is `sm_80`.
    arch: int

    @staticmethod
    def active() -> Toolkit | None:
        root = os.environ.get("HIPIFY_RS_TOOLKIT")
        if not root:
            return None
        record = json.loads(Path(root, "hipify-toolkit.json").read_bytes())
        return Toolkit(root, record["cuda_version"], record["cuda_arch"])

    def options(self) -> list[str]:
        """For `hipify-rs build`, so that the sources' guards agree with what the script was told."""
        return [f"--cuda-version={self.version}", f"--cuda-arch={self.arch}"]

    def arch_list(self) -> str:
        return f"{self.arch // 10}.{self.arch % 10}"

    def answers(self, module: str) -> dict[str, Answer]:
        major, minor = divmod(self.arch, 10)
        flags = [f"-gencode=arch=compute_{self.arch},code=sm_{self.arch}"]
        by_module: dict[str, dict[str, Answer]] = {
            "torch.version": {"cuda": _value(self.version), "hip": _value(None), "rocm": _value(None)},
            "torch.cuda": {
                "is_available": _returning(True),
                "device_count": _returning(1),
                "current_device": _returning(0),
                "get_device_capability": _returning((major, minor)),
                "get_device_name": _returning(_Properties.name),
                "get_device_properties": lambda real: lambda device=0: _Properties(major, minor, lambda: real(device)),
                "get_arch_list": _returning([f"sm_{self.arch}"]),
            },
            "torch.utils.cpp_extension": {
                "CUDA_HOME": _value(self.root),
                "ROCM_HOME": _value(None),
                "HIP_HOME": _value(None),
                "IS_HIP_EXTENSION": _value(False),
                "_get_cuda_arch_flags": lambda real: lambda *args, **kwargs: list(flags),
            },
        }
        return by_module[module]


def _value(value: object) -> Answer:
    return lambda real: value


def _returning(value: object) -> Answer:
    return _value(lambda *args, **kwargs: value)


@dataclass
class _Properties:
    major: int
    minor: int
    _real: Callable[[], Any]
    name = "AMD GPU (hipify-rs)"

    def __getattr__(self, name: str) -> Any:
        """The rest is the real GPU's, if there is one."""
        return getattr(self._real(), name)
