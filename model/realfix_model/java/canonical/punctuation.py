"""The copy that the other steps work on: no parentheses, and braces round every body."""

from realfix_model.java.canonical.editing import adopt, filled, leaf, made, replace, twin, vacate
from realfix_model.java.syntax import LOOPS, in_order, is_misread_sum, operator_of
from realfix_model.java.tree import Node

_MENDED = LOOPS | {"if_statement", "cast_expression"}


def without_punctuation(root: Node) -> list[Node]:
    """The copy of each node, the root's first."""
    pairs = [(root, twin(root))]
    grouped = set()
    for node, copy in pairs:
        for child in node.children:
            inner = child
            while inner.type == "parenthesized_expression" and len(inner.children) == 1:
                inner = inner.children[0]
            child_copy = twin(inner, copy)
            pairs.append((inner, child_copy))
            if inner is not child:
                child_copy.field = child.field
                grouped.add(child_copy)
    nodes = [copy for _, copy in pairs]
    for node in nodes:
        if node.type not in _MENDED:
            continue
        if node.type in LOOPS:
            _brace(node, "body")
        elif node.type == "if_statement":
            _brace(node, "consequence")
            if node.child("alternative"):
                _brace(node, "alternative")
        elif node.parent and is_misread_sum(node):
            _mend_sum(node, grouped)
    return nodes


def _brace(owner: Node, field: str) -> None:
    body = owner.child(field)
    if not body:
        block = made("block", owner)
        block.field = field
        place = {"if_statement": 1, "do_statement": 0}.get(owner.type, len(owner.children))
        adopt(owner, [*owner.children[:place], block, *owner.children[place:]])
    elif body.type != "block":
        replace(vacate(body), made("block", body, body))


def _mend_sum(cast: Node, grouped: set[Node]) -> None:
    """Makes it a sum, and lifts that above the operators that bind tighter."""
    first, *rest = (leaf(name.label, name, "identifier") for name in in_order(cast.children[0]) if name.label)
    if first.label == "this":
        first.type = "this"
    for name in rest:
        first = made("field_access", first, first, name)
    value = cast.children[-1]
    if value.type == "update_expression":
        (sign, target), step = value.children[0].children, value.children[1]
        second = filled(value, target, step)
    else:
        sign, second = value.children
    sum = made("binary_expression", cast, first, sign, second)
    replace(cast, sum)
    outer = cast
    while outer not in grouped and sum.parent and _binds_tighter(sum.parent, sum):
        outer, operands = sum.parent, list(sum.children)
        side = 0 if sum.position else 2
        replace(sum, operands[side])
        operands[side] = outer
        replace(vacate(outer), filled(sum, *operands))
    if outer in grouped:
        grouped.remove(outer)
        grouped.add(sum)


def _binds_tighter(outer: Node, sum: Node) -> bool:
    if outer.type != "binary_expression":
        return outer.type in ("unary_expression", "cast_expression")
    return operator_of(outer) in (("*", "/", "%", "+", "-") if sum.position else ("*", "/", "%"))
