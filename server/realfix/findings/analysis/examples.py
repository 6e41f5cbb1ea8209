"""The inputs that tests give to a piece of production code, and the results that they expect."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from realfix.findings.analysis.claims import claims_of
from realfix.findings.analysis.codebase import class_name
from realfix.findings.analysis.memory import remembered
from realfix.findings.analysis.pins import Pin
from realfix.findings.analysis.scope import Scope, kept_with_its_member
from realfix.findings.analysis.suites import arrangement_of, is_test_method, set_up_of
from realfix.findings.analysis.terms import Term
from realfix.findings.analysis.witnesses import leading_to

_MOST_TESTS = 100
_MOST_USERS = 4
_NUMBER = r"\d+(?:\.\d+)?"
_PIECE = r"[^\W_]+(?:\.\d+)?"


class Example:
    """One assertion of a test, with all that the test gives on the way to it."""

    def __init__(self, given: list[Term], expected: Term) -> None:
        parts = [part for term in given for part in term.walk()]
        self.inputs = [*dict.fromkeys(part for part in parts if part.kind in ("number", "string", "list"))]
        self.expected = frozenset(part for part in expected.walk() if part.is_constant)
        self.calls = {name for term in given for name in term.calls}
        self._texts = [part.name for part in self.inputs if part.kind == "string"]
        self._numbers = {part.name for part in self.inputs if part.kind == "number"}
        self._in_texts = {float(digits) for text in self._texts for digits in re.findall(_NUMBER, text[:200])}

    def satisfies(self, pin: Pin) -> bool:
        """Whether the inputs hold the pinned value: as it is, in pieces, or by its size or hash code."""
        texts = self._texts
        numbers = self._numbers if pin.subject.kind == "parameter" else self._numbers | self._in_texts
        if pin.value.is_op("between"):
            return any(pin.value.parts[0].name <= number <= pin.value.parts[1].name for number in numbers)
        if pin.subject.is_call("size"):
            lists = [part.parts for part in self.inputs if part.kind == "list"]
            return pin.value.name in {len(numbers), *map(len, texts), *map(len, lists)}
        if pin.subject.is_call("hashCode"):
            return pin.value.name in map(_java_hash, texts)
        return all(
            {part.name, -part.name} & numbers if part.kind == "number" else self._has_text(pin, part.name)
            for part in pin.value.literals
        )

    def _has_text(self, pin: Pin, text: str) -> bool:
        wanted, given = _squeezed(text), self._squeezed_texts
        is_derived = pin.subject.kind != "parameter"
        if wanted in given or (
            len(wanted) > 2 and (pin.partly or is_derived) and any(wanted in each for each in given)
        ):
            return True
        # A key that is put together from several inputs.
        pieces = re.findall(_PIECE, text.lower()) if is_derived else []
        return len(pieces) > 1 and set(pieces) <= self._pieces

    @cached_property
    def _squeezed_texts(self) -> set[str]:
        return set(map(_squeezed, self._texts))

    @cached_property
    def _pieces(self) -> set[str]:
        return {piece for part in self.inputs for piece in re.findall(_PIECE, str(part.name).lower())}


def _squeezed(text: str) -> str:
    """Code often trims or folds its input before it compares."""
    return re.sub(r"[\s_-]", "", text).lower() or text


def _java_hash(text: str) -> int:
    value = 0
    for letter in text:
        value = (31 * value + ord(letter)) % 2**32
    return value - 2**32 if value >= 2**31 else value


def tests_reaching(scope: Scope, clues: set[str]) -> list[Scope]:
    """The tests that name the member's class, or else a class that uses it, and spell one of the clues."""
    if tests := list(islice(_tests_of(scope, scope.unit.name, entry_points(scope), clues), _MOST_TESTS)):
        return tests
    if any(scope.codebase.mentioning(scope.unit.name, tests=True)):
        return []
    users = map(class_name, islice(scope.codebase.mentioning(scope.unit.name, tests=False), _MOST_USERS))
    return list(islice((test for user in users for test in _tests_of(scope, user, {""}, clues)), _MOST_TESTS))


@remembered
def entry_points(scope: Scope) -> set[str]:
    """The names of the member, and of those in its file that lead to it."""
    return leading_to({scope.member.name}, scope.unit)


def _tests_of(scope: Scope, subject: str, methods: set[str], clues: set[str]) -> Iterator[Scope]:
    codebase = scope.codebase
    for path in codebase.mentioning(subject, tests=True):
        text = codebase.text(path) or ""
        if not (_spells(text, clues) and any(name in text for name in methods)):
            continue
        unit = codebase.unit(path)
        shared = [member for member in unit.file.members if "Test" not in member.text.partition("(")[0]]
        names = methods | {member.name for member in shared if any(name in member.text for name in methods)}
        in_shared = any(_spells(member.text, clues) for member in shared)
        tests = [
            Scope(member, unit, codebase)
            for member in unit.file.members
            if any(name in member.text for name in names) and (in_shared or _spells(member.text, clues))
            if not member.over_limit
        ]
        yield from filter(is_test_method, tests)
        if tests and subject in unit.name:
            return  # its own test class has answered, which spares a search of the repository


def _spells(text: str, clues: set[str]) -> bool:
    plain = text.lower().replace("_", "")
    return any(clue in plain for clue in clues)


@kept_with_its_member
def examples_of(test: Scope) -> list[Example]:
    arranged = [term for scope in (test, *set_up_of(test)) for term in arrangement_of(scope)]
    examples = [Example([claim.subject, *arranged], claim.expected) for claim in claims_of(test)]
    return examples or [Example(arranged, Term("list"))]
