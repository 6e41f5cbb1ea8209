"""Applies hunks to a text, and remembers which line of the patch shows each line of the result."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import zip_longest

from realfix.changes.patch_text import Hunk, PatchError
from realfix_model.java.source import UNDECODED

_Key = Callable[[str], object]

_OPPOSITE = str.maketrans("+-", "-+")


def _squeezed(line: str) -> str:
    return "".join(line.split())


def _in_ascii(line: str) -> bytes:
    """What is left to compare of a Latin-1 file and a patch in UTF-8."""
    return _squeezed(line).encode("ascii", "ignore")


# Exactly first. Chats and mail programs change tabs and spaces, and add or lose blank lines.
_COMPARISONS: list[tuple[_Key, bool]] = [(str, True), (_squeezed, True), (_squeezed, False)]


@dataclass(frozen=True)
class Patched:
    lines: list[str]
    shown_at: list[int | None]  # for each line
    terminated: bool

    @staticmethod
    def of(text: str) -> "Patched":
        lines = text.removesuffix("\n").split("\n") if text else []
        return Patched(lines, [None] * len(lines), not text or text.endswith("\n"))

    @property
    def text(self) -> str:
        return "\n".join(self.lines) + ("\n" if self.lines and self.terminated else "")


def undoing(hunk: Hunk) -> Hunk:
    rows = [row._replace(sign=row.sign.translate(_OPPOSITE)) for row in hunk.rows]
    return replace(hunk, rows=rows, unterminated=hunk.unterminated.translate(_OPPOSITE))


def apply_hunks(old: Patched, hunks: Sequence[Hunk], path: str) -> Patched:
    lines, shown_at, terminated = list(old.lines), list(old.shown_at), old.terminated
    placer = _Placer(lines, hunks)
    at = shift = 0
    for number, hunk in enumerate(hunks, 1):
        expected = None if hunk.start is None else hunk.start + shift
        start = at = placer.place(hunk, expected, at, f"hunk {number} ({hunk.header}) of {path}")
        new: list[tuple[str, int | None]] = []
        for row in hunk.rows:
            if row.sign == "+":
                new.append((row.text, row.line))
                continue
            while row.text.strip() and not lines[at].strip():  # a blank line that the hunk lacks
                new.append((lines[at], shown_at[at]))
                at += 1
            if row.text.strip() or (at < len(lines) and not lines[at].strip()):
                if row.sign == " ":
                    new.append((lines[at], shown_at[at] or row.line))
                at += 1
        lines[start:at], shown_at[start:at] = [text for text, _ in new], [line for _, line in new]
        at = start + len(new)
        if hunk.start is not None:
            shift = at - hunk.start - sum(row.sign != "+" for row in hunk.rows)
        if hunk.unterminated:
            terminated = hunk.unterminated == "-"
        if at < len(lines) and hunk.rows[-1].sign == "-":  # nothing else shows where the lines went
            shown_at[at] = shown_at[at] or hunk.rows[-1].line
    return Patched(lines, shown_at, terminated)


class _Placer:
    """Finds hunks in `lines`, which change as the hunks are applied."""

    def __init__(self, lines: list[str], hunks: Sequence[Hunk]) -> None:
        self._lines = lines
        rows = [row for hunk in hunks for row in hunk.rows]
        ever_there = lines + [row.text for row in rows if row.sign == "+"]
        # Knowing how often a line can occur spares a search of the whole file for each hunk.
        self._counts = cache(lambda key: Counter(map(key, ever_there)))
        has_other_encoding = any(UNDECODED in text for text in (*lines, *(row.text for row in rows)))
        self._comparisons = [*_COMPARISONS, (_in_ascii, False)] if has_other_encoding else _COMPARISONS

    def place(self, hunk: Hunk, expected: int | None, previous: int, name: str) -> int:
        """Where the hunk's old lines are. Of several places, the nearest to the one that its header gives."""
        lines = self._lines
        wanted = [row.text for row in hunk.rows if row.sign != "+"]
        if not wanted:
            if lines and (expected is None or expected > len(lines)):
                raise PatchError(f"{name} has no context lines to place it by", hunk.line)
            return max(0, expected or 0) if lines else 0
        for key, blanks_count in self._comparisons:
            want = [key(text) for text in wanted if blanks_count or text.strip()]
            most = min((self._counts(key)[line] for line in want), default=0)
            starts = _outwards(previous if expected is None else expected, len(lines) if most else 0)
            places = (at for at in starts if self._fits(at, want, key, blanks_count))
            if (place := next(places, None)) is None:
                continue
            if expected is None and most > 1 and (others := sum(1 for _ in places)):
                raise PatchError(f"{name} fits in {others + 1} places and gives no line number", hunk.line)
            return place
        present = {key(""), *map(key, lines)}
        missing = next((text for text in wanted if key(text) not in present), None)
        cause = (
            f"has no line `{missing.strip()[:80]}`" if missing else "does not have its lines in that order"
        )
        raise PatchError(f"{name} does not apply: the file {cause}", hunk.line)

    def _fits(self, at: int, want: list[object], key: _Key, blanks_count: bool) -> bool:
        if key(self._lines[at]) != want[0]:
            return False
        rest = (self._lines[index] for index in range(at, len(self._lines)))
        have = (key(line) for line in rest if blanks_count or line.strip())
        return all(line == next(have, None) for line in want)


def _outwards(centre: int, length: int) -> Iterator[int]:
    """All indices, nearest first."""
    centre = max(0, min(centre, length - 1))
    for below, above in zip_longest(range(centre, length), range(centre - 1, -1, -1)):
        yield from (index for index in (below, above) if index is not None)
