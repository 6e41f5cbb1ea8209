"""What became of each node between two versions of a member."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from itertools import filterfalse

from realfix_model.java.matching import match
from realfix_model.java.tree import Node


class TreeDiff:
    """The edits from `before` to `after`, each list in source order. They are worked out at first use.

    `deleted` holds nodes of the old tree. `inserted`, `updated` and `moved` hold nodes of the new one,
    and `partner` leads from a node of either tree to the same node in the other.
    """

    def __init__(self, before: Node | None, after: Node | None) -> None:
        self.before = before
        self.after = after

    @property
    def differs(self) -> bool:
        """Whether there is any edit. Unlike the edits themselves, this costs nothing."""
        old, new = (root.hash if root else None for root in (self.before, self.after))
        return old != new

    @cached_property
    def partner(self) -> dict[Node, Node]:
        return match(self.before, self.after) if self.before and self.after else {}

    @cached_property
    def old_nodes(self) -> list[Node]:
        return list(self.before.walk()) if self.before else []

    @cached_property
    def new_nodes(self) -> list[Node]:
        return list(self.after.walk()) if self.after else []

    @cached_property
    def deleted(self) -> list[Node]:
        return list(filterfalse(self.partner.__contains__, self.old_nodes))

    @cached_property
    def inserted(self) -> list[Node]:
        return list(filterfalse(self.partner.__contains__, self.new_nodes))

    @cached_property
    def updated(self) -> list[Node]:
        partner = self.partner
        return [
            node
            for node in self.new_nodes
            if not node.children and (old := partner.get(node)) and not old.children and old.hash != node.hash
        ]

    @cached_property
    def moved(self) -> list[Node]:
        parents = (node for node in self.new_nodes if node.children) if self.before else ()
        moved = [child for node in parents for child in self._moved_children(node, self.partner.get(node))]
        return sorted(moved, key=lambda node: node.index)

    def _moved_children(self, node: Node, old: Node | None) -> list[Node]:
        """Children that came from another parent or role, or that left their order."""
        moved: list[Node] = []
        stayed: list[Node] = []
        for child in node.children:
            if was := self.partner.get(child):
                (stayed if was.parent is old and was.field == child.field else moved).append(child)
        positions = [self.partner[child].position for child in stayed]
        if positions != sorted(positions):
            in_order = _longest_increasing(positions)
            moved += [child for child in stayed if self.partner[child].position not in in_order]
        return moved

    @cached_property
    def edited(self) -> set[Node]:
        """The nodes of both trees that an edit names."""
        kept = self.updated + self.moved
        return {*self.deleted, *self.inserted, *kept, *(self.partner[node] for node in kept)}

    @cached_property
    def changed_subtrees(self) -> tuple[Node | None, Node | None]:
        """Both versions of the lowest node that is in both trees and holds every edit."""
        if not (self.before and self.after and self.edited):
            return self.before, self.after
        old_parents, new_parents = (
            [node.parent or node for node in nodes if node in self.edited]
            for nodes in (self.old_nodes, self.new_nodes)
        )
        start = new_parents[0] if new_parents else old_parents[0]
        old_ends, new_ends = (_outermost(parents) for parents in (old_parents, new_parents))
        for node in (start, *start.ancestors()):
            if other := self.partner.get(node):
                old, new = (other, node) if new_parents else (node, other)
                if all(map(old.holds, old_ends)) and all(map(new.holds, new_ends)):
                    return old, new
        return self.before, self.after

    def changed_offsets(self) -> list[int]:
        """Where the new text changed. Code that was only taken away is placed at what now follows it."""
        # Code that a new `if` or `try` wraps has moved, but the wrapper is the edit.
        moved = [node for node in self.moved if node.parent in self.partner]
        offsets = [node.start for node in self.inserted + self.updated + moved]
        replaced = {node.parent for node in self.inserted + moved}
        offsets += [offset for parent, offset in self._gaps() if parent not in replaced]
        return offsets or [node.start for node in self.new_nodes[:1]]

    def _gaps(self) -> Iterator[tuple[Node, int]]:
        """For each run of deleted siblings, their parent in the new tree and the offset where they were."""
        for node in self.deleted:
            if not (node.parent and (parent := self.partner.get(node.parent))):
                continue
            followers = node.parent.children[node.position + 1 : node.position + 2]
            if not followers:
                yield parent, parent.end - 1
            elif follower := self.partner.get(followers[0]):
                yield parent, follower.start if follower.parent is parent else parent.start


def _outermost(nodes: list[Node]) -> list[Node]:
    """The first and the last in source order: a subtree that holds these holds all."""
    return [pick(nodes, key=lambda node: node.index) for pick in (min, max)] if nodes else []


def _longest_increasing(values: list[int]) -> set[int]:
    tails: list[int] = []
    previous: dict[int, int | None] = {}
    for value in values:
        length = bisect_left(tails, value)
        previous[value] = tails[length - 1] if length else None
        tails[length : length + 1] = [value]
    run = set()
    last: int | None = tails[-1]
    while last is not None:
        run.add(last)
        last = previous[last]
    return run
