"""Decides the rows of the libraries that have a C interface, and of the device functions."""

import functools
import re
from collections.abc import Iterator

from . import exceptions, inputs, peers, sdk, signatures
from .declarations import Declaration
from .libraries import LIBRARIES, RULE_NAMES, Library, owner
from .rows import Row, missing


@functools.cache
def suggestions() -> list[peers.Pairs]:
    """The peers' pairs, the most trusted first."""
    script = inputs.hipify_perl()
    return [
        peers.perl(script, "simple", "experimental"),
        peers.perl(script, "MIOpen"),
        peers.interop(inputs.unpacked("interop")),
        peers.torch_api(inputs.unpacked("torch-v2")),
    ]


@functools.cache
def legacy_names() -> set[str]:
    return peers.perl_unsupported(inputs.hipify_perl())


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
    if name.isupper() or re.match("(cuda|hip)Error", name):
        return "constant"
    return "type" if re.search("_(t|st|enum)$|^CU[a-z]|^CU(D3D|GL)", name) else "function"


def place(name: str, target: str, kind: str, library: Library) -> Row | None:
    """The row for a pair, with the releases that have the target; None if no release does."""
    releases = sdk.releases_with(target, library)
    if declared := sdk.hip_ever(library).get(target):
        old, new = (target in sdk.hip(library, release) for release in inputs.WITH_HEADERS)
        since, removed = sdk.span(old, new, releases or exceptions.releases_with(target))
        status = "deprecated" if declared.deprecated and target != name else "supported"
        note = f"ROCm deprecates {target}. {exceptions.advice(name)}" if status == "deprecated" else ""
        return Row(name, target, kind or declared.kind, status, since, removed, "compiled", note)
    if not releases:
        return None
    # A module that is new in the bindings says nothing of when its library got a name.
    dated = releases[0] != inputs.OLDEST_RELEASE and bool(library.hip_headers) and library.name != "cublaslt"
    # C's own types are in every release.
    dated = dated and not re.fullmatch(r"u?int\d+_t", target)
    return Row(name, target, kind or guess_kind(target), since=releases[0] if dated else "", proof="unchecked")


def is_public(declared: Declaration) -> bool:
    """Include guards, and the macros that headers use to declare things, are nobody's interface."""
    return declared.kind != "macro" or not (
        declared.body == "" or re.match(r"(\(.*?\))?(__attribute__|__inline|static|extern|inline)", declared.body)
    )


def by_release(row: Row, library: Library) -> list[Row]:
    """On ROCm 6, only the _v2 form of many hipBLAS functions takes cuBLAS's types, whatever HIPBLAS_V2 says."""
    old = re.sub(r"(_64)?$", r"_v2\1", row.hip, count=1)
    if library.name == "cublas" and old in sdk.hip(library, inputs.OLDEST_RELEASE):
        return [row._replace(hip=old, removed="7.0"), row._replace(since="7.0")]
    return [row]


def rows_for(name: str, library: Library) -> list[Row]:
    declared = sdk.cuda(library).get(name)
    kind = declared.kind if declared else ""
    if reason := exceptions.reason_to_refuse(name):
        return [missing(name, kind or guess_kind(name), reason)]
    found = [row for target in dict.fromkeys(candidates(name, library)) if (row := place(name, target, kind, library))]
    if not found:
        known = is_public(declared) if declared else name in legacy_names()
        return [missing(name, kind or guess_kind(name), exceptions.advice(name))] if known else []
    row = min(found, key=lambda row: (row.proof != "compiled", row.proof == "compiled" and bool(row.since)))
    if row.hip == name and library.name == "device" and (not name.startswith("__") or row.kind == "macro"):
        return []
    if row.removed and (later := next((other for other in found if not other.removed), None)):
        return [row, later._replace(since=later.since or row.removed)]
    return by_release(row, library)


def excepted(rule: exceptions.Rule, library: Library) -> list[Row]:
    if not rule.hip:
        return [missing(rule.cuda, rule.kind, rule.note or exceptions.advice(rule.cuda))]
    # Such a macro is one that programs define and headers only test, or one that our copy of the library predates.
    is_switch = rule.kind == "macro" and rule.hip not in sdk.hip_ever(library)
    if rule.kind == "member" or is_switch or not rule.hip.isidentifier():
        return [Row(rule.cuda, rule.hip, rule.kind, proof="unchecked", note=rule.note)]
    row = place(rule.cuda, rule.hip, rule.kind, library)
    row = row or Row(rule.cuda, rule.hip, rule.kind, proof="unchecked")
    return by_release(row._replace(note=rule.note or row.note), library)


def paired(library: Library) -> list[Row]:
    rules = {name: rule for name, rule in exceptions.of(library.name).items() if rule.kind != "header"}
    taken = {rule.cuda for rule in exceptions.rules() if not rule.library.startswith("torch")}
    names = {*sdk.cuda(library), *legacy_names(), *(name for pairs in suggestions() for name in pairs)}
    rows = [row for rule in rules.values() for row in excepted(rule, library)]
    for name in sorted(names - taken):
        wanted = name.isidentifier() and not RULE_NAMES.fullmatch(name) and not exceptions.reason_to_skip(name)
        if wanted and owner(name) is library:
            rows += rows_for(name, library)
    return rows


def mismatch(row: Row, library: Library, comparison: signatures.Comparison) -> str:
    """How a function's HIP form differs from its CUDA form, if a call of the one would not do for the other."""
    cuda, hip = sdk.cuda(library).get(row.cuda), comparison.hip.get(row.hip)
    if row.cuda in exceptions.adapted() or exceptions.reason_to_accept(row.cuda):
        return ""
    if cuda and not hip and "CUdeviceptr" in str(cuda.signatures):
        return f"{row.hip}, of ROCm {row.since}, takes other parameters: a void* for each CUdeviceptr"
    count = sdk.parameter_counts(library.binding).get(row.hip)
    if cuda and not hip and count is not None and all(len(form.parameters) != count for form in cuda.signatures):
        return f"{row.hip} takes other parameters: {count} of them"
    # MIOpen is not modelled on cuDNN, so a function that cannot be compared cannot be trusted.
    if hip and hip.signatures and (comparison.uncovered(cuda, hip) if cuda else library.name == "cudnn"):
        return f"{row.hip} takes other parameters: ({signatures.spelt(hip.signatures[0])})"
    return ""


def compared(row: Row, library: Library, comparisons: dict[str, signatures.Comparison]) -> Row:
    """A function's row, for only the releases in which its parameters fit."""
    releases = [release for release in comparisons if row.applies(release)] or [inputs.MAIN_RELEASE]
    notes = {release: mismatch(row, library, comparisons[release]) for release in releases}
    if all(notes.values()):
        return missing(row.cuda, row.kind, notes[releases[-1]])
    if notes.get(inputs.OLDEST_RELEASE):
        return row._replace(since="7.0", note=f"Before ROCm 7, {notes[inputs.OLDEST_RELEASE]}")
    if notes.get(inputs.MAIN_RELEASE):
        return row._replace(removed="7.0", note=f"In ROCm 7, {notes[inputs.MAIN_RELEASE]}")
    return row


def tables() -> dict[str, list[Row]]:
    found = {library.name: paired(library) for library in LIBRARIES}
    types = {row.cuda: row.hip for rows in found.values() for row in rows if row.kind == "type" and row.hip}
    # api_deviceptr.h keeps it an integer.
    types |= dict.fromkeys(("CUdeviceptr", "CUdeviceptr_v2"), "unsigned long long")
    # The device functions are overloaded for many types, and the compatibility headers fill their gaps.
    for library in (library for library in LIBRARIES if library.name != "device"):
        comparisons = {
            release: signatures.Comparison(sdk.cuda(library), sdk.hip(library, release), types)
            for release in inputs.WITH_HEADERS
        }
        found[library.name] = [
            compared(row, library, comparisons) if row.kind == "function" and row.hip else row
            for row in found[library.name]
        ]
    return found
