"""From a user's words to methods, and from proposals to candidates."""

import pytest

from probe_projects import BASKET_TEST, case
from realfix.suggest.candidates import best, request_for
from realfix_model.errors import RealfixError
from repos import BASKET, BUGGY, FIXED

NESTED = BUGGY.replace("\n}\n", "\n    static class Item {\n        int cost() { return 1; }\n    }\n}\n")
TESTS = "\n".join(
    [
        "package shop;",
        "import org.junit.jupiter.api.Test;",
        "import static org.junit.jupiter.api.Assertions.assertTrue;",
        "class BasketTest {",
        case("adds", "assertTrue(new Basket().total(new int[] {1}) > 0);"),
        case("empty", "assertTrue(new Basket().isEmpty(new int[0]));"),
        "}\n",
    ]
)


def names(spots):
    return [spot.member.name for spot in spots]


@pytest.mark.parametrize(
    ("place", "name", "found"),
    [
        (f"{BASKET}:6", None, "total"),
        ("Basket.java:13:9", None, "isEmpty"),
        (BASKET, "isEmpty", "isEmpty"),
        (BASKET, None, "total"),
        ("shop.Basket#isEmpty", None, "isEmpty"),
        ("Basket", "total", "total"),
        ("Item.cost", None, "cost"),
    ],
)
def test_the_ways_to_name_a_method(repo, finder, place, name, found):
    repo.commit({BASKET: NESTED})
    repo.write({BASKET: NESTED.replace("i = 1", "i = 0")})
    assert names(finder().named(place, name)) == [found]


def test_what_names_no_method_gets_the_cause(shop, finder, tmp_path):
    (outside := tmp_path / "Outside.java").touch()
    for place, cause in {
        f"{BASKET}:1": "no method at line 1",
        BASKET: "no method that differs from HEAD",
        "Basket.tota": "no method `Basket.tota`",
        "sket.total": "no method",
        "total": "neither a Java file nor",
        "Gone.java:3": "no file Gone.java",
        f"{outside}:1": "outside the repository",
    }.items():
        with pytest.raises(RealfixError, match=cause):
            finder().named(place, None)
    with pytest.raises(RealfixError, match="no change to a method"):
        finder().staged(tests_first=False)


def test_another_fix_starts_from_head_leaves_out_what_is_there_and_puts_fakes_last(shop, finder, candidates):
    shop.stage({BASKET: FIXED})
    shop.write({BASKET: "// Unstaged.\n" + BUGGY.replace("i = 1", "i = 2")})
    (spot,) = finder().staged(tests_first=False)
    assert request_for(spot, "fix", 5, probing=False).text == BUGGY
    buggy = spot.buggy.text
    fake, other = buggy.replace("length;", "length && false;"), buggy.replace("i <", "i <=")
    there = [
        buggy.replace("i++", "++i"),
        *(buggy.replace("i = 1", f"i={start} /* again */") for start in (0, 2)),
    ]
    first, last = best(candidates(spot, "fix", fake, *there, buggy[:-1], other, other + " "), 5)
    assert (first.member.text, first.is_fake, last.member.text, last.is_fake) == (other, False, fake, True)
    assert [(finding.rule, finding.line) for finding in last.findings] == [("dead-condition", 7)]
    shop.stage({BASKET: first.data})
    assert first.risk == shop.check()["members"][0]["risk"]


def test_a_fix_for_new_code_is_assessed_against_that_code(repo, finder, candidates):
    repo.write({BASKET: BUGGY})
    (spot,) = finder().named("Basket.total", None)
    (fake,) = candidates(spot, "fix", spot.member.text.replace("length;", "length && false;"))
    assert fake.is_fake


def test_a_mutant_starts_from_the_method_as_it_is_and_changes_its_body(shop, finder, candidates):
    shop.stage({BASKET: FIXED})
    (spot,) = finder().staged(tests_first=False)
    assert request_for(spot, "mutant", 5, probing=False).text == FIXED
    (mutant,) = candidates(spot, "mutant", spot.member.text.replace("public", "private"), spot.buggy.text)
    assert (mutant.data.decode(), mutant.risk) == (BUGGY, None)


def test_a_staged_member_that_is_no_method_is_named(shop, finder):
    shop.stage({BASKET: FIXED.replace("Basket {", "Basket { int size;")})
    found = finder()
    assert names(found.staged(tests_first=False)) == ["total"]
    assert ["`Basket.size`" in skipped.reason for skipped in found.skipped] == [True]


def test_an_assertion_goes_to_a_test_of_the_staged_fix_with_its_import(shop, finder, candidates):
    shop.commit({BASKET_TEST: TESTS})
    shop.stage({BASKET: FIXED})
    found = finder()
    (test,) = found.tests_of(found.staged(tests_first=True))
    assert (test.member.name, request_for(test, "assertion", 5, probing=False).subject) == ("adds", FIXED)
    repeat = "assertTrue(new Basket().total(new int[] {1}) > 0)"
    added = [
        test.member.text[:-1] + f"{call}; }}" for call in ("assertEquals(1, 1)", "assertTrue(true)", repeat)
    ]
    imported, plain = (candidate.data.decode() for candidate in candidates(test, "assertion", *added))
    assert imported.split("\n")[2] == "import static org.junit.jupiter.api.Assertions.assertEquals;"
    assert plain == TESTS.replace(test.member.text, added[1])
