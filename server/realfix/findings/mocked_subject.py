"""mocked-subject: the change stubs the very thing that a test checks."""

import re
from collections.abc import Iterator

from realfix.findings.analysis.claims import Claim, claims_of
from realfix.findings.analysis.codebase import class_name
from realfix.findings.analysis.doubles import Double, doubles_in
from realfix.findings.analysis.edits import Edit
from realfix.findings.analysis.scope import Scope
from realfix.findings.analysis.suites import is_test_method, set_up_of
from realfix.findings.analysis.syntax import called_names
from realfix.findings.analysis.terms import Term
from realfix.report import Finding, Related, code

RULE = "mocked-subject"
_MAY_DOUBLE = re.compile(
    r"[mM]ock|[sS]py|\b(?:when|given|extends)\b|\)\s*\{\s*(?:@|public|protected|\w+ \w+\()|->"
)


def check(edit: Edit) -> Iterator[Finding]:
    scope = edit.after
    if not scope or edit.indirect:
        return
    yield from _shadowing(edit, scope)
    if not _MAY_DOUBLE.search(scope.unit.text):
        return
    known = {double.identity for double in doubles_in(edit.before)} if edit.before else set()
    for double in doubles_in(scope):
        if double.identity not in known and (finding := _judge(edit, scope, double)):
            yield finding
            return


def _shadowing(edit: Edit, scope: Scope) -> Iterator[Finding]:
    """A class in test code with the subject's own name takes its place on the class path."""
    member = scope.member
    if member.kind != "type" or edit.before or (not _is_subject(member.name, edit.path) and member.owner):
        return
    package = edit.path.partition("/java/")[2].rpartition("/")[0]
    for path in (
        edit.context.after.paths_of(member.name) if package and not member.name.endswith("Test") else []
    ):
        if not edit.context.after.is_test(path) and path.endswith(f"/{package}/{member.name}.java"):
            if path.partition("src/")[0] == edit.path.partition("src/")[0]:
                message = f"This {code(member.name)} hides the real one from the tests."
                yield scope.finding(RULE, True, scope.tree, message, Related(path, 1, "the real class"))


def _is_subject(type_name: str, test_path: str) -> bool:
    return re.sub(r"^Test|(?:Tests?|TestCase|IT)$", "", class_name(test_path)) == type_name


def _judge(edit: Edit, scope: Scope, double: Double) -> Finding | None:
    for test in _tests_using(scope, double):
        old = _old_version(edit, test)
        for claim in claims_of(test):
            checked = _call_on(claim, double)
            if not checked:
                continue
            was_real = bool(old and _checked_the_real_one(old, checked.name, double))
            if not (was_real or (not old and _is_subject(double.type, edit.path))):
                continue
            link = test.link(f"{test.title} checks it", claim.node)
            if double.replaces(checked.name):
                how = f"{code(f'{double.type}.{checked.name}')}, which {test.title} checks, is {double.how} here"
                if was_real or double.how == "stubbed":
                    return scope.finding(
                        RULE, True, double.node, f"{how}, so the real code is not what passes.", link
                    )
            elif was_real and (inner := _inner_step(scope, double, checked.name)):
                message = f"{code(f'{double.type}.{inner}')} is {double.how} here, and {code(checked.name)}, which {test.title} checks, is built on it."
                return scope.finding(RULE, True, double.node, message, link)
    return None


def _tests_using(scope: Scope, double: Double) -> Iterator[Scope]:
    if is_test_method(scope):
        yield scope
        return
    for member in scope.unit.file.members:
        if (
            member.kind == "method"
            and (double.holder in member.text or not double.holder)
            and not member.over_limit
        ):
            test = Scope(member, scope.unit, scope.codebase)
            if is_test_method(test):
                yield test


def _old_version(edit: Edit, test: Scope) -> Scope | None:
    if other := edit.context.edit_of.get(test.member):
        return other.before
    file = edit.change.file
    twin = next((member for member in file.before.members if member.text == test.member.text), None)
    return edit.context.old_scope(twin, file) if twin else None


def _call_on(claim: Claim, double: Double) -> Term | None:
    """The call on the double whose result the claim is about."""
    if claim.says.relation == "called":
        return None
    term = claim.subject
    while term.kind in ("call", "select") and term.parts:
        if term.kind == "call" and term.parts[0] in double.receivers:
            return term
        term = term.parts[0]
    return None


def _checked_the_real_one(old: Scope, method: str, double: Double) -> bool:
    fields = [
        old.beside(member)
        for member in old.unit.file.members
        if member.kind == "field" and member.name == double.holder
    ]
    earlier = [other for scope in (old, *set_up_of(old), *fields) for other in doubles_in(scope)]
    if any(
        other.type == double.type and (other.methods is None or other.methods == double.methods)
        for other in earlier
    ):
        return False
    return any(method in claim.subject.calls for claim in claims_of(old))


def _real_methods(scope: Scope, double: Double, name: str) -> list[Scope]:
    unit = scope.codebase.declaring(double.type, scope.unit)
    return [Scope(member, unit, scope.codebase) for member in unit.named(name, "method")] if unit else []


def _inner_step(scope: Scope, double: Double, checked: str) -> str | None:
    """A replaced method that the checked one calls, unless it only fetches the time or the like."""
    for method in _real_methods(scope, double, checked):
        for name in sorted(called_names(method.body) & set(double.methods or ())):
            if _is_pure(scope, double, name):
                return name
    return None


def _is_pure(scope: Scope, double: Double, name: str) -> bool:
    outside = r"(?i)http|socket|file|url|connect|client|clock|now\(|currentTime|nanoTime|random|sleep|getenv|System\.|send|IOException|SQL"
    return any(
        method.body and not re.search(outside, method.member.text)
        for method in _real_methods(scope, double, name)
    )
