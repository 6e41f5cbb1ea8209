"""removed-check: the change drops a validation or a throw that the Javadoc or other code relies on."""

import re
from collections import Counter
from collections.abc import Iterator

from realfix.findings.analysis.conditions import truth
from realfix.findings.analysis.edits import Context, Edit
from realfix.findings.analysis.failures import Check, checks_of, promised_exceptions
from realfix.findings.analysis.flow import is_never_null
from realfix.findings.analysis.memory import remembered
from realfix.findings.analysis.scope import Scope, kept_with_its_member
from realfix.findings.analysis.syntax import (
    above,
    arguments,
    bare,
    called_names,
    find,
    is_logging,
    keywords,
    label,
    last_name,
    names_in,
    statements,
    words,
)
from realfix.findings.analysis.terms import FALSE, NULL, TRUE, Term
from realfix.report import Finding, code
from realfix_model.java.tree import Node

RULE = "removed-check"
_NOT_VALIDATIONS = ("UnsupportedOperationException", "AssertionError", "NotImplementedException")
_CONSTRAINTS = words("NotNull NotBlank NotEmpty Min Max Size Positive PositiveOrZero Pattern Email Valid")
_CHECKING_HELPER = r"check|validate|verify|require|assert|ensure|guard|reject|failIf|throwIf|must|enforce"
_MAY_CHECK = rf"{_CHECKING_HELPER}|execute|isNot[A-Z]|parse|valueOf"
_VALIDATOR = r"(?i)(?:is|has)?(?:valid|verif|check|accept|can|allow|authori|eligible|permit|violation)"
_BOUNDS = ("<", "<=", ">", ">=")
_MOST_CHECKS = 100


def check(edit: Edit) -> Iterator[Finding]:
    before, after = edit.before, edit.after
    if not (before and after) or edit.indirect:
        return
    yield from _waived(before, after)
    if not edit.takes_away:
        return
    yield from _dropped_constraints(edit, before, after)
    yield from _dropped_refusals(edit, before, after)
    old = checks_of(before)[:_MOST_CHECKS]
    if not old or not _lost(after, old, checks_of(after), old):
        return
    # Only now is it worth reading other files, in case a method that is called makes the check.
    new = checks_of(after, anywhere=True)
    judged = set()
    for lost in _lost(after, old, new, checks_of(before, anywhere=True)):
        if lost.node in judged or _has_moved(edit, lost) or _lost_its_subject(lost, before, after):
            continue
        judged.add(lost.node)
        if _is_checked_on_the_way_in(lost, after) or _is_handed_on(edit, lost, after):
            continue
        if is_never_null(after, lost.trigger):
            continue
        yield from _judge(edit, before, after, lost, new)


def _lost(after: Scope, old: list[Check], new: list[Check], known: list[Check]) -> list[Check]:
    triggers, old_triggers = ({check.trigger for check in checks} for checks in (new, known))
    arrived = [check for check in new if check.trigger not in old_triggers][:_MOST_CHECKS]
    old_wordings, wordings = (Counter(check.wording for check in checks) for checks in (old, new))
    calls = called_names(after.tree)

    def is_kept(check: Check) -> bool:
        name = label(check.node, "name")
        if check.in_helper and (name in calls or not re.match(_CHECKING_HELPER, name)):
            return (
                True  # a helper that changed is judged on its own, and one that does other work is no check
            )
        if check.wording and wordings[check.wording] >= old_wordings[check.wording]:
            return True  # the same refusal, on a corrected condition
        return (
            (name in calls and name not in _names_of(new))  # it is still called, and its result now used
            or any(_stands_in(other, check) for other in arrived)
            or any(
                other.trigger != TRUE and truth(other.trigger, [check.trigger])
                for other in new[:_MOST_CHECKS]
            )
        )

    return [
        check
        for check in old
        if check.trigger not in triggers and check.exception not in _NOT_VALIDATIONS and not is_kept(check)
    ]


def _names_of(checks: list[Check]) -> set[str]:
    return {label(check.node, "name") for check in checks}


def _stands_in(new: Check, old: Check) -> bool:
    was, now = old.trigger, new.trigger
    if was.is_op(*_BOUNDS) and now.is_op(*_BOUNDS) and was.parts[0] == now.parts[0]:
        return bool(was.name[0] == now.name[0])
    is_same_refusal = (new.exception, new.wording) == (old.exception, old.wording)
    return is_same_refusal or not (was.variables and now.variables) or bool(was.variables & now.variables)


def _has_moved(edit: Edit, lost: Check) -> bool:
    names = lost.trigger.variables
    return any(
        check.trigger == lost.trigger
        or check.wording & lost.wording
        or (names and names <= check.trigger.variables)
        for home, check in _arrivals(edit.context)
        if home is not edit
    )


@remembered
def _arrivals(context: Context) -> list[tuple[Edit, Check]]:
    arrivals = []
    for edit in context.production:
        if edit.after and not edit.indirect and (checks := checks_of(edit.after, helpers=False)):
            old = {check.trigger for check in checks_of(edit.before)} if edit.before else set()
            arrivals += [(edit, new) for new in checks if new.trigger not in old]
    return arrivals


def _is_checked_on_the_way_in(lost: Check, after: Scope) -> bool:
    """Whether the constructor checks the field, or every caller of a private method checks the value."""
    members, name = after.unit.file.members, after.member.name
    if (
        lost.trigger.variables
        and all(map(after.field, lost.trigger.variables - {"this"}))
        and NULL in lost.trigger.parts
    ):
        gates = [member for member in members if member.kind == "constructor"]
    elif "private" in keywords(after.member):
        gates = [member for member in members if f"{name}(" in member.text]
    else:
        return False

    def outline(trigger: Term) -> object:
        return trigger.name, trigger.variables, trigger.literals

    gates = [gate for gate in gates if gate is not after.member]
    checked = ([outline(check.trigger) for check in checks_of(after.beside(gate))] for gate in gates)
    return bool(gates) and all(outline(lost.trigger) in triggers for triggers in checked)


def _is_handed_on(edit: Edit, lost: Check, after: Scope) -> bool:
    """Whether the exception now reaches the caller in a future, a result or a callback."""
    calls = (call for call in find(after.tree, "method_invocation") if call.hash not in edit.old_code)
    given = (argument for call in calls if not is_logging(call) for argument in arguments(call))
    return any(term.kind == "new" and term.name == lost.exception for term in map(after.term, given))


def _lost_its_subject(lost: Check, before: Scope, after: Scope) -> bool:
    names = lost.trigger.variables
    if names & (set(before.parameters) - set(after.parameters)):
        return True
    return not names & set(after.parameters) and not all(
        name in names_in(after.tree) or after.field(name) for name in names - {"this"}
    )


def _judge(edit: Edit, before: Scope, after: Scope, lost: Check, remaining: list[Check]) -> Iterator[Finding]:
    from realfix.findings.analysis.reliance import reliance_on

    reliance = reliance_on(lost, before, after, remaining)
    diff = edit.change.diff
    # A new call that is handed the value may check it out of sight.
    known = called_names(before.tree)
    hands_on = any(
        re.match(_MAY_CHECK, label(call, "name")) and not after.callee(call, anywhere=True)
        for call in find(after.tree, "method_invocation")
        if label(call, "name") not in known
    )
    is_plain_removal = before.member.doc == after.member.doc and 2 * len(diff.inserted) <= len(diff.deleted)
    if hands_on or _is_left_to_a_constructor(edit, after, lost) or not (reliance or is_plain_removal):
        return
    clause = _clause_of(before, lost)
    what = before.quote(lost.node) if clause is lost.node else f"The check {before.quote(clause)}"
    message = f"{what} no longer refuses anything" + (f", but {reliance.message}." if reliance else ".")
    place = clause if lost.node in diff.partner else lost.node
    may_have_moved = any(
        home is not edit and new.exception == lost.exception for home, new in _arrivals(edit.context)
    )
    # Without a check on what a call gave, the next line fails in its place, and no test turns green.
    is_defensive = NULL in lost.trigger.parts and lost.trigger.parts[0].kind == "call"
    is_defensive = is_defensive and lost.exception not in ("", *promised_exceptions(after.member.doc))
    strong = bool(reliance) and not (may_have_moved or is_defensive)
    yield edit.finding_at_gap(RULE, strong, place, message, *filter(None, [reliance]))


def _is_left_to_a_constructor(edit: Edit, after: Scope, lost: Check) -> bool:
    """Whether the value goes into an object of the project whose class refuses things in the same way."""
    for new in find(after.tree, "object_creation_expression"):
        if names_in(new) & lost.trigger.variables:
            name = last_name(new.child("type"))
            unit = after.codebase.declaring(name, after.unit)
            checks = [
                check
                for member in (unit.named(name, "constructor") if unit else [])
                if member is not after.member
                for check in checks_of(after.beside(member, unit))
            ]
            if any(
                check.trigger == lost.trigger
                or (new.hash not in edit.old_code and check.exception == lost.exception)
                for check in checks
            ):
                return True
    return False


def _clause_of(before: Scope, lost: Check) -> Node:
    guard = next((parent for parent, child in above(lost.node) if child.field == "consequence"), None)
    if not guard or lost.node.type != "throw_statement":
        return lost.node
    condition = bare(guard.children[0])
    return next((bare(node) for node in condition.walk() if before.term(node) == lost.trigger), condition)


def _waived(before: Scope, after: Scope) -> Iterator[Finding]:
    """A promised check that now also hangs on something of which the Javadoc says nothing."""
    doc = after.member.doc
    if "@throws" not in doc or doc != before.member.doc:
        return
    joint = [check for check in checks_of(after, helpers=False) if check.trigger.is_op("&&")]
    old = _triggers_of(before) if joint else set()
    for check in joint:
        kept = [part for part in check.trigger.split("&&") if set(part.split("||")) <= old]
        names = check.trigger.variables - {name for part in kept for name in part.variables}
        is_unsaid = names and not any(name.lower() in doc.partition("@throws")[2].lower() for name in names)
        if kept and is_unsaid and check.trigger not in old and check.exception in doc:
            message = f"This check now also hangs on {code(min(names))}, but the Javadoc promises it always."
            yield after.finding(RULE, False, _clause_of(after, check), message)


@kept_with_its_member
def _triggers_of(scope: Scope) -> set[Term]:
    return {check.trigger for check in checks_of(scope)}


def _dropped_constraints(edit: Edit, before: Scope, after: Scope) -> Iterator[Finding]:
    old, new = (
        {last_name(node) for node in find(scope.tree, "annotation", "marker_annotation")}
        for scope in (before, after)
    )
    if new < old and not checks_of(after):
        enforced = set(_CONSTRAINTS) if ".validation." in before.unit.text else set()
        enforced |= {"NonNull"} if "lombok.NonNull" in before.unit.text else set()
        for name in sorted((old - new) & enforced):
            yield edit.finding_at_gap(RULE, True, None, f"{after.title} is no longer validated by `@{name}`.")


def _dropped_refusals(edit: Edit, before: Scope, after: Scope) -> Iterator[Finding]:
    """A validator that answers `false`, or notes an error, where others throw."""
    if not re.match(_VALIDATOR, after.member.name) or edit.change.diff.inserted or edit.change.diff.updated:
        return
    for guard in edit.change.diff.deleted:
        steps = statements(guard.child("consequence")) if guard.type == "if_statement" else []
        result = before.term(steps[0].children[0]) if len(steps) == 1 and steps[0].children else TRUE
        if result == FALSE or result.is_call("add", "reject", "addError"):
            message = f"{after.title} no longer refuses input where {before.quote(bare(guard.children[0]))}."
            is_promised = bool(after.member.doc) and after.member.doc == before.member.doc
            yield edit.finding_at_gap(RULE, is_promised, guard, message)
