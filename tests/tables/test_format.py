"""The committed tables are in the form that mappings/README.md describes, and hold nothing dangerous."""

import itertools
import re
from collections import defaultdict

import pytest
from table_support import ADAPTERS, NAMES, PORTS

from scripts.tables import inputs, sdk
from scripts.tables.__main__ import generate
from scripts.tables.rows import Row, render

KINDS = {"function", "type", "constant", "macro", "member", "namespace", "header"}
RELEASES = sdk.RELEASES
ROWS = [row for rows in NAMES.values() for row in rows]


@pytest.mark.parametrize("library", NAMES)
def test_a_table_is_normalized(library):
    committed = (inputs.MAPPINGS / "names" / f"{library}.tsv").read_bytes()
    assert committed.decode() == render(Row._fields, NAMES[library])


@pytest.mark.parametrize("header", ADAPTERS)
def test_a_table_of_adapters_is_sorted_and_explains_what_differs(header):
    names = [port.cuda for port in ADAPTERS[header]]
    assert names == sorted(set(names))
    assert [port for port in ADAPTERS[header] if (port.fidelity == "exact") == bool(port.note)] == []
    elsewhere = {port.cuda for other, ports in PORTS.items() if other != header for port in ports}
    assert elsewhere & set(names) == set()


def is_consistent(row):
    if row.kind not in KINDS or not {row.since, row.removed} <= {"", *RELEASES}:
        return False
    if row.status == "none":
        return not row.hip and not row.proof
    return row.status in ("supported", "deprecated") and row.proof in ("compiled", "unchecked") and bool(row.hip)


def test_the_cells_of_each_row_agree():
    assert [row for row in ROWS if not is_consistent(row)] == []


def test_each_row_that_is_reported_says_what_to_do():
    reported = [row for row in ROWS if row.status != "supported" or (row.removed and row.cuda == row.hip)]
    assert [row.cuda for row in reported if len(re.sub(r"^ROCm deprecates \w+\.", "", row.note)) < 15] == []


def test_one_row_at_most_applies_to_a_name():
    rows = defaultdict(list)
    for library, table in NAMES.items():
        for row in table:
            rows[library if library.startswith("torch") else "", row.cuda].append(row)
    pairs = (pair for same in rows.values() for pair in itertools.combinations(same, 2))
    assert [a.cuda for a, b in pairs if any(a.applies(release) and b.applies(release) for release in RELEASES)] == []


def test_nothing_becomes_fnuz():
    targets = [*ROWS, *(port for ports in ADAPTERS.values() for port in ports)]
    assert [row.cuda for row in targets if re.search(r"(?i)fnuz|^miopenB?Float8$", row.hip)] == []


def test_no_target_is_translated_again():
    moved = {
        row.cuda for library, rows in NAMES.items() for row in rows if row.hip != row.cuda and row.kind != "header"
    }
    assert [row for row in ROWS if row.hip in moved and row.hip != row.cuda and row.kind != "header"] == []


def test_a_missing_name_is_unmistakably_nvidias_and_not_in_rocm():
    missing = {row.cuda for row in ROWS if row.status == "none" and row.kind not in ("header", "member")}
    nvidias = r"(?i)(make_|is_|pfn_)?(cu|nv|nccl|__)|atomic\w+_(block|system)|h2?tanh|make_bfloat162|\w+4_(16|32)a"
    assert {name for name in missing if not re.match(nvidias, name)} == {"libraryPropertyType", "libraryPropertyType_t"}
    headers = (path for path in (inputs.rocm() / "include/hip").rglob("*.h") if "nvidia" not in str(path))
    assert missing & {word for path in headers for word in sdk.words(path.read_text("latin-1"))} == set()


@pytest.mark.slow
def test_regeneration_reproduces_the_committed_tables():
    assert [name for name, text in generate().items() if (inputs.MAPPINGS / name).read_text() != text] == []


def test_a_toolkit_exports_only_what_a_translation_merely_renames():
    lines = (inputs.MAPPINGS / "linkable.tsv").read_text().splitlines()
    exported = {tuple(line.split("\t")[1:]) for line in lines[lines.index("# library\tcuda\thip") + 1 :]}
    differing = {port.cuda for ports in PORTS.values() for port in ports if port.fidelity != "exact"}
    renamed = {(row.cuda, row.hip) for row in ROWS if row.proof == "compiled" and row.cuda not in differing}
    # The tables' hipHostMalloc takes a third argument, which C++ fills in and a jump does not.
    assert exported - renamed == {("cudaMallocHost", "hipMallocHost")}
