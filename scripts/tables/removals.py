"""Decides the rows for HIP's own names that a release of ROCm took away, which hand-written HIP code may use."""

import re

from . import exceptions, inputs, sdk
from .libraries import BY_NAME
from .rows import Row, cells, version


def proof(removed: str) -> str:
    return "compiled" if version(removed) > version(inputs.OLDEST_RELEASE) else "unchecked"


def table() -> list[Row]:
    rows = [
        Row(name, name, kind, removed=release, proof=proof(release), note=note)
        for name, kind, release, note in cells(exceptions.FOLDER / "removed.tsv")
    ]
    for name, declared in sdk.hip(BY_NAME["cublas"], inputs.OLDEST_RELEASE).items():
        if re.fullmatch(r"hipblas\w+_v2(_64)?", name) and name not in sdk.bound("7.0", "hipblas"):
            note = f"Write {name.replace('_v2', '')}, and define HIPBLAS_V2 for ROCm 6"
            rows.append(Row(name, name, declared.kind, removed="7.0", proof="compiled", note=note))
    return rows
