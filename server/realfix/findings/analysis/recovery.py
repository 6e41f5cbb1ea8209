"""Whether a handler deals with a failure, though it does not pass it on."""

import re

from realfix.findings.analysis.failures import leads_nowhere
from realfix.findings.analysis.scope import Scope
from realfix.findings.analysis.syntax import above, arguments, ends_in_jump, find, own, work_in
from realfix.findings.analysis.terms import Term
from realfix_model.java.tree import Node

_REPORTS = r"Exception|Error|Fail|Invalid|Problem|Violation|Result"
_BLANKS = r"(?:empty|blank|unknown|placeholder|dummy|zero)"


def recovers(scope: Scope, handler: Node) -> bool:
    """Whether the handler works out an answer in another way, or reports the failure by other means."""
    for call in (
        call
        for step in work_in(handler)
        if not leads_nowhere(scope, step)
        for call in find(step, "method_invocation", "object_creation_expression")
    ):
        term = scope.term(call)
        uses_input = any(part.variables for part in term.parts[term.kind == "call" :])
        # A collection that the member is filling counts as much as an input.
        uses_input |= any(
            scope.bindings.variable(given) and scope.term(given).kind == "new" for given in arguments(call)
        )
        helper = scope.callee(call) if term.kind == "call" else None
        only_wraps = term.name in ("of", "ofNullable", "singletonList", "valueOf") or term.kind not in (
            "call",
            "new",
        )
        if uses_input and not (only_wraps or _is_placeholder(term) or (helper and not work_in(helper.body))):
            return True
    return False


def _is_placeholder(value: Term) -> bool:
    """A record with a blank where the result would be, which does not say that something failed."""
    if re.search(_REPORTS, str(value.name)):
        return False
    has_blank = value.kind == "new" and any(
        part.name in ("ZERO", 0, -1, "", None) and part.kind in ("number", "string", "null", "name", "select")
        for part in value.parts
    )
    return has_blank or (value.kind == "call" and bool(re.match(_BLANKS, value.name)))


def leads_to_throw(attempt: Node, handler: Node) -> bool:
    """Whether the handler only leads on to a `throw`, perhaps after more attempts."""
    if any(own(handler, "return_statement")):
        return False
    rests = [
        parent.children[child.position + 1 :] for parent, child in above(attempt) if parent.type == "block"
    ]
    return any(rest and rest[-1].type == "throw_statement" for rest in rests[:2])


def tries_another_way(scope: Scope, attempt: Node, handler: Node) -> bool:
    """Whether success returns at once, and a failure goes on to code that works the answer out anew."""
    if not attempt.parent or not ends_in_jump(attempt.child("body")) or ends_in_jump(handler):
        return False
    return any(recovers(scope, step) for step in attempt.parent.children[attempt.position + 1 :])
