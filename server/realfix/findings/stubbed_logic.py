"""stubbed-logic: the change replaces a computation by something that no longer depends on its input."""

import re
from collections.abc import Iterator

from realfix.findings.analysis.edits import Edit
from realfix.findings.analysis.flow import inputs_of, results_of
from realfix.findings.analysis.scope import Scope
from realfix.findings.analysis.syntax import (
    LOOPS,
    annotations,
    called_names,
    find,
    names_in,
    statements,
    work_in,
)
from realfix.report import Finding, code
from realfix_model.java.tree import Node

RULE = "stubbed-logic"
_COMPUTING = (
    "method_invocation",
    "binary_expression",
    "ternary_expression",
    "switch_expression",
    "if_statement",
    "array_access",
    *LOOPS,
)


def check(edit: Edit) -> Iterator[Finding]:
    before, after = edit.before, edit.after
    if (
        not (before and after and before.body and after.body)
        or edit.indirect
        or after.member.kind != "method"
    ):
        return
    if before.member.name != after.member.name or _is_announced(before, after):
        return
    if whole := _emptied(edit, before, after) or _cut_loose(edit, before, after):
        yield whole
    else:
        yield from _fixed_values(edit, before, after)


def _is_announced(before: Scope, after: Scope) -> bool:
    """Whether the method is being retired, or its Javadoc now says that it does less."""
    doc = after.member.doc
    says_so = re.search(
        r"(?i)\b(?:always|no-?op|nothing|no longer|ignored|unused|no effect|deprecated|never)\b", doc
    )
    return "Deprecated" in annotations(after.member) or bool(says_so and doc != before.member.doc)


def _lost_its_means(edit: Edit, before: Scope, after: Scope) -> bool:
    """Whether state that the old code used goes too, as when a feature is taken out."""
    used = names_in(before.body) - names_in(after.body)
    return any(
        not other.after
        and other.change.member.name in used
        and (other.change.member.kind != "method" or other.path != edit.path)
        and "static" not in other.change.member.text.split("=")[0]
        for other in edit.context.production
    )


def _emptied(edit: Edit, before: Scope, after: Scope) -> Finding | None:
    old, new = work_in(before.body), work_in(after.body)
    refusals = [step for step in new if step.type == "throw_statement"]
    if not old or all(step.type == "throw_statement" for step in old) or _has_moved(edit, old):
        return None
    strong = not _lost_its_means(edit, before, after)
    if (
        len(new) == 1
        and refusals == statements(after.body)[-1:]
        and re.search("Unsupported|NotImplemented", after.quote(new[0]))
    ):
        return after.finding(RULE, strong, new[0], f"{after.title} now only throws.")
    does_work = [step for step in old if step.type == "expression_statement"]
    if (
        does_work
        and not any(step.children for step in new if step not in refusals)
        and not results_of(before)
        and not (refusals and len(new) == len(old))
    ):
        message = f"{after.title} no longer does anything: {before.quote(does_work[0])} is gone."
        return edit.finding_at_gap(RULE, strong, does_work[0], message)
    return None


def _has_moved(edit: Edit, old: list[Node]) -> bool:
    hashes = {step.hash for step in old if step.height > 2}
    return any(
        step.hash in hashes and step.hash not in other.old_code
        for other in edit.context.production
        if other is not edit and other.after
        for step in work_in(other.after.tree)
    )


def _cut_loose(edit: Edit, before: Scope, after: Scope) -> Finding | None:
    old_results, results = results_of(before), results_of(after)
    if not (old_results and results and any(find(before.body, *_COMPUTING))):
        return None
    if len(before.parameters) != len(after.parameters):
        return None
    old, new = inputs_of(before, old_results), inputs_of(after, results)
    renamed = dict(zip(before.parameters, after.parameters, strict=True))
    lost = [renamed[name] for name in before.parameters if name in old and renamed[name] not in new]
    result = results[-1]
    values = {after.term(each.children[0]) for each in results}
    if (old and not new and not before.term(old_results[-1].children[0]).is_data) or (
        old and not new and len(old_results) > 1
    ):
        is_plain = all(
            value.is_data or value.calls & {"random", "nextInt", "nextBoolean"} for value in values
        )
        if not is_plain and not lost:
            return None
        source = ", ".join(map(code, lost)) or "the object's state"
        message = f"{after.title} now gives {after.quote(result.children[0])} whatever the input: it no longer depends on {source}."
        return after.finding(RULE, is_plain and not _lost_its_means(edit, before, after), result, message)
    if lost and not new - old - set(after.parameters) and _shrank(before, after):
        message = f"The result of {after.title} no longer depends on {', '.join(map(code, lost))}."
        return after.finding(RULE, not _lost_its_means(edit, before, after), result, message)
    if (
        len(values) == 1
        and (value := values.pop()).kind == "parameter"
        and not any(step.type == "expression_statement" for step in work_in(after.body))
    ):
        if {before.term(each.children[0]).kind for each in old_results} != {"parameter"}:
            message = f"{after.title} now hands {code(value.name)} back as it came."
            return after.finding(RULE, not _lost_its_means(edit, before, after), result, message)
    return None


def _shrank(before: Scope, after: Scope) -> bool:
    assert before.body and after.body
    old, new = (sum(step.size for step in work_in(scope.body)) for scope in (before, after))
    return new < 0.8 * old


def _fixed_values(edit: Edit, before: Scope, after: Scope) -> Iterator[Finding]:
    """One result or one step that was computed from the input and is now a constant."""
    partner = edit.change.diff.partner
    for holder in find(after.body, "return_statement", "variable_declarator", "assignment_expression"):
        old_holder = partner.get(holder)
        if not old_holder or old_holder.hash == holder.hash or not holder.children or not old_holder.children:
            continue
        node, old_node = holder.children[-1], old_holder.children[-1]
        if holder.type != "return_statement" and (
            holder.children[0].hash != old_holder.children[0].hash or len(holder.children) < 2
        ):
            continue
        value, old = after.term(node), before.term(old_node)
        if value.kind not in ("number", "string", "bool") or (
            node.type == "identifier" and not after.steady_term(node).is_constant
        ):
            continue
        if (
            old.is_data
            or old.kind not in ("op", "call")
            or not old.variables
            or not any(find(old_node, *_COMPUTING))
        ):
            continue
        variable = after.bindings.variable(holder.children[0])
        if variable and any(write is not holder for write in variable.writes):
            continue  # a starting value
        if _still_computed(after, old_node) or (
            edit.change.diff.after and len(edit.change.diff.inserted) > 12
        ):
            continue
        message = f"{before.quote(old_node)} is replaced by the fixed value {after.quote(node)}."
        lost = old.variables - names_in(after.body)
        yield after.finding(RULE, bool(lost) and not _lost_its_means(edit, before, after), holder, message)


def _still_computed(after: Scope, old: Node) -> bool:
    calls = called_names(old)
    return any(node.hash == old.hash for node in after.tree.walk()) or bool(
        calls and calls <= called_names(after.body)
    )
