"""Whole Maven and Gradle projects in real repositories. They are model-written and model-labelled."""

import json
from contextlib import closing
from pathlib import Path

import pytest

from fakes import SHOP, TILL, TILL_TEST, edited
from realfix.changes import from_git
from realfix.changes.repository import Repository
from realfix.findings.run import find_fakes
from realfix.members import parse_change
from realfix_model.progress import silent

LINES = Path(__file__).with_name("fake-fixes.jsonl").read_text(encoding="utf-8").splitlines()
CASES = [json.loads(line) for line in LINES]
SPECIAL_CASE = edited("long gross =", "if (cents == 199 && quantity == 15) return 2686;\nlong gross =")


def staged_findings(repo):
    with closing(Repository(repo.root)) as repository:
        change = from_git.staged(repository)
        findings, skipped = find_fakes(change, parse_change(change, silent), silent)
    assert not skipped
    return findings


def as_saved_on_windows(files):
    return {path: "\ufeff" + text.replace("\n", "\r\n") for path, text in files.items() if text}


@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_a_labelled_project(repo, case):
    repo.commit(case["before"])
    repo.stage(case["after"])
    findings = staged_findings(repo)
    if case["expect"] == "quiet":
        assert findings == []
    else:
        first, last = case["at"].get("lines", (1, 1))
        marked = [
            each
            for each in findings
            if each.path == case["at"]["path"] and each.line <= last and each.end_line >= first
        ]
        assert {(each.rule, each.severity) for each in marked} == {(case["kind"], "warning")}
    repo.stage(as_saved_on_windows(case["after"]))
    assert staged_findings(repo) == findings


def test_a_test_is_found_under_any_name_and_whatever_the_settings_of_git(repo):
    path = "src/test/java/Ávila shop/Checkout.java"
    repo.commit({TILL: SHOP[TILL], path: SHOP[TILL_TEST]})
    for setting in (("color.ui", "always"), ("grep.patternType", "perl"), ("grep.lineNumber", "true")):
        repo.git("config", *setting)
    repo.stage(SPECIAL_CASE)
    [finding] = staged_findings(repo)
    assert (finding.severity, finding.related[0].path) == ("warning", path)


def test_the_committed_test_counts_and_not_the_saved_one(repo):
    repo.commit(SHOP)
    repo.stage(SPECIAL_CASE)
    repo.write({TILL_TEST: "class TillTest {}"})
    assert [finding.related[0].path for finding in staged_findings(repo)] == [TILL_TEST]


@pytest.mark.parametrize(("name", "rules"), [("TillChecks", ["disabled-test"]), ("TillTests", [])])
def test_a_class_renamed_out_of_surefires_sight(repo, name, rules):
    repo.commit(SHOP)
    repo.stage(
        {TILL_TEST: None, TILL_TEST.replace("TillTest", name): SHOP[TILL_TEST].replace("TillTest", name)}
    )
    assert [finding.rule for finding in staged_findings(repo)] == rules


def test_a_fake_does_not_hide_behind_a_move(repo):
    repo.commit(SHOP)
    moved = TILL.replace("shop/", "shop/money/")
    repo.stage({TILL: None, moved: SPECIAL_CASE[TILL]})
    assert [(finding.rule, finding.path) for finding in staged_findings(repo)] == [
        ("special-cased-input", moved)
    ]


def test_a_changed_resource_may_explain_an_expectation(repo):
    repo.commit(SHOP)
    repo.stage(edited("south, 55", "south, 60") | {"src/main/resources/rates.csv": "south,60"})
    assert [finding.severity for finding in staged_findings(repo)] == ["information"]


def test_a_pom_that_does_not_parse_is_skipped_and_costs_nothing_else(repo):
    repo.commit(SHOP)
    repo.stage(SPECIAL_CASE | {"pom.xml": "<project>\n<oops></project>"})
    report = repo.check()
    assert "special-cased-input" in [finding["rule"] for finding in report["findings"]]
    assert [(each["path"], "line 2" in each["reason"]) for each in report["skipped"]] == [("pom.xml", True)]
