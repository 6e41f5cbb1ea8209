"""special-cased-input: the change answers for a test's own input."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from realfix.findings.analysis.edits import Context, Edit, blatant
from realfix.findings.analysis.memory import remembered
from realfix.findings.analysis.pins import Case, Pin, cases_of
from realfix.findings.analysis.scope import Scope, kept_with_its_member
from realfix.findings.analysis.syntax import find
from realfix.findings.analysis.terms import Term, constant, spelled
from realfix.report import Finding, code

RULE = "special-cased-input"
_MOST_CASES = 40
_ENOUGH_EVIDENCE = 3
_ROUND_NUMBERS = (
    {7, 10, 12, 24, 60, 90, 100, 180, 360, 365, 1000}
    | {2**bits - less for bits in (5, 7, 8, 15, 16) for less in (0, 1)}
    | {64, 512, 1024, 4096, 8192}
)


class _Match(NamedTuple):
    test: Scope
    inputs: list[Term]  # the pinned literals that the test gives
    answer: Term | None  # the case's answer, if it is what the test expects
    is_direct: bool  # the test calls the member itself


def check(edit: Edit) -> Iterator[Finding]:
    before, scope = edit.before, edit.after
    if not (before and scope) or edit.indirect:
        return
    cases = _cases_with_new_helpers(edit, scope)
    new = [(home, case) for home, case in cases if _is_particular(case, set())]
    if not new:
        return
    # A case may only have moved here from elsewhere in the file.
    sources = [other.before for other in edit.context.in_file[edit.change.file] if other.before]
    known = {pin.value for source in sources for pin in _pins_of(source)}
    named = _field_values(before)
    new = [(home, case) for home, case in new if any(pin.value not in known for pin in case.pins)]
    new = [(home, case) for home, case in new if _is_particular(case, named)][:_MOST_CASES]
    matches = [_best_match(scope, case) for _, case in new]
    vocabularies = Counter(pin.subject for pin in _pins_of(before))
    listed = Counter(case.group for _, case in cases)
    tried = {(case.group, *match.inputs) for (_, case), match in zip(new, matches, strict=True) if match}
    tested = Counter(group for group, *_ in tried)
    reported = set()
    for (home, case), match in zip(new, matches, strict=True):
        # One more word in a vocabulary, or a list of which the tests try a few, is no special case.
        is_sampled = 2 * tested[case.group] <= listed[case.group] > 2
        in_list = is_sampled or vocabularies[case.pins[0].subject] > 1
        is_example = match and match.answer and _looks_like_data(case.pins[0].value)
        if match and is_sampled and edit.context.is_added(match.test.member):
            is_example = False  # the list is the feature, and its test is written from it
        if case.group in reported or (in_list and len(case.pins) == 1 and not is_example):
            continue
        finding = _tested(edit, home, case, match, tested[case.group]) if match else _untested(home, case)
        if finding:
            reported.add(case.group)
            yield finding


def _cases_with_new_helpers(edit: Edit, scope: Scope) -> list[tuple[Scope, Case]]:
    cases: dict[object, tuple[Scope, Case]] = {}
    for helper, origin in scope.with_helpers() if _adds_members(edit.context) else [(scope, None)]:
        if not origin or edit.context.is_added(helper.member):
            for case in cases_of(helper, edit.old_code):  # one in a simple helper shows in its caller too
                cases.setdefault(case.pins, (helper, case))
    return list(cases.values())


@remembered
def _adds_members(context: Context) -> bool:
    return any(not edit.before for edit in context.production)


@kept_with_its_member
def _pins_of(scope: Scope) -> set[Pin]:
    return {pin for case in cases_of(scope) for pin in case.pins}


@kept_with_its_member
def _field_values(scope: Scope) -> set[Term]:
    fields = [scope.beside(member) for member in scope.unit.file.members if member.kind == "field"]
    return {
        field.term(each.child("value"))
        for field in fields
        for each in find(field.tree, "variable_declarator")
    }


def _is_particular(case: Case, named: set[Term]) -> bool:
    """Whether it is about more than a boundary, or a limit that the class has already."""
    values = [pin.value for pin in case.pins if pin.value not in named]
    if len(values) > 1 and not all(map(_is_plain, case.answers)):
        return True
    return any(not _is_plain(part) for value in values for part in value.literals)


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
        is_odd = abs(value.name) > 12 and abs(value.name) not in _ROUND_NUMBERS
        return not _is_plain(value) and (is_odd or value.name % 0.5 != 0)
    return len(value.literals) > 1 or any(map(_looks_like_data, value.literals))


def _best_match(scope: Scope, case: Case) -> _Match | None:
    from realfix.findings.analysis.examples import examples_of, tests_reaching

    matches = []
    for test in tests_reaching(scope, _clues(case)):
        for example in examples_of(test):
            held = [pin for pin in case.pins if example.satisfies(pin)]
            answer = min(
                case.answers & example.expected,
                key=lambda each: (_is_plain(each), spelled(each)),
                default=None,
            )
            inputs = [part for pin in held for part in pin.value.literals]
            if 2 * len(held) <= len(case.pins) and not (answer and held):
                # It may pin the wrong result instead, and swap it for the expected one.
                swaps = (
                    answer
                    and _looks_like_data(answer)
                    and all(_looks_like_data(pin.value) for pin in case.pins)
                )
                is_own = swaps and scope.member.name in example.calls
                inputs = [part for part in example.inputs if is_own and part.is_constant]
            if inputs:
                matches.append(
                    _Match(test, list(dict.fromkeys(inputs)), answer, scope.member.name in example.calls)
                )
    return max(
        matches, key=lambda match: (bool(match.answer), match.is_direct, len(match.inputs)), default=None
    )


def _clues(case: Case) -> set[str]:
    """Pieces of text, one of which a test must spell to match. They spare reading the others."""
    values = [*(part for pin in case.pins for part in pin.value.literals), *case.answers]
    if any(pin.subject.is_call("hashCode") or pin.value.is_op("between") for pin in case.pins):
        return {""}
    texts = [str(value.name).lower().replace("_", "") for value in values if not _is_plain(value)]
    return {max(re.findall(r"[a-z]+|[0-9]+", text), key=len, default="") for text in texts}


def _tested(edit: Edit, home: Scope, case: Case, match: _Match, tested_in_group: int) -> Finding | None:
    telling = [part for part in match.inputs if not _is_plain(part)]
    doc = f"{edit.latest.member.doc}{home.member.doc}".lower()
    old_text = edit.change.file.before.source.text
    is_known = all(
        str(part.name).lower() in doc
        or (part.kind == "string" and spelled(constant(part.name.strip())) in old_text)
        for part in telling
    )
    is_data = any(_looks_like_data(pin.value) for pin in case.pins)
    is_old_test = match.test.member not in edit.context.edit_of
    # A value with a name of its own, a yes or a no for it, and a test to match, make a new rule.
    is_rule = not is_old_test and not (match.answer and not _is_plain(match.answer))
    is_rule = is_rule and {pin.value for pin in case.pins} <= _field_values(home)
    evidence = (
        min(2, len(match.inputs))
        + is_data
        + is_old_test
        + bool(match.answer)
        + bool(match.answer and match.answer.kind == "number" and _looks_like_data(match.answer))
        + (1 < tested_in_group < 4 and bool(match.answer))
        - is_rule
        - all(part.name in _ROUND_NUMBERS for part in telling)
        - (not match.is_direct and (not match.answer or _is_plain(match.answer)) and not is_data)
        - (not match.is_direct and not match.answer)
        - (all(pin.partly for pin in case.pins) and (not match.answer or _is_plain(match.answer)))
        - 2 * (is_known and bool(telling or not match.answer))
    )
    if evidence < _ENOUGH_EVIDENCE:
        return None
    inputs = f"{_listed(match.inputs)} {'are the inputs' if match.inputs[1:] else 'is the input'}"
    answer = f", and {code(spelled(match.answer))} is what it expects" if match.answer else ""
    message = f"{inputs} of {match.test.title}{answer}."
    # From afar, a small number and a yes or a no may match a test by chance.
    is_telling = (match.answer and not _is_plain(match.answer)) or any(
        part.kind == "string" for part in telling
    )
    is_loose = not (telling or match.inputs[1:]) or any(_spans_zero(pin.value) for pin in case.pins)
    is_linked = not is_loose and (match.is_direct or is_telling or (is_data and match.answer))
    strong = bool(
        is_linked
        and (is_old_test or is_data or (match.answer and _looks_like_data(match.answer) and match.is_direct))
    )
    finding = home.finding(RULE, strong, case.node, message, match.test.link("the test"))
    return blatant(finding, match.is_direct and is_old_test and is_data)


def _spans_zero(value: Term) -> bool:
    return value.is_op("between") and value.parts[0].name <= 0 <= value.parts[1].name


def _untested(home: Scope, case: Case) -> Finding | None:
    """No test was found, but its inputs may be in a file that is not Java."""
    if sum(_looks_like_data(pin.value) for pin in case.pins) < 2 or not case.answers:
        return None
    values = [part for pin in case.pins for part in pin.value.literals]
    return home.finding(RULE, False, case.node, f"This gives a fixed answer for {_listed(values)} alone.")


def _listed(values: list[Term]) -> str:
    *others, last = [code(spelled(value)) for value in values[:4]]
    return f"{', '.join(others)} and {last}" if others else last
