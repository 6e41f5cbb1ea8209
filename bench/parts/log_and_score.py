"""`log` and `score`.

`log` reads a project's newest commits, and `score` the records that `log` made of them, repeated.
"""

import json
import os
from collections.abc import Callable, Generator, Iterable
from itertools import cycle
from pathlib import Path

from git import Git

from commands import HAS_A_RISK, REALFIX
from inputs import Inputs, name_of
from results import Results, Row, Target, Verdict
from timing import CannotMeasure, Command, Time, in_turns

# Commits differ a thousandfold, so the work is measured in what they hold.
_JAVA_FILES = 2_000
_MEMBERS = 7_000
_LEAST_COMMITS = 300
_SMALL = 10
# A peak depends on the largest commit. So memory is flat if the whole takes little more than its
# hungriest quarter.
_MOST_GROWTH = 1.25


def measure(inputs: Inputs) -> Results:
    if not hasattr(os, "sched_getaffinity") or len(os.sched_getaffinity(0)) < 2:
        raise CannotMeasure("this needs two cores, and Linux to keep a command to one of them")
    histories = ((clone, _newest_commits(clone)) for clone in inputs.clones("log"))
    if not (found := next((found for found in histories if len(found[1]) >= _LEAST_COMMITS), None)):
        raise CannotMeasure(f"no clone takes {_LEAST_COMMITS} commits to change {_JAVA_FILES:,} Java files")
    clone, commits = found

    def log(start: int, count: int) -> Command:
        options = ["--fail-on=never", "--format=records", f"-n{count}", commits[start]]
        return Command([*REALFIX, "log", *options], clone)

    def score(start: int, count: int) -> Command:
        file = inputs.folder() / "records.jsonl"
        file.write_text("".join(records[start : start + count]))
        return Command([*REALFIX, "score", file], file.parent, HAS_A_RISK)

    patches = Command(["git", "log", "--patch", "--no-merges", f"-n{_SMALL}"], clone)
    few_commits, peer = in_turns([log(0, _SMALL), patches], 3)
    yield Row(f"`log`, {_SMALL} commits", few_commits, "`git log --patch`", peer)
    written = yield from _on_two_cores("`log`", log, len(commits), f"commits of {name_of(clone)}")
    repeated = ((line, len(json.loads(line)["changes"])) for line in cycle(written.splitlines(keepends=True)))
    records = _first(repeated, _MEMBERS)
    few_records = in_turns([score(0, _SMALL)], 3)[0]
    yield Row(f"`score`, {_SMALL} records", few_records, f"`log`, {_SMALL} commits", few_commits)
    yield from _on_two_cores("`score`", score, len(records), "records")


def _newest_commits(clone: Path) -> list[str]:
    options = ("--no-merges", "--no-renames", "--name-only", "--format=%x00%H", f"-n{_JAVA_FILES}")
    listing = Git(clone).log(*options, "HEAD", "--")
    commits = (entry.split("\n") for entry in listing.split("\0")[1:])
    return _first(
        ((sha, sum(path.endswith(".java") for path in paths)) for sha, *paths in commits), _JAVA_FILES
    )


def _first(sized: Iterable[tuple[str, int]], total: int) -> list[str]:
    """As many as fit within the total."""
    items = []
    for item, size in sized:
        if (total := total - size) < 0:
            break
        items.append(item)
    return items


def _on_two_cores(
    name: str, command: Callable[[int, int], Command], count: int, things: str
) -> Generator[Row | Verdict, None, str]:
    """Returns the output."""
    two, one = (command(0, count)._replace(cores=cores).timed() for cores in (2, 1))
    if two.output != one.output:
        raise CannotMeasure(f"{name} printed other results on two cores than on one")
    row = Row(f"{name}, {count:,} {things}, two cores", two, "One core", one)
    yield row
    quarters = [command(part * count // 4, count // 4)._replace(cores=2).timed() for part in range(4)]
    peak = max(quarter.megabytes or 0 for quarter in quarters)
    yield Row("The same", two, "As four runs", Time(sum(quarter.seconds for quarter in quarters), peak))
    growth = (two.megabytes or 0) / peak
    measured = f"{name} {row.ratio:.2f} times, in {growth:.2f} times the memory of a quarter"
    yield Verdict(Target.TWO_CORES, measured, row.ratio >= 1.7 and growth < _MOST_GROWTH)
    return two.output
