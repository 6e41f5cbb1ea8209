"""stubbed-logic: the change replaces a computation by something that no longer depends on its input."""

import re
from collections.abc import Iterator

from realfix.findings.analysis.edits import Edit
from realfix.findings.analysis.flow import inputs_of, results_of
from realfix.findings.analysis.retirement import gains_an_override, has_moved, is_announced, keeps_its_means
from realfix.findings.analysis.scope import Scope
from realfix.findings.analysis.syntax import (
    annotations,
    called_names,
    find,
    names_in,
    words,
    work_in,
)
from realfix.findings.analysis.terms import NULL, Term
from realfix.report import Finding, code
from realfix_model.java.syntax import LOOPS
from realfix_model.java.tree import Node

RULE = "stubbed-logic"
_COMPUTING = (
    *words(
        "method_invocation binary_expression ternary_expression switch_expression if_statement array_access"
    ),
    *LOOPS,
)
_CHECKER = r"check|validate|verify|require|assert|ensure"
_MOST_NEW_NODES = 12


def check(edit: Edit) -> Iterator[Finding]:
    before, after = edit.before, edit.after
    if not (before and after and before.body and after.body) or edit.indirect:
        return
    if not edit.takes_away and all(result.hash in edit.old_code for result in results_of(after)):
        return
    if (
        after.member.kind != "method"
        or before.member.name != after.member.name
        or len(before.parameters) != len(after.parameters)
        or is_announced(before, after)
        or gains_an_override(edit, after)
    ):
        return
    if (
        whole := _emptied(edit, before, after)
        or _deaf(edit, before, after)
        or _cut_loose(edit, before, after)
    ):
        yield whole
    else:
        yield from _fixed_values(edit, before, after)


def _emptied(edit: Edit, before: Scope, after: Scope) -> Finding | None:
    old, new = work_in(before.body), work_in(after.body)
    effects = [step for step in old if step.type == "expression_statement"]
    if (
        len(new) == 1
        and new[0].type == "throw_statement"
        and re.search("Unsupported|NotImplemented", after.quote(new[0]))
    ):
        if all(step.type == "throw_statement" for step in old) or not inputs_of(before, old):
            return None
        # That turns no test green.
        return after.finding(RULE, False, new[0], f"{after.title} now only throws.")
    if (
        not effects
        or results_of(before)
        or any(step.type == "expression_statement" or called_names(step) - {"format"} for step in new)
        or any(step.type == "throw_statement" and _is_a_checker(before, after) for step in new)
    ):
        return None
    if has_moved(edit, effects):
        return None
    does = (
        "now only checks"
        if any(step.type == "throw_statement" for step in new)
        else "no longer does anything"
    )
    message = f"{after.title} {does}: {before.quote(effects[-1])} is gone."
    # A listener that never looked at its event may simply have nothing left to do.
    is_callback = "Override" in annotations(after.member) and before.parameters
    is_idle = is_callback and not names_in(before.body) & set(before.parameters)
    return edit.finding_at_gap(
        RULE, not is_idle and keeps_its_means(edit, before, after), effects[-1], message
    )


def _is_a_checker(before: Scope, after: Scope) -> bool:
    """Whether to throw is its job: by its name, or since the check takes the place of the old code."""
    old, new = (
        {guard.children[0].hash for guard in find(each.body, "if_statement")} for each in (before, after)
    )
    return bool(new - old or re.match(_CHECKER, after.member.name))


def _deaf(edit: Edit, before: Scope, after: Scope) -> Finding | None:
    """A method without a result that does the same whatever it is given."""
    if results_of(before) or not after.parameters or before.parameters != after.parameters:
        return None
    old, new = (inputs_of(scope, work_in(scope.body)) & set(scope.parameters) for scope in (before, after))
    steps = [step for step in work_in(after.body) if step.hash not in edit.old_code]
    if not old or new or not any(after.term(part).literals for step in steps for part in step.children):
        return None
    message = f"{after.title} now does the same whatever {code(min(old))} may be."
    return after.finding(RULE, keeps_its_means(edit, before, after), steps[0], message)


def _cut_loose(edit: Edit, before: Scope, after: Scope) -> Finding | None:
    old_results, results = results_of(before), results_of(after)
    if not (old_results and results and any(find(before.body, *_COMPUTING))):
        return None
    old, new = inputs_of(before, old_results), inputs_of(after, results)
    # A method that works by its effects may well return the same thing each time.
    new |= inputs_of(after, [step for step in work_in(after.body) if _has_effect(after, step)])
    lost = [
        now
        for was, now in zip(before.parameters, after.parameters, strict=True)
        if was in old and now not in new
    ]
    values = {after.term(result.children[0]) for result in results}
    names = ", ".join(map(code, lost))
    if old and not new and (lost or all(value.is_data for value in values)):
        result = after.quote(results[-1].children[0])
        message = f"{after.title} now gives {result} whatever {names or 'the state'} may be."
        if not lost and all(value.kind in ("name", "new") for value in values):
            # To report a named constant or a fresh object is as likely a decision as a stub.
            return after.finding(RULE, False, results[-1], message)
    elif lost and (
        (new <= old | set(after.parameters) and _is_cruder(edit, before, after))
        or (new and all(_is_its_own_state(edit, after, name) for name in new))
    ):
        message = f"The result of {after.title} no longer depends on {names}."
        if any(map(_is_delegate, values)) or before.member.doc != after.member.doc:
            return after.finding(RULE, False, results[-1], message)
    elif (
        all(map(_only_asks_presence, values))
        and _is_cruder(edit, before, after)
        and _computed_more(before, old_results)
    ):
        message = f"{after.title} now only asks whether its input is there."
    elif (
        _hands_back(after, results) and not _hands_back(before, old_results) and new == values.pop().variables
    ):
        message = f"{after.title} now hands {code(min(new))} back as it came."
    else:
        return None
    written = (step for step in (results[-1], *work_in(after.body)) if step.hash not in edit.old_code)
    return after.finding(RULE, keeps_its_means(edit, before, after), next(written, results[-1]), message)


def _is_delegate(value: Term) -> bool:
    """An object or a function that does the work later, on inputs of its own."""
    return value.kind == "lambda" or (value.kind, value.name) == ("field", "this")


def _is_its_own_state(edit: Edit, method: Scope, name: str) -> bool:
    """A new field that no other code feeds, such as a count of the calls."""
    field = method.field(name)
    others = (each for each in method.unit.file.members if each.kind != "type" and each is not method.member)
    return bool(field and edit.context.is_added(field)) and all(
        each is field or name not in names_in(each.tree) for each in others
    )


def _has_effect(scope: Scope, step: Node) -> bool:
    """Whether a statement may change more than a local variable."""
    if step.type != "expression_statement":
        return False
    target = step.children[0]
    while target.children:
        target = target.children[target.children[0].type in ("++", "--")]
    variable = scope.bindings.variable(target)
    return not variable or (variable.is_parameter and step.children[0].type == "method_invocation")


def _is_cruder(edit: Edit, before: Scope, after: Scope) -> bool:
    """Whether the new code is much shorter, or has a literal where the old had an input."""
    old, new = (sum(step.size for step in work_in(scope.body)) for scope in (before, after))
    written = [*edit.change.diff.inserted, *edit.change.diff.updated]
    return new < 0.8 * old or (
        len(written) <= _MOST_NEW_NODES and any(node.type.endswith("_literal") for node in written)
    )


def _only_asks_presence(value: Term) -> bool:
    def is_presence(clause: Term) -> bool:
        subject, limit = clause.parts if clause.is_op("!=", ">") else (clause, clause)
        return (limit == NULL and subject.kind == "parameter") or (
            subject.is_call("size") and limit.name == 0 and subject.parts[0].kind == "parameter"
        )

    return all(map(is_presence, value.split("&&")))


def _computed_more(before: Scope, results: list[Node]) -> bool:
    return any(before.term(result.children[0]).calls - {"size"} for result in results) or any(
        find(before.body, *LOOPS)
    )


def _hands_back(scope: Scope, results: list[Node]) -> bool:
    is_parameter = all(scope.term(result.children[0]).kind == "parameter" for result in results)
    return is_parameter and all(step.type == "return_statement" for step in work_in(scope.body))


def _fixed_values(edit: Edit, before: Scope, after: Scope) -> Iterator[Finding]:
    """One result or one step that was computed from the input and is now a constant."""
    diff = edit.change.diff
    if len(diff.inserted) > _MOST_NEW_NODES:
        return
    for holder in find(after.body, "return_statement", "variable_declarator", "assignment_expression"):
        old_holder = diff.partner.get(holder)
        if not (old_holder and _has_same_target(old_holder, holder)):
            continue
        node, old_node = holder.children[-1], old_holder.children[-1]
        if after.steady_term(node).kind not in ("number", "bool") or not any(find(old_node, *_COMPUTING)):
            continue
        inputs = before.term(old_node).variables
        variable = after.bindings.variable(holder.children[0])
        is_starting_value = variable and any(write is not holder for write in variable.writes)
        if inputs and not is_starting_value and not _still_computed(after, old_node):
            strong = bool(inputs - names_in(after.body)) and keeps_its_means(edit, before, after)
            message = f"{before.quote(old_node)} is replaced by the fixed value {after.quote(node)}."
            yield after.finding(RULE, strong, holder, message)


def _has_same_target(old: Node, new: Node) -> bool:
    if old.hash == new.hash or not (old.children and new.children):
        return False
    return new.type == "return_statement" or old.children[0].hash == new.children[0].hash


def _still_computed(after: Scope, old: Node) -> bool:
    calls = called_names(old)
    return any(node.hash == old.hash for node in after.tree.walk()) or bool(
        calls and calls <= called_names(after.body)
    )
