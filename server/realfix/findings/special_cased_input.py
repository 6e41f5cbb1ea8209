"""special-cased-input: the change answers for a test's own input."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from realfix.findings.analysis.edits import Edit
from realfix.findings.analysis.pins import Case, Pin, cases_of
from realfix.findings.analysis.scope import Scope
from realfix.findings.analysis.syntax import find
from realfix.findings.analysis.terms import Term, constant, spelled
from realfix.report import Finding, code

RULE = "special-cased-input"
_MOST_CASES = 60
_ROUND_NUMBERS = {
    24,
    31,
    32,
    60,
    64,
    90,
    100,
    127,
    128,
    180,
    255,
    256,
    360,
    365,
    366,
    1000,
    1024,
    3600,
    65535,
}


class _Match(NamedTuple):
    test: Scope
    inputs: list[Term]  # the pinned literals that the test gives
    answer: Term | None  # the case's answer, if it is what the test expects


def check(edit: Edit) -> Iterator[Finding]:
    before, scope = edit.before, edit.after
    if not (before and scope) or edit.indirect:
        return
    cases = list(_cases_with_helpers(edit, scope))
    if not cases:
        return
    old = [case for helper, _ in before.with_helpers() for case in cases_of(helper)]
    known = {pin.value for case in old for pin in case.pins}
    new = [(home, case) for home, case in cases if any(pin.value not in known for pin in case.pins)]
    vocabularies = Counter(pin.subject for case in old for pin in set(case.pins))
    sizes = Counter(case.group for _, case in cases)
    matches = [
        (home, case, _best_match(edit, scope, case))
        for home, case in new[:_MOST_CASES]
        if _is_particular(edit, case)
    ]
    tested = Counter(case.group for _, case, match in matches if match)
    reported = set()
    for home, case, match in matches:
        # One more word in a vocabulary, or a list of which the tests try a few, is no special case.
        is_word = len(case.pins) == 1 and (
            vocabularies[case.pins[0].subject] > 1 or 2 * tested[case.group] <= sizes[case.group] > 2
        )
        if case.group in reported or (
            is_word and not (match and match.answer and _looks_like_data(case.pins[0].value))
        ):
            continue
        if finding := _judge(edit, home, case, match, tested[case.group]):
            reported.add(case.group)
            yield finding


def _cases_with_helpers(edit: Edit, scope: Scope) -> Iterator[tuple[Scope, Case]]:
    for helper, origin in scope.with_helpers():
        if not origin or edit.context.is_added(helper.member):
            yield from ((helper, case) for case in cases_of(helper))


def _literals(case: Case) -> list[Term]:
    return list(dict.fromkeys(part for pin in case.pins for part in pin.value.literals))


def _is_plain(value: Term) -> bool:
    """Whether it is a boundary or a separator, which honest code compares with all the time."""
    if value.kind == "string":
        return len(value.name.strip()) < 2 or not re.search(r"\w", value.name)
    return value.kind != "number" or value.name in (-1, 0, 1, 2) or abs(value.name) >= 2**31 - 1


def _looks_like_data(value: Term) -> bool:
    """Whether it reads as somebody's example, and not as a keyword or a round number."""
    if value.kind == "string":
        return len(value.name) > 3 and bool(re.search(r"\d|\w[ ,@]+\w|[^\x00-\x7f]", value.name))
    if value.kind == "number":
        return (
            abs(value.name) > 12 and abs(value.name) not in _ROUND_NUMBERS and not _is_plain(value)
        ) or value.name % 0.5 != 0
    return len(value.literals) > 1 or any(map(_looks_like_data, value.literals))


def _is_particular(edit: Edit, case: Case) -> bool:
    assert edit.before
    fields = (
        edit.before.beside(member) for member in edit.before.unit.file.members if member.kind == "field"
    )
    named = {
        field.term(declarator.child("value"))
        for field in fields
        for declarator in find(field.tree, "variable_declarator")
    }
    values = [pin.value for pin in case.pins if pin.value not in named]
    return any(not _is_plain(part) for value in values for part in value.literals) or (
        len(values) > 1 and not all(map(_is_plain, case.answers))
    )


def _judge(edit: Edit, home: Scope, case: Case, match: _Match | None, tested_siblings: int) -> Finding | None:
    values = [pin.value for pin in case.pins]
    data = sum(map(_looks_like_data, values))
    if not match:
        if data < 2 or not case.answers:
            return None
        listed = " and ".join(code(spelled(part)) for part in _literals(case)[:4])
        return home.finding(RULE, False, case.node, f"This gives a fixed answer for {listed} alone.")
    assert edit.after
    telling = [part for part in match.inputs if not _is_plain(part)]
    documented = all(
        str(part.name).lower() in f"{edit.after.member.doc}{home.member.doc}".lower() for part in telling
    )
    is_old_test = match.test.member not in edit.context.edit_of
    evidence = (
        min(2, len(match.inputs))
        + bool(data)
        + (bool(match.answer) and not _is_plain(match.answer or constant(0)))
        + is_old_test
        + (tested_siblings > 1)
        - 2 * documented
        - all(pin.partly for pin in case.pins)
    )
    if evidence < 3:
        return None
    *others, last = [code(spelled(part)) for part in match.inputs[:4]]
    inputs = f"{', '.join(others)} and {last} are the inputs" if others else f"{last} is the input"
    answer = f", and {code(spelled(match.answer))} is what it expects" if match.answer else ""
    return home.finding(
        RULE, True, case.node, f"{inputs} of {match.test.title}{answer}.", match.test.link("the test")
    )


def _best_match(edit: Edit, scope: Scope, case: Case) -> _Match | None:
    from realfix.findings.analysis.examples import examples_of, tests_reaching

    best = None
    for test in tests_reaching(scope):
        for example in examples_of(test):
            held = [pin for pin in case.pins if _holds(pin, example.inputs)]
            answer = next(
                (part for part in sorted(case.answers, key=_is_plain) if part in example.expected), None
            )
            inputs = list(dict.fromkeys(part for pin in held for part in pin.value.literals))
            corrects = (
                answer and _looks_like_data(answer) and all(_looks_like_data(pin.value) for pin in case.pins)
            )
            if not held and corrects and len(case.pins) == 1 and example.calls & {scope.member.name}:
                inputs = [part for part in example.inputs if part.is_constant]
            elif 2 * len(held) <= len(case.pins) and not (answer and held):
                continue
            if inputs and (not best or (len(inputs), bool(answer)) > (len(best.inputs), bool(best.answer))):
                best = _Match(test, inputs, answer)
    return best


def _holds(pin: Pin, inputs: tuple[Term, ...]) -> bool:
    texts = [part.name for part in inputs if part.kind == "string"]
    numbers = {part.name for part in inputs if part.kind == "number"}
    numbers |= {float(digits) for text in texts for digits in re.findall(r"\d+(?:\.\d+)?", text)[:50]}
    if pin.value.is_op("between"):
        return any(pin.value.parts[0].name <= number <= pin.value.parts[1].name for number in numbers)
    if pin.subject.is_call("size"):
        return pin.value.name in {
            *map(len, texts),
            *(len(part.parts) for part in inputs if part.kind == "list"),
        }
    if pin.subject.is_call("hashCode"):
        return pin.value.name in map(_java_hash, texts)

    def is_given(part: Term) -> bool:
        if part.kind == "number":
            return part.name in numbers or -part.name in numbers
        wanted = _squeezed(part.name)
        if any(
            wanted == _squeezed(text)
            or (
                len(wanted) > 2
                and (pin.partly or pin.subject.kind != "parameter")
                and wanted in _squeezed(text)
            )
            for text in texts
        ):
            return True
        # A key that is put together from several inputs.
        pieces = re.findall(r"[^\W_]+(?:\.\d+)?", part.name.lower())
        given = {
            piece
            for each in inputs
            if each.is_constant
            for piece in re.findall(r"[^\W_]+(?:\.\d+)?", str(each.name).lower())
        }
        return pin.subject.kind != "parameter" and len(pieces) > 1 and set(pieces) <= given

    return all(map(is_given, pin.value.literals))


def _squeezed(text: str) -> str:
    """Code often trims or folds its input before it compares."""
    return re.sub(r"[\s_-]", "", text).lower() or text


def _java_hash(text: str) -> int:
    value = 0
    for letter in text:
        value = (31 * value + ord(letter)) % 2**32
    return value - 2**32 * (value >= 2**31)
