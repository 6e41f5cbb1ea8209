"""The difference between two runs of tokens, as replacements."""

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple, TypeVar

T = TypeVar("T")


class Edit(NamedTuple):
    """`old[start:end]` becomes `new[new_start:new_end]`."""

    start: int
    end: int
    new_start: int
    new_end: int


def edits_between(old: Sequence[object], new: Sequence[object], least_gap: int = 1) -> list[Edit]:
    """Edits with fewer than `least_gap` kept tokens between them become one."""
    shorter = min(len(old), len(new))
    head = next((place for place in range(shorter) if old[place] != new[place]), shorter)
    tail = next((place for place in range(shorter - head) if old[~place] != new[~place]), shorter - head)
    matcher = SequenceMatcher(None, old[head : len(old) - tail], new[head : len(new) - tail], autojunk=False)
    edits: list[Edit] = []
    for kind, *places in matcher.get_opcodes():
        if kind == "equal":
            continue
        edit = Edit(*(head + place for place in places))
        if edits and edit.start - edits[-1].end < least_gap:
            edits[-1] = edits[-1]._replace(end=edit.end, new_end=edit.new_end)
        else:
            edits.append(edit)
    return [_at_a_statement(edit, old, new) for edit in edits] if len(edits) == 1 else edits


def _at_a_statement(edit: Edit, old: Sequence[object], new: Sequence[object]) -> Edit:
    """A cut or an insertion can often slide left. Whole statements are easier to learn and lay out."""
    if edit.start != edit.end and edit.new_start != edit.new_end:
        return edit
    run, start, end = (new, edit.new_start, edit.new_end) if edit.start == edit.end else (old, *edit[:2])
    for shift in range(start):
        if run[start - shift - 1] in (";", "{", "}"):
            return Edit(*(place - shift for place in edit))
        if run[start - shift - 1] != run[end - shift - 1]:
            break
    return edit


def replaced(old: Sequence[T], replacements: Iterable[tuple[int, int, Sequence[T]]]) -> list[T] | None:
    """None if the replacements overlap, are out of order or lie outside."""
    result: list[T] = []
    done = 0
    for start, end, items in replacements:
        if not done <= start <= end <= len(old):
            return None
        result += [*old[done:start], *items]
        done = end
    return [*result, *old[done:]]
