"""Spellings that mean the same in nearly all code, though one member cannot prove it."""

from collections.abc import Callable

from realfix_model.java.canonical.draft import Draft
from realfix_model.java.canonical.editing import adopt, filled, made, replace
from realfix_model.java.canonical.statements import statement_of
from realfix_model.java.syntax import below, is_discarded, operator_of, part
from realfix_model.java.tree import Node

_SIMPLE = ("expression_statement", "local_variable_declaration")
_SAYS_EMPTY = {
    ("==", "0"): True, ("<=", "0"): True, ("<", "1"): True,
    ("!=", "0"): False, (">", "0"): False, (">=", "1"): False,
}  # fmt: skip


def prefer_is_empty(draft: Draft, comparison: Node) -> None:
    call, _, bound = comparison.children
    is_empty = _SAYS_EMPTY.get((operator_of(comparison), bound.label))
    if is_empty is not None and call.type == "method_invocation" and not call.children[-1].children:
        name = part(call, "name")
        if name.label in ("size", "length"):
            name.label = "isEmpty"
            replace(comparison, call if is_empty else draft.negated(call))


def separate_increments(draft: Draft) -> None:
    """`a[i++] = x;` becomes `a[i] = x; i++;`."""
    for step in draft.upwards(("update_expression",)):
        statement, is_prefix = statement_of(step), step.children[0].type in ("++", "--")
        target = step.children[is_prefix]
        if not (statement and statement.parent) or statement.type not in _SIMPLE or is_discarded(step):
            continue
        if target.type == "identifier" and sum(node.label == target.label for node in below(statement)) == 1:
            replace(step, draft.repeated(target))
            filled(step, target, step.children[not is_prefix])
            steps, place = statement.parent.children, statement.position + (not is_prefix)
            filled(statement.parent, *steps[:place], made("expression_statement", step, step), *steps[place:])


def _diamond(draft: Draft, creation: Node) -> None:
    type = part(creation, "type")
    if type.type == "generic_type":
        adopt(type.children[-1], ()).label = "<>"


def _simple_name(draft: Draft, type: Node) -> None:
    """`java.util.List` is `List`, and `Map.Entry` is `Entry`."""
    replace(type, type.children[-1])


def _short_lambda(draft: Draft, function: Node) -> None:
    parameters, body = function.children
    if parameters.type == "inferred_parameters" and len(parameters.children) == 1:
        replace(parameters, parameters.children[0])
    if body.type == "block" and len(body.children) == 1:
        only = body.children[0]
        if only.type in ("return_statement", "expression_statement") and only.children:
            replace(body, only.children[0])


IDIOMS: dict[str, Callable[[Draft, Node], None]] = {
    "lambda_expression": _short_lambda,
    "object_creation_expression": _diamond,
    "scoped_type_identifier": _simple_name,
}
