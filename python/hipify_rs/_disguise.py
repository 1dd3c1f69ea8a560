"""Gives a build script other values of a module's names than torch itself, and we, get."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping
from types import ModuleType
from typing import Any

#: From a name's true value to the one that the script gets.
Answer = Callable[[Any], object]


def disguise(module: ModuleType, answers: Mapping[str, Answer]) -> None:
    names = {name: _attribute(name, answer) for name, answer in answers.items() if name in vars(module)}
    module.__class__ = type(type(module).__name__, (type(module),), names)


def _attribute(name: str, answer: Answer) -> property:
    assigned = False

    def get(module: ModuleType) -> object:
        value = vars(module)[name]
        return value if assigned or _is_insider(sys._getframe(1).f_globals) else answer(value)

    def put(module: ModuleType, value: object) -> None:
        nonlocal assigned
        assigned = True
        vars(module)[name] = value

    return property(get, put)


def _is_insider(scope: Mapping[str, Any]) -> bool:
    return f"{scope.get('__name__')}.".startswith(("torch.", "hipify_rs._", "sitecustomize."))
