"""How an edit relates to the tests that it is meant to turn green.

A fact that cannot be known is left out, and then counts as average rather than as false.
"""

import math
import re
from functools import lru_cache

from realfix_model.facts.edit import Edit, Facts, share
from realfix_model.failing import Context, FailingTest

_MOST_TESTS = 10
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_FAILURES = {
    "null": "NullPointer",
    "bounds": "OutOfBounds",
    "argument": "IllegalArgument|IllegalState",
    "cast": "ClassCast",
    "text": "ComparisonFailure",
    "value": "expected:? ?<",
    "number": r"expected:? ?<-?\d",
    "assertion": "Assertion",
    "no exception": r"(?i)(expect|should).{0,40}(exception|throw|fail)",
}


def context_facts(edit: Edit, context: Context) -> dict[str, float]:
    if not context.tests:
        return {}
    tests = _summary(context.tests)
    facts = dict(_closeness(edit, context.owner, tests))
    if tests.sources:
        facts.update(_source_facts(edit, context.owner, tests))
    if tests.messages:
        facts.update(_failure_facts(edit, tests))
    return facts


class _Tests:
    def __init__(self, tests: tuple[FailingTest, ...]) -> None:
        self.count = len(tests)
        self.class_count = len({test.name.partition("::")[0] for test in tests})
        self.read = tests[:_MOST_TESTS]
        self.classes = " ".join(test.name.partition("::")[0].rpartition(".")[2] for test in self.read)
        self.name_words = _words(" ".join(test.name.rpartition("::")[2] for test in self.read)) - {"test"}
        self.sources = " ".join(test.source for test in self.read).strip()
        self.source_words = _words(self.sources)
        self.messages = " ".join(test.message or "" for test in self.read).strip()
        self.message_words = _words(self.messages)
        self.fails = {kind: bool(re.search(pattern, self.messages)) for kind, pattern in _FAILURES.items()}


_summary = lru_cache(maxsize=4)(_Tests)


def _closeness(edit: Edit, owner: str, tests: _Tests) -> Facts:
    """A fix far from what the test is about tends to treat a symptom."""
    if top_class := owner.partition(".")[0]:
        yield "tests its class", top_class in tests.classes
        yield (
            "class in the test's name",
            _overlap(_words(top_class), _words(tests.classes) | tests.name_words),
        )
    yield "member in the test's name", _overlap(_words(_name(edit)), tests.name_words)
    yield "test's name in the member", _overlap(tests.name_words, _member_words(edit))
    for sign, words in _edit_words(edit).items():
        yield f"{sign}words in the test's name", bool(words & tests.name_words)


def _source_facts(edit: Edit, owner: str, tests: _Tests) -> Facts:
    yield "test size", math.log1p(len(tests.sources) / len(tests.read))
    yield "assertions", math.log1p(tests.sources.count("assert") / len(tests.read))
    yield "test expects a throw", bool(re.search("catch|expected ?=|assertThrows", tests.sources))
    yield "test calls the member", f"{_name(edit)}(" in tests.sources
    if owner:
        yield "test uses the class", owner.partition(".")[0] in tests.sources
    for sign, words in _edit_words(edit).items():
        yield f"{sign}words in the test", share(len(words & tests.source_words), len(words) + 1)
    gained = edit.surplus["+"]
    literals = {text for sort, text in gained if sort in ("number", "string", "character")} - {"0", "1"}
    yield "+literal of the test", any(literal in tests.sources for literal in literals)


def _failure_facts(edit: Edit, tests: _Tests) -> Facts:
    fails = tests.fails
    yield "failing tests", math.log(tests.count)
    yield "several fail", tests.count > 1
    yield "failing classes", math.log(tests.class_count)
    yield from ((f"fails on {kind}", does) for kind, does in fails.items())
    yield "message in the member", _overlap(tests.message_words, _member_words(edit))
    for sign, words in _edit_words(edit).items():
        yield f"{sign}words in the message", bool(words & tests.message_words)
    gained = {text for _, text in edit.surplus["+"]}
    added = edit.new.types - edit.old.types
    wants_throw = fails["no exception"] or "catch" in tests.sources
    for remedy, given, called_for in (
        ("null test", "null" in gained, fails["null"]),
        ("throw", "throw_statement" in added, wants_throw),
    ):
        yield f"{remedy} called for and given", called_for and given
        yield f"{remedy} called for, not given", called_for and not given
        yield f"{remedy} not called for", given and not called_for
    yield "bound for a bounds error", fails["bounds"] and bool(gained & {"<", "<=", ">", ">="})
    yield "catch for a crash", not fails["assertion"] and "catch_clause" in added
    yield "return for a crash", not fails["assertion"] and "return_statement" in added


def _name(edit: Edit) -> str:
    root = edit.diff.after or edit.diff.before
    name = root.child("name") if root else None
    return name.label if name else "?"


def _edit_words(edit: Edit) -> dict[str, set[str]]:
    return {
        sign: _words(" ".join(text for sort, text in surplus if sort not in ("other", "modifier")))
        for sign, surplus in edit.surplus.items()
    }


def _member_words(edit: Edit) -> set[str]:
    return _words(" ".join(text for _, text in edit.old.words))


def _words(text: str) -> set[str]:
    return {word.lower() for word in _WORD.findall(text)}


def _overlap(words: set[str], others: set[str]) -> float:
    return share(len(words & others), len(words))
