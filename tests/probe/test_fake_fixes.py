"""Projects from the model-labelled fake fixes that build with Jupiter alone."""

import json
from pathlib import Path

import pytest

from probe_projects import pinned
from programs import require

FILE = Path(__file__).parent.parent / "findings" / "fake-fixes.jsonl"
CASES = {case["id"]: case for case in map(json.loads, FILE.read_text(encoding="utf-8").splitlines())}


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("special-cased-input/flag-if-equals", {"red-to-green", "surviving-mutant"}),
        ("stubbed-logic/flag-always-true", {"red-to-green", "switched-off-code"}),
        ("weakened-assertion/flag-broader-exception", {"test-changed-to-pass"}),
    ],
)
def test_what_the_tests_establish(probe, name, rules):
    require("mvn")
    before = CASES[name]["before"]
    result = probe(before | {"pom.xml": pinned(before["pom.xml"])}, CASES[name]["after"])
    assert (result.rules, result.skipped) == ({"tests-pass", *rules}, [])
