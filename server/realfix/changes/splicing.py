"""Puts decoded text back into a file as the user keeps it: with its line ends, its BOM and its encoding."""

import re
from collections import defaultdict

from realfix.changes.buffers import UNDECODED
from realfix.changes.lines import differences, lines_of
from realfix_model.java.members import Member

_BOM = "\ufeff"
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
# Splits a line so that the text of each literal and comment is a piece of its own.
_BOUNDARY = re.compile(r"([\"'\r\n]|//|/\*)")


class Unwritable(Exception):
    """The text has letters that were lost in decoding, and that the file does not spell anywhere near."""


def with_member(member: Member, text: str) -> str:
    """The decoded text of a member's file, with this in the member's place."""
    source = member.source
    return source.between(0, member.start) + text + source.between(member.end, len(source.data))


def spliced(data: bytes, text: str) -> bytes:
    """The file that decodes to `text`. Lines that stay keep their bytes."""
    written = data.decode(errors="surrogateescape")
    old, new = lines_of(written.removeprefix(_BOM)), lines_of(text)
    edits = list(differences([*map(_outline, old)], [*map(_outline, new)]))
    spellings = defaultdict(set)
    for start, stop, _, _ in edits:
        for piece in _BOUNDARY.split("".join(old[start:stop])):
            spellings[_outline(piece)].add(piece)

    def respelled(piece: str) -> str:
        if UNDECODED not in piece:
            return piece
        if len(known := spellings[_outline(piece)]) != 1:
            raise Unwritable
        return min(known)

    lines: list[str] = []
    done = 0
    for start, stop, new_start, new_stop in [*edits, (len(old), len(old), len(new), len(new))]:
        lines += map(_kept, old[done:start], new[len(lines) : new_start])
        line_end = _end_of(old[max(0, min(start, len(old) - 2))]) or "\n"
        for line in new[new_start:new_stop]:
            lines.append("".join(map(respelled, _BOUNDARY.split(line))).replace("\n", line_end))
        done = stop
    return "".join([_BOM * written.startswith(_BOM), *lines]).encode(errors="surrogateescape")


def _outline(text: str) -> str:
    """What is the same in any encoding and with any line end."""
    return _NOT_ASCII.sub(UNDECODED, text.rstrip("\r\n")) + "\n" * bool(_end_of(text))


def _kept(old: str, new: str) -> str:
    return old if UNDECODED in new else new.removesuffix("\n") + _end_of(old)


def _end_of(line: str) -> str:
    return line[len(line.rstrip("\r\n")) :]
