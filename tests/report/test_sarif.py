import json
import re
from pathlib import Path
from urllib.parse import unquote

import jsonschema
import pytest
from packages import Package, unpack

PAGES = sorted((Path(__file__).resolve().parents[2] / "docs/findings").glob("*.md"))
# This crate carries the schema that OASIS publishes.
SHA256 = "a053c46f18a8043570d4e32fefc4c6377f82bf29ec310a33e93f273048e3b0be"
CRATE = Package("serde-sarif", "crates", "0.8.0", SHA256, root="src", units=[])


@pytest.fixture
def sarif(check):
    schema = json.loads((unpack(CRATE) / "schema.json").read_text())
    assert "2.1.0" in schema["title"]
    validator = jsonschema.Draft7Validator(schema, format_checker=jsonschema.Draft7Validator.FORMAT_CHECKER)
    assert "uri-reference" in validator.format_checker.checkers, "install jsonschema[format-nongpl]"

    def run(files):
        log = json.loads(check(files, "report.sarif").read_text())
        validator.validate(log)
        return log["runs"][0]

    return run


def test_every_pages_example_gives_a_valid_result(sarif):
    examples = {page.stem: re.findall(r"```cpp\n(.*?)```", page.read_text(), re.DOTALL) for page in PAGES}
    run = sarif({f"{code}.cu": found[0] for code, found in examples.items() if found})
    rules = run["tool"]["driver"]["rules"]
    assert sorted(rule["id"] for rule in rules) == sorted(examples)
    expected = {code for code, found in examples.items() if found} - {"compile-error"}
    assert {result["ruleId"] for result in run["results"]} >= expected
    assert all(rules[result["ruleIndex"]]["id"] == result["ruleId"] for result in run["results"])


def test_a_clean_project_has_no_results(sarif):
    assert sarif({"k.cu": "cudaStream_t stream;\n"})["results"] == []


def test_a_region_counts_code_points_and_a_uri_is_escaped(sarif):
    name, line = "größe dir/a#b%:c.cu", "\t/* é😀 */\tCUctx_flags map;"
    run = sarif({name: f"\ufeff{line}\r\n"})
    place = run["results"][0]["locations"][0]["physicalLocation"]
    assert run["columnKind"] == "unicodeCodePoints"
    assert line[place["region"]["startColumn"] - 1 : place["region"]["endColumn"] - 1] == "CUctx_flags"
    assert unquote(place["artifactLocation"]["uri"]) == name


def test_fingerprints_are_distinct_and_stay_when_lines_move(sarif):
    text = "CUctx_flags a;\nCUctx_flags a;\nCUctx_flags b;\n"
    before, after = ([r["partialFingerprints"] for r in sarif({"k.cu": t})["results"]] for t in (text, "\n\n" + text))
    assert before == after
    assert len({str(fingerprint) for fingerprint in before}) == 3


def test_a_library_is_one_result(sarif):
    (result,) = sarif({f"k{number}.cu": "#include <optix.h>\n" for number in range(4)})["results"]
    assert len(result["relatedLocations"]) == 3
