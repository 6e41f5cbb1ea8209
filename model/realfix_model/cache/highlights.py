"""Which lines moved a member's risk, found by hiding each from the network in turn."""

from typing import Literal, NamedTuple

from realfix_model.cache.features import bags_of
from realfix_model.cache.model import Model
from realfix_model.cache.paths import Trees, three_trees
from realfix_model.java.pairing import MemberChange

_MOST_SHOWN = 3
_LEAST_SHIFT = 0.005


class Highlight(NamedTuple):
    side: Literal["before", "after"]
    line: int  # in that side's file
    shift: float  # how much higher the risk is with the line than without it


def highlights(model: Model, change: MemberChange) -> list[Highlight]:
    """The few lines that matter most, strongest first."""
    trees = three_trees(change.diff)
    ((risk, _),) = model.score(model.runtime.encode([bags_of(trees)]))
    found = []
    for side, member, names in (
        ("before", change.before, ["buggy"]),
        ("after", change.after, ["patched", "context"]),
    ):
        if member:
            line_of = member.source.line_of
            for line in sorted(
                {line_of(path.first.start) for name in names for path in getattr(trees, name)}
            ):
                rest = {
                    name: [
                        p
                        for p in getattr(trees, name)
                        if line not in (line_of(p.first.start), line_of(p.last.start))
                    ]
                    for name in names
                }
                hidden: Trees = trees._replace(**rest)
                ((without, _),) = model.score(model.runtime.encode([bags_of(hidden)]))
                found.append(
                    Highlight("before" if side == "before" else "after", line, round(risk - without, 4))
                )
    found.sort(key=lambda highlight: -abs(highlight.shift))
    return [highlight for highlight in found[:_MOST_SHOWN] if abs(highlight.shift) >= _LEAST_SHIFT]
