"""Has the program write translations among their sources. It asks us which files to take, and what to call them."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import _binary

#: The folder of the compatibility headers.
SUPPORT = "_hipify"

#: A file's translation, if it has one, and torch's words for what happened.
Outcome = tuple["str | None", str]


@dataclass
class Layout:
    root: str
    #: The output's name for a path from `root`.
    name: Callable[[str], str]
    #: Whether a header that a file includes is to be translated.
    takes: Callable[[str], bool]
    skips_unchanged: bool
    #: Whether the sources are only copies, and so may be replaced.
    is_copy: bool
    cleaner: Any

    def translate(self, sources: Sequence[str], flags: Sequence[str]) -> dict[str, Outcome]:
        request = {
            "root": self.root,
            "sources": list(sources),
            "flags": list(flags),
            "skips_unchanged": self.skips_unchanged,
            "is_copy": self.is_copy,
        }
        outcomes: dict[str, Outcome] = {}
        answers: dict[str, Callable[[Any], object]] = {
            "request": lambda _: request,
            "wishes": lambda files: [{"takes": self.takes(file), "output": self._wish(file)} for file in files],
            "create": self._prepare,
            "outcomes": lambda rows: outcomes.update({source: (path, status) for source, path, status in rows}),
        }
        _binary.converse(["beside"], answers)
        return outcomes

    def _wish(self, source: str) -> str:
        base, path = Path(self.root), Path(source)
        if not path.is_relative_to(base):
            # Either may be spelled through a link or a drive's alias. Outside the root, folders keep their names as
            # far as they are the root's too.
            base, path = Path(os.path.realpath(base)), Path(os.path.realpath(path.parent), path.name)
            base = next((above for above in [base, *base.parents] if path.is_relative_to(above)), Path(path.anchor))
        return os.path.normpath(base / self.name(path.relative_to(base).as_posix()))

    def _prepare(self, path: str) -> None:
        """Makes a new file's folder through the caller's cleaner, which may be torch's, and hands it the file."""
        try:
            self.cleaner.makedirs(os.path.dirname(path), exist_ok=True)
        except OSError as cause:
            message = f"cannot write {path}: {cause.strerror}\n  help: check its folder's permissions and free space"
            raise _binary.HipifyError(message) from cause
        self.cleaner.files_to_clean.add(path)
