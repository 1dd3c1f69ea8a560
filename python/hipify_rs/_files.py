"""Puts a finished file in its place."""

from __future__ import annotations

import os
import time


def replace(partial: str | os.PathLike[str], place: str | os.PathLike[str]) -> None:
    """As `os.replace`. On Windows a scanner or an editor may hold either file for a moment."""
    for pause in (0.005, 0.02, 0.05, 0.125, 0.3, 0.5) if os.name == "nt" else ():
        try:
            return os.replace(partial, place)
        except PermissionError:
            time.sleep(pause)
    os.replace(partial, place)
