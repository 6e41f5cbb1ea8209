"""How a member fails: the checks that it makes, and what its handlers do with a failure."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from realfix.findings.analysis.conditions import enclosing_conditions
from realfix.findings.analysis.scope import Scope
from realfix.findings.analysis.syntax import (
    above,
    arguments,
    find,
    is_logging,
    keywords,
    label,
    last_name,
    own,
    work_in,
)
from realfix.findings.analysis.terms import NULL, TRUE, Term, binary, negated
from realfix_model.java.tree import Node

CATCH_ALL = {"Exception", "Throwable", "RuntimeException", "Error", "Object"}
_PARENTS = {
    "NumberFormatException": "IllegalArgumentException",
    "PatternSyntaxException": "IllegalArgumentException",
    "ArrayIndexOutOfBoundsException": "IndexOutOfBoundsException",
    "StringIndexOutOfBoundsException": "IndexOutOfBoundsException",
    "DateTimeParseException": "DateTimeException",
} | dict.fromkeys(("FileNotFoundException", "EOFException", "NoSuchFileException"), "IOException")
_NULL_CHECKS = ("requireNonNull", "checkNotNull", "notNull")
_CONDITION_CHECKS = {"checkArgument": "IllegalArgumentException", "checkState": "IllegalStateException",
                     "isTrue": "IllegalArgumentException", "state": "IllegalStateException"}  # fmt: skip
_CHECKING_NAME = (
    r"(?:check(?!out|point|sum|[Ii]n$|ed)|validate|verify|require|assert|ensure(?!Capacity))"
    r"(?:[A-Z]\w*)?|not(?:Empty|Blank)"
)
_RAISING_NAME = r"(?i:throw|propagate|fail|abort|fatal|exit|halt|raise|reject|error|exception)"


class Check(NamedTuple):
    """One way to be refused. `trigger` is the condition that fails, or the call that decides."""

    trigger: Term
    exception: str
    wording: frozenset[Term]  # the texts of its message
    node: Node  # in the member at hand, even if a helper does the checking
    in_helper: bool


def is_broader(wide: str, narrow: str) -> bool:
    if wide == narrow or narrow == "Throwable" or (narrow == "Exception" and wide == "RuntimeException"):
        return False
    return wide in CATCH_ALL or _PARENTS.get(narrow) == wide


def checks_of(scope: Scope, *, anywhere: bool = False, helpers: bool = True) -> list[Check]:
    return [
        Check(clause, exception, wording, origin or node, bool(origin))
        for helper, origin in (scope.with_helpers(anywhere=anywhere) if helpers else [(scope, None)])
        for node, trigger, exception in _refusals(helper)
        for wording in [frozenset(helper.term(text) for text in find(node, "string_literal"))]
        for clause in trigger.split("||")
    ]


def _refusals(scope: Scope) -> Iterator[tuple[Node, Term, str]]:
    for node in find(scope.body or scope.tree, "throw_statement", "method_invocation"):
        if node.type == "throw_statement":
            if not _answers_a_failure(node):
                trigger = next(enclosing_conditions(node, scope.term), TRUE)
                yield node, trigger, _thrown_type(node)
            continue
        name, given = label(node, "name"), arguments(node)
        if name in _NULL_CHECKS and given:
            exception = "" if name == "notNull" else "NullPointerException"
            yield node, binary("==", scope.term(given[0]), NULL), exception
        elif name in _CONDITION_CHECKS and given and _is_statement(node):
            yield node, negated(scope.term(given[0])), _CONDITION_CHECKS[name]
        elif name == "orElseThrow":
            yield node, scope.term(node.child("object")), _thrown_type(node)
        elif name.endswith("Exact") and given:
            yield node, scope.term(node), "ArithmeticException"
        elif (
            re.fullmatch(_CHECKING_NAME, name)
            and (_is_statement(node) or name.startswith("require"))
            and not (scope.callee(node) or _is_in_handler(node))
        ):
            yield node, scope.term(node), ""


def _is_statement(node: Node) -> bool:
    return bool(node.parent and node.parent.type == "expression_statement")


def _thrown_type(node: Node) -> str:
    return next((last_name(new.child("type")) for new in find(node, "object_creation_expression")), "")


def _answers_a_failure(node: Node) -> bool:
    return node.children[0].type == "cast_expression" or _is_in_handler(node)


def _is_in_handler(node: Node) -> bool:
    return any(parent.type == "catch_clause" for parent, _ in above(node))


def swallows(scope: Scope, clause: Node) -> bool:
    return not passes_on(scope, clause.children[-1], last_name(clause.children[0]))


def passes_on(scope: Scope, handler: Node, name: str) -> bool:
    """Whether a handler throws, or hands the exception called `name` to more than a log."""
    if any(own(handler, "throw_statement")):
        return True
    for call in find(handler, "method_invocation"):
        helper = scope.callee(call)
        if helper and any(find(helper.body, "throw_statement")):
            return True
        if label(call, "name") == "interrupt" or (
            re.search(_RAISING_NAME, label(call, "name")) and not is_logging(call) and not helper
        ):
            return True
    return any(
        use.label == name
        and not any(
            _only_looks(parent, child) or leads_nowhere(scope, parent)
            for parent, child in above(use)
            if handler.holds(parent)
        )
        for use in find(handler, "identifier")
    )


def leads_nowhere(scope: Scope, step: Node) -> bool:
    """An exception that is never thrown, a call of an empty method, or a write that nothing reads."""
    if step.type != "expression_statement":
        return False
    action = step.children[0]
    if action.type == "assignment_expression":
        field = (
            None
            if scope.bindings.variable(action.children[0])
            else scope.field(last_name(action.children[0]))
        )
        if not field or "private" not in keywords(field) or "lombok" in scope.unit.text:
            return False
        return len(re.findall(rf"\b{re.escape(field.name)}\b", scope.unit.text)) == 2
    helper = scope.callee(action) if action.type == "method_invocation" else None
    is_idle = helper and "private" in keywords(helper.member) and not work_in(helper.body)
    return bool(is_idle) or last_name(action.child("type")).endswith("Exception")


def _only_looks(parent: Node, child: Node) -> bool:
    if parent.type != "method_invocation":
        return child.field == "condition"
    # A call such as `checkInterrupted(e)` lets every other failure pass.
    return is_logging(parent) or "Interrupt" in label(parent, "name")


def promised_exceptions(doc: str) -> set[str]:
    return set(
        re.findall(
            r"(?:@throws|@exception|(?<!@)\b[Tt]hrows?(?: an?)?)\s+(?:\{@\w+\s+)?(?:\w+\.)*([A-Z]\w+)", doc
        )
    )
