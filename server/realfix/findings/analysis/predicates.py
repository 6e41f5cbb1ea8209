"""What an assertion says, in one form for JUnit, TestNG, AssertJ, Truth, Hamcrest and Mockito."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from realfix.findings.analysis.syntax import words
from realfix.findings.analysis.terms import (
    COMPARISONS,
    FALSE,
    NOTHING,
    NULL,
    TRUE,
    Term,
    call,
    constant,
    negated,
)
from realfix_model.java.syntax import MIRRORED, OPPOSITES

_RELATIONS = {
    "==": "isEqualTo equalTo is equals isSameAs isSameInstanceAs sameInstance isCloseTo closeTo"
    " isEqualByComparingTo comparesEqualTo containsExactlyElementsOf containsExactlyElementsIn",
    "!=": "isNotEqualTo isNotSameAs isNotSameInstanceAs",
    ">": "isGreaterThan greaterThan",
    ">=": "isGreaterThanOrEqualTo greaterThanOrEqualTo isAtLeast",
    "<": "isLessThan lessThan",
    "<=": "isLessThanOrEqualTo lessThanOrEqualTo isAtMost",
    "instanceof": "isInstanceOf instanceOf isA isExactlyInstanceOf",
    "contains": "containsString hasItem hasItems containsAtLeast containsKey containsKeys hasKey contains",
    "!contains": "doesNotContain doesNotContainKey",
    "startsWith": "startsWith",
    "endsWith": "endsWith",
    "matches": "matches matchesPattern matchesRegex containsPattern containsMatch",
    "resembles": "isEqualToIgnoringCase equalToIgnoringCase equalsIgnoreCase isEqualToIgnoringWhitespace"
    " equalToIgnoringWhiteSpace containsIgnoringCase",
}
_RELATION_OF = {name: relation for relation, names in _RELATIONS.items() for name in names.split()}
_OF_LISTS = (
    dict.fromkeys(words("containsExactly arrayContaining"), "==")
    | dict.fromkeys(words("containsExactlyInAnyOrder containsInAnyOrder containsOnly"), "permutes")
    | dict.fromkeys(words("isIn isAnyOf oneOf isOneOf containsAnyOf anyOf either satisfiesAnyOf"), "either")
)
_ZERO = constant(0)
_FIXED = {
    "isTrue": ("==", TRUE), "isFalse": ("==", FALSE), "isNull": ("==", NULL), "nullValue": ("==", NULL),
    "isNotNull": ("!=", NULL), "notNullValue": ("!=", NULL),
    "isZero": ("==", _ZERO), "isOne": ("==", constant(1)),
    "isNotZero": ("!=", _ZERO), "isPositive": (">", _ZERO), "isNegative": ("<", _ZERO),
    "isNotNegative": (">=", _ZERO), "isNotPositive": ("<=", _ZERO),
}  # fmt: skip
# Each of these says its other name's thing about a part of the subject.
_OF_PARTS = {
    "hasSize": ("size", "isEqualTo"), "hasLength": ("size", "isEqualTo"), "isEmpty": ("size", "isZero"),
    "empty": ("size", "isZero"), "isNotEmpty": ("size", "isNotZero"), "isNotBlank": ("size", "isNotZero"),
    "hasSizeGreaterThan": ("size", "isGreaterThan"), "hasSizeGreaterThanOrEqualTo": ("size", "isAtLeast"),
    "hasSizeLessThan": ("size", "isLessThan"), "hasSizeLessThanOrEqualTo": ("size", "isAtMost"),
    "hasMessage": ("getMessage", "isEqualTo"), "withMessage": ("getMessage", "isEqualTo"),
    "hasMessageContaining": ("getMessage", "contains"), "withMessageContaining": ("getMessage", "contains"),
    "hasMessageStartingWith": ("getMessage", "startsWith"), "hasToString": ("toString", "isEqualTo"),
    "isPresent": ("size", "isNotZero"), "hasValue": ("get", "isEqualTo"),
}  # fmt: skip


class Predicate(NamedTuple):
    """`relation` is a comparison or a word such as `contains`, `throws` or `called`. `!` negates a word."""

    subject: Term
    relation: str
    expected: Term = NOTHING
    tolerance: float = 0
    times: tuple[float, float] = (1, 1)

    def negated(self) -> "Predicate":
        if self.expected.kind == "bool" and self.relation == "==":
            return self._replace(expected=negated(self.expected))
        word = self.relation[1:] if self.relation[0] == "!" else f"!{self.relation}"
        return self._replace(relation=OPPOSITES.get(self.relation, word))


def compared(subject: Term, relation: str, expected: Term, tolerance: float = 0) -> list[Predicate]:
    """The side that is more like a plain value is the expected one, whichever came first."""
    if relation in COMPARISONS and _plainness(subject) > _plainness(expected):
        subject, relation, expected = expected, MIRRORED[relation], subject
    if expected.kind == "bool" and relation in ("==", "!="):
        return holding(subject if expected.name == (relation == "==") else negated(subject))
    if subject.is_call("size") and (relation, expected) in ((">", _ZERO), (">=", constant(1))):
        relation, expected = "!=", _ZERO
    if relation == "==" and _is_empty(expected):
        subject, expected = call("size", subject), _ZERO
    return [Predicate(subject, relation, expected, tolerance)]


def _is_empty(value: Term) -> bool:
    if value.kind == "call":
        return value.is_data and value.name.startswith(("empty", "of")) and len(value.parts) == 1
    return value == constant("") or (value.kind == "list" and not value.parts)


def _plainness(term: Term) -> int:
    return term.is_constant + term.is_data + (term.kind != "call") + (term.kind != "new" or bool(term.parts))


def holding(condition: Term) -> list[Predicate]:
    return [predicate for clause in condition.split("&&") for predicate in _clause(clause)]


def _clause(term: Term) -> list[Predicate]:
    if term.is_op("!"):
        return [predicate.negated() for predicate in _clause(term.parts[0])]
    if term.is_op("||"):
        return [Predicate(holding(term.parts[0])[0].subject, "either", term)]
    if term.is_op("<", "<=") and term.parts[0].is_call("abs") and term.parts[0].parts[-1].is_op("-"):
        left, right = term.parts[0].parts[-1].parts
        return compared(left, "==", right, tolerance_of(term.parts[1], right))
    if term.is_op(*COMPARISONS, "equals", "instanceof"):
        return compared(term.parts[0], "==" if term.name == "equals" else term.name, term.parts[1])
    if term.is_call("contains") and term.parts[0].is_data and len(term.parts) == 2:
        options = term.parts[0]
        if options.kind != "string" and options.literals[1:] and not term.parts[1].is_data:
            return [Predicate(term.parts[1], "either", options)]
    if term.kind == "call" and term.name in _RELATION_OF and len(term.parts) == 2:
        return compared(term.parts[0], _RELATION_OF[term.name], term.parts[1])
    return [Predicate(term, "==", TRUE)]


def tolerance_of(given: Term, expected: Term) -> float:
    """One that is not written out counts as next to none."""
    numbers = [part.name for part in given.literals if part.kind == "number"]
    if len(numbers) != 1 or given.kind == "op":
        return (
            math.ulp(0) if given.kind != "string" and given.kind != "lambda" and not given.is_op("+") else 0
        )
    is_share = given.kind == "call" and "ercent" in given.name and expected.kind == "number"
    return float(abs(numbers[0] * expected.name / 100) if is_share else numbers[0])


def named(name: str, subject: Term, given: Sequence[Term]) -> list[Predicate]:
    """A fluent assertion's or a matcher's predicate."""
    if name in _OF_PARTS:
        part, name = _OF_PARTS[name]
        return named(name, call(part, subject), given)
    if name in _FIXED:
        return compared(subject, *_FIXED[name])
    if name in _OF_LISTS:
        return [Predicate(subject, _OF_LISTS[name], Term("list", "", tuple(given)))]
    if name in ("isBetween", "isStrictlyBetween") and len(given) == 2:
        return compared(subject, ">=", given[0]) + compared(subject, "<=", given[1])
    if name == "containsEntry" and len(given) == 2:
        return compared(call("get", subject, given[0]), "==", given[1])
    relation = _RELATION_OF.get(name)
    if relation == "==" and given:
        return compared(subject, "==", given[0], tolerance_of(given[1], given[0]) if given[1:] else 0)
    if relation and given:
        return [predicate for value in given for predicate in compared(subject, relation, value)]
    return [Predicate(subject, f"?{name}", Term("list", "", tuple(given)))]


def matching(subject: Term, matcher: Term) -> Iterator[Predicate]:
    """A Hamcrest matcher's predicates. A plain value matches what equals it."""
    name, given = (matcher.name, matcher.parts[1:]) if matcher.kind == "call" else ("", ())
    is_matcher = name and (matcher.parts[0] is NOTHING or str(matcher.parts[0].name).endswith("Matchers"))
    if not is_matcher and (matcher.is_data or not name):
        yield from compared(subject, "==", matcher)
    elif not is_matcher:
        yield Predicate(subject, f"?{name}", matcher)
    elif name in ("is", "allOf"):
        for inner in given:
            is_value = (
                inner.kind == "call"
                and inner.parts[0] is not NOTHING
                and not str(inner.parts[0].name).endswith("Matchers")
            )
            yield from compared(subject, "==", inner) if is_value else matching(subject, inner)
    elif name == "not" and given:
        yield from (predicate.negated() for predicate in matching(subject, given[0]))
    elif name in ("anything", "any"):
        yield Predicate(subject, "!=", NULL)
    elif name == "hasSize" and given:
        yield from matching(call("size", subject), given[0])
    else:
        yield from named("containsExactly" if name == "contains" else name, subject, given)


def calls_allowed(mode: Term) -> tuple[float, float]:
    """How often a Mockito verification lets the method be called."""
    count = mode.parts[-1].name if mode.kind == "call" and mode.parts[-1].kind == "number" else None
    if count is None:
        return {"never": (0, 0), "atLeastOnce": (1, math.inf), "atMostOnce": (0, 1)}.get(mode.name, (1, 1))
    return {"times": (count, count), "atLeast": (count, math.inf), "atMost": (0, count)}.get(
        mode.name, (1, 1)
    )
