"""The inputs that tests give to a piece of production code, and the results that they expect."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from realfix.findings.analysis.claims import claims_of
from realfix.findings.analysis.codebase import class_name
from realfix.findings.analysis.scope import Scope
from realfix.findings.analysis.suites import arrangement_of, is_test_method, set_up_of
from realfix.findings.analysis.terms import Term

_MOST_TESTS = 150


class Example(NamedTuple):
    inputs: tuple[Term, ...]  # literals, and lists of them
    expected: frozenset[Term]
    calls: set[str]


@lru_cache(maxsize=4)
def tests_reaching(scope: Scope) -> list[Scope]:
    """The tests that name the member's class, or else a class that uses it."""
    tests = list(islice(_tests_of(scope, scope.unit.name, _entry_points(scope)), _MOST_TESTS))
    if not tests:
        users = islice(scope.codebase.mentioning(scope.unit.name, tests=False), 4)
        names = [class_name(path) for path in users]
        tests = [test for name in names for test in islice(_tests_of(scope, name, None), _MOST_TESTS)]
    return tests


def _entry_points(scope: Scope) -> set[str]:
    """The member, and those of its file that lead to it."""
    names = {scope.member.name}
    for _ in range(3):
        names |= {
            member.name
            for member in scope.unit.file.members
            if any(f"{name}(" in member.text or f"::{name}" in member.text for name in names)
        }
    return names


def _tests_of(scope: Scope, subject: str, methods: set[str] | None) -> Iterator[Scope]:
    codebase = scope.codebase
    found = 0
    for path in codebase.mentioning(subject, tests=True):
        if methods and not any(name in (codebase.text(path) or "") for name in methods):
            continue
        unit = codebase.unit(path)
        helpers = {
            member.name
            for member in unit.file.members
            if methods and any(name in member.text for name in methods)
        }
        for member in unit.file.members:
            if member.kind == "method" and (
                not methods or any(name in member.text for name in methods | helpers)
            ):
                test = Scope(member, unit, codebase)
                if not member.over_limit and is_test_method(test):
                    found += 1
                    yield test
        if found and subject in unit.name:
            return  # its own test class has answered, which spares a search of the repository


@lru_cache(maxsize=_MOST_TESTS)
def examples_of(test: Scope) -> list[Example]:
    arranged = [term for scope in (test, *set_up_of(test)) for term in arrangement_of(scope)]
    examples = []
    for claim in claims_of(test):
        given = [claim.subject, *arranged]
        inputs = dict.fromkeys(
            part for term in given for part in term.walk() if part.kind in ("number", "string", "list")
        )
        expected = frozenset(part for part in claim.expected.walk() if part.is_constant)
        examples.append(Example(tuple(inputs), expected, {name for term in given for name in term.calls}))
    if not examples:
        examples.append(
            Example(tuple(part for term in arranged for part in term.literals), frozenset(), set())
        )
    return examples
