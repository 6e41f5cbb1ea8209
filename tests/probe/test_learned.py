"""Learned mutants, with a test command that needs no JVM."""

import json
import sys

import pytest

from realfix.probe.learned import learned_mutants
from realfix_model.java.members import JavaFile
from realfix_model.java.pairing import FilePair, changed_members
from repos import BASKET, BUGGY, FIXED

LENIENT = """open("TEST-a.xml", "w").write('<testcase classname="T" name="t"/>')"""


def test_only_new_edits_to_the_fixs_own_lines_are_kept():
    (change,) = changed_members([FilePair(BASKET, JavaFile(BUGGY), JavaFile(FIXED))])
    edits = [
        ("i = 0", "i = 1"),  # the old code
        ("i++", "++i"),
        ("+=", "-="),
        ("public", "private"),
        ("prices.length", "total"),
        ("prices.length", "(total)"),
    ]
    texts = [change.after.text.replace(*edit) for edit in edits]
    saved = FIXED.replace("\n", "\r\n").encode()
    (mutant,) = learned_mutants(change, saved, lambda member, count: texts)
    assert (mutant.line, mutant.text) == (6, saved.replace(b"i < prices.length", b"i < total"))


@pytest.mark.parametrize("padding", [0, 200])
def test_a_probe_tries_them_on_request_or_says_why_it_cannot(repo, padding):
    def basket(code):
        return f"class Basket {{ void add(Item item) {{ {'count(); ' * padding}{code} }} }}"

    settings = f"[probe]\ncommand = '\"{sys.executable}\" -S run.py'\nlearned = true\n"
    repo.commit({BASKET: basket("items.add(item);"), "run.py": LENIENT, "realfix.toml": settings})
    repo.stage({BASKET: basket("check(item); items.add(item); changed();")})
    report = json.loads(repo.realfix("probe", "--no-coverage", "--format", "json").stdout)
    survivors = [found["message"] for found in report["findings"] if found["rule"] == "surviving-mutant"]
    assert any("from the generator" in message for message in survivors) == (not padding)
    assert ["tokens" in skipped["reason"] for skipped in report["skipped"]] == [True] * bool(padding)
