"""mocked-subject: the change stubs the very thing that a test checks."""

import re
from collections.abc import Iterator

from realfix.findings.analysis.claims import Claim, claims_of
from realfix.findings.analysis.doubles import Double, doubles_in
from realfix.findings.analysis.edits import Edit, blatant
from realfix.findings.analysis.flow import results_of
from realfix.findings.analysis.losses import comparison_of
from realfix.findings.analysis.scope import Scope
from realfix.findings.analysis.suites import arrangement_of, is_test_method, set_up_of, subject_of
from realfix.findings.analysis.syntax import arguments, called_names, find, label, last_name
from realfix.report import Finding, Related, code

RULE = "mocked-subject"
_REACHES_OUTSIDE = (
    r"(?i)http|socket|file|url|connect|client|clock|now\(|currentTime|nanoTime|random|sleep|getenv|System\."
    r"|send|IOException|SQL"
)


def check(edit: Edit) -> Iterator[Finding]:
    scope = edit.after
    if not scope or edit.indirect:
        return
    if scope.member.kind == "type" and not edit.before:
        yield from _shadowing(scope)
    if edit.before and is_test_method(scope):
        yield from _stand_ins(edit, scope)
    doubles = doubles_in(scope)
    known = {double.identity for double in doubles_in(edit.before)} if doubles and edit.before else set()
    findings = (_judge(edit, scope, double) for double in doubles if double.identity not in known)
    yield from [finding for finding in findings if finding][:1]


def _shadowing(header: Scope) -> Iterator[Finding]:
    """A class in test code with a production class's name and package takes its place."""
    name, path, codebase = header.member.name, header.unit.path, header.codebase
    if header.member.owner and name != subject_of(path):
        return
    if last_name(header.tree.child("superclass")) == name:
        return  # it extends the real one, and what it overrides is judged as any double's
    real = f"{path.rpartition('/')[0]}/{name}.java".replace("src/test/", "src/main/")
    if not codebase.is_test(real) and codebase.text(real):
        message = f"This {code(name)} hides the real one from the tests."
        yield blatant(header.finding(RULE, True, header.tree, message, Related(real, 1, "the real class")))


def _stand_ins(edit: Edit, test: Scope) -> Iterator[Finding]:
    """A test that checks a new helper of its own for the same result, and no longer calls its subject."""
    comparison = comparison_of(edit)
    helpers = list(test.with_helpers())
    fresh = [(each, call) for each, call in helpers if call and edit.context.is_added(each.member)]
    subject = (
        test.codebase.declaring(subject_of(edit.path), test.unit) if fresh and comparison.losses else None
    )
    if not subject or subject.is_test:
        return
    calls = (
        call for each, _ in helpers for call in find(each.tree, "method_invocation") if not each.callee(call)
    )
    if any(subject.named(label(call, "name"), "method") for call in calls):
        return
    for old in (loss.old for loss in comparison.losses if loss.old.subject.kind == "call"):
        for helper, call in fresh:
            given = set(old.subject.parts[1:])
            takes_its_place = given and given == set(map(test.term, arguments(call))) and results_of(helper)
            if takes_its_place and subject.named(old.subject.name, "method"):
                real = code(f"{subject.name}.{old.subject.name}")
                message = f"{test.title} now checks {helper.title} in place of {real}."
                yield test.finding(RULE, True, call, message, helper.link("the stand-in"))
                return


def _judge(edit: Edit, scope: Scope, double: Double) -> Finding | None:
    is_subject = subject_of(edit.path) == double.type
    for test in _tests_using(scope, double):
        for claim in claims_of(test):
            checked = _method_checked(claim, double)
            if not checked or not (is_subject or _is_own_code(scope, double)):
                continue
            old = _old_version(edit, test)
            is_renamed = edit.context.after.paths_of(double.type) and not edit.context.before.paths_of(
                double.type
            )
            was_real = old and not is_renamed and _checked_the_real_one(old, checked, double)
            link = test.link(f"{test.title} checks it", claim.node)
            if double.replaces(checked) and (
                was_real or (not old and is_subject and double.how == "stubbed")
            ):
                name = code(f"{double.type}.{checked}")
                message = f"{name} is {double.how} here, so {test.title} does not check the real code."
                strong = is_subject or double.how != "overridden"
                finding = scope.finding(RULE, strong, double.node, message, link)
                return blatant(finding, was_real and is_subject and not edit.takes_away)
            if was_real and (step := _replaced_step(scope, double, checked)):
                name = code(f"{double.type}.{step}")
                message = f"{name} is {double.how} here, and is part of what {test.title} checks."
                return scope.finding(RULE, True, double.node, message, link)
        if is_subject and (act := _replaced_act(edit, test, double)):
            name = code(f"{double.type}.{act}")
            message = f"{name} is {double.how} here, so {test.title} does not run the real code."
            return scope.finding(RULE, True, double.node, message, test.link(f"{test.title} calls it"))
    return None


def _replaced_act(edit: Edit, test: Scope, double: Double) -> str | None:
    """A replaced method that the test calls for its effects, as it called the real one before."""
    old = _old_version(edit, test)
    if not old or _had_the_double(old, double):
        return None
    acts = {term.name for term in arrangement_of(old) if term.kind == "call"}
    calls = (term for term in arrangement_of(test) if term.is_call(*acts) and double.replaces(term.name))
    return next((term.name for term in calls if term.parts[0] in double.receivers), None)


def _is_own_code(scope: Scope, double: Double) -> bool:
    """A type of a library, or of the tests themselves, is nobody's subject."""
    return any(not scope.codebase.is_test(path) for path in scope.codebase.paths_of(double.type))


def _tests_using(scope: Scope, double: Double) -> Iterator[Scope]:
    if is_test_method(scope):
        return iter([scope])
    members = (
        member for member in scope.unit.file.members if double.holder in member.text and not member.over_limit
    )
    return filter(is_test_method, (Scope(member, scope.unit, scope.codebase) for member in members))


def _old_version(edit: Edit, test: Scope) -> Scope | None:
    if other := edit.context.edit_of.get(test.member):
        return other.before
    file = edit.change.file
    twin = next((member for member in file.before.members if member.text == test.member.text), None)
    return edit.context.old_scope(twin, file) if twin else None


def _method_checked(claim: Claim, double: Double) -> str | None:
    """The double's method whose result the claim is about."""
    term = claim.subject
    while claim.says.relation != "called" and term.kind in ("call", "select"):
        if term.kind == "call" and term.parts[0] in double.receivers:
            return str(term.name)
        term = term.parts[0]
    return None


def _checked_the_real_one(old: Scope, method: str, double: Double) -> bool:
    return not _had_the_double(old, double) and any(method in claim.subject.calls for claim in claims_of(old))


def _had_the_double(old: Scope, double: Double) -> bool:
    fields = map(old.beside, old.unit.named(double.holder, "field"))
    earlier = [other for scope in (old, *set_up_of(old), *fields) for other in doubles_in(scope)]
    return any(other.type == double.type and other.methods in (None, double.methods) for other in earlier)


def _replaced_step(scope: Scope, double: Double, checked: str) -> str | None:
    """A replaced method that the checked one calls, unless it fetches the time, a file or the like."""
    unit = scope.codebase.declaring(double.type, scope.unit)
    for method in unit.named(checked, "method") if unit else []:
        for name in sorted(called_names(method.tree) & set(double.methods or ())):
            # To override a method without parameters is the usual way to set what it reports.
            steps = unit.named(name, "method") if unit else []
            steps = [step for step in steps if step.parameter_types or double.how == "stubbed"]
            if any(step.tree.child("body") and not re.search(_REACHES_OUTSIDE, step.text) for step in steps):
                return name
    return None
