"""GumTree's node matching (Falleri et al., 2014).

Identical subtrees are matched top-down, then their containers bottom-up, and what is left inside each
matched container is recovered by aligning its children. Every search is bounded, to keep the time close
to linear.
"""

from collections import Counter, defaultdict
from difflib import SequenceMatcher
from heapq import nlargest
from itertools import islice
from operator import itemgetter

from realfix_model.java.tree import Node

_MIN_HEIGHT = 2
_MIN_DICE = 0.5
_LEVELS_SEARCHED = 12
_TWINS_SEARCHED = 4
_SEEDS_CARRIED = 128


def match(before: Node, after: Node) -> dict[Node, Node]:
    """Each matched node of either tree, with its partner in the other. The roots always match."""
    matcher = _Matcher()
    anchors = [(before, after)]
    # Or a body would be taken for the block of a new `if` that holds most of it.
    old_body, new_body = before.child("body"), after.child("body")
    if old_body and new_body and old_body.hash != new_body.hash:
        anchors.append((old_body, new_body))
    for pair in anchors:
        matcher.link(*pair)
    matcher.top_down(anchors)
    matcher.bottom_up([old for old, _ in anchors])
    for pair in anchors:
        matcher.recover(*pair)
    return matcher.partner


class _Matcher:
    def __init__(self) -> None:
        self.partner: dict[Node, Node] = {}
        self.identical: set[Node] = set()  # the roots, in the old tree, of subtrees matched whole

    def link(self, old: Node, new: Node) -> None:
        self.partner[old] = new
        self.partner[new] = old

    def link_subtrees(self, old: Node, new: Node) -> None:
        self.identical.add(old)
        self.partner.update(zip(old.walk(), new.walk(), strict=True))
        self.partner.update(zip(new.walk(), old.walk(), strict=True))

    def top_down(self, anchors: list[tuple[Node, Node]]) -> None:
        """Tallest first. A subtree that occurs more than once waits until the unique ones give it context."""
        waiting: dict[int, tuple[list[Node], list[Node]]] = defaultdict(lambda: ([], []))

        def open_up(node: Node, side: int) -> None:
            for child in node.children:
                if child not in self.partner:
                    waiting[child.height][side].append(child)

        for pair in anchors:
            for side, node in enumerate(pair):
                open_up(node, side)
        for height in range(max(waiting, default=0), _MIN_HEIGHT - 1, -1):
            groups: dict[int, tuple[list[Node], list[Node]]] = defaultdict(lambda: ([], []))
            for side, nodes in enumerate(waiting.pop(height, ())):
                for node in sorted(nodes, key=lambda node: node.index):
                    groups[node.hash][side].append(node)
            for old, new in groups.values():
                if len(old) == len(new) == 1:
                    self.link_subtrees(old[0], new[0])
            twins = [(old, new) for old, new in groups.values() if len(old) * len(new) > 1]
            if twins:
                self._match_twins(twins)
            for group in groups.values():
                for side, nodes in enumerate(group):
                    for node in nodes:
                        if node not in self.partner:
                            open_up(node, side)

    def _match_twins(self, twins: list[tuple[list[Node], list[Node]]]) -> None:
        shared: Counter[tuple[Node, Node]] = Counter()
        for old in self.identical:
            for pair in _ancestor_pairs(old, self.partner[old]):
                shared[pair] += old.size

        def closeness(pair: tuple[Node, Node]) -> tuple[object, ...]:
            old, new = pair
            kinship = [shared[ancestors] for ancestors in _ancestor_pairs(old, new)]
            neighbours = sum(_sibling_hash(old, step) == _sibling_hash(new, step) for step in (-1, 1))
            return old.field == new.field, [*kinship, 0, 0][:3], neighbours, -abs(old.index - new.index)

        for old_twins, new_twins in twins:
            # Twins keep their order, so a partner is near the same place, counted from either end.
            candidates = [
                (old, new)
                for place, old in enumerate(old_twins)
                for centre in sorted({place, place + len(new_twins) - len(old_twins)})
                for new in new_twins[max(0, centre - _TWINS_SEARCHED) : max(0, centre + _TWINS_SEARCHED + 1)]
            ]
            for old, new in sorted(candidates, key=closeness, reverse=True):
                if old not in self.partner and new not in self.partner:
                    self.link_subtrees(old, new)

    def bottom_up(self, anchors: list[Node]) -> None:
        """Matches a container to the one of its type that holds most of the same nodes."""
        containers = []
        stack = [child for anchor in anchors for child in anchor.children]
        while stack:
            node = stack.pop()
            if node.children and node not in self.partner:
                containers.append(node)
                stack += node.children
        # For each container, its topmost matched descendants, and how many matched nodes each stands for.
        matched_below: dict[Node, list[tuple[Node, int]]] = {}
        for old in reversed(containers):
            seeds = []
            for child in old.children:
                if child in matched_below:
                    seeds += matched_below.pop(child)
                elif child in self.partner:
                    seeds.append((child, child.size))
            common: Counter[Node] = Counter()
            for seed, weight in seeds:
                for new in islice(self.partner[seed].ancestors(), _LEVELS_SEARCHED):
                    if new.type == old.type and new not in self.partner:
                        common[new] += weight
            dice = {new: 2 * count / (old.size + new.size - 2) for new, count in common.items()}
            best = max(dice, key=dice.__getitem__, default=None)
            if best and dice[best] >= _MIN_DICE:
                self.link(old, best)
                seeds = [(old, common[best] + 1 + self.recover(old, best))]
            matched_below[old] = _heaviest(seeds)

    def recover(self, before: Node, after: Node) -> int:
        """Matches what is left below two partners, and counts it: equal children first, then by role."""
        known = len(self.partner)
        stack = [(before, after)]
        while stack:
            parents = stack.pop()
            for key in (_code, _role):
                old, new = (
                    [child for child in node.children if child not in self.partner] for node in parents
                )
                if not (old and new):
                    break
                aligner = SequenceMatcher(None, [*map(key, old)], [*map(key, new)])
                for old_start, new_start, length in aligner.get_matching_blocks():
                    for offset in range(length):
                        pair = old[old_start + offset], new[new_start + offset]
                        self.link(*pair)
                        stack.append(pair)
        return (len(self.partner) - known) // 2


def _heaviest(seeds: list[tuple[Node, int]]) -> list[tuple[Node, int]]:
    """A long chain of unmatched containers would otherwise look at every seed again at every level."""
    return seeds if len(seeds) <= _SEEDS_CARRIED else nlargest(_SEEDS_CARRIED // 2, seeds, key=itemgetter(1))


def _code(node: Node) -> object:
    return node.field, node.hash


def _role(node: Node) -> object:
    # An operator's type is its text, and `<` becoming `<=` is an update.
    return node.field, node.field == "operator" or node.type


def _ancestor_pairs(old: Node, new: Node) -> list[tuple[Node, Node]]:
    return list(islice(zip(old.ancestors(), new.ancestors(), strict=False), 3))


def _sibling_hash(node: Node, step: int) -> int | None:
    siblings = node.parent.children if node.parent else []
    return siblings[node.position + step].hash if 0 <= node.position + step < len(siblings) else None
