"""A file's text, and the lines of its byte offsets."""

import io
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

UNDECODED = "\N{REPLACEMENT CHARACTER}"  # what `decode` makes of bytes that are not UTF-8


def decode(data: bytes) -> str:
    """The text of a saved file, without a BOM and with `\\n` for every line end."""
    return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig", errors="replace").read()


class Source:
    """Decoded text. Offsets count its UTF-8 bytes, as the parser does, and lines count from 1."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.data = text.removesuffix("\x1a").encode(errors="replace")  # Java ignores a DOS end of file

    @cached_property
    def lines(self) -> list[str]:
        # Not `splitlines`: a form feed or U+2028 ends no line in Java, git or LSP.
        return self.text.split("\n")

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.data.split(b"\n")[:-1])]

    def line_of(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset)

    def between(self, start: int, end: int) -> str:
        return self.data[start:end].decode(errors="replace")
