"""swallowed-exception: the change drops a failure, or turns it into a default."""

import re
from collections.abc import Iterator

from realfix.findings.analysis.edits import Context, Edit
from realfix.findings.analysis.failures import is_broader, passes_on, promised_exceptions
from realfix.findings.analysis.scope import Scope
from realfix.findings.analysis.syntax import (
    TRIES,
    arguments,
    called_names,
    catches_of,
    catches_round,
    caught_types,
    find,
    is_logging,
    label,
    last_name,
    own,
    work_in,
)
from realfix.report import Finding, code
from realfix_model.java.tree import Node

RULE = "swallowed-exception"
_TIDYING = re.compile(
    r"(?:close|shutdown|dispose|release|destroy|delete|disconnect|cancel|stop|clean|unregister|rollback)\w*"
    r"|sleep|join|await\w*|setAccessible"
)
# These say that something is absent or has ended, and asking is what the `try` is for.
_ANSWERS = {
    "InterruptedException", "ClassNotFoundException", "NoSuchMethodException", "NoSuchFieldException",
    "NoClassDefFoundError", "LinkageError", "NoSuchMethodError", "ReflectiveOperationException", "SecurityException",
    "UnsatisfiedLinkError", "RejectedExecutionException", "CancellationException",
}  # fmt: skip
_DESCRIBES_FAILURE = re.compile(
    r"(?i)\b(?:if|when|unless|otherwise|instead|ignor\w+|skip\w+|falls? ?back|defaults?|never throws|best.effort)\b"
)
_FALLBACK_CALLS = ("exceptionally", "onErrorReturn", "onErrorReturnItem", "onErrorComplete")


def check(edit: Edit) -> Iterator[Finding]:
    scope = edit.after
    if not scope or edit.indirect:
        return
    for attempt in find(scope.tree, *TRIES):
        for clause in catches_of(attempt):
            if _swallows(scope, clause):
                yield from _judge(edit, scope, attempt, clause)
    if edit.before:
        yield from _without_catch(edit, edit.before, scope)


def _swallows(scope: Scope, clause: Node) -> bool:
    return not passes_on(scope, clause.children[-1], last_name(clause.children[0]))


def _judge(edit: Edit, scope: Scope, attempt: Node, clause: Node) -> Iterator[Finding]:
    tried = [part for part in attempt.children if part.field in ("body", "resources")]
    calls = {name for part in tried for name in called_names(part)}
    types = caught_types(clause) - _ANSWERS
    if not types or (calls and all(map(_TIDYING.fullmatch, calls))) or _is_documented(edit, scope):
        return
    old = _old_handling(edit, scope, tried)
    if old is None:
        return
    before, old_clauses = old
    swallowed = {kind for old in old_clauses if _swallows(before, old) for kind in caught_types(old)}
    types = {kind for kind in types if not any(kind == old or is_broader(old, kind) for old in swallowed)}
    handler = clause.children[-1]
    if not types or _recovers(scope, handler) or _fails_afterwards(attempt, handler):
        return
    rethrew = any(caught_types(old) & types for old in old_clauses)
    promised = promised_exceptions(scope.member.doc)
    broken = any(kind == other or is_broader(kind, other) for kind in types for other in promised)
    result = next((step for step in work_in(handler) if step.type != "local_variable_declaration"), None)
    outcome = (
        f"ends in {scope.quote(result)}" if result else "is only logged" if handler.children else "is dropped"
    )
    was = "was passed on" if rethrew else "reached the caller"
    message = f"{code(' | '.join(sorted(types)))} {was}, and now {outcome}."
    if broken:
        message += " The Javadoc still says that it is thrown."
    gives_default = any(step.type == "return_statement" and step.children for step in work_in(handler))
    yield scope.finding(
        RULE, broken or rethrew or gives_default or not _logs_loudly(handler, clause), clause, message
    )


def _is_documented(edit: Edit, scope: Scope) -> bool:
    """Whether the change also tells callers, in the Javadoc, what a failure now gives."""
    if not edit.before:
        return False
    old = set(edit.before.member.doc.split("\n"))
    return any(_DESCRIBES_FAILURE.search(line) for line in scope.member.doc.split("\n") if line not in old)


def _old_handling(edit: Edit, scope: Scope, tried: list[Node]) -> tuple[Scope, list[Node]] | None:
    """The member that had the tried code before the change, and the clauses that caught its failures there."""
    risky = [node for part in tried for node in _risky(part)]
    sources = (
        [edit]
        if edit.before
        else [caller for caller in edit.context.once(_callers).get(scope.member.name, [])]
    )
    for source in sources:
        assert source.before and source.after
        here = risky
        if source is not edit:  # a new helper runs what it is handed as well
            calls = [
                call
                for call in find(source.after.tree, "method_invocation")
                if label(call, "name") == scope.member.name
            ]
            lambdas = [
                given for call in calls for given in arguments(call) if given.type == "lambda_expression"
            ]
            here = risky + [node for given in lambdas for node in _risky(given)]
        keys = {_operation(node) for node in here}
        if old := [node for node in _risky(source.before.tree) if _operation(node) in keys]:
            same = {node.hash for node in here}
            old = [node for node in old if node.hash in same] or (
                old if source is not edit or _is_rewritten(edit, old) else []
            )
            if old:
                return source.before, [clause for node in old for clause in catches_round(node)]
    return None


def _is_rewritten(edit: Edit, old: list[Node]) -> bool:
    assert edit.after
    kept = {node.hash for node in _risky(edit.after.tree)}
    return any(node.hash not in kept for node in old)


def _risky(root: Node) -> Iterator[Node]:
    kinds = (
        "method_invocation",
        "object_creation_expression",
        "array_access",
        "cast_expression",
        "throw_statement",
    )
    for node in root.walk():
        if (node.type in kinds and not is_logging(node)) or (
            node.type == "binary_expression" and label(node, "operator") in "/%"
        ):
            yield node


def _operation(node: Node) -> tuple[str, str]:
    return node.type, label(node, "name") or last_name(node.child("type"))


def _callers(context: Context) -> dict[str, list[Edit]]:
    """For each method name, the edited members that begin to call it."""
    callers: dict[str, list[Edit]] = {}
    for edit in context.production:
        if edit.before and edit.after:
            for name in called_names(edit.after.tree) - called_names(edit.before.tree):
                callers.setdefault(name, []).append(edit)
    return callers


def _recovers(scope: Scope, handler: Node) -> bool:
    """Whether the handler works out an answer in another way, or reports the failure by other means."""
    for step in work_in(handler):
        for call in find(step, "method_invocation", "object_creation_expression"):
            term = scope.term(call)
            given = term.parts[term.kind == "call" :]
            if term.kind in ("call", "new") and not term.is_data and any(part.variables for part in given):
                helper = scope.callee(call) if term.kind == "call" else None
                if not (helper and not work_in(helper.body)) and term.name not in ("of", "ofNullable"):
                    return True
    return False


def _fails_afterwards(attempt: Node, handler: Node) -> bool:
    """Whether the handler only leads on to a `throw`, or to another attempt."""
    if any(own(handler, "return_statement")):
        return False
    node: Node | None = attempt
    for _ in range(3):  # the `try`, the body of a loop, and the loop
        if not (node and node.parent):
            break
        rest = node.parent.children[node.position + 1 :]
        if node.parent.type == "block" and rest and rest[-1].type == "throw_statement":
            return True
        node = node.parent
    return False


def _logs_loudly(handler: Node, clause: Node) -> bool:
    name = last_name(clause.children[0])
    for call in filter(is_logging, find(handler, "method_invocation")):
        words = [word.label for word in find(call, "identifier")]
        if name in words and any(re.search("(?i)warn|error|severe|fatal", word) for word in words):
            return True
    return False


def _without_catch(edit: Edit, before: Scope, scope: Scope) -> Iterator[Finding]:
    for clause in find(scope.tree, "finally_clause"):
        for leave in own(clause, "return_statement"):
            if not any(any(own(old, "return_statement")) for old in find(before.tree, "finally_clause")):
                yield scope.finding(
                    RULE, True, leave, "A `return` in `finally` discards whatever the `try` threw."
                )
    old_calls = list(find(before.tree, "method_invocation"))
    insisted = {call.children[0].hash for call in old_calls if label(call, "name") == "orElseThrow"}
    for call in find(scope.tree, "method_invocation"):
        name, given = label(call, "name"), arguments(call)
        if not given or call.hash in edit.old_code or _is_documented(edit, scope):
            continue
        if name in ("orElse", "orElseGet") and call.children[0].hash in insisted:
            message = f"A missing value threw, and now gives {scope.quote(given[0])}."
            yield scope.finding(RULE, scope.term(given[0]).is_data, given[0], message)
        elif (
            name in _FALLBACK_CALLS
            and name not in called_names(before.tree)
            and call.children[0].hash in edit.old_code
        ):
            handler = given[-1].child("body") or given[-1]
            failure = last_name(given[-1].child("parameters"))
            if given[-1].type != "method_reference" and not (
                passes_on(scope, handler, failure) or _recovers(scope, handler)
            ):
                yield scope.finding(
                    RULE, True, given[-1], f"`{name}` turns every failure into {scope.quote(handler)}."
                )
