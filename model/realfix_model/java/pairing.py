"""Finds each member's counterpart across a change."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import cache, cached_property
from operator import itemgetter
from typing import NamedTuple

from realfix_model.java.diff import TreeDiff
from realfix_model.java.members import Broken, JavaFile, Member

# Past this many candidate pairs under one key, likeness says little and costs much.
_MOST_COMPARISONS = 10_000


class FilePair:
    """A file's two versions. One that was added or deleted is empty on the other side."""

    def __init__(self, path: str, before: JavaFile, after: JavaFile) -> None:
        self.path = path
        self.before = before
        self.after = after
        # Most members are untouched, and comparing their text spares building their trees.
        self.touched = _with_other_text(before, after), _with_other_text(after, before)

    @property
    def newly_broken(self) -> list[Broken]:
        """Code that does not parse and that the change touches."""
        old, new = ({"".join(part.text.split()): part for part in side.broken} for side in self.sides)
        added = [part for text, part in new.items() if text not in old]
        names = {part.name for part in added}
        return added + [part for text, part in old.items() if text not in new and part.name not in names]

    @property
    def sides(self) -> tuple[JavaFile, JavaFile]:
        return self.before, self.after

    def shrink(self) -> None:
        """Keeps the trees of the touched members, and lets go of the parser's."""
        for side, members in zip(self.sides, self.touched, strict=True):
            for member in members:
                _ = member.over_limit  # builds its tree, unless that is too large
            side.shrink()

    def line_of_gap(self, removed: Member) -> int:
        """Where a member was, in the new text: after the nearest earlier member that is still there."""
        place = bisect_left(self._survivors, removed.start, key=itemgetter(0))
        return min(self._survivors[place - 1][1].end_line + 1, len(self.after.source.lines)) if place else 1

    @cached_property
    def _survivors(self) -> list[tuple[int, Member]]:
        """The members of the new text that the old one has too, by their old offset."""
        kept = {(member.owner, member.name): member for member in self.after.members}
        return [(old.start, new) for old in self.before.members if (new := kept.get((old.owner, old.name)))]


class MemberChange:
    """A member that was edited, added or removed. `file` is where it now is, or last was."""

    def __init__(self, file: FilePair, before: Member | None, after: Member | None) -> None:
        self.file = file
        self.before = before
        self.after = after

    @property
    def member(self) -> Member:
        member = self.after or self.before
        assert member
        return member

    @property
    def status(self) -> str:
        return "added" if not self.before else "edited" if self.after else "removed"

    @cached_property
    def diff(self) -> TreeDiff:
        return TreeDiff(self.before.tree if self.before else None, self.after.tree if self.after else None)

    @cached_property
    def changed_lines(self) -> list[int]:
        """The lines of the new text that changed, or the nearest one where code was only taken away."""
        if self.after:
            line_of = self.after.source.line_of
            return sorted({line_of(offset) for offset in self.diff.changed_offsets()})
        return [self.file.line_of_gap(self.member)]


class _Placed(NamedTuple):
    file: FilePair
    member: Member


def _name(member: Member) -> tuple[str, str]:
    return member.kind, "" if member.kind == "constructor" else member.name


# From the surest evidence to the weakest: what two members share, and how alike they must be as well.
_STEPS: list[tuple[Callable[[FilePair, Member], Hashable], float]] = [
    (lambda file, member: (file, member.owner, _name(member), member.parameter_types), 0.0),
    (lambda file, member: (file, member.tree.hash), 0.0),  # its class was renamed
    (lambda file, member: (file, member.owner, _name(member)), 0.3),  # its signature changed
    (lambda file, member: (file, _name(member), member.parameter_types), 0.3),
    (lambda file, member: (_name(member), member.tree.hash), 0.0),  # moved to another file
    (lambda file, member: (member.owner, _name(member), member.parameter_types), 0.3),
    (lambda file, member: (file, member.kind), 0.6),  # renamed
    (lambda file, member: _name(member), 0.6),  # moved and edited
]


def changed_members(files: Sequence[FilePair]) -> list[MemberChange]:
    """The members whose code differs, in file and source order. Layout, comments and moves are no change."""
    old, new = ([_Placed(file, member) for file in files for member in file.touched[side]] for side in (0, 1))
    words = cache(_words)
    changes = []
    for key, least_likeness in _STEPS:
        if not (old and new):
            break
        groups: dict[Hashable, tuple[list[_Placed], list[_Placed]]] = defaultdict(lambda: ([], []))
        for side, members in enumerate((old, new)):
            for placed in members:
                groups[key(*placed)][side].append(placed)
        pairs = [pair for group in groups.values() for pair in _best_pairs(*group, least_likeness, words)]
        changes += [
            MemberChange(after.file, before.member, after.member)
            for before, after in pairs
            if before.member.tree.hash != after.member.tree.hash
        ]
        paired = {placed for pair in pairs for placed in pair}
        old, new = ([placed for placed in members if placed not in paired] for members in (old, new))
    broken_words = cache(_broken_words)

    def may_be_in(other: JavaFile, member: Member) -> bool:
        """Whether the member's counterpart may be in code that does not parse."""
        return ("{" if member.kind == "initializer" else member.name) in broken_words(other)

    changes += [MemberChange(file, member, None) for file, member in old if not may_be_in(file.after, member)]
    changes += [
        MemberChange(file, None, member) for file, member in new if not may_be_in(file.before, member)
    ]
    order = {file: place for place, file in enumerate(files)}
    return sorted(changes, key=lambda change: (order[change.file], not change.after, change.member.start))


def _with_other_text(side: JavaFile, other: JavaFile) -> list[Member]:
    unclaimed = Counter((member.owner, member.text) for member in other.members)
    rest = []
    for member in side.members:
        if unclaimed[member.owner, member.text] > 0:
            unclaimed[member.owner, member.text] -= 1
        else:
            rest.append(member)
    return rest


def _broken_words(file: JavaFile) -> set[str]:
    return {word for part in file.broken for word in re.findall(r"[\w$]+|(?<!\w)\{(?!\w)", part.text)}


def _best_pairs(
    old: list[_Placed], new: list[_Placed], least_likeness: float, words: Callable[[Member], Counter[str]]
) -> list[tuple[_Placed, _Placed]]:
    comparisons = len(old) * len(new)
    if comparisons > _MOST_COMPARISONS or (comparisons == 1 and not least_likeness):
        return [] if least_likeness else list(zip(old, new, strict=False))
    scored = [(_likeness(words(a.member), words(b.member)), a, b) for a in old for b in new]
    taken: set[_Placed] = set()
    pairs = []
    for likeness, before, after in sorted(scored, key=lambda candidate: -candidate[0]):
        if likeness >= least_likeness and before not in taken and after not in taken:
            taken |= {before, after}
            pairs.append((before, after))
    return pairs


def _words(member: Member) -> Counter[str]:
    """Modifiers are left out: any two short members would look alike by them."""
    parts = [part for part in member.tree.children if part.type != "modifiers"]
    return Counter(node.label for part in parts for node in part.walk() if node.label)


def _likeness(first: Counter[str], second: Counter[str]) -> float:
    return 2 * (first & second).total() / max(1, first.total() + second.total())
