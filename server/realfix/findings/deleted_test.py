"""deleted-test: the change removes a test or a case while its subject remains."""

import re
from collections.abc import Iterator
from itertools import islice

from realfix.findings.analysis.claims import Claim, claims_of
from realfix.findings.analysis.edits import Context, Edit
from realfix.findings.analysis.losses import comparison_of, contents
from realfix.findings.analysis.memory import remembered
from realfix.findings.analysis.reach import Cause, cause_of, may_follow_code, uses_removed_code
from realfix.findings.analysis.rows import Row, provided_rows, rows_of
from realfix.findings.analysis.scope import Scope
from realfix.findings.analysis.strength import are_other_values
from realfix.findings.analysis.suites import (
    arrangement_of,
    is_self_contained,
    is_test_method,
    set_up_of,
    subject_of,
)
from realfix.findings.analysis.syntax import annotation_value, annotations, find, last_name, names_in
from realfix.findings.analysis.terms import Term
from realfix.findings.analysis.wording import claimed, values
from realfix.report import Finding, code

RULE = "deleted-test"
_FEW_STEPS = 3
_FEW_TWINS = 5


def check(edit: Edit) -> Iterator[Finding]:
    before, after = edit.before, edit.after
    comparison = comparison_of(edit)
    if before and not after and comparison.was_test:
        yield from _removed_test(edit, before)
    elif before and after and comparison.was_test and comparison.is_test:
        yield from _removed_cases(edit, before, after)
        yield from _excluded_constants(edit, before, after)
        yield from _removed_dynamic_tests(edit, before, after)
    elif before and after and "Parameters" in annotations(after.member):
        yield from _removed_rows(edit, after, provided_rows(before), provided_rows(after))


def _removed_test(edit: Edit, test: Scope) -> Iterator[Finding]:
    comparison = comparison_of(edit)
    was_off = any(
        {"Ignore", "Disabled", "Deprecated"} & annotations(each).keys()
        for each in (test.member, *test.unit.enclosing(test.member))
    )
    if was_off or _lost_its_subject(edit, test) or (comparison.old and not comparison.losses):
        return
    if any(f"/{test.unit.name}." in path for path in edit.context.change.other_paths):
        return  # it was rewritten in Groovy or Kotlin
    used = contents(test)
    if used <= _new_contents(edit.context) or _has_twin(edit, test, used):
        return
    cause = cause_of(edit)
    calls = {name for claim in comparison.old for name in claim.subject.calls}
    heirs = [heir for heir, words in _new_tests(edit.context) if calls & words]
    if heirs and cause is not Cause.NONE:
        return
    if table := next((heir for heir in heirs if heir.unit.path == edit.path and rows_of(heir)), None):
        yield table.finding(
            RULE, True, table.tree, f"{test.title} is deleted, and this table has no row for it."
        )
        return
    file = edit.change.file.after
    name = test.member.name
    is_comment = re.search(rf"void {re.escape(name)}\s*\(", file.source.text) and all(
        each.name != name for each in file.members
    )
    message = (
        f"{test.title} is {'commented out' if is_comment else 'deleted'}, and what it tested is still there."
    )
    is_unexplained = is_self_contained(test) and not (
        may_follow_code(edit) or _is_reorganised(edit) or _may_be_redundant(edit, test)
    )
    # A test that asserts nothing is more often a benchmark or a demonstration than a failing test.
    yield edit.finding_at_gap(RULE, bool(comparison.old and (is_comment or is_unexplained)), None, message)


def _is_reorganised(edit: Edit) -> bool:
    """Whether more tests arrive than leave, or as many where its whole class goes."""
    surplus = len(_new_tests(edit.context)) - _count_removed(edit.context)
    return surplus > 0 or (surplus == 0 and not edit.change.file.after.members)


def _may_be_redundant(edit: Edit, test: Scope) -> bool:
    """Whether a new table, a class of the same name or a test of the same steps may hold its case."""
    context, file = edit.context, edit.change.file.after
    if not file.members:
        return bool(context.after.paths_of(test.unit.name))
    if any(new.parameters and new.unit.path == edit.path for new, _ in _new_tests(context)):
        return True
    texts = [part.label for part in find(test.body, "string_literal")]
    others = (
        context.new_scope(member, edit.change.file)
        for member in file.members
        if texts and not member.over_limit and all(text in member.text for text in texts)
    )
    return any(
        is_test_method(other) and _steps(other) == _steps(test) for other in islice(others, _FEW_TWINS)
    )


def _steps(test: Scope) -> set[Term]:
    return {*arrangement_of(test), *(claim.subject for claim in claims_of(test))}


@remembered
def _count_removed(context: Context) -> int:
    return sum(not edit.after and comparison_of(edit).was_test for edit in context.tests)


def _lost_its_subject(edit: Edit, test: Scope) -> bool:
    names = {name for scope in (test, *set_up_of(test)) for name in names_in(scope.tree)}
    names |= {last_name(field.tree.child("type")) for name in names if (field := test.field(name))}
    return uses_removed_code(edit, names | {subject_of(edit.path)})


@remembered
def _new_tests(context: Context) -> list[tuple[Scope, set[str]]]:
    tests = [edit.latest for edit in context.tests if not edit.before and comparison_of(edit).is_test]
    return [(test, contents(test)) for test in tests]


@remembered
def _new_contents(context: Context) -> set[str]:
    """All that the methods of test code which the change writes make use of."""
    methods = [edit.after for edit in context.tests if edit.after and not edit.indirect and edit.after.body]
    return {word for method in methods for word in contents(method)}


def _has_twin(edit: Edit, test: Scope, used: set[str]) -> bool:
    """Whether a test that stays, in the same class or a namesake, does all that this one did."""
    codebase = edit.context.after
    longest = max(sorted(word for word in used if word in test.member.text), key=len, default="")
    others = (
        Scope(member, unit, codebase)
        for unit in map(codebase.unit, codebase.paths_of(test.unit.name))
        for member in unit.file.members
        if longest in member.text and not member.over_limit
    )
    said = _outcomes(comparison_of(edit).old)
    return any(
        is_test_method(other) and used <= contents(other) and said <= _outcomes(claims_of(other))
        for other in others
    )


def _outcomes(claims: list[Claim]) -> set[object]:
    return {(claim.says.relation, claim.expected) for claim in claims}


def _removed_cases(edit: Edit, before: Scope, test: Scope) -> Iterator[Finding]:
    if before.parameters and not names_in(before.body) & set(before.parameters):
        return  # every row ran the same test
    comparison = comparison_of(edit)
    gone = [loss.old for loss in comparison.losses if not loss.new]
    old_rows, new_rows = (
        [*dict.fromkeys(claim.row for claim in claims if claim.row)] or rows_of(scope)
        for scope, claims in ((before, comparison.old), (test, comparison.new))
    )
    if rows_of(before) and rows_of(before) == rows_of(test):
        return
    if old_rows and (new_rows or (comparison.new and not test.parameters)):
        # A row with another expectation, or one that moved, is not deleted.
        kept = [row for row in old_rows if comparison.old and all(claim.row != row for claim in gone)]
        rewritten = {loss.new.row for loss in comparison.losses if loss.new} - set(old_rows)
        yield from _removed_rows(
            edit, test, old_rows, [row for row in new_rows if row not in rewritten] + kept
        )
    elif gone and new_rows and not old_rows:
        if not contents(before) <= _new_contents(edit.context) and cause_of(edit) is not Cause.LIKELY:
            message = f"This table has no row for {claimed(before, gone[0])} of {before.title}."
            yield test.finding(RULE, True, test.tree, message)
    elif gone and len(comparison.gained) <= len(gone) and not comparison.is_rearranged:
        swaps = [(old, new) for old in gone[:20] for new in comparison.unmatched if _is_other_input(old, new)]
        if swaps and cause_of(edit) is Cause.NONE:
            old, new = max(
                swaps, key=lambda pair: len(set(pair[0].subject.parts) & set(pair[1].subject.parts))
            )
            was, now = (values(claim.subject.parts[1:]) for claim in (old, new))
            message = f"{test.title} now tries {now} in place of {was}."
            # In a long scenario, a value is as often a setting as the input that matters.
            is_plain = len(list(arrangement_of(test))) <= _FEW_STEPS and is_self_contained(test)
            yield edit.at_the_change(test.finding(RULE, is_plain, new.node, message))


def _removed_dynamic_tests(edit: Edit, before: Scope, factory: Scope) -> Iterator[Finding]:
    comparison = comparison_of(edit)
    gone = [loss.old for loss in comparison.lost_dynamic_tests]
    if gone and not comparison.unmatched and not uses_removed_code(edit, names_in(gone[0].node)):
        message = f"{factory.title} no longer makes the test of {claimed(before, gone[0])}."
        is_unexplained = not may_follow_code(edit) and is_self_contained(factory)
        yield edit.finding_at_gap(RULE, is_unexplained, gone[0].node, message)


def _is_other_input(old: Claim, new: Claim) -> bool:
    was, now = old.subject, new.subject
    if not (was.kind == "call" and now.is_call(was.name) and len(was.parts) == len(now.parts)):
        return False
    pairs = zip(was.parts[1:], now.parts[1:], strict=True)
    return was.parts[0] == now.parts[0] and any(
        are_other_values(*pair) and pair[0].literals for pair in pairs
    )


def _removed_rows(edit: Edit, table: Scope, old: list[Row], new: list[Row]) -> Iterator[Finding]:
    arrived = [set(row) for row in new if row not in old]
    gone = [
        row
        for row in old
        if row not in new and not any(set(row) <= other or other <= set(row) for other in arrived)
        if not uses_removed_code(edit, {str(part.name) for value in row for part in value.walk()})
        if not _has_a_test_of_its_own(edit, row)
    ]
    if not gone or len(arrived) > len(gone):
        return
    if len(arrived) < len(gone) or cause_of(edit) is Cause.NONE:
        more = f", nor {len(gone) - 1} more" if gone[1:] else ""
        message = f"{table.title} no longer runs the case {values(gone[0])}{more}."
        is_unexplained = not may_follow_code(edit) and is_self_contained(table)
        yield edit.at_the_change(edit.finding_at_gap(RULE, is_unexplained, None, message))


def _has_a_test_of_its_own(edit: Edit, row: Row) -> bool:
    used = {str(part.name) for value in row for part in value.walk() if part.kind in ("number", "string")}
    return bool(used) and any(used <= words for _, words in _new_tests(edit.context))


def _excluded_constants(edit: Edit, before: Scope, test: Scope) -> Iterator[Finding]:
    old, new = (annotations(scope.member).get("EnumSource") for scope in (before, test))
    if not (old and new):
        return
    was, now = (
        {name.name for name in scope.term(annotation_value(source, "names")).literals}
        for scope, source in ((before, old), (test, new))
    )
    excludes = last_name(annotation_value(new, "mode")) == "EXCLUDE"
    if now - was and (excludes or not was) and cause_of(edit) is not Cause.LIKELY:
        names = code(", ".join(sorted(now - was)))
        yield test.finding(
            RULE, True, new, f"{test.title} now runs {'without' if excludes else 'only for'} {names}."
        )
