"""Whether there is a test that an edit to production code could turn green."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from realfix.findings.analysis.codebase import Codebase, Unit
from realfix.findings.analysis.edits import Edit
from realfix.findings.analysis.memory import remembered
from realfix.findings.analysis.suites import imports_machinery
from realfix.findings.analysis.syntax import annotations
from realfix_model.java.members import JavaFile

_MOST_USERS = 6
_CALLS_FOLLOWED = 3
_CALL = re.compile(r"\b(\w+)\s*[(<]|::(\w+)")


@remembered
def has_witness(edit: Edit) -> bool:
    """Going by names: a test calls the member, or a method that leads to it in its class or a user's.

    Where no test is in sight at all, as for a lone patch, there may be one elsewhere.
    """
    scope, codebase = edit.latest, edit.context.after
    # Fields, constructors and methods such as `compareTo` run without being named.
    runs_unnamed = scope.member.kind != "method" or "Override" in annotations(scope.member)
    names = leading_to({scope.member.name}, scope.unit)
    if _is_tested(codebase, scope.unit, names | {scope.unit.name} if runs_unnamed else names):
        return True
    return any(
        _is_tested(codebase, user, leading_to(names, user)) for user in _users(codebase, scope.unit)
    ) or _sees_no_tests(codebase)


def is_called_by_a_test(edit: Edit) -> bool:
    """Whether the way from a test to the member stays inside its class."""
    scope, codebase = edit.latest, edit.context.after
    names = leading_to({scope.member.name}, scope.unit)
    return _is_tested(codebase, scope.unit, names) or _sees_no_tests(codebase)


def _sees_no_tests(codebase: Codebase) -> bool:
    return not any(codebase.mentioning("@Test", tests=True))


def leading_to(names: set[str], unit: Unit) -> set[str]:
    """The names, and those of the file's members that call them, at first or second hand."""
    callers = _callers(unit.file)
    for _ in range(_CALLS_FOLLOWED):
        names = names.union(*(callers.get(name, ()) for name in names))
    return names


@remembered
def _callers(file: JavaFile) -> dict[str, set[str]]:
    callers = defaultdict(set)
    for member in file.members:
        for name in _called_in(member.text):
            callers[name].add(member.name)
    return callers


def _called_in(text: str) -> set[str]:
    return {"".join(found) for found in _CALL.findall(text)}


def _is_tested(codebase: Codebase, unit: Unit, names: set[str]) -> bool:
    texts = (codebase.text(path) or "" for path in codebase.mentioning(unit.name, tests=True))
    return any(not names.isdisjoint(_checked_in(text)) for text in texts)


@lru_cache(maxsize=32)
def _checked_in(test_text: str) -> set[str]:
    """A test that starts a server or a database names much that it does not check."""
    return set() if imports_machinery(test_text) else _called_in(test_text)


def _users(codebase: Codebase, unit: Unit) -> Iterator[Unit]:
    paths = (path for path in codebase.mentioning(unit.name, tests=False) if path != unit.path)
    return map(codebase.unit, islice(paths, _MOST_USERS))
