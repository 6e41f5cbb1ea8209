"""removed-check: the change drops a validation or a throw that the Javadoc or other code relies on."""

import re
from collections.abc import Iterator

from realfix.findings.analysis.conditions import truth
from realfix.findings.analysis.edits import Context, Edit
from realfix.findings.analysis.failures import Check, checks_of, promised_exceptions
from realfix.findings.analysis.scope import Scope
from realfix.findings.analysis.syntax import above, called_names, find, label, last_name, names_in, statements
from realfix.findings.analysis.terms import FALSE, NULL, TRUE, Term
from realfix.report import Finding, Related, code
from realfix_model.java.tree import Node

RULE = "removed-check"
_NOT_VALIDATIONS = ("UnsupportedOperationException", "AssertionError", "NotImplementedException")
_CONSTRAINTS = {
    "NotBlank",
    "NotEmpty",
    "Min",
    "Max",
    "Size",
    "Positive",
    "PositiveOrZero",
    "Pattern",
    "Email",
    "Valid",
}
_MOST_CHECKS = 200


def check(edit: Edit) -> Iterator[Finding]:
    before, after = edit.before, edit.after
    if not (before and after) or edit.indirect:
        return
    yield from _dropped_constraints(edit, before, after)
    yield from _dropped_refusals(edit, before, after)
    old = checks_of(before)[:_MOST_CHECKS]
    if not old or not _lost(edit, old, checks_of(after)):
        return
    # Only now is it worth reading other files, in case a method that is called makes the check.
    new = checks_of(after, anywhere=True)
    for lost in _lost(edit, old, new, checks_of(before, anywhere=True)):
        if not _has_moved(edit, lost):
            yield from _judge(edit, before, after, lost, new)


def _lost(edit: Edit, old: list[Check], new: list[Check], known: list[Check] | None = None) -> list[Check]:
    assert edit.after
    triggers = {check.trigger for check in new}
    old_triggers = {check.trigger for check in known or old}
    arrived = [check for check in new if check.trigger not in old_triggers]
    wordings = {check.wording for check in new if check.wording}
    lost = []
    for check in old:
        if check.trigger in triggers or check.exception in _NOT_VALIDATIONS:
            continue
        if check.in_helper and check.node.hash in {
            call.hash for call in find(edit.after.tree, check.node.type)
        }:
            continue  # the helper changed, and is judged on its own
        siblings = [other for other in old if other.node is check.node and other.trigger in triggers]
        if (
            not siblings
            and check.wording in wordings
            and not any(other.wording == check.wording and other.trigger in triggers for other in old)
        ):
            if sum(other.wording == check.wording for other in new) >= sum(
                other.wording == check.wording for other in old
            ):
                continue  # the same refusal, on a corrected condition
        if not any(_stands_in(other, check) for other in arrived) and not any(
            other.trigger != TRUE and truth(other.trigger, [check.trigger]) for other in new
        ):
            lost.append(check)
    return lost


def _stands_in(new: Check, old: Check) -> bool:
    if new.trigger.is_op("<", "<=", ">", ">=") and old.trigger.is_op("<", "<=", ">", ">="):
        (subject, limit), (old_subject, old_limit) = new.trigger.parts, old.trigger.parts
        if subject == old_subject and limit.kind == old_limit.kind == "number":
            return bool(new.trigger.name[0] == old.trigger.name[0])
    names = old.trigger.variables
    return (
        not names
        or not new.trigger.variables
        or bool(names & new.trigger.variables)
        or (new.exception == old.exception and new.wording == old.wording)
    )


def _has_moved(edit: Edit, lost: Check) -> bool:
    return any(
        other is not edit
        and (
            check.trigger == lost.trigger
            or (lost.wording and check.wording & lost.wording)
            or (lost.trigger.variables and lost.trigger.variables <= check.trigger.variables)
        )
        for other, check in edit.context.once(_arrivals)
    )


def _arrivals(context: Context) -> list[tuple[Edit, Check]]:
    arrivals = []
    for edit in context.production:
        if edit.after and not edit.indirect:
            old = {check.trigger for check in checks_of(edit.before)} if edit.before else set()
            arrivals += [
                (edit, check)
                for check in checks_of(edit.after)
                if check.trigger not in old and not check.in_helper
            ]
    return arrivals


def _judge(edit: Edit, before: Scope, after: Scope, lost: Check, remaining: list[Check]) -> Iterator[Finding]:
    guard = next((parent for parent, child in above(lost.node) if child.field == "consequence"), None)
    shown = guard.child("condition") if guard and lost.node.type == "throw_statement" else None
    clauses = [
        node
        for node in (shown.walk() if shown else ())
        if node.type != "parenthesized_expression" and before.term(node) == lost.trigger
    ]
    gone = clauses[0] if clauses else shown or lost.node
    if not lost.trigger.variables <= names_in(after.tree) | {"this"} and not lost.trigger.variables & set(
        after.parameters
    ):
        return  # what it checked is gone too
    if lost.trigger.variables & (set(before.parameters) - set(after.parameters)):
        return
    if lost.in_helper and not _is_checking_call(lost.node):
        return
    reliance = (
        _javadoc(before, after, lost, remaining)
        or _dereference(after, lost)
        or _other_code(edit, after, lost, remaining)
    )
    if not reliance and (before.member.doc != after.member.doc or not _is_plain_removal(edit)):
        return
    what = (
        f"The check {before.quote(gone)}"
        if gone is not lost.node or gone.type != "throw_statement"
        else before.quote(gone)
    )
    message = f"{what} no longer refuses anything" + (f", but {reliance.message}." if reliance else ".")
    place = (
        lost.node
        if guard and guard in edit.change.diff.partner and lost.node not in edit.change.diff.partner
        else gone
    )
    yield edit.finding_at_gap(RULE, bool(reliance), place, message, *filter(None, [reliance]))


def _is_checking_call(call: Node) -> bool:
    """Dropping a call that does other work too, and may throw on the way, drops no check."""
    return bool(re.match("check|validate|verify|require|assert|ensure|guard|reject", label(call, "name")))


def _is_plain_removal(edit: Edit) -> bool:
    diff = edit.change.diff
    return len(diff.inserted) <= len(diff.deleted)


def _javadoc(before: Scope, after: Scope, lost: Check, remaining: list[Check]) -> Related | None:
    doc = after.member.doc
    if after.tree.type == "compact_constructor_declaration" and not doc:
        doc = after.unit.enclosing(after.member)[0].doc
    elif _tags(before.member.doc) != _tags(doc):
        return None  # the promise changed with the code
    promised = promised_exceptions(doc) - {"IOException"}
    if lost.exception in promised or (promised and not lost.exception):
        return after.link(f"the Javadoc still promises {code(lost.exception or min(promised))}")
    for name in lost.trigger.variables & set(after.parameters):
        if re.search(
            rf"(?i)@param\s+{re.escape(name)}\b[^@]*\b(?:must|non-?null|not null|never|at (?:least|most))\b",
            doc,
        ):
            return after.link(f"the Javadoc still restricts {code(name)}")
    if not promised and re.search(r"(?i)\b(?:reject|refus|throw|fails)", doc) and doc == before.member.doc:
        return after.link("the Javadoc still says that it does")
    return None


def _tags(doc: str) -> list[list[str]]:
    return [
        tag.replace("*", " ").split()
        for tag in re.findall(r"(?s)@(?:throws|exception)(.*?)(?=\n\s*\*\s*@|\*/)", doc)
    ]


def _dereference(after: Scope, lost: Check) -> Related | None:
    """A use that the check kept from going wrong in a less clear way."""
    if not lost.trigger.is_op("==", "<=") or lost.trigger.parts[1].name not in (None, 0):
        return None
    subject, limit = lost.trigger.parts
    nodes = [node for node in after.tree.walk() if node.height <= 3]
    if any(
        node.type == "binary_expression"
        and label(node, "operator") not in "/%*+-"
        and subject in after.term(node).parts
        for node in nodes
    ):
        return None  # it is handled in another way
    for node in nodes:
        parent = node.parent
        divides = node.field == "right" and parent and label(parent, "operator") in ("/", "%")
        if (node.field == "object" if limit == NULL else divides) and after.term(node) == subject:
            return after.link(f"{after.quote(parent or node)} depends on it", node)
    return None


def _other_code(edit: Edit, after: Scope, lost: Check, remaining: list[Check]) -> Related | None:
    if not lost.exception or any(check.exception == lost.exception for check in remaining):
        return None
    name, codebase = after.member.name, edit.context.after
    for tests in (False, True):
        for path in codebase.mentioning(after.unit.name, tests=tests):
            text = codebase.text(path) or ""
            if lost.exception not in text or f"{name}(" not in text:
                continue
            unit = codebase.unit(path)
            for member in unit.file.members:
                if lost.exception in member.text and member is not after.member:
                    user = Scope(member, unit, codebase)
                    if _expects(user, name, lost.exception):
                        return user.link(
                            f"{user.title} still {'expects' if tests else 'catches'} {code(lost.exception)}"
                        )
    return None


def _expects(user: Scope, method: str, exception: str) -> bool:
    for mention in find(user.tree, "type_identifier"):
        if (
            mention.label == exception
            and mention.parent
            and mention.parent.type in ("catch_type", "class_literal")
        ):
            ends = (
                "try_statement",
                "try_with_resources_statement",
                "expression_statement",
                "local_variable_declaration",
            )
            region = next((parent for parent, _ in above(mention) if parent.type in ends), user.tree)
            created = {last_name(new.child("type")) for new in find(region, "object_creation_expression")}
            if method in called_names(region) | created:
                return True
    return False


def _dropped_constraints(edit: Edit, before: Scope, after: Scope) -> Iterator[Finding]:
    old, new = (
        {last_name(node) for node in find(scope.tree, "annotation", "marker_annotation")}
        for scope in (before, after)
    )
    enforced = _CONSTRAINTS | {"NotNull"} if ".validation." in before.unit.text else set()
    enforced |= {"NonNull"} if "lombok.NonNull" in before.unit.text else set()
    if not new - old and not checks_of(after):
        for name in sorted((old - new) & enforced):
            yield edit.finding_at_gap(RULE, True, None, f"{after.title} is no longer validated by `@{name}`.")


def _dropped_refusals(edit: Edit, before: Scope, after: Scope) -> Iterator[Finding]:
    """A validator that answers `false`, or notes an error, where others throw."""
    if not re.match(
        r"(?:is)?[Vv]alid|verif|check|accept|can[A-Z]|(?:is)?(?:[Aa]llow|[Aa]uthori|[Ee]ligible|[Pp]ermit)",
        after.member.name,
    ):
        return
    diff = edit.change.diff
    if diff.inserted or diff.updated:
        return
    for guard in diff.deleted:
        steps = statements(guard.child("consequence")) if guard.type == "if_statement" else []
        if len(steps) == 1 and steps[0].children and _refuses(before.term(steps[0].children[0])):
            condition = guard.children[0].children[0]
            message = f"{after.title} no longer refuses input where {before.quote(condition)}."
            yield edit.finding_at_gap(
                RULE, bool(after.member.doc) and after.member.doc == before.member.doc, guard, message
            )


def _refuses(result: Term) -> bool:
    return result == FALSE or result.is_call("add", "reject", "addError")
