"""Applies hunks to a text, and remembers which line of the patch shows each line of the result."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from realfix.changes.patch_text import Hunk, PatchError
from realfix_model.java.source import UNDECODED

_OPPOSITE = str.maketrans("+-", "-+")


def _squeezed(line: str) -> str:
    return "".join(line.split())


def _in_ascii(line: str) -> bytes:
    """What is left to compare of a Latin-1 file and a patch in UTF-8."""
    return _squeezed(line).encode("ascii", "ignore")


# Exactly first. Chats and mail programs change tabs and spaces, and add or lose blank lines.
_COMPARISONS: tuple[tuple[Callable[[str], object], bool], ...] = (
    (str, True),
    (_squeezed, True),
    (_squeezed, False),
)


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
    shift = 0
    for number, hunk in enumerate(hunks, 1):
        expected = None if hunk.start is None else hunk.start + shift
        at = _place(lines, hunk, expected, f"hunk {number} ({hunk.header}) of {path}")
        for row in hunk.rows:
            if row.sign != "+" and row.text.strip():
                while not lines[at].strip():
                    at += 1
            elif row.sign != "+" and (at == len(lines) or lines[at].strip()):
                continue
            if row.sign == "-":
                del lines[at], shown_at[at]
                continue
            if row.sign == "+":
                lines.insert(at, row.text)
                shown_at.insert(at, row.line)
            shown_at[at] = shown_at[at] or row.line
            at += 1
        if hunk.start is not None:
            shift = at - hunk.start - sum(row.sign != "+" for row in hunk.rows)
        if hunk.unterminated:
            terminated = hunk.unterminated == "-"
        if at < len(lines) and hunk.rows[-1].sign == "-":  # nothing else shows where the lines went
            shown_at[at] = shown_at[at] or hunk.rows[-1].line
    return Patched(lines, shown_at, terminated)


def _place(lines: list[str], hunk: Hunk, expected: int | None, name: str) -> int:
    """Where the hunk's old lines are. Of several places, the nearest to the one that its header gives."""
    wanted = [row.text for row in hunk.rows if row.sign != "+"]
    if not wanted:
        if lines and (expected is None or expected > len(lines)):
            raise PatchError(f"{name} has no context lines to place it by", hunk.line)
        return max(0, expected or 0) if lines else 0
    if expected is not None and expected >= 0:
        there = lines[expected : expected + len(wanted)]
        if there == wanted or (
            [*map(_squeezed, there)] == [*map(_squeezed, wanted)]
            and any(text not in lines for text in wanted)
        ):
            return expected
    has_other_encoding = any(UNDECODED in line for line in (*wanted, *lines))
    for key, blanks_count in (*_COMPARISONS, *[(_in_ascii, False)] * has_other_encoding):
        numbers = [at for at, line in enumerate(lines) if blanks_count or line.strip()]
        have = [key(lines[at]) for at in numbers]
        want = [key(text) for text in wanted if blanks_count or text.strip()]
        starts = (at for at, line in enumerate(have) if [line] == want[:1])
        places = [numbers[at] for at in starts if have[at : at + len(want)] == want]
        if expected is None and len(places) > 1:
            raise PatchError(f"{name} fits in {len(places)} places and gives no line number", hunk.line)
        if places:
            return min(places, key=lambda at: abs(at - (expected or 0)))
    present = {key(""), *have}
    missing = next((text for text in wanted if key(text) not in present), None)
    cause = f"has no line `{missing.strip()[:80]}`" if missing else "does not have its lines in that order"
    raise PatchError(f"{name} does not apply: the file {cause}", hunk.line)
