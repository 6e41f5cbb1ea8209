import json

import pytest

from realfix.cli.patches import _danger
from realfix.report import Finding, Report
from repos import BASKET, BUGGY, FIXED


@pytest.fixture
def candidates(shop):
    for name, text in {
        "zero": FIXED,
        "bound": BUGGY.replace("i < ", "i <= "),
        "none": f"// c\n{BUGGY}",
    }.items():
        shop.write({BASKET: text})
        shop.git("diff", f"--output=../{name}.patch")
    shop.write({BASKET: BUGGY})
    return shop


def test_a_file_and_standard_input_give_the_staged_report(candidates):
    from_file = candidates.check("../zero.patch")
    text = (candidates.root / "../zero.patch").read_text()
    from_input = json.loads(candidates.realfix("check", "--format=json", "-", input=text).stdout)
    candidates.stage({BASKET: FIXED})
    assert from_file == from_input == candidates.check()
    assert [member["name"] for member in from_file["members"]] == ["Basket.total"]


def test_candidates_are_listed_safest_first_and_a_bad_one_hides_none(candidates):
    names = ["../none.patch", "../zero.patch", "../missing.patch", "../bound.patch"]
    result = candidates.realfix("check", "--format=json", *names)
    reports = [json.loads(line) for line in result.stdout.splitlines()]
    assert reports[0]["risk"] <= reports[1]["risk"]
    assert (reports[2]["patch"], reports[2]["risk"]) == ("../none.patch", None)
    assert result.returncode == 2
    assert "`../missing.patch` is neither a patch file" in result.stderr


def test_the_text_ends_with_the_ranking(candidates):
    lines = candidates.realfix("check", "../none.patch", "../zero.patch").stdout.splitlines()
    assert [line.split()[:2] for line in lines[-2:]] == [["1.", "../zero.patch"], ["2.", "../none.patch"]]


def test_a_warning_outweighs_the_risk():
    warned = Report(0.1, findings=[Finding("dead-condition", "warning", BASKET, 1, 1, "")])
    assert _danger(Report(0.9)) < _danger(warned)


def test_a_patch_that_does_not_apply_is_one_line(candidates):
    candidates.commit({BASKET: BUGGY.replace("i = 1", "i = 2")})
    result = candidates.realfix("check", "../zero.patch")
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert result.stderr.startswith("realfix: ../zero.patch: line 5: hunk 1 (@@ -3,7 +3,7 @@) of src/")
