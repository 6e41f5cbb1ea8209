"""Syntax trees without layout, comments or punctuation.

Nothing here recurses, since real expressions nest deeper than Python's stack.
"""

from __future__ import annotations

from collections.abc import Container, Iterator

import tree_sitter
import tree_sitter_java

from realfix_model.java.source import Source

_JAVA = tree_sitter.Language(tree_sitter_java.language())

COMMENTS = frozenset({"line_comment", "block_comment"})
_PUNCTUATION = "( ) { } [ ] < > ; , . @ = ? : :: ->"
_KEYWORDS_THAT_THE_PARENT_IMPLIES = (
    "if else for while do try catch finally switch case new return throw break continue assert yield"
)
_DROPPED = frozenset(f"{_PUNCTUATION} {_KEYWORDS_THAT_THE_PARENT_IMPLIES}".split())
_CONSTRUCTORS = frozenset({"constructor_declaration", "compact_constructor_declaration"})
TYPE_DECLARATIONS = frozenset(
    f"{kind}_declaration" for kind in ("class", "interface", "enum", "record", "annotation_type")
)


def parse(data: bytes) -> tree_sitter.Node:
    # A parser serves one thread, and costs next to nothing to make.
    return tree_sitter.Parser(_JAVA).parse(data).root_node


class Node:
    """A node, with tree-sitter-java's `type` and `field` names. Only leaves have a `label`.

    Two subtrees are the same code exactly if their `hash` is equal. It differs between processes, so
    never store it or order by it. `index` counts in pre-order, and `position` among siblings.
    """

    __slots__ = (
        "_tree", "children", "end", "field", "hash", "height", "index", "label", "parent", "position", "size",
        "start", "type",
    )  # fmt: skip

    def __init__(self, type: str, field: str | None, start: int, end: int, parent: Node | None) -> None:
        self.type = type
        self.field = field
        self.start = start
        self.end = end
        self.parent = parent
        self.label = ""
        self.children: list[Node] = []
        self.hash = self.index = self.position = 0
        self.height = self.size = 1
        self._tree: list[Node]  # all nodes, in pre-order

    def child(self, field: str) -> Node | None:
        for child in self.children:
            if child.field == field:
                return child
        return None

    def holds(self, other: Node) -> bool:
        """Whether a node of the same tree is this one or lies below it."""
        return self.index <= other.index < self.index + self.size

    def walk(self) -> Iterator[Node]:
        """This node and all below it, in source order."""
        return iter(self._tree[self.index : self.index + self.size])

    def ancestors(self) -> Iterator[Node]:
        node = self.parent
        while node:
            yield node
            node = node.parent

    def __repr__(self) -> str:
        return f"<{self.type} {self.label}>" if self.label else f"<{self.type}>"


def build_tree(syntax: tree_sitter.Node, source: Source, *, without_body: bool = False) -> Node:
    """Converts a parser's node. `without_body` leaves a type's header, or an enum constant's arguments."""
    root = Node(syntax.type, None, syntax.start_byte, syntax.end_byte, None)
    nodes: list[Node] = []
    stack = [(root, syntax)]
    while stack:
        node, syntax = stack.pop()
        node.index = len(nodes)
        nodes.append(node)
        if node.type == "string_literal":
            node.label = _without_indentation(source.between(node.start, node.end))
            continue
        if not syntax.child_count:
            node.label = source.between(node.start, node.end)
            continue
        below = []
        dropped = ""
        for place, child in enumerate(syntax.children):
            kind = child.type
            if kind in COMMENTS or (kind in _DROPPED and not _is_operator(node, kind)):
                dropped += "" if kind in COMMENTS else kind
                continue
            field = syntax.field_name_for_child(place)
            if without_body and node is root and field == "body":
                continue
            converted = Node(kind, field, child.start_byte, child.end_byte, node)
            converted.position = len(node.children)
            node.children.append(converted)
            below.append((converted, child))
        if not below:
            node.label = dropped
        stack.extend(reversed(below))
    _hide_class_name(root)
    _finish(nodes)
    return root


def without(root: Node, leaves: Container[Node]) -> Node | None:
    """A copy of the tree that lacks these leaves, and every node that held nothing else."""
    nodes = list(root.walk())
    kept: set[Node] = set()
    for node in reversed(nodes):
        if node not in leaves and (not node.children or not kept.isdisjoint(node.children)):
            kept.add(node)
    copies: dict[Node | None, Node] = {}
    for node in filter(kept.__contains__, nodes):
        parent = copies.get(node.parent)
        copy = Node(node.type, node.field, node.start, node.end, parent)
        copy.label, copy.index = node.label, len(copies)
        copies[node] = copy
        if parent:
            copy.position = len(parent.children)
            parent.children.append(copy)
    _finish(list(copies.values()))
    return copies.get(root)


def _is_operator(parent: Node, token: str) -> bool:
    return token in "<>=" and parent.type in ("binary_expression", "assignment_expression")


def _without_indentation(literal: str) -> str:
    """Java strips a text block's common indentation, so indenting one is layout."""
    if not literal.startswith('"""'):
        return literal
    lines = [line.rstrip() for line in literal.split("\n")[1:]]
    margin = min((len(line) - len(line.lstrip()) for line in lines if line), default=0)
    return "\n".join(['"""', *(line[margin:] for line in lines)])


def _hide_class_name(root: Node) -> None:
    """Renaming a class changes neither its header nor its constructors."""
    if (root.type in _CONSTRUCTORS or root.type in TYPE_DECLARATIONS) and (name := root.child("name")):
        name.label = "this"


def _finish(nodes: list[Node]) -> None:
    for node in reversed(nodes):
        node._tree = nodes
        if not node.children:
            node.hash = hash((node.type, node.label))
            continue
        parts: list[object] = [node.type]
        for child in node.children:
            parts += (child.field, child.hash)
            node.size += child.size
            if child.height >= node.height:
                node.height = child.height + 1
        node.hash = hash(tuple(parts))
