"""Signs that a method does less on purpose: it is being retired, or other code takes its work over."""

import re
from collections import defaultdict

from realfix.findings.analysis.edits import Context, Edit
from realfix.findings.analysis.memory import remembered
from realfix.findings.analysis.scope import Scope
from realfix.findings.analysis.syntax import (
    annotations,
    called_names,
    names_in,
    work_in,
)
from realfix_model.java.tree import Node

_DOES_LESS = r"(?i)\b(?:always|no-?op|nothing|no longer|ignored|unused|no effect|deprecated|never)\b"


def is_announced(before: Scope, after: Scope) -> bool:
    """Whether the method is being retired, or its Javadoc now says that it does less."""
    doc = after.member.doc
    return "Deprecated" in annotations(after.member) or bool(
        doc != before.member.doc and re.search(_DOES_LESS, doc)
    )


def gains_an_override(edit: Edit, method: Scope) -> bool:
    """Whether a subclass or an enum constant takes over some of its cases."""
    member = method.member
    return any(
        other.member.parameter_types == member.parameter_types
        and other.member.owner != member.owner
        and method.unit.name in other.unit.text
        for other in _added_by_name(edit.context).get(member.name, ())
    )


@remembered
def _added_by_name(context: Context) -> dict[str, list[Scope]]:
    added = defaultdict(list)
    for edit in context.production:
        if not edit.before:
            added[edit.latest.member.name].append(edit.latest)
    return added


def keeps_its_means(edit: Edit, before: Scope, after: Scope) -> bool:
    """Whether the state and methods that the old code used remain. They go when a feature does."""
    calls = called_names(before.body) - called_names(after.body)
    if 2 * len(calls & _new_calls(edit.context)) > len(calls):
        return False  # other code has taken its work over
    return not (names_in(before.body) - names_in(after.body)) & _removed_means(edit.context)


@remembered
def _new_calls(context: Context) -> set[str]:
    return {
        name
        for edit in context.production
        if edit.after
        for name in called_names(edit.after.tree) - called_names(edit.before.tree if edit.before else None)
    }


@remembered
def _removed_means(context: Context) -> set[str]:
    removed = (edit.change.member for edit in context.production if not edit.after)
    return {
        member.name
        for member in removed
        if not re.search(r"\bstatic\b" if member.kind == "field" else r"\bprivate\b", member.text)
    }


@remembered
def _new_statements(context: Context) -> set[int]:
    edits = [edit for edit in context.production if edit.after]
    return {
        step.hash for edit in edits for step in work_in(edit.latest.tree) if step.hash not in edit.old_code
    }


def has_moved(edit: Edit, steps: list[Node]) -> bool:
    return any(step.hash in _new_statements(edit.context) for step in steps)
