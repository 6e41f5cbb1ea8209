"""What can keep a test from running to its end: annotations, assumptions and conditions."""

import re
from collections.abc import Iterator

from realfix.findings.analysis.claims import claims_of
from realfix.findings.analysis.scope import Scope
from realfix.findings.analysis.suites import is_assertion
from realfix.findings.analysis.syntax import (
    above,
    annotation_value,
    annotations,
    called_names,
    find,
    label,
    last_name,
    own,
    words,
)
from realfix.findings.analysis.terms import FALSE, constant
from realfix_model.java.tree import Node

_SWITCHES_OFF = re.compile(r"Ignore\w*|Disabled\w*|Enabled[A-Z]\w*|ExpectedToFail|IfProfileValue|Skip\w*")
_ABORTS = re.compile(r"assume(?:True|False|That\w*|NotNull|NoException)?|assumingThat|abort")
_SKIP_EXCEPTIONS = words(
    "SkipException TestAbortedException AssumptionViolatedException TestSkippedException"
)
_OF_A_LIBRARY = r"import (?:org\.(?:junit|testng|mockito|springframework)|java)[\w.]*\."


def blocking_marks(scope: Scope) -> list[Node]:
    return [
        node
        for name, node in annotations(scope.member).items()
        if _SWITCHES_OFF.fullmatch(name) or _is_switched_off(scope, node) or _is_composed(scope, name)
    ]


def never_runs(test: Scope) -> bool:
    scopes = [test, *map(test.beside, test.unit.enclosing(test.member))]
    return any(not is_conditional(mark) for scope in scopes for mark in blocking_marks(scope))


def is_conditional(mark: Node) -> bool:
    name = last_name(mark)
    return name not in ("Ignore", "Disabled") and bool(_SWITCHES_OFF.fullmatch(name))


def _is_switched_off(scope: Scope, mark: Node) -> bool:
    enabled, count = (scope.term(annotation_value(mark, key)) for key in ("enabled", "invocationCount"))
    if last_name(mark) == "RepeatedTest":
        return scope.term(annotation_value(mark)) == constant(0)
    if last_name(mark) == "ExtendWith":
        return any(_always_disables(scope, last_name(kind)) for kind in find(mark, "class_literal"))
    return last_name(mark) == "Test" and (enabled == FALSE or count == constant(0))


def _always_disables(scope: Scope, extension: str) -> bool:
    unit = scope.codebase.declaring(extension, scope.unit, anywhere=False)
    methods = unit.named("evaluateExecutionCondition", "method") if unit else []
    return any(called_names(method.tree) & {"enabled", "disabled"} == {"disabled"} for method in methods)


def _is_composed(scope: Scope, name: str) -> bool:
    """Whether the project's own annotation carries one that disables."""
    if name in ("Override", "SuppressWarnings", "Deprecated") or re.search(
        rf"{_OF_A_LIBRARY}(?:{name}|\*);", scope.unit.text
    ):
        return False
    unit = scope.codebase.declaring(name, scope.unit)
    return any("Disabled" in annotations(header) for header in (unit.named(name, "type") if unit else []))


def tags_of(scope: Scope) -> dict[str, Node]:
    tags: dict[str, Node] = {}
    for name, node in annotations(scope.member).items():
        if name in ("Tag", "Tags", "Category", "Test"):
            value = annotation_value(node, "groups" if name == "Test" else "value")
            terms = map(
                scope.term, find(value, "string_literal", "class_literal", "identifier", "field_access")
            )
            tags |= {term.name: node for term in terms if term.kind in ("string", "class")}
    return tags


def exits_of(scope: Scope) -> list[Node]:
    """Assumptions, skips, and `return`s that come before an assertion."""
    aborts = [
        origin or node
        for helper, origin in scope.with_helpers()
        for node in find(helper.body, "method_invocation", "object_creation_expression")
        if (_ABORTS.fullmatch(label(node, "name")) and not last_name(node.child("object"))[:1].islower())
        or last_name(node.child("type")) in _SKIP_EXCEPTIONS
    ]
    return [*aborts, *_early_returns(scope)]


def _early_returns(test: Scope) -> Iterator[Node]:
    for leave in own(test.body, "return_statement"):
        if (
            leave.children
            or not leave.parent
            or all(claim.node.start < leave.start for claim in claims_of(test))
        ):
            continue
        branch = leave.parent.children[: leave.position] if leave.parent is not test.body else []
        has_asserted = any(is_assertion(call) for step in branch for call in find(step, "method_invocation"))
        in_handler = any(parent.type == "catch_clause" for parent, _ in above(leave))
        if not has_asserted and not (in_handler and "fail" in called_names(test.body)):
            yield leave


def guard_of(node: Node) -> Node | None:
    """The `if` that decides whether a statement runs at all."""
    branches = (parent for parent, child in above(node) if child.field == "consequence")
    return next((branch for branch in branches if not branch.child("alternative")), None)


def hindrances(scope: Scope) -> int:
    """How many things can skip the test. One that only takes another's form leaves this as it was."""
    guards = {guard_of(claim.node) for claim in claims_of(scope) if claim.node.type != "if_statement"}
    return len(blocking_marks(scope)) + len(exits_of(scope)) + len(guards - {None})
