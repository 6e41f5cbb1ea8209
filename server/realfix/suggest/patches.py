"""A suggestion as a patch for `git apply`."""

import io
import os
from collections.abc import Iterator
from difflib import diff_bytes, unified_diff

_NO_LINE_END = b"\n\\ No newline at end of file\n"


def patch(path: str, old: bytes, new: bytes) -> bytes:
    names = [_quoted(os.fsencode(f"{side}/{path}")) for side in "ab"]
    # Without this header, git would start the path at the current folder.
    header = b"diff --git %b %b\n--- %b\n+++ %b\n" % (*names, *names)
    return header + b"".join(hunks(old, new))


def hunks(old: bytes, new: bytes, context: int = 3) -> Iterator[bytes]:
    """Line by line, as git counts lines."""
    rows = diff_bytes(unified_diff, io.BytesIO(old).readlines(), io.BytesIO(new).readlines(), n=context)
    for row in list(rows)[2:]:
        yield row if row.endswith(b"\n") else row + _NO_LINE_END


def _quoted(name: bytes) -> bytes:
    escaped = b"".join(
        b"%c" % byte if 32 <= byte < 127 and byte not in b'"\\' else b"\\%03o" % byte for byte in name
    )
    return name if escaped == name and b" " not in name else b'"%b"' % escaped
