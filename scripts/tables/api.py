"""Decides the rows of the libraries that have a C interface, and of the device functions."""

import functools
import re
from collections.abc import Iterator

from . import exceptions, inputs, peers, sdk
from .declarations import Declaration
from .libraries import RULE_NAMES, Library, owner
from .rows import Row, missing


@functools.cache
def suggestions() -> list[peers.Pairs]:
    """The peers' pairs, the most trusted first."""
    script = inputs.rocm() / "bin/hipify-perl"
    return [
        peers.perl(script, "simple", "experimental"),
        peers.perl(script, "MIOpen"),
        peers.interop(inputs.unpacked("interop")),
        peers.torch_api(inputs.unpacked("torch-v2")),
    ]


def candidates(name: str, library: Library) -> Iterator[str]:
    declared = sdk.cuda(library).get(name)
    spellings = [name]
    if declared and declared.alias:
        spellings.append(declared.alias)
    if not declared or declared.kind != "constant":
        spellings.append(re.sub(r"_v[12](?=_64$|$)", "", name))
    if declared and declared.kind == "macro" and declared.body in sdk.cuda(library):
        spellings.append(declared.body)
    for spelling in spellings:
        for pairs in suggestions():
            # FNUZ is another encoding of fp8, and a CUDA program's bits are never in it.
            if target := re.sub("_fnuz|_FNUZ", "", pairs.get(spelling, "")):
                yield target
    for spelling in spellings:
        yield from library.renamed(spelling)
    yield name


def guess_kind(name: str) -> str:
    return "constant" if name.isupper() else "type" if name.endswith("_t") else "function"


def place(name: str, target: str, kind: str, library: Library) -> Row | None:
    """The row for a pair, with the releases that have the target; None if no release does."""
    releases = sdk.releases_with(target, library)
    if declared := sdk.hip(library).get(target):
        gone = releases == [sdk.BASE_RELEASE]
        status = "deprecated" if declared.deprecated and target != name else "supported"
        note = f"ROCm deprecates {target}" if status == "deprecated" else ""
        return Row(name, target, kind or declared.kind, status, "", "7.0" if gone else "", "compiled", note)
    if not releases:
        return None
    # A module that is new in the bindings says nothing of when its library got a name.
    dated = releases[0] != sdk.BASE_RELEASE and bool(library.hip_headers) and library.name != "cublaslt"
    return Row(name, target, kind or guess_kind(target), since=releases[0] if dated else "", proof="unchecked")


def is_public(declared: Declaration) -> bool:
    """Include guards, and the macros that headers use to declare things, are nobody's interface."""
    return declared.kind != "macro" or not (
        declared.body == "" or re.match(r"(\(.*?\))?(__attribute__|__inline|static|extern|inline)", declared.body)
    )


def rows_for(name: str, library: Library) -> list[Row]:
    declared = sdk.cuda(library).get(name)
    kind = declared.kind if declared else ""
    found = [row for target in dict.fromkeys(candidates(name, library)) if (row := place(name, target, kind, library))]
    if not found:
        return [missing(name, kind, exceptions.advice(name))] if declared and is_public(declared) else []
    row = min(found, key=lambda row: row.proof != "compiled")
    if row.hip == name and library.name == "device" and (not name.startswith("__") or row.kind == "macro"):
        return []
    # On ROCm 6, only the _v2 form of these takes the types that cuBLAS takes, whatever HIPBLAS_V2 says.
    old = re.sub(r"(_64)?$", r"_v2\1", row.hip, count=1)
    if library.name == "cublas" and old in sdk.hip(library):
        return [row._replace(hip=old, removed="7.0"), row._replace(since="7.0")]
    if row.removed and (later := next((other for other in found if not other.removed), None)):
        return [row, later._replace(since=later.since or row.removed)]
    return [row]


def excepted(rule: exceptions.Rule, library: Library) -> Row:
    if not rule.hip:
        return missing(rule.cuda, rule.kind, rule.note)
    if rule.kind == "member" or not rule.hip.isidentifier():
        return Row(rule.cuda, rule.hip, rule.kind, proof="unchecked", note=rule.note)
    row = place(rule.cuda, rule.hip, rule.kind, library)
    row = row or Row(rule.cuda, rule.hip, rule.kind, proof="unchecked")
    return row._replace(note=rule.note or row.note)


def table(library: Library) -> list[Row]:
    rules = {name: rule for name, rule in exceptions.of(library.name).items() if rule.kind != "header"}
    taken = {rule.cuda for rule in exceptions.rules() if not rule.library.startswith("torch")}
    names = {*sdk.cuda(library), *(name for pairs in suggestions() for name in pairs)}
    rows = [excepted(rule, library) for rule in rules.values()]
    for name in sorted(names - taken):
        wanted = name.isidentifier() and not RULE_NAMES.fullmatch(name) and not exceptions.reason_to_skip(name)
        if wanted and owner(name) is library:
            rows += rows_for(name, library)
    return rows
