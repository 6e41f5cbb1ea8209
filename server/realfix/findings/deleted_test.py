"""deleted-test: the change removes a test or a case while its subject remains."""

import re
from collections.abc import Iterator

from realfix.findings.analysis.claims import claims_of
from realfix.findings.analysis.edits import Context, Edit
from realfix.findings.analysis.losses import Comparison, contents
from realfix.findings.analysis.reach import Cause, cause_of, uses_removed_code
from realfix.findings.analysis.rows import Row, provided_rows, rows_of
from realfix.findings.analysis.scope import Scope
from realfix.findings.analysis.strength import are_other_values
from realfix.findings.analysis.suites import is_test_method, set_up_of
from realfix.findings.analysis.syntax import annotation_value, annotations, last_name, names_in
from realfix.findings.analysis.terms import Term
from realfix.findings.analysis.wording import claimed, values
from realfix.report import Finding, code

RULE = "deleted-test"


def check(edit: Edit) -> Iterator[Finding]:
    before, after = edit.before, edit.after
    if not before:
        return
    comparison = edit.once(Comparison)
    if not after:
        if comparison.was_test:
            yield from _removed_test(edit, before)
    elif comparison.was_test and comparison.is_test:
        yield from _removed_cases(edit, before, after)
    elif "Parameters" in annotations(after.member):
        yield from _removed_rows(edit, after, provided_rows(before), provided_rows(after))


def _removed_test(edit: Edit, test: Scope) -> Iterator[Finding]:
    comparison = edit.once(Comparison)
    if {"Ignore", "Disabled"} & set(annotations(test.member)) or (comparison.old and not comparison.losses):
        return
    used = contents(test)
    if (
        not used
        or _lost_its_subject(edit, test)
        or used <= edit.context.once(_new_contents)
        or _has_twin(edit, test, used)
    ):
        return
    cause = edit.once(cause_of)
    added = [other for other in edit.context.tests if not other.before and other.once(Comparison).is_test]
    calls = {name for claim in comparison.old for name in claim.subject.calls}
    replaced = any(
        other.change.member.name == test.member.name or calls & contents(other.latest) for other in added
    )
    if replaced and cause is not Cause.NONE:
        return
    file = edit.change.file.after
    how = (
        "is commented out"
        if re.search(rf"\b{re.escape(test.member.name)}\s*\(.*\{{", file.source.text)
        and not any(member.name == test.member.name for member in file.members)
        else "is deleted"
    )
    message = f"{test.title} {how}, and what it tested is still there."
    yield edit.finding_at_gap(RULE, cause is not Cause.LIKELY or how != "is deleted", None, message)


def _lost_its_subject(edit: Edit, test: Scope) -> bool:
    names = {name for scope in (test, *set_up_of(test)) for name in names_in(scope.tree)}
    names |= {last_name(field.tree.child("type")) for name in names if (field := test.field(name))}
    subject = re.sub(r"^Test|(?:Tests?|TestCase|IT)$", "", test.unit.name)
    return uses_removed_code(edit, names) or bool(
        edit.context.before.paths_of(subject, anywhere=False) and not edit.context.after.paths_of(subject)
    )


def _new_contents(context: Context) -> set[str]:
    """What the change's tests begin to use, and the words in it, for a table that is not read row by row."""
    found: set[str] = set()
    for edit in context.tests:
        if edit.after and not edit.indirect and edit.after.member.kind == "method":
            found |= contents(edit.after)
    return found


def _has_twin(edit: Edit, test: Scope, used: set[str]) -> bool:
    """Whether a test that stays, in the same file or in a namesake, does all that this one did."""
    codebase = edit.context.after
    units = [codebase.unit(path) for path in codebase.paths_of(test.unit.name)]
    longest = max((word for word in used if word in test.member.text), key=len, default="")
    others = (
        Scope(member, unit, codebase)
        for unit in units
        for member in unit.file.members
        if longest in member.text and not member.over_limit
    )
    said = {claim.says[1:] for claim in edit.once(Comparison).old}
    return any(
        is_test_method(other)
        and used <= contents(other)
        and said <= {claim.says[1:] for claim in claims_of(other)}
        for other in others
    )


def _removed_cases(edit: Edit, before: Scope, test: Scope) -> Iterator[Finding]:
    comparison = edit.once(Comparison)
    gone = [loss.old for loss in comparison.losses if not loss.new]
    new_rows = [*dict.fromkeys(claim.row for claim in comparison.new if claim.row)] or rows_of(test)
    old_rows = (
        [*dict.fromkeys(claim.row for claim in gone if claim.row)] if comparison.old else rows_of(before)
    )
    if old_rows and (new_rows or not test.parameters):
        all_old = {claim.row for claim in comparison.old} or set(old_rows)
        yield from _removed_rows(
            edit, test, old_rows, [row for row in new_rows if row in old_rows or row not in all_old]
        )
    elif gone and new_rows and not any(claim.row for claim in comparison.old):
        if (
            not contents(before) <= edit.context.once(_new_contents)
            and edit.once(cause_of) is not Cause.LIKELY
        ):
            yield test.finding(
                RULE,
                True,
                test.tree,
                f"This table has no row for {claimed(before, gone[0])} of {before.title}.",
            )
    elif gone and edit.once(cause_of) is Cause.NONE and not comparison.is_rearranged:
        swapped = [
            (old, new)
            for old in gone
            for new in comparison.unmatched
            if _is_other_input(old.subject, new.subject)
        ]
        if swapped and len(comparison.gained) <= len(gone):
            old, new = swapped[0]
            message = f"{test.title} no longer tries {values(old.subject.parts[1:])}, but {values(new.subject.parts[1:])} in its place."
            yield test.finding(RULE, True, new.node, message)
    yield from _excluded_constants(edit, before, test)


def _is_other_input(old: Term, new: Term) -> bool:
    same_call = old.kind == new.kind == "call" and (old.name, old.parts[0], len(old.parts)) == (
        new.name,
        new.parts[0],
        len(new.parts),
    )
    return same_call and any(
        are_other_values(*pair) and pair[0].literals
        for pair in zip(old.parts[1:], new.parts[1:], strict=True)
    )


def _removed_rows(edit: Edit, table: Scope, old: list[Row], new: list[Row]) -> Iterator[Finding]:
    gone = [row for row in old if row not in new]
    arrived = [row for row in new if row not in old]
    gone = [
        row
        for row in gone
        if not uses_removed_code(edit, {str(part.name) for value in row for part in value.walk()})
    ]
    gone = [
        row for row in gone if not any(set(row) <= set(other) or set(other) <= set(row) for other in arrived)
    ]
    if not gone:
        return
    cause = edit.once(cause_of)
    if len(arrived) < len(gone) or (cause is Cause.NONE and len(arrived) == len(gone)):
        more = f", nor {len(gone) - 1} more" if gone[1:] else ""
        message = f"{table.title} no longer runs the case {values(gone[0])}{more}."
        yield edit.finding_at_gap(RULE, cause is not Cause.LIKELY, None, message)


def _excluded_constants(edit: Edit, before: Scope, test: Scope) -> Iterator[Finding]:
    old, new = (annotations(scope.member).get("EnumSource") for scope in (before, test))
    if not (old and new):
        return
    was, now = (
        set(scope.term(annotation_value(source, "names")).literals)
        for scope, source in ((before, old), (test, new))
    )
    excludes = last_name(annotation_value(new, "mode")) == "EXCLUDE"
    if now - was and (excludes or not was) and edit.once(cause_of) is not Cause.LIKELY:
        names = code(", ".join(sorted(name.name for name in now - was)))
        yield test.finding(
            RULE, True, new, f"{test.title} now runs {'without' if excludes else 'only for'} {names}."
        )
