"""Times commands and functions. Rivals take turns, so that a busy machine slows them alike."""

import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

_STOPWATCH = [sys.executable, "-I", "-S", str(Path(__file__).with_name("stopwatch.py"))]


class CannotMeasure(Exception):
    """An input or a program is missing, or a tool did not do its job."""


class Time(NamedTuple):
    seconds: float
    megabytes: float | None = None  # the peak of the largest process
    output: str = ""


class Command(NamedTuple):
    """A run counts only if its output matches `proof`, since giving up is quick."""

    words: Sequence[str | Path]
    folder: Path
    proof: str = ""
    cores: int = 0  # all
    prepare: Callable[[], object] | None = None

    def timed(self) -> Time:
        if self.prepare:
            self.prepare()
        with tempfile.TemporaryDirectory() as scratch:
            # Files, not pipes: reading a pipe would take a share of the cores.
            figures, out, errors = (Path(scratch, name) for name in ("figures", "out", "errors"))
            with out.open("wb") as stdout, errors.open("wb") as stderr:
                words = [*_STOPWATCH, figures, str(self.cores), *self.words]
                status = subprocess.call(
                    words, cwd=self.folder, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr
                )
            output, complaint = (file.read_text(errors="replace") for file in (out, errors))
            if not (re.search(self.proof, output + complaint) if self.proof else status == 0):
                name = " ".join(map(str, self.words))[:200]
                raise CannotMeasure(f"`{name}` did not do its job: {(complaint or output).strip()[-300:]}")
            seconds, megabytes = map(float, figures.read_text().split())
        return Time(seconds, megabytes, output)


def in_turns(commands: Sequence[Command], rounds: int) -> list[Time]:
    """Each command's median time and highest peak, over fresh starts."""
    turns = [[command.timed() for command in commands] for _ in range(rounds)]
    return [
        Time(median([run.seconds for run in runs]), max(run.megabytes or 0 for run in runs), runs[0].output)
        for runs in zip(*turns, strict=True)
    ]


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def median(seconds: Sequence[float]) -> float:
    return statistics.median(seconds)


def percentile(seconds: Sequence[float], rank: int) -> float:
    return statistics.quantiles(seconds, n=100, method="inclusive")[rank - 1]
