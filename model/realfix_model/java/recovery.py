"""Confines a syntax error to the member that holds it.

After an unclosed brace or quote the parser swallows the members that follow. Indentation still shows
where each begins, so the file is cut there, and the pieces that do not parse are blanked out.
"""

import re
from collections.abc import Iterator

from realfix_model.java.tree import parse

_LINE = re.compile(rb"^([ \t]*)\S.*", re.MULTILINE)
_PROSE = re.compile(
    rb"""(//[^\n]* | /\*(?:(?!/\*).)*?\*/) | "{3}(?:\\.|[^\\])*?"{3} | "(?:\\.|[^"\\\n])*" | '\\?.'""",
    re.DOTALL | re.VERBOSE,
)
_TYPE_HEADER = re.compile(rb"[^{;=]*?\b(class|interface|enum|record)\s+\w[^{;]*\{")
# Annotations at a member's own indentation cut it into several pieces.
_MOST_PIECES_IN_A_MEMBER = 12
_DEEPEST_TYPE = 8
_MOST_SPANS = 200
_SURROUNDINGS = {
    b"": [(b"", b"")],
    b"enum": [(b"enum E{;", b"\n}"), (b"enum E{", b"\n}")],
    b"interface": [(b"interface I{", b"\n}"), (b"@interface I{", b"\n}")],
    b"class": [(b"class C{", b"\n}")],
    b"record": [(b"class C{", b"\n}")],
}

Span = tuple[int, int]


def broken_spans(data: bytes) -> list[Span]:
    """The byte ranges that keep the file from parsing, or none where there are too many to search for."""
    try:
        return _Search(data).spans()
    except _TooBroken:
        return []


def blank_out(data: bytes, spans: list[Span]) -> bytes:
    """Spaces in place of the spans, so that all other code keeps its offset."""
    blanked = bytearray(data)
    for start, end in spans:
        blanked[start:end] = b" " * (end - start)
    return bytes(blanked)


class _TooBroken(Exception):
    pass


class _Search:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._code = _PROSE.sub(_masked, data)
        # A parse that fails is slow, and in a text that is no Java they all do.
        self._bytes_to_fail_on = 500_000 + 4 * len(data)

    def spans(self) -> list[Span]:
        spans: list[Span] = []
        for start, end in self._broken_in(0, len(self._data), b"", 0):
            # An annotation belongs to the broken member after it.
            if (
                spans
                and self._code[spans[-1][1] - 1] not in b";}"
                and not self._code[spans[-1][1] : start].strip()
            ):
                start = spans.pop()[0]
            spans.append((start, end))
            if len(spans) > _MOST_SPANS:
                raise _TooBroken
        return spans

    def _broken_in(self, start: int, end: int, container: bytes, depth: int) -> Iterator[Span]:
        code = self._code
        cuts = [*self._piece_starts(start, end), end]
        first = 0
        while first < len(cuts) - 1:
            ends = range(first + 1, min(first + 1 + _MOST_PIECES_IN_A_MEMBER, len(cuts)))
            whole = next((last for last in ends if self._parses(cuts[first], cuts[last], container)), None)
            if whole:
                first = whole
                continue
            piece_start, piece_end = cuts[first], cuts[first + 1]
            header = _TYPE_HEADER.match(code, piece_start, piece_end)
            closing = code.rfind(b"}", piece_start, piece_end)
            if header and closing >= header.end() and depth < _DEEPEST_TYPE:
                yield from self._broken_in(header.end(), closing, header[1], depth + 1)
            elif not _annotates_type(code, cuts, first):
                yield piece_start, piece_start + len(code[piece_start:piece_end].rstrip())
            first += 1

    def _piece_starts(self, start: int, end: int) -> list[int]:
        margins = {
            line.start(): len(line[1].expandtabs(4))
            for line in _LINE.finditer(self._data, start, end)
            if self._may_start_member(line.start(), line.end())
        }
        first = next(iter(margins.values()), 0)
        return [offset for offset, margin in margins.items() if margin <= first]

    def _may_start_member(self, start: int, end: int) -> bool:
        first = self._code[start:end].lstrip()[:1]
        if first == b"{":  # an initializer, or else a brace on a line of its own
            return self._code[max(0, start - 1000) : start].rstrip().endswith((b";", b"}"))
        return first not in b"})*"

    def _parses(self, start: int, end: int, container: bytes) -> bool:
        piece = self._data[start:end]
        if any(not parse(head + piece + tail).has_error for head, tail in _SURROUNDINGS[container]):
            return True
        self._bytes_to_fail_on -= len(piece)
        if self._bytes_to_fail_on < 0:
            raise _TooBroken
        return False


def _annotates_type(data: bytes, cuts: list[int], first: int) -> bool:
    for start, end in zip(cuts[first:], cuts[first + 1 : first + _MOST_PIECES_IN_A_MEMBER], strict=False):
        if _TYPE_HEADER.match(data, start, end):
            return start != cuts[first]
        if not data[start:end].lstrip().startswith(b"@"):
            break
    return False


def _masked(prose: re.Match[bytes]) -> bytes:
    """The lines of a comment or a literal may be indented in any way, and hold any brace."""
    return re.sub(rb"[^\n]", b" " if prose[1] else b"*", prose[0])
