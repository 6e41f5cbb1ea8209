"""Syntax trees without layout, comments or punctuation.

Nothing here recurses, since real expressions nest deeper than Python's stack.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator
from operator import attrgetter
from sys import intern

import tree_sitter
import tree_sitter_java

from realfix_model.java.source import Source

_JAVA = tree_sitter.Language(tree_sitter_java.language())
# The parser would make a new string for each node's type and field. Shared ones compare by identity.
_ERROR_ID = 0xFFFF
_TYPES = {id: intern(_JAVA.node_kind_for_id(id) or "") for id in (*range(_JAVA.node_kind_count), _ERROR_ID)}
_FIELDS: dict[int | None, str | None] = {None: None} | {
    id: intern(_JAVA.field_name_for_id(id) or "") for id in range(1, _JAVA.field_count + 1)
}

COMMENTS = frozenset({"line_comment", "block_comment"})
_PUNCTUATION = "( ) { } [ ] < > ; , . @ = ? : :: ->"
_KEYWORDS_THAT_THE_PARENT_IMPLIES = (
    "if else for while do try catch finally switch case new return throw break continue assert yield"
)
_LEFT_OUT = COMMENTS.union(_PUNCTUATION.split(), _KEYWORDS_THAT_THE_PARENT_IMPLIES.split())
_OPERATIONS = ("binary_expression", "assignment_expression")  # where `<`, `>` and `=` are no punctuation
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

    def __reduce__(self) -> tuple[Callable[..., Node], tuple[object, ...]]:
        """Pickles the subtree flat. Its hashes are worked out anew."""
        return _from_rows, ([*map(_as_row, self.walk())],)

    def __repr__(self) -> str:
        return f"<{self.type} {self.label}>" if self.label else f"<{self.type}>"


_as_row = attrgetter("type", "field", "start", "end", "label", "size")


def _from_rows(rows: list[tuple[str, str | None, int, int, str, int]]) -> Node:
    nodes: list[Node] = []
    parent = None
    for type, field, start, end, label, size in rows:
        while parent and parent.index + parent.size <= len(nodes):
            parent = parent.parent
        node = Node(intern(type), field and intern(field), start, end, parent)
        node.label, node.index, node.size = label, len(nodes), size
        if parent:
            node.position = len(parent.children)
            parent.children.append(node)
        nodes.append(node)
        parent = node
    finish(nodes)
    return nodes[0]


def as_leaf(type: str, start: int, end: int, text: str) -> Node:
    return _from_rows([(type, None, start, end, text, 1)])


def build_tree(syntax: tree_sitter.Node, source: Source, *, without_body: bool = False) -> Node:
    """Converts a parser's node. `without_body` leaves a type's header, or an enum constant's arguments."""
    root = parent = Node(_TYPES[syntax.kind_id], None, syntax.start_byte, syntax.end_byte, None)
    nodes = [root]
    cursor = syntax.walk()
    descend, advance, between = cursor.goto_first_child, cursor.goto_next_sibling, source.between
    dropped = ""
    more = root.type != "string_literal" and descend()
    if not more:
        root.label = _without_indentation(between(root.start, root.end))
    while more:
        current = cursor.node
        assert current
        kind = _TYPES[current.kind_id]
        if kind in _LEFT_OUT and not (kind in "<>=" and parent.type in _OPERATIONS):
            dropped += "" if kind in COMMENTS else kind
        elif (field := _FIELDS[cursor.field_id]) != "body" or not (without_body and parent is root):
            node = Node(kind, field, current.start_byte, current.end_byte, parent)
            node.position = len(parent.children)
            nodes.append(node)
            parent.children.append(node)
            dropped = ""
            if kind == "string_literal":
                node.label = _without_indentation(between(node.start, node.end))
            elif descend():
                parent = node
                continue
            else:
                node.label = between(node.start, node.end)
        while not advance():
            if not parent.children:
                parent.label = dropped
            if parent.parent is None:
                more = False
                break
            parent = parent.parent
            cursor.goto_parent()
    _hide_class_name(root)
    finish(nodes)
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
        copy.label = node.label
        copies[node] = copy
        if parent:
            copy.position = len(parent.children)
            parent.children.append(copy)
    finish(list(copies.values()))
    return copies.get(root)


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


def finish(nodes: list[Node]) -> None:
    """Gives all of a tree's nodes, which come in pre-order, their index, size, height and hash."""
    index = len(nodes)
    for node in reversed(nodes):
        node.index = index = index - 1
        node._tree = nodes
        size = height = 0
        parts: list[object] = [node.type] if node.children else [node.type, node.label]
        for child in node.children:
            parts += (child.field, child.hash)
            size += child.size
            if child.height > height:
                height = child.height
        node.size, node.height, node.hash = size + 1, height + 1, hash(tuple(parts))
