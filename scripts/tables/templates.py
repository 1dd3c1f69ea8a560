"""Decides the rows of the C++ libraries, which keep their names inside a namespace."""

import functools
import re
from pathlib import Path

from . import declarations, exceptions, inputs, sdk
from .declarations import Declarations
from .libraries import TEMPLATE_HEADERS, includes
from .rows import Row, missing

NAMESPACES = {"cub": "hipcub", "thrust": "thrust", "cooperative-groups": "cooperative_groups"}
PRIVATE = re.compile(r"detail|internal|/agent/|/dispatch/|/specializations/|/tuning/|/kernels/")
# CUB's building blocks, which are in its namespace but not in its manual.
CUB_INTERNAL = re.compile(r"cub::(_|Agent|Dispatch)|\w+::\w+::")


def public_headers(folder: str) -> list[str]:
    roots = [inputs.unpacked("cccl2"), inputs.unpacked("cccl3")]
    paths = {
        path.relative_to(root).as_posix() for root in roots for path in (root / folder).rglob("*") if path.is_file()
    }
    return sorted(path for path in paths if not PRIVATE.search(path) and not re.search(r"/__|cmake", path))


@functools.cache
def cuda_names(name: str) -> Declarations:
    source = includes("cub/cub.cuh" if name == "cub" else "cooperative_groups.h cooperative_groups/reduce.h")
    source += includes("" if name == "cub" else "cooperative_groups/scan.h cooperative_groups/memcpy_async.h")
    found: Declarations = {}
    for cccl, cuda in (("cccl2", "cuda12"), ("cccl3", "cuda13")):
        roots = [inputs.unpacked(label) for label in dict.fromkeys((cccl, cuda, "cuda13"))]
        found |= declarations.read(source, roots, [*sdk.AS_NVCC, "-D__CUDACC_VER_MAJOR__=12", "-D__NVCC__"])
    return found


def dated(row: Row, in_oldest: bool, in_main: bool) -> Row:
    since, removed = sdk.span(in_oldest, in_main, exceptions.releases_with(row.hip))
    note = exceptions.advice(row.cuda) if removed else ""
    return row._replace(since=since, removed=removed, proof="compiled", note=note)


def header_row(cuda: str, hip: str) -> Row | None:
    """None if neither release has the header."""
    old, new = (Path(inputs.rocm(release), "include", hip).is_file() for release in inputs.WITH_HEADERS)
    return dated(Row(cuda, hip, "header"), old, new) if old or new else None


def namespace_rows(name: str) -> list[Row]:
    namespace = name.replace("-", "_")
    old, new = (sdk.read_hip(TEMPLATE_HEADERS[name], release) for release in inputs.WITH_HEADERS)
    hip = old | new
    rows = []
    for cuda, declared in cuda_names(name).items():
        if cuda.startswith(f"{namespace}::") and not CUB_INTERNAL.match(cuda) and not PRIVATE.search(declared.file):
            target = NAMESPACES[name] + cuda.removeprefix(namespace)
            if target in hip:
                rows.append(dated(Row(cuda, target, declared.kind), target in old, target in new))
            elif "::_" not in cuda:
                rows.append(missing(cuda, declared.kind, exceptions.advice(cuda)))
        # Projects define macros such as CUB_CHECK themselves, so one that HIP lacks is not reported.
        elif re.match("CUB_(?!VERSION$)", cuda) and declared.body and f"HIP{cuda}" in hip and cuda not in hip:
            rows.append(dated(Row(cuda, f"HIP{cuda}", "macro"), f"HIP{cuda}" in old, f"HIP{cuda}" in new))
    return rows


def cub_headers() -> list[Row]:
    # hipCUB's single headers need others that CUB's bring in by themselves, so all become the whole library.
    return [Row(path, "hipcub/hipcub.hpp", "header", proof="compiled") for path in public_headers("cub") if "." in path]


def thrust_headers() -> list[Row]:
    rows = []
    for path in public_headers("thrust"):
        row = header_row(path, path.replace("/cuda/", "/hip/"))
        if not row:
            rows.append(missing(path, "header", exceptions.advice(path)))
        elif row.hip != path or row.since or row.removed:
            rows.append(row)
    return rows


def libcudacxx_headers() -> list[Row]:
    """Each is listed, because a row for the whole of cuda/ would catch a project's own folder of that name."""
    paths = [path for path in public_headers("cuda") if path.count("/") == 1 and "." not in path]
    return [missing(path, "header", exceptions.advice(path)) for path in [*paths, "cuda/std/"]]


def table(name: str) -> list[Row]:
    rows = thrust_headers() if name == "thrust" else namespace_rows(name)
    rows += cub_headers() if name == "cub" else []
    rules = exceptions.of(name)
    rows = [row for row in rows if row.cuda not in rules and not exceptions.reason_to_skip(row.cuda)]
    for rule in rules.values():
        if rule.kind != "header":
            row = Row(rule.cuda, rule.hip, rule.kind, proof="compiled", note=rule.note)
            rows.append(row if rule.hip else missing(rule.cuda, rule.kind, rule.note))
    return rows
