"""Corpus records: one patch a line, in JSON Lines, plain or as `.xz`."""

import json
import lzma
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from realfix_model.errors import RealfixError
from realfix_model.java.diff import TreeDiff
from realfix_model.java.snippets import diff_snippets

Record = dict[str, Any]


def read_records(path: Path) -> Iterator[Record]:
    opener = lzma.open if path.suffix == ".xz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig", errors="replace") as lines:
            for number, line in enumerate(lines, 1):
                if line.strip():
                    yield _record(line, f"{path}, line {number}")
    except (lzma.LZMAError, EOFError) as error:
        raise RealfixError(f"{path} is not a whole .xz file: {error}") from error


def changed_diffs(record: Record) -> list[TreeDiff]:
    """The record's members whose code differs."""
    diffs = (
        diff_snippets(change.get("before") or "", change.get("after") or "") for change in record["changes"]
    )
    return [diff for diff in diffs if diff.edited]


def _record(line: str, place: str) -> Record:
    try:
        record = json.loads(line)
    except json.JSONDecodeError as error:
        raise RealfixError(f"{place} is not JSON ({error.msg}); write one record a line") from error
    if not isinstance(record, dict):
        raise RealfixError(f"{place} is not a JSON object")
    for key in ("id", "changes"):
        if key not in record:
            raise RealfixError(f"{place} has no `{key}`")
    if not isinstance(record["changes"], list) or not all(map(_is_change, record["changes"])):
        raise RealfixError(f"{place}: `changes` must be a list of objects with `before` and `after` texts")
    return record


def _is_change(change: object) -> bool:
    return (
        isinstance(change, dict)
        and ("before" in change or "after" in change)
        and all(isinstance(change.get(side), str | None) for side in ("before", "after"))
    )
