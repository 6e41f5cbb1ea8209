"""Colour, progress and reports on the user's terminal."""

import json
import os
import sys
import time
from collections.abc import Iterable, Iterator, Sized
from typing import TypeVar

from realfix.formats.as_json import report_object
from realfix.formats.text import TextFormat
from realfix.report import Report

T = TypeVar("T")

_BAR_AFTER_SECONDS = 1
_LOGGED_BAR_EVERY_SECONDS = 10


def text_format() -> TextFormat:
    wanted = os.environ.get("FORCE_COLOR") or (sys.stdout.isatty() and os.environ.get("TERM") != "dumb")
    return TextFormat(colour=bool(wanted) and not os.environ.get("NO_COLOR"))


def print_report(report: Report, format_name: str) -> None:
    if format_name == "text":
        print(*text_format().lines(report), sep="\n")
    elif format_name == "json":
        print(json.dumps(report_object(report)))
    elif format_name == "sarif":
        from realfix.formats.sarif import sarif_log

        print(json.dumps(sarif_log(report), indent=2))
    else:
        from realfix.formats.github import annotations

        print(*annotations(report), sep="\n")


def show_progress(items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    """A bar on standard error, once the work has proved long. Short work does not even import it."""
    interactive = sys.stderr.isatty()
    deadline = time.monotonic() + (_BAR_AFTER_SECONDS if interactive else _LOGGED_BAR_EVERY_SECONDS)
    rest = iter(items)
    for done, item in enumerate(rest, 1):
        yield item
        if time.monotonic() > deadline:
            from tqdm import tqdm

            yield from tqdm(
                rest,
                label,
                total=len(items) if isinstance(items, Sized) else total,
                initial=done,
                leave=False,
                mininterval=0.1 if interactive else _LOGGED_BAR_EVERY_SECONDS,
            )


def show_progress_beside_output(items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """For commands that print as they go: on a terminal, their output is the progress."""
    return items if sys.stdout.isatty() else show_progress(items, label, total)
