"""Which lines moved a member's risk, found by scoring the change without each."""

from collections import defaultdict
from collections.abc import Iterator
from heapq import nsmallest
from typing import Literal, NamedTuple

from realfix_model.java.diff import TreeDiff
from realfix_model.java.pairing import MemberChange
from realfix_model.java.tree import Node, without
from realfix_model.model import Model, as_seen, input_of_seen

_MOST_SHOWN = 3
_LEAST_SHIFT = 0.01
_MOST_TRIED = 30
# Each try diffs the member again, so a huge one gets fewer.
_NODES_IN_ALL_TRIES = 100_000

Side = Literal["before", "after"]


class Highlight(NamedTuple):
    side: Side
    line: int  # in that side's file
    shift: float  # how much higher the risk is with the line than without it


def highlights(model: Model, change: MemberChange) -> list[Highlight]:
    """The few lines that matter most, strongest first. The lines nearest the edit are tried."""
    config = model.manifest.config
    diff = as_seen(change.diff, config)
    tries = min(_MOST_TRIED, _NODES_IN_ALL_TRIES // (len(diff.old_nodes) + len(diff.new_nodes)))
    lines = nsmallest(tries, _lines(change, diff), key=lambda candidate: candidate[:3])
    inputs = [input_of_seen(_hiding(diff, leaves), config) for *_, leaves in lines]
    *others, risk = model.risks(model.encode([*inputs, input_of_seen(diff, config)]))
    found = [
        Highlight(side, line, round(risk - other, 4))
        for (_, side, line, _), other in zip(lines, others, strict=True)
    ]
    found.sort(key=lambda highlight: -abs(highlight.shift))
    return [highlight for highlight in found[:_MOST_SHOWN] if abs(highlight.shift) >= _LEAST_SHIFT]


def _hiding(diff: TreeDiff, leaves: list[Node]) -> TreeDiff:
    hidden = {*leaves, *(diff.partner[leaf] for leaf in leaves if leaf in diff.partner)}
    return TreeDiff(*(without(root, hidden) if root else None for root in (diff.before, diff.after)))


def _lines(change: MemberChange, diff: TreeDiff) -> Iterator[tuple[int, Side, int, list[Node]]]:
    """Each line of the new text and each with deleted code: its distance from the edit, and its leaves."""
    sides: dict[Side, list[Node]] = {"before": diff.deleted, "after": diff.new_nodes}
    for (side, nodes), member in zip(sides.items(), (change.before, change.after), strict=True):
        leaves: dict[int, list[Node]] = defaultdict(list)
        for node in nodes:
            if member and not node.children:
                leaves[member.source.line_of(node.start)].append(node)
        nearby = change.changed_lines[:_MOST_TRIED]
        for line, on_line in leaves.items():
            yield 0 if side == "before" else min(abs(line - other) for other in nearby), side, line, on_line
