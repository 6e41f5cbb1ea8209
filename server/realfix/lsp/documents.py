"""A text as the editor has it, and positions in it.

pygls's own documents also end a line at a form feed or U+2028, which LSP does not.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from lsprotocol import types

from realfix.changes.lines import lines_of
from realfix_model.java.source import decode

# For each position encoding, its codec and the bytes in one unit.
_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


@dataclass(frozen=True)
class Document:
    """One version, which any thread may read. Lines count from 1, as in a report."""

    uri: str
    raw: str
    encoding: str
    version: int | None = None  # `None` for a file that is not open
    language: str = ""

    @cached_property
    def text(self) -> str:
        """As if it had been saved and read again."""
        return decode(self.raw.encode(errors="replace"))

    @cached_property
    def lines(self) -> list[str]:
        """With their line ends. A text that ends in one has an empty last line."""
        return _lines(self.raw)

    @property
    def is_patch(self) -> bool:
        return self.uri.lower().endswith((".patch", ".diff")) or (
            self.language == "diff" and self.uri.startswith("untitled:")
        )

    def with_changes(
        self, changes: Iterable[types.TextDocumentContentChangeEvent], version: int
    ) -> "Document":
        """A formatter sends thousands at once, so each touches only its own lines."""
        lines = list(self.lines)
        for change in changes:
            if not isinstance(change, types.TextDocumentContentChangePartial):
                lines = _lines(change.text)
                continue
            ends = (self._place(lines, position) for position in (change.range.start, change.range.end))
            (first, start), (last, end) = sorted(ends)
            above = max(0, first - 1)  # its CR may meet a new LF
            text = "".join(lines[above:first]) + lines[first][:start] + change.text + lines[last][end:]
            lines[above : last + 1] = _lines(text) if last == len(lines) - 1 else lines_of(text)
        return replace(self, raw="".join(lines), version=version)

    def code_range(self, first: int, last: int) -> types.Range:
        """The lines, without the white space round them."""
        first, last = (max(1, min(line, len(self.lines))) for line in (first, max(first, last)))
        start = len(self.lines[first - 1].rstrip()) - len(self._code(first))
        return types.Range(
            self._position(first, start), self._position(last, len(self.lines[last - 1].rstrip()))
        )

    def indentation(self, line: int) -> str:
        text = self.lines[line - 1].removeprefix("\ufeff")
        return text[: len(text) - len(text.lstrip(" \t"))]

    def replace_lines(self, first: int, stop: int, text: str) -> types.TextEdit:
        """Puts decoded text in place of the lines from `first` up to `stop`. Line ends and a BOM stay."""
        nearby = self.lines[max(0, min(first, len(self.lines) - 1) - 1)]
        line_end = nearby[len(nearby.rstrip("\r\n")) :] or "\n"
        return types.TextEdit(
            types.Range(self._start(first), self._start(stop)), text.replace("\n", line_end)
        )

    def _code(self, line: int) -> str:
        return self.lines[line - 1].rstrip().removeprefix("\ufeff").lstrip()

    def _start(self, line: int) -> types.Position:
        if line > len(self.lines):
            return self._position(len(self.lines), len(self.lines[-1]))
        return self._position(line, int(line == 1 and self.raw.startswith("\ufeff")))

    def _position(self, line: int, column: int) -> types.Position:
        codec, size = _UNITS[self.encoding]
        return types.Position(line - 1, len(self.lines[line - 1][:column].encode(codec, "replace")) // size)

    def _place(self, lines: list[str], position: types.Position) -> tuple[int, int]:
        """The indices of a position's line and character."""
        if position.line >= len(lines):
            return len(lines) - 1, len(lines[-1])
        codec, size = _UNITS[self.encoding]
        line = lines[position.line].rstrip("\r\n").encode(codec, "replace")
        return position.line, len(line[: position.character * size].decode(codec, "ignore"))


def _lines(text: str) -> list[str]:
    lines = lines_of(text)
    return lines if lines and lines[-1][-1] not in "\r\n" else [*lines, ""]
