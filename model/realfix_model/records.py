"""Corpus records: one patch a line, in JSON Lines, plain or as `.xz`."""

import json
import lzma
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from realfix_model.errors import RealfixError
from realfix_model.failing import Context, FailingTest
from realfix_model.java.diff import TreeDiff
from realfix_model.java.members import MAX_MEMBER_NODES
from realfix_model.java.snippets import diff_snippets
from realfix_model.java.source import Source
from realfix_model.java.tree import parse

Record = dict[str, Any]

MAX_RECORD_LENGTH = 100 << 20
_SIDES = ("before", "after")


def read_records(path: Path) -> Iterator[Record]:
    opener = lzma.open if path.suffix.lower() == ".xz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig", errors="replace") as file:
            for number, line in enumerate(iter(partial(file.readline, MAX_RECORD_LENGTH + 1), ""), 1):
                if line.strip():
                    yield _record(line, f"{path}, line {number}")
    except (lzma.LZMAError, EOFError) as error:
        raise RealfixError(f"{path} is not a whole .xz file: {error}") from error


def changed_diffs(record: Record) -> list[tuple[TreeDiff, Context]]:
    """The record's members whose code differs."""
    tests = tuple(
        FailingTest(test.get("name") or "", test.get("message"), test.get("source") or "")
        for test in record.get("failing_tests") or ()
    )
    members = (
        (
            diff_snippets(change.get("before") or "", change.get("after") or ""),
            Context(change.get("owner") or "", tests),
        )
        for change in record["changes"]
    )
    return [(diff, context) for diff, context in members if diff.differs]


def _record(line: str, place: str) -> Record:
    if len(line) > MAX_RECORD_LENGTH:
        raise RealfixError(f"{place} is over the size limit of {MAX_RECORD_LENGTH >> 20} MB")
    if "\0" in line[:100]:
        raise RealfixError(f"{place} is binary or UTF-16; save it as UTF-8")
    try:
        record = json.loads(line.removeprefix("\ufeff"))  # files that were joined each bring their BOM
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", error)
        raise RealfixError(f"{place} is not JSON ({cause}); write one record a line") from error
    if not isinstance(record, dict):
        raise RealfixError(f"{place} is not a JSON object; write one record a line")
    for key in ("id", "changes"):
        if key not in record:
            raise RealfixError(f"{place} has no `{key}`")
    if not _is_list_of(record["changes"], _SIDES, "owner"):
        raise RealfixError(f"{place}: `changes` must be a list of objects with `before` and `after` texts")
    if not _is_list_of(record.get("failing_tests") or [], FailingTest._fields):
        raise RealfixError(
            f"{place}: `failing_tests` must be a list of objects with `name`, `message` and `source`"
        )
    if any(_is_too_large(change.get(side) or "") for change in record["changes"] for side in _SIDES):
        raise RealfixError(f"{place} has a text over the limit of {MAX_MEMBER_NODES:,} syntax nodes")
    return record


def _is_too_large(text: str) -> bool:
    # No code has more than a few nodes a character, so most texts need no parse to tell.
    return len(text) > MAX_MEMBER_NODES / 4 and parse(Source(text).data).descendant_count > MAX_MEMBER_NODES


def _is_list_of(items: object, texts: tuple[str, ...], *optional_texts: str) -> bool:
    return isinstance(items, list) and all(
        isinstance(item, dict)
        and any(key in item for key in texts)
        and all(isinstance(item.get(key), str | None) for key in (*texts, *optional_texts))
        for item in items
    )
