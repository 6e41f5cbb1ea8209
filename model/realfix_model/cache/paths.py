"""CACHE's view of a changed member: three trees, each a bag of leaf-to-leaf paths."""

from collections.abc import Iterator
from heapq import nsmallest
from itertools import islice
from typing import NamedTuple

from realfix_model.java.diff import TreeDiff
from realfix_model.java.tree import Node

MAX_HEIGHT = 9  # nodes between a path's two leaves
MAX_WIDTH = 2  # how far apart its two branches are at the top
PATH_LENGTH = MAX_HEIGHT + 2

_MOST_LEAVES = 64
_FARTHEST_LEAF = 12


class Path(NamedTuple):
    """The nodes from one leaf to another. `top` is the place of the highest."""

    nodes: list[Node]
    top: int


def three_trees(diff: TreeDiff, in_a_subtree: int, in_the_context: int) -> list[list[Path]]:
    """At most so many paths of the buggy subtree, the patched one, and the rest of the member.

    In the rest, the changed subtree stands as a leaf: the only one that has children.
    """
    buggy, patched = diff.changed_subtrees
    context = []
    if patched and patched.parent:
        before = diff.new_nodes[: patched.index]
        after = diff.new_nodes[patched.index + patched.size :]
        context = _paths([*_leaves(before), patched, *_leaves(after)], {patched}, in_the_context)
    return [subtree_paths(buggy, diff, in_a_subtree), subtree_paths(patched, diff, in_a_subtree), context]


def subtree_paths(root: Node | None, diff: TreeDiff, most: int) -> list[Path]:
    if root is None:
        return []
    nodes = list(root.walk())
    leaves = _leaves(nodes)
    if len(leaves) == 1:
        climb = nodes[::-1][: PATH_LENGTH // 2 + 1]
        return [Path(climb + climb[-2::-1], len(climb) - 1)]
    return _paths(leaves, _anchors(root, nodes, diff), most)


def _leaves(nodes: list[Node]) -> list[Node]:
    return [node for node in nodes if not node.children]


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


def _paths(leaves: list[Node], anchors: set[Node], most: int) -> list[Path]:
    """Where a tree has more paths than fit, those nearest the edit are kept. Nothing is sampled."""
    if len(leaves) > _MOST_LEAVES:
        leaves = _nearest(leaves, anchors)
    paths = (_path(first, last) for first, last in _leaf_pairs(leaves, anchors))
    return list(islice(filter(None, paths), most))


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
    up = [first]
    while (top := up[-1].parent) and top.index + top.size <= last.index:
        if len(up) == MAX_HEIGHT:
            return None
        up.append(top)
    down = [last]
    while (parent := down[-1].parent) and parent is not top:
        if len(up) + len(down) > MAX_HEIGHT:
            return None
        down.append(parent)
    if top is None or down[-1].position - up[-1].position > MAX_WIDTH:
        return None
    return Path([*up, top, *reversed(down)], len(up))
