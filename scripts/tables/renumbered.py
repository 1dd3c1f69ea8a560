"""The enums whose enumerators have other values in HIP."""

import re
from collections import defaultdict

from . import sdk
from .libraries import LIBRARIES
from .rows import Row

COLUMNS = ("type", "enumerator", "cuda", "hip")
# These count an enum's members, so they differ whenever one side has more.
COUNTS = re.compile(r"(AttributeMax|ATTRIBUTE_MAX|TypeCount|_END|NumTypes|NumResults|_UNDEFINED|_NUM_OPTIONS)$")


def table(tables: dict[str, list[Row]]) -> list[tuple[str, str, str, str]]:
    """The enumerators that both sides have, of each enum in which one differs. A type's usual name comes first."""
    lines = []
    for library in LIBRARIES:
        cuda, hip = sdk.cuda(library), sdk.hip_ever(library)
        enums: dict[str, list[tuple[str, str, str]]] = defaultdict(list)
        for row in tables[library.name]:
            ours, theirs = cuda.get(row.cuda), hip.get(row.hip)
            if ours and theirs and None not in (ours.value, theirs.value) and not COUNTS.search(row.cuda):
                enums[ours.enum].append((row.cuda, str(ours.value), str(theirs.value)))
        for enum, members in enums.items():
            if any(before != after for _, before, after in members):
                aliases = [it.name for it in cuda.values() if it.kind == "type" and it.body.split(" ")[-1] == enum]
                names = " ".join(dict.fromkeys([*aliases, enum]))
                lines += [(names, *member) for member in members]
    return lines
