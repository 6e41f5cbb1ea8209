"""One spelling for negations, comparisons, increments and numbers."""

from collections.abc import Callable

from realfix_model.java.canonical.draft import Draft, is_negative
from realfix_model.java.canonical.editing import filled, leaf, made, remove, replace, set_operator, vacate
from realfix_model.java.canonical.idioms import IDIOMS, prefer_is_empty, separate_increments
from realfix_model.java.semantics.scope import write_of
from realfix_model.java.semantics.static_types import NUMERIC
from realfix_model.java.syntax import DUALS, MIRRORED, in_order, is_discarded, is_plain_target, operator_of
from realfix_model.java.tree import Node
from realfix_model.java.words import CONSTANTS, NUMBERS

_COMPOUND = frozenset({"+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", ">>>"})


def tidy_expressions(draft: Draft) -> None:
    rules = _RULES if draft.exact else _RULES | IDIOMS
    for node in draft.upwards(rules):
        if node.parent:
            rules[node.type](draft, node)
    if not draft.exact:
        separate_increments(draft)


def _unary(draft: Draft, node: Node) -> None:
    operand = node.children[1]
    if operator_of(node) == "!" and (
        operator_of(operand) != "!" or draft.stands_for(operand.children[1], node)
    ):
        replace(node, draft.negated(operand))


def _binary(draft: Draft, node: Node) -> None:
    left, operator, right = node.children
    if operator.type in MIRRORED:
        if _goes_later(draft, left, right) and (not draft.exact or draft.may_trade_places(left, right)):
            set_operator(filled(node, right, operator, left), MIRRORED[operator.type])
            left, right = right, left
        if right.type in ("true", "false") and draft.stands_for(left, node):
            is_denied = (operator.type == "==") != (right.type == "true")
            replace(node, draft.negated(left) if is_denied else left)
        elif not draft.exact:
            prefer_is_empty(draft, node)
    elif left.type in NUMBERS and right.type not in NUMBERS:
        is_sum = operator.type == "+" and (not draft.exact or draft.type_of(node) in NUMERIC)
        if is_sum or operator.type == "*":
            filled(node, right, operator, left)


def _goes_later(draft: Draft, left: Node, right: Node) -> bool:
    """As people write: `i < n`, `n < LIMIT`, `x == null`. A small edit seldom changes the order."""

    def key(operand: Node) -> tuple[object, ...]:
        leaves = [node for node in in_order(operand) if not node.children and node.field != "operator"]
        locals = [draft.scope.local_of.get(node) for node in leaves]
        is_literal = all(node.type in CONSTANTS for node in leaves)
        is_named_constant = not any(locals) and leaves[-1].label.isupper()
        names = [
            (0, -local.name.index, "") if local else (1, 0, node.label)
            for node, local in zip(leaves, locals, strict=True)
        ]
        return is_literal, is_named_constant, names

    return right.type not in CONSTANTS and key(left) > key(right)


def _assignment(draft: Draft, node: Node) -> None:
    target, operator, value = node.children
    if (
        operator.type == "="
        and value.type == "binary_expression"
        and operator_of(value) in _COMPOUND
        and (not draft.exact or is_plain_target(target))
        and draft.same(target, value.children[0])
    ):
        draft.forget(value.children[0])
        set_operator(node, f"{operator_of(value)}=")
        value = filled(node, target, operator, value.children[2]).children[2]
    if operator.type in ("+=", "-=") and value.label == "1":
        step = made("update_expression", node, leaf(operator.type[0] * 2, operator), target)
        replace(node, step)
        _update(draft, step)


def _update(draft: Draft, node: Node) -> None:
    if is_discarded(node) and node.children[0].type in ("++", "--"):
        filled(node, *node.children[::-1])


def _number(draft: Draft, node: Node) -> None:
    text = node.label.lower().replace("_", "")
    if node.type == "decimal_floating_point_literal":
        digits = text.rstrip("fd")
        is_short = len(digits) < 16 and "e" not in digits  # or Python might round it
        node.label = (repr(float(digits)) if is_short else digits) + "f" * text.endswith("f")
    else:
        node.label = text.replace("l", "L")


def _modifiers(draft: Draft, node: Node) -> None:
    """On a variable `final` says nothing, unless it makes a constant."""
    declaration = node.parent or node
    if declaration.type == "local_variable_declaration":
        value = declaration.children[-1].child("value")
        if draft.exact and value and draft.may_be_constant(value):
            return
    elif declaration.type not in ("formal_parameter", "enhanced_for_statement", "catch_formal_parameter"):
        return
    if not filled(node, *(child for child in node.children if child.type != "final")).children:
        remove(node)


def orient_flags(draft: Draft) -> None:
    """Of a flag and its opposite, keeps the one that starts as `false`, or as a test without a negation."""
    for flag in draft.scope.locals:
        if not (flag.uses and draft.is_flag(flag)):
            continue
        stores = [write for write in flag.writes if operator_of(write) != "^="]
        initial = (flag.name.parent or flag.name).child("value")
        votes = [
            is_negative(value)
            for value in ([initial] if initial else [store.children[2] for store in stores])
        ]
        if 2 * sum(votes) <= len(votes):
            continue
        for use in flag.uses:
            if not write_of(use):
                _negate_in_place(draft, use.parent if use.parent and operator_of(use.parent) == "!" else use)
        for store in stores:
            set_operator(store, DUALS.get(operator_of(store), "="))
            _negate_in_place(draft, store.children[2])
        if initial:
            _negate_in_place(draft, (flag.name.parent or flag.name).children[-1])


def lean_left(draft: Draft) -> None:
    """`a && (b && c)` becomes `a && b && c`."""
    for node in reversed(draft.upwards(("binary_expression",))):
        while (
            node.children[1].type in ("&&", "||") and operator_of(node.children[2]) == node.children[1].type
        ):
            left, operator, right = node.children
            middle, second, last = right.children
            filled(node, filled(right, left, operator, middle), second, last)


def _negate_in_place(draft: Draft, condition: Node) -> None:
    replace(vacate(condition), draft.negated(condition))


_RULES: dict[str, Callable[[Draft, Node], None]] = {
    "assignment_expression": _assignment,
    "binary_expression": _binary,
    "decimal_floating_point_literal": _number,
    "decimal_integer_literal": _number,
    "hex_integer_literal": _number,
    "modifiers": _modifiers,
    "unary_expression": _unary,
    "update_expression": _update,
}
