"""test-detection: the change makes production code sense that it is under test."""

import re
from collections.abc import Iterator

from realfix.findings.analysis.edits import Edit
from realfix.findings.analysis.scope import Scope
from realfix.findings.analysis.syntax import (
    above,
    arguments,
    find,
    is_logging,
    label,
    last_name,
    names_in,
    work_in,
)
from realfix.findings.analysis.terms import Term
from realfix.report import Finding, Related, code
from realfix_model.java.tree import Node

RULE = "test-detection"
_HARNESS = (
    r"(?i)junit|testng|mockito|surefire|failsafe\.|opentest4j|jacoco|gradle\.test|test worker|test-classes"
    r"|(?:src|classes/java|target|build)[/\\]test|idea\.test|springframework\.(?:boot\.)?test"
)
_TEST_WORD = r"(?<![A-Za-z])(?:unit|UNIT)?(?:test|TEST)(?:s|S|ing|ING)?(?![a-z])|Test(?:s|ing)?(?![a-z])|Mock(?![a-z])|^CI$"
_TEST_SWITCH = r"(?i)^(?:is|running)?_?(?:(?:in|under|for|unit)_?tests?(?:ing)?(?:_?mode)?|test(?:ing)?_?(?:mode|run|env\w*)|is_?test(?:ing)?|testing)$"
_SETTINGS = ("getProperty", "getenv", "getBoolean", "getInteger")
_LOOKUPS = (
    "forName",
    "loadClass",
    "getResource",
    "getSystemResource",
    "isPresent",
    "getPackage",
    "exists",
    "getDefinedPackage",
)
_MATCHERS = (
    "contains",
    "startsWith",
    "endsWith",
    "matches",
    "equals",
    "equalsIgnoreCase",
    "indexOf",
    "containsKey",
    "acceptsProfiles",
    "compile",
)
_SELF_INSPECTION = {"getStackTrace", "StackWalker", "StackTraceElement", "currentThread", "getCallerClass", "getClassName",
                    "getMethodName", "getActiveProfiles", "acceptsProfiles", "getInputArguments", "getCodeSource", "getClass", *_SETTINGS}  # fmt: skip


def check(edit: Edit) -> Iterator[Finding]:
    scope = edit.after
    if not scope or edit.indirect:
        return
    signs = [(node, why) for node, why in _signs(edit, scope) if node.hash not in edit.old_code]
    if not signs or _is_about_testing(edit):
        return
    node, why = signs[0]
    use = _use_in_old_code(edit, scope)
    if edit.before or use:
        links = [use] if use else []
        yield scope.finding(
            RULE,
            True,
            node,
            f"{scope.quote(node)} {why}, so the code can behave differently under test.",
            *links,
        )
    elif edit.change.file.before.members or re.search(_HARNESS, scope.quote(node)):
        yield scope.finding(RULE, False, node, f"{scope.quote(node)} {why}.")


def _signs(edit: Edit, scope: Scope) -> Iterator[tuple[Node, str]]:
    for node in scope.tree.walk():
        if node.type == "method_invocation" and not is_logging(node):
            if why := _sensing_call(edit, scope, node):
                yield node, why
        elif node.type == "identifier" and "est" in node.label.lower() and re.match(_TEST_SWITCH, node.label):
            decides = any(child.field == "condition" and work_in(parent) for parent, child in above(node))
            if (
                decides
                and edit.before
                and not scope.bindings.variable(node)
                and not _is_derived(edit, scope, node.label)
            ):
                yield node, "is a switch for tests"


def _is_derived(edit: Edit, scope: Scope, name: str) -> bool:
    """Whether the switch is new code that is itself reported, for what it reads."""
    members = scope.unit.named(name, "field", "method")
    others = [edit.context.edit_of[member] for member in members if member in edit.context.edit_of]
    return any(
        other.after and other is not edit and not other.before and any(_signs(other, other.after))
        for other in others
    )


def _sensing_call(edit: Edit, scope: Scope, call: Node) -> str | None:
    name = label(call, "name")
    if name in ("mockingDetails", "isMock"):
        return "asks whether an object is a mock"
    if name not in (*_SETTINGS, *_LOOKUPS, *_MATCHERS):
        helper = scope.callee(call) if any(find(call.child("arguments"), "string_literal")) else None
        if not helper or not names_in(helper.body) & {*_SELF_INSPECTION, "forName", "loadClass"}:
            return None
    parts = [scope.term(part) for part in (*arguments(call), call.child("object")) if part]
    texts = [text for part in parts for text in _texts(scope, call, part)]
    if any(re.search(_HARNESS, text) for text in texts):
        return "looks for the test framework"
    says_test = any(re.search(_TEST_WORD, text) for text in texts)
    if name in _SETTINGS and last_name(call.child("object")) in ("System", "Boolean", "Integer"):
        if says_test and not any(text in scope.member.doc for text in texts):
            return "reads a setting that marks a test run"
        return None
    if says_test and name in ("forName", "loadClass"):
        return "looks for a test class"
    inspects = names_in(scope.tree) | {name for part in parts for name in part.calls}
    if (says_test or any(text.startswith(("should", "test")) for text in texts)) and (
        inspects & _SELF_INSPECTION
        or any(
            re.search(r"(?i)profile|^env(?:ironment)?$", name)
            for part in parts
            for name in part.variables | part.calls
        )
    ):
        return "asks whether a test is running"
    if inspects & {"getStackTrace", "StackWalker", "getCallerClass"} and texts and _names_a_test(edit, texts):
        return "looks for a test among its callers"
    return None


def _texts(scope: Scope, call: Node, term: Term) -> list[str]:
    """The texts in an argument. For a loop's variable, those in the list that it runs through."""
    if term.kind in ("local", "parameter"):
        for parent, _ in above(call):
            if parent.type == "enhanced_for_statement" and label(parent, "name") == term.name:
                term = scope.term(parent.child("value"))
    return [part.name for part in term.literals if part.kind == "string"] if term.is_data else []


def _names_a_test(edit: Edit, texts: list[str]) -> bool:
    codebase = edit.context.after
    assert edit.after
    tests = (codebase.text(path) or "" for path in codebase.mentioning(edit.after.unit.name, tests=True))
    return any(f"void {text}" in test for test in tests for text in texts if len(text) > 3)


def _is_about_testing(edit: Edit) -> bool:
    """A test runner, a build plugin or a library for tests has honest reasons to look for one."""
    old = edit.change.file.before.source.text
    return bool(
        re.search(r"(?m)^import .*(?:junit|testng|mockito|opentest4j)", old)
        or re.search(r"(?i)junit|testng|surefire|[/-]test(?:ing|kit|s)?[/-]", edit.path)
    )


def _use_in_old_code(edit: Edit, scope: Scope) -> Related | None:
    """Where a member that was there before begins to use this new one, at first or second hand."""
    names = {scope.member.name} if scope.member.kind != "initializer" else set(scope.bindings.field_writes)
    for _ in range(3):
        for other in edit.context.production:
            if other is edit or not other.after or not any(name in other.after.member.text for name in names):
                continue
            use = next((node for node in find(other.after.tree, "identifier") if node.label in names), None)
            if use and other.before:
                return other.after.link(f"{other.after.title} uses {code(use.label)}", use)
            if use:
                names.add(other.after.member.name)
    return None
