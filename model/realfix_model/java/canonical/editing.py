"""Rearranges a private copy of a tree. Until `finished`, only `parent`, `children` and `position` hold."""

from collections.abc import Iterable

from realfix_model.java.syntax import SEQUENCES, below
from realfix_model.java.tree import Node, finish

_FIELDS = {
    "assignment_expression": ("left", "operator", "right"),
    "binary_expression": ("left", "operator", "right"),
    "field_access": ("object", "field"),
    "if_statement": ("condition", "consequence", "alternative"),
    "ternary_expression": ("condition", "consequence", "alternative"),
    "unary_expression": ("operator", "operand"),
    "while_statement": ("condition", "body"),
}


def twin(node: Node, parent: Node | None = None) -> Node:
    """A copy of one node, without its children."""
    copy = Node(node.type, node.field, node.start, node.end, parent)
    copy.label, copy.index, copy.size = node.label, node.index, node.size
    if parent:
        copy.position = len(parent.children)
        parent.children.append(copy)
    return copy


def copied(root: Node) -> Node:
    copies: dict[Node | None, Node] = {}
    for node in below(root):
        copies[node] = twin(node, copies.get(node.parent))
    return copies[root]


def leaf(label: str, place: Node, type: str = "") -> Node:
    """A new node stands in the source where `place` does."""
    node = twin(place)
    node.type, node.label = type or label, label
    return node


def made(type: str, place: Node, *children: Node) -> Node:
    return filled(leaf("", place, type), *children)


def filled(node: Node, *children: Node) -> Node:
    """The node with these children, each in the role that its position gives it."""
    fields = _FIELDS.get(node.type, ())
    for position, child in enumerate(children):
        child.field = fields[position] if fields else None
    return adopt(node, children)


def adopt(node: Node, children: Iterable[Node]) -> Node:
    """The node with these children, which keep their roles."""
    node.children = list(children)
    if node.children:
        node.label = ""
    for position, child in enumerate(node.children):
        child.parent, child.position = node, position
    return node


def replace(old: Node, new: Node) -> None:
    assert old.parent
    new.parent, new.position, new.field = old.parent, old.position, old.field
    old.parent.children[old.position] = new


def vacate(node: Node) -> Node:
    """Frees a node to be used elsewhere. The result holds its place, to be replaced in turn."""
    gap = twin(node)
    replace(node, gap)
    return gap


def remove(node: Node) -> None:
    assert node.parent
    adopt(node.parent, (child for child in node.parent.children if child is not node))


def set_operator(node: Node, operator: str) -> None:
    node.children[-2].type = node.children[-2].label = operator


def finished(nodes: list[Node]) -> Node:
    """Takes all of a tree's nodes, in pre-order."""
    for node in nodes:
        if not node.children and node.type in SEQUENCES:
            node.label = "{}"
    finish(nodes)
    return nodes[0]
