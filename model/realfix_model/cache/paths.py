"""CACHE's view of a changed member: three trees, each a bag of leaf-to-leaf paths."""

from collections.abc import Iterator
from heapq import nsmallest
from itertools import islice
from typing import NamedTuple

from realfix_model.java.diff import TreeDiff
from realfix_model.java.tree import Node

MAX_PATHS = 200
MAX_HEIGHT = 9  # nodes between a path's two leaves
MAX_WIDTH = 2  # how far apart its two branches are at the top
PATH_LENGTH = MAX_HEIGHT + 2
HOLE = "<hole>"

_MOST_LEAVES = 64
_FARTHEST_LEAF = 12


class Path(NamedTuple):
    first: Node
    types: tuple[str, ...]
    last: Node


class Trees(NamedTuple):
    """In the context, the changed subtree is one leaf: the only one that has children."""

    buggy: list[Path]
    patched: list[Path]
    context: list[Path]


def three_trees(diff: TreeDiff) -> Trees:
    buggy, patched = diff.changed_subtrees
    context = []
    if patched and patched.parent:
        before = diff.new_nodes[: patched.index]
        after = diff.new_nodes[patched.index + patched.size :]
        context = _paths([*_leaves(before), patched, *_leaves(after)], {patched})
    return Trees(_subtree_paths(buggy, diff), _subtree_paths(patched, diff), context)


def label_of(leaf: Node) -> str:
    return HOLE if leaf.children else leaf.label


def _leaves(nodes: list[Node]) -> list[Node]:
    return [node for node in nodes if not node.children]


def _subtree_paths(root: Node | None, diff: TreeDiff) -> list[Path]:
    if root is None:
        return []
    nodes = list(root.walk())
    leaves = _leaves(nodes)
    if len(leaves) == 1:
        return [Path(leaves[0], tuple(node.type for node in reversed(nodes[-PATH_LENGTH:])), leaves[0])]
    return _paths(leaves, _anchors(root, nodes, diff))


def _anchors(root: Node, nodes: list[Node], diff: TreeDiff) -> set[Node]:
    """The leaves where an edit starts, and those beside code that only the other version has."""
    starts = [node for node in nodes if node in diff.edited]
    for other in diff.partner[root].walk() if root in diff.partner else ():
        if other not in diff.partner and other.parent in diff.partner:
            neighbours = other.parent.children[max(0, other.position - 1) : other.position + 2]
            starts += [diff.partner[node] for node in neighbours if node in diff.partner]
    anchors: set[Node] = set()
    for node in starts:
        while node.children and node not in anchors:
            anchors.add(node)
            node = node.children[0]
        anchors.add(node)
    return anchors


def _paths(leaves: list[Node], anchors: set[Node]) -> list[Path]:
    """Where a tree has more paths than fit, those nearest the edit are kept. Nothing is sampled."""
    if len(leaves) > _MOST_LEAVES:
        leaves = _nearest(leaves, anchors)
    paths = (_path(first, last) for first, last in _leaf_pairs(leaves, anchors))
    return list(islice(filter(None, paths), MAX_PATHS))


def _nearest(leaves: list[Node], anchors: set[Node]) -> list[Node]:
    distances = [len(leaves)] * len(leaves)
    for places in (range(len(leaves)), reversed(range(len(leaves)))):
        distance = len(leaves)
        for place in places:
            distance = 0 if leaves[place] in anchors else distance + 1
            distances[place] = min(distances[place], distance)
    kept = nsmallest(_MOST_LEAVES, range(len(leaves)), key=distances.__getitem__)
    return [leaves[place] for place in sorted(kept)]


def _leaf_pairs(leaves: list[Node], anchors: set[Node]) -> Iterator[tuple[Node, Node]]:
    for anchored in (True, False):
        for gap in range(1, _FARTHEST_LEAF + 1):
            for first, last in zip(leaves, leaves[gap:], strict=False):
                if (first in anchors or last in anchors) == anchored:
                    yield first, last


def _path(first: Node, last: Node) -> Path | None:
    up = [HOLE if first.children else first.type]
    left = first
    while (top := left.parent) and top.index + top.size <= last.index:
        if len(up) == MAX_HEIGHT:
            return None
        up.append(top.type)
        left = top
    down = [HOLE if last.children else last.type]
    right = last
    while (parent := right.parent) and parent is not top:
        if len(up) + len(down) > MAX_HEIGHT:
            return None
        down.append(parent.type)
        right = parent
    if top is None or right.position - left.position > MAX_WIDTH:
        return None
    return Path(first, (*up, f"^{top.type}", *reversed(down)), last)
