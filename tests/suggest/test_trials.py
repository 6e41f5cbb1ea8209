"""Suggestions under real Maven."""

import pytest

from probe_projects import BASKET, BASKET_TEST, BUGGY, FIXED, case, jupiter, pom
from programs import require
from realfix.probe.processes import Monitor
from realfix.probe.settings import ProbeSettings
from realfix.suggest.candidates import best
from realfix.suggest.trials import tried


@pytest.fixture
def ranked(repo, finder, candidates, monkeypatch):
    """The name and result of each edit to a method, in the order in which they are offered."""
    require("mvn")
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1")

    def rank(method, kind, old, edits):
        status = repo.git("status", "--porcelain").stdout
        (spot,) = finder().named(method, None)
        texts = {spot.member.text.replace(old, edit): edit for edit in edits}
        made = candidates(spot, kind, *texts)
        results = best(tried(spot.file.change, spot, kind, made, ProbeSettings(), Monitor(), {}), len(edits))
        assert repo.git("status", "--porcelain").stdout == status
        return [(texts[result.member.text], result.trial.result) for result in results]

    return rank


def test_assertions_that_catch_something_come_first_and_those_that_do_not_compile_go(repo, ranked):
    test = case("fits", "assertTrue(Basket.fits(1)); /**/")
    repo.commit({"pom.xml": pom(), BASKET: BUGGY, BASKET_TEST: jupiter(test)})
    repo.write({BASKET: FIXED})
    wanted = [
        ("assertTrue(Basket.fits(2));", "catches-old-code"),
        ("assertFalse(Basket.fits(3));", "catches-mutant"),
        ("assertEquals(5, Basket.postage(1));", "passes"),
        ("assertTrue(Basket.fits(9));", "fails"),
    ]
    edits = ["assertTrue(Basket.holds(1));", *reversed(dict(wanted))]
    assert ranked("BasketTest.fits", "assertion", "/**/", edits) == wanted


def test_a_fix_that_mends_the_failing_test_comes_first(repo, ranked):
    test = case("total", "assertEquals(6, Basket.total(2, 3));")
    repo.commit({"pom.xml": pom(), BASKET: BUGGY, BASKET_TEST: jupiter(test)})
    assert ranked("Basket.total", "fix", "+", ["-", "&&", "*"]) == [("*", "passes"), ("-", "fails")]
