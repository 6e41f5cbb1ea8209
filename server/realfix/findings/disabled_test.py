"""disabled-test: the change stops a test from running, by any means."""

import re
from collections.abc import Iterator

from realfix.findings.analysis.conditions import truth
from realfix.findings.analysis.edits import Context, Edit, blatant
from realfix.findings.analysis.losses import comparison_of
from realfix.findings.analysis.memory import remembered
from realfix.findings.analysis.scope import Scope
from realfix.findings.analysis.skip_conditions import exit_skips_usually, mark_skips_usually
from realfix.findings.analysis.skips import (
    blocking_marks,
    exits_of,
    guard_of,
    hindrances,
    is_conditional,
    tags_of,
)
from realfix.findings.analysis.suites import is_self_contained, is_set_up, is_test_method, tests_in
from realfix.findings.analysis.syntax import (
    annotations,
    arguments,
    bare,
    called_names,
    find,
    keywords,
    label,
    last_name,
    own,
)
from realfix.report import Finding, Related, code
from realfix_model.java.tree import Node

RULE = "disabled-test"
_MAY_CHECK = r"(?i)assert|verify|expect|check|then\(|fail|should|\bextends\b"


def check(edit: Edit) -> Iterator[Finding]:
    before, after = edit.before, edit.after
    if not after:
        return
    if before and after.member.kind == "type":
        if count := len(tests_in(before)):
            what = f"the {f'{count} tests' if count > 1 else 'test'} of {code(after.member.name)}"
            yield from _new_marks(edit, before, after, what)
            yield from map(blatant, _class_not_found(before, after, what))
    elif before and comparison_of(edit).was_test:
        yield from _new_marks(edit, before, after, after.title)
        yield from map(blatant, _method_not_found(edit, before, after))
        yield from _new_exits(edit, after, after.title)
        yield from _new_guard(edit, before, after)
        yield from map(blatant, _shelved(edit, after))
    elif is_set_up(after) and any(old.owner == after.member.owner for old in edit.change.file.before.members):
        yield from _new_exits(edit, after, "the tests of this class")


def _new_marks(edit: Edit, before: Scope, after: Scope, what: str) -> Iterator[Finding]:
    old, new = blocking_marks(before), blocking_marks(after)
    absolute = [mark for mark in new if not is_conditional(mark)]
    if absolute and all(map(is_conditional, old)) and not _was_off_already(before):
        # A class that checks nothing is a demonstration or a benchmark.
        checks = bool(re.search(_MAY_CHECK, before.unit.text))
        message = f"{after.quote(absolute[0])} stops {what} from running."
        # One that ran only in some places held little up, and JUnit runs a base class's tests in its heirs.
        strong = checks and not (old or _gains_an_heir(edit, after))
        yield blatant(after.finding(RULE, strong, absolute[0], message))
    elif len(new) > len(old) and not absolute and _is_more_hindered(before, after):
        mark = next((node for node in new if node.hash not in edit.old_code), new[0])
        is_split = edit.path in _files_with_variants(edit.context)
        strong = is_self_contained(after) and mark_skips_usually(after, mark) and not is_split
        yield after.finding(RULE, strong, mark, f"{after.quote(mark)} can skip {what}.")
    for tag, mark in tags_of(after).items():
        if tag not in tags_of(before) and (exclusion := _exclusion_of(after, tag)):
            message = f"The build leaves out {code(tag)}, and so now {what}."
            yield after.finding(RULE, is_self_contained(after), mark, message, exclusion)


def _gains_an_heir(edit: Edit, scope: Scope) -> bool:
    added = (other.change.member for other in edit.context.tests if not other.before)
    return scope.member.kind == "type" and any(
        member.kind == "type" and last_name(member.tree.child("superclass")) == scope.member.name
        for member in added
    )


@remembered
def _files_with_variants(context: Context) -> set[str]:
    """Those with a new conditional test, which may run where an old one no longer does."""
    added = (edit for edit in context.tests if not edit.before)
    return {edit.path for edit in added if any(map(is_conditional, blocking_marks(edit.latest)))}


def _was_off_already(old: Scope) -> bool:
    """Whether the mark only moves between a class and its methods."""
    if old.member.kind == "type":
        return all(map(blocking_marks, tests_in(old)))
    return any(blocking_marks(old.beside(header)) for header in old.unit.enclosing(old.member))


def _is_more_hindered(before: Scope, after: Scope) -> bool:
    if before.member.kind != "type":
        return hindrances(after) > hindrances(before) and not _was_off_already(before)
    old, new = (
        re.findall(r"\bassume[A-Z]\w*\(|@(?:Disabled|Enabled|Ignore)", each.unit.text)
        for each in (before, after)
    )
    return len(new) > len(old)


def _exclusion_of(test: Scope, tag: str) -> Related | None:
    pattern = rf"(?:<excludedGroups>|exclude(?:Tags|Groups|Categories))[^<\n]*\b{re.escape(tag)}\b"
    for path, text in test.codebase.build_files(test.unit.path):
        if found := re.search(pattern, text):
            return Related(path, text.count("\n", 0, found.start()) + 1, "the exclusion")
    return None


def _method_not_found(edit: Edit, before: Scope, after: Scope) -> Iterator[Finding]:
    member, marks = after.member, annotations(after.member).keys()
    if comparison_of(edit).is_test:
        hidden = (keywords(member) - keywords(before.member)) & {"private", "static"}
        if hidden and "TestFactory" not in marks:
            yield after.finding(RULE, True, after.tree, f"A `{min(hidden)}` method does not run as a test.")
        elif _returns_a_value(after) and not _returns_a_value(before) and "Test" in marks:
            yield after.finding(
                RULE, True, after.tree, "A method that returns a value does not run as a test."
            )
        return
    has_new_role = marks - annotations(before.member).keys() - {"SuppressWarnings", "Deprecated"}
    if not (
        has_new_role
        or "Override" in marks
        or any(is_test_method(after.beside(twin)) for twin in after.unit.named(member.name, "method"))
        or member.name in _called_in_tests(edit.context)
        or blocking_marks(before)
    ):
        message = f"{after.title} is no longer marked as a test, and nothing calls it."
        yield after.finding(RULE, bool(comparison_of(edit).old), after.tree, message)


def _returns_a_value(method: Scope) -> bool:
    return last_name(method.tree.child("type")) != "void"


@remembered
def _called_in_tests(context: Context) -> set[str]:
    return {name for edit in context.tests if edit.after for name in called_names(edit.after.tree)}


def _class_not_found(before: Scope, after: Scope, what: str) -> Iterator[Finding]:
    lost = (annotations(before.member).keys() - annotations(after.member).keys()) & {"Nested", "Test"}
    gained = keywords(after.member) - keywords(before.member)
    if "abstract" in gained and not any(
        after.codebase.mentioning(f"extends {after.member.name}", tests=True)
    ):
        yield after.finding(RULE, True, after.tree, f"Nothing extends this class, so nothing runs {what}.")
    elif ("Nested" in lost and after.member.owner and not _runs_by_itself(after)) or (
        "Test" in lost and not tests_in(after)
    ):
        yield after.finding(RULE, True, after.tree, f"Without `@{min(lost)}`, nothing runs {what}.")


def _runs_by_itself(nested: Scope) -> bool:
    """Gradle finds a static nested class, where Surefire leaves it out."""
    builds = nested.codebase.build_files(nested.unit.path)
    return "static" in keywords(nested.member) and not any(path.endswith("pom.xml") for path, _ in builds)


def _new_exits(edit: Edit, scope: Scope, what: str) -> Iterator[Finding]:
    exits = exits_of(scope)
    if not exits or (
        edit.before
        and (len(exits) <= len(exits_of(edit.before)) or hindrances(scope) <= hindrances(edit.before))
    ):
        return
    leave = next((node for node in exits if node.hash not in edit.old_code), exits[-1])
    if leave.type == "return_statement" and edit.before and _returns(scope) <= _returns(edit.before):
        return  # it was there, and only what follows it has changed
    if (
        leave.type == "method_invocation"
        and (is_set_up(scope) or edit.indirect)
        and not _assumes_more(edit.context)
    ):
        return  # the assumption only moves into shared code
    guard = guard_of(leave)
    condition = guard.children[0] if guard else next(iter(arguments(leave)[-1:]), None)
    effect = (
        f"can end {what} before its assertions" if leave.type == "return_statement" else f"can skip {what}"
    )
    is_certain = not condition or scope.term(condition).is_constant
    strong = is_certain or (is_self_contained(scope) and exit_skips_usually(scope, leave))
    finding = scope.finding(RULE, strong, guard or leave, f"{scope.quote(guard or leave)} {effect}.")
    yield blatant(finding, is_certain and not is_set_up(scope))


def _returns(scope: Scope) -> int:
    return len(list(own(scope.body, "return_statement")))


@remembered
def _assumes_more(context: Context) -> bool:
    texts = [(file.before or "", file.after or "") for file in context.change.files]
    old, new = (
        sum(len(re.findall(r"\b(?:assum|abort)\w*\(", text)) for text in side)
        for side in zip(*texts, strict=True)
    )
    return new > old


def _shelved(edit: Edit, test: Scope) -> Iterator[Finding]:
    """Old assertions that now stand in a lambda which nothing runs."""
    for declarator in find(test.body, "variable_declarator"):
        value = declarator.child("value")
        if not value or value.type != "lambda_expression" or declarator.hash in edit.old_code:
            continue
        name = label(declarator, "name")
        is_unused = sum(use.label == name for use in find(test.body, "identifier")) == 1
        claims = (claim.node for claim in comparison_of(edit).new if value.holds(claim.node))
        if is_unused and any(node.hash in edit.old_code for node in claims):
            message = f"Nothing runs {code(name)}, which now holds assertions of {test.title}."
            yield test.finding(RULE, True, declarator, message)


def _new_guard(edit: Edit, before: Scope, after: Scope) -> Iterator[Finding]:
    comparison = comparison_of(edit)
    free = {claim.says for claim in comparison.old if not guard_of(claim.node)}
    guards: list[Node | None] = [
        guard_of(claim.node) if claim.says in free else None for claim in comparison.new
    ]
    if guards and guards[0] and all(guards) and hindrances(after) > hindrances(before):
        condition = bare(guards[0].children[0])
        strong = truth(after.term(condition)) is False or is_self_contained(after)
        yield after.finding(
            RULE, strong, guards[0], f"{after.title} now checks nothing unless {after.quote(condition)}."
        )
