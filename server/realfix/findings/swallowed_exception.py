"""swallowed-exception: the change drops a failure, or turns it into a default."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from realfix.findings.analysis.edits import Context, Edit
from realfix.findings.analysis.failures import (
    CATCH_ALL,
    is_broader,
    passes_on,
    promised_exceptions,
    swallows,
)
from realfix.findings.analysis.memory import remembered
from realfix.findings.analysis.recovery import leads_to_throw, recovers, tries_another_way
from realfix.findings.analysis.scope import Scope
from realfix.findings.analysis.syntax import (
    TRIES,
    above,
    arguments,
    called_names,
    catches_of,
    catches_round,
    caught_types,
    ends_in_jump,
    find,
    is_logging,
    label,
    last_name,
    names_in,
    own,
    words,
    work_in,
)
from realfix.findings.analysis.witnesses import is_called_by_a_test
from realfix.report import Finding, code
from realfix_model.java.syntax import LOOPS
from realfix_model.java.tree import Node

RULE = "swallowed-exception"
_MOST_JUDGED = 30
_TIDYING = (
    r"close|shutdown|dispose|release|destroy|disconnect|cancel|stop|clean|unregister|rollback|sleep|await"
    r"|unlock|unexport|unbind|unsubscribe|deregister|abort|tearDown"
)
# These say that something is absent or has ended, and asking is what the `try` is for.
_ANSWERS = words(
    "InterruptedException ClassNotFoundException NoSuchMethodException NoSuchFieldException LinkageError "
    "NoClassDefFoundError NoSuchMethodError ReflectiveOperationException UnsatisfiedLinkError "
    "RejectedExecutionException CancellationException"
)
_CHECKED = words(
    "IOException FileNotFoundException UnsupportedEncodingException CharacterCodingException SQLException "
    "MalformedURLException URISyntaxException UnknownHostException ExecutionException"
)
_DESCRIBES_FAILURE = r"(?i)\b(?:if|when|unless|otherwise|instead|ignor\w+|skip\w+|falls? ?back|defaults?)\b"
_PROMISES_FALLBACK = (
    r"(?i)never throws|\b(?:null|empty|false|default|fallback|zero|-?\d+)\b[^.]*\b(?:if|when|for)\b[^.]*"
    r"\b(?:invalid|malformed|not an?|cannot|fails|missing|unreadable|unpars\w+|not exist)\b"
)
_FALLBACK_CALLS = ("exceptionally", "onErrorReturn", "onErrorReturnItem", "onErrorComplete")
_MAY_FAIL = words("method_invocation object_creation_expression array_access cast_expression throw_statement")


def check(edit: Edit) -> Iterator[Finding]:
    scope = edit.after
    if not scope or edit.indirect:
        return
    silent = (
        (attempt, clause)
        for attempt in find(scope.tree, *TRIES)
        if attempt.hash not in edit.old_code
        for clause in catches_of(attempt)
        if swallows(scope, clause)
    )
    for attempt, clause in islice(silent, _MOST_JUDGED):
        yield from _judge(edit, scope, attempt, clause)
    if edit.before and not _is_documented(edit.before, scope):
        yield from _partial_rethrows(edit, scope)
        yield from _returns_in_finally(edit.before, scope)
        yield from _fallback_calls(edit, edit.before, scope)


def _judge(edit: Edit, scope: Scope, attempt: Node, clause: Node) -> Iterator[Finding]:
    handler = clause.children[-1]
    tried = [
        node for part in attempt.children if part.field in ("body", "resources") for node in _risky(part)
    ]
    if (
        all(re.match(_TIDYING, label(node, "name")) for node in tried)
        or any(parent.type in ("catch_clause", "finally_clause") for parent, _ in above(attempt))
        or recovers(scope, handler)
        or leads_to_throw(attempt, handler)
        or tries_another_way(scope, attempt, handler)
    ):
        return
    origin = _origin(edit, scope, tried)
    if not origin:
        return
    source, old_clauses = origin
    assert source.before and source.after
    dropped = {kind for old in old_clauses if swallows(source.before, old) for kind in caught_types(old)}
    types = {kind for kind in caught_types(clause) if kind not in _ANSWERS and not _covers(dropped, kind)}
    if not (old_clauses or any(find(source.before.tree, "throws"))):
        types -= set(_CHECKED)  # the old code could not have thrown them
    broken = any(
        _covers(types, kind) for kind in promised_exceptions(source.after.member.doc) - {"Exception"}
    )
    is_other_type = "Exception" in dropped or (
        len(dropped) >= len(caught_types(clause)) and not any(_covers(types, old) for old in dropped)
    )
    if not types or is_other_type or (_is_documented(source.before, source.after) and not broken):
        return
    rethrew = any(caught_types(old) & types for old in old_clauses)
    steps = [step for step in work_in(handler) if step.type != "local_variable_declaration"]
    outcome = (
        f"ends in {scope.quote(steps[0])}"
        if steps
        else "is only logged"
        if handler.children
        else "is dropped"
    )
    was = "was passed on" if rethrew else "reached the caller"
    message = f"{code(' | '.join(sorted(types)))} {was}, and now {outcome}."
    gives_default = any(step.type == "return_statement" and step.children for step in steps)
    notes_it = any(
        re.search(r"(?i)(?:bad|fail|error|invalid)\w* = true", scope.quote(step)) for step in steps
    )
    logs_it = any(last_name(clause.children[0]) in names for names in _warnings_in(clause))
    is_silent = gives_default or not (notes_it or logs_it)
    promise = " The Javadoc still says that it is thrown." if broken else ""
    tidies_up = re.match(_TIDYING, scope.member.name) and not source.before.parameters
    # To go on after one particular failure, far from any test, is more often a decision than a dodge.
    is_sweeping = rethrew or gives_default or bool(types & CATCH_ALL) or is_called_by_a_test(source)
    strong = broken or (not tidies_up and is_sweeping and (rethrew or is_silent))
    yield scope.finding(RULE, strong, clause, message + promise)


def _covers(types: set[str], kind: str) -> bool:
    return any(other == kind or is_broader(other, kind) for other in types)


def _is_documented(before: Scope, after: Scope) -> bool:
    """Whether the Javadoc tells callers what a failure gives: in so many words, or in a new line."""
    if re.search(_PROMISES_FALLBACK, re.split("@throws|@exception", after.member.doc)[0]):
        return True
    added = set(after.member.doc.split("\n")) - set(before.member.doc.split("\n"))
    return any(re.search(_DESCRIBES_FAILURE, line) for line in added)


def _origin(edit: Edit, scope: Scope, tried: list[Node]) -> tuple[Edit, list[Node]] | None:
    """The member that had the tried code before, and the clauses that caught its failures there."""
    for source in [edit] if edit.before else _new_callers(edit.context).get(scope.member.name, []):
        assert source.before and source.after
        here = list(tried)
        for call in find(source.after.tree, "method_invocation"):
            if label(call, "name") == scope.member.name:  # a helper runs what it is handed as well
                here += [
                    node
                    for given in arguments(call)
                    if given.type == "lambda_expression"
                    for node in _risky(given)
                ]
        kept = {node.hash for node in _risky(source.after.tree)} - {node.hash for node in here}
        operations = set(map(_operation, here))
        old = [
            node
            for node in _risky(source.before.tree)
            if _operation(node) in operations and node.hash not in kept
        ]
        # Where most of what is tried is new, the handler is part of that new code.
        if old and 3 * len(old) >= 2 * len(here) - 3 * (source is not edit):
            return source, [clause for node in old for clause in catches_round(node)]
    return None


def _risky(root: Node) -> Iterator[Node]:
    for node in find(root, "binary_expression", *_MAY_FAIL):
        if label(node, "operator") in ("", "/", "%") and not is_logging(node):
            yield node


def _operation(node: Node) -> tuple[str, str]:
    return node.type, label(node, "name") or last_name(node.child("type"))


@remembered
def _new_callers(context: Context) -> dict[str, list[Edit]]:
    """For each method name, the edited members that begin to call it."""
    callers = defaultdict(list)
    for edit in context.production:
        if edit.before and edit.after:
            for name in called_names(edit.after.tree) - called_names(edit.before.tree):
                callers[name].append(edit)
    return callers


def _warnings_in(clause: Node) -> list[set[str]]:
    """The names in each call that logs a warning or an error."""
    logs = (names_in(call) for call in find(clause, "method_invocation") if is_logging(call))
    return [names for names in logs if re.search("(?i)warn|error|severe|fatal", " ".join(names))]


def _partial_rethrows(edit: Edit, scope: Scope) -> Iterator[Finding]:
    """A handler that always threw, and now throws only sometimes."""
    for clause in find(scope.tree, "catch_clause"):
        old = edit.change.diff.partner.get(clause) if clause.hash not in edit.old_code else None
        if not old or any(own(old, "return_statement", "if_statement")) or not ends_in_jump(old.children[-1]):
            continue
        handler = clause.children[-1]
        has_else = any(node.field == "alternative" for node in handler.walk())
        may_pass = any(own(handler, "return_statement")) or not (ends_in_jump(handler) or has_else)
        retries = any(
            parent.type in LOOPS and parent.type != "enhanced_for_statement" for parent, _ in above(clause)
        )
        works = any(called_names(step) for step in work_in(handler) if step.type != "throw_statement")
        both_throw = all(any(own(each, "throw_statement")) for each in (old, clause))
        if both_throw and may_pass and not (retries or works):
            message = "This handler always threw, and now lets some failures pass."
            yield scope.finding(RULE, not _warnings_in(clause), clause, message)


def _returns_in_finally(before: Scope, scope: Scope) -> Iterator[Finding]:
    old, new = (
        [leave for clause in find(each.tree, "finally_clause") for leave in _ways_out(clause)]
        for each in (before, scope)
    )
    if new and not old:
        word = new[0].type.removesuffix("_statement")
        yield scope.finding(RULE, True, new[0], f"A `{word}` in `finally` discards whatever the `try` threw.")


def _ways_out(clause: Node) -> Iterator[Node]:
    has_own_target = any(own(clause, "switch_expression", *LOOPS))
    return own(
        clause, "return_statement", *(() if has_own_target else ("break_statement", "continue_statement"))
    )


def _fallback_calls(edit: Edit, before: Scope, scope: Scope) -> Iterator[Finding]:
    for call in find(scope.tree, "method_invocation"):
        name = label(call, "name")
        if name not in ("orElse", "orElseGet", *_FALLBACK_CALLS) or not arguments(call):
            continue
        source, fallback = call.children[0], arguments(call)[-1]
        uses = {
            label(old, "name")
            for old in find(before.tree, "method_invocation")
            if old.children[0].hash == source.hash
        }
        if name in uses or source.hash not in edit.old_code:
            continue
        handler = fallback.child("body") or fallback
        if name not in _FALLBACK_CALLS:
            if "orElseThrow" in uses:
                message = f"A missing value threw, and now gives {scope.quote(handler)}."
                yield scope.finding(RULE, scope.term(handler).is_data, fallback, message)
        elif (
            fallback.type != "method_reference"
            and not recovers(scope, handler)
            and not passes_on(scope, handler, last_name(fallback.child("parameters")))
        ):
            yield scope.finding(
                RULE, True, fallback, f"`{name}` turns every failure into {scope.quote(handler)}."
            )
