"""Originals and rewrites are compiled and run, in one batch."""

from collections import defaultdict
from random import Random

import pytest

from realfix_model.evaluation.respellings import KNOWN, UNKNOWN
from realfix_model.java.canonical.forms import exact_form
from realfix_model.java.rewrites.code import Code
from realfix_model.java.rewrites.variants import REWRITES, spelling_of, variants
from realfix_model.java.snippets import parse_member
from running_java import FIELDS, Writer, behaviours

METHODS = 100


class IgnoresNan(Code):
    def has_opposite(self, comparison):
        return comparison.type == "binary_expression" and comparison.children[1].label in (
            "<",
            "<=",
            ">",
            ">=",
        )


class IgnoresPromotion(Code):
    def chooses_plainly(self, first, second, target):
        return True


class IgnoresOrder(Code):
    def _ignores(self, operand, other):
        return True


RECKLESS = {
    IgnoresNan: ["reversed if-else", "boolean exchange"],
    IgnoresPromotion: ["conditional to if", "if to conditional"],
    IgnoresOrder: ["divided infix", "mirrored comparison"],
}


def is_refactoring(before, after):
    old, new = (exact_form(parse_member(text).tree, FIELDS).hash for text in (before, after))
    return old == new


def pairs_by_kind(seeds):
    pairs = defaultdict(list)
    for seed in seeds:
        random = Random(seed)
        method = Writer(random).method()
        if not (spelling := spelling_of(method)):
            continue
        found = [(name, spelling.rewritten(rewrite, random)) for name, rewrite in REWRITES.items()]
        rewrite = random.choice([*KNOWN.values(), *UNKNOWN.values()])
        found += [("respelling", spelling.rewritten(rewrite, random)), ("renaming", spelling.renamed(random))]
        found += [("several", variant) for variant in variants(method, 2, random)]
        for reckless, names in RECKLESS.items():
            for rewrite in map((REWRITES | KNOWN).get, names):
                places = list(rewrite(code := reckless(parse_member(method))))
                safe = {code.text(code.root, place) for place in spelling.places(rewrite)}
                unsafe = sorted({code.text(code.root, place) for place in places} - safe)
                found += [(reckless, text) for text in random.sample(unsafe, min(1, len(unsafe)))]
        for kind, text in found:
            if text:
                pairs[kind].append((method, text))
    return pairs


@pytest.fixture(scope="module")
def pairs():
    return pairs_by_kind(range(METHODS))


@pytest.fixture(scope="module")
def differs(pairs, tmp_path_factory):
    methods = (method for some in pairs.values() for pair in some for method in pair)
    digests = behaviours(methods, tmp_path_factory.mktemp("java"))
    return lambda pair: digests[pair[0]] != digests[pair[1]]


@pytest.mark.parametrize("kind", [*REWRITES, "renaming", "respelling", "several"])
def test_a_rewrite_keeps_the_behaviour(kind, pairs, differs):
    assert sum(before != after for before, after in pairs[kind]) >= 10
    assert list(filter(differs, pairs[kind])) == []


@pytest.mark.parametrize("reckless", RECKLESS)
def test_a_rewrite_without_its_guard_is_caught_and_is_no_refactoring(reckless, pairs, differs):
    wrong = list(filter(differs, pairs[reckless]))
    assert wrong
    assert [pair for pair in wrong if is_refactoring(*pair)] == []


@pytest.mark.parametrize("kind", [*REWRITES, "renaming"])
def test_a_rewrite_is_nearly_always_proved_a_refactoring(kind, pairs):
    assert sum(is_refactoring(*pair) for pair in pairs[kind]) >= 0.9 * len(pairs[kind])
