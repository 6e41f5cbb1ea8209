"""`log` and `score`.

`log` reads a project's newest commits, and `score` the records that `log` made of them, repeated.
"""

import os
from collections.abc import Callable, Generator
from itertools import cycle, islice

from git import Git

from commands import HAS_A_RISK, REALFIX
from inputs import Inputs, name_of
from results import Results, Row, Target, Verdict
from timing import CannotMeasure, Command, Time, in_turns

_COMMITS = 800
_RECORDS = 1_000
_SMALL = 10
# A peak depends on the largest commit. So memory is flat if the whole takes little more than its
# hungriest quarter.
_MOST_GROWTH = 1.25


def measure(inputs: Inputs) -> Results:
    if not hasattr(os, "sched_getaffinity") or len(os.sched_getaffinity(0)) < 2:
        raise CannotMeasure("this needs two cores, and Linux to keep a command to one of them")
    histories = (
        (clone, Git(clone).rev_list("--no-merges", f"-n{_COMMITS}", "HEAD", "--").split())
        for clone in inputs.clones("log")
    )
    if not (found := next((found for found in histories if len(found[1]) == _COMMITS), None)):
        raise CannotMeasure(f"no clone has {_COMMITS:,} commits")
    clone, commits = found

    def log(start: int, count: int) -> Command:
        options = ["--fail-on=never", "--format=records", f"-n{count}", commits[start]]
        return Command([*REALFIX, "log", *options], clone)

    def score(start: int, count: int) -> Command:
        file = inputs.folder() / "records.jsonl"
        file.write_text("".join(islice(cycle(records.splitlines(keepends=True)), start, start + count)))
        return Command([*REALFIX, "score", file], file.parent, HAS_A_RISK)

    patches = Command(["git", "log", "--patch", "--no-merges", f"-n{_SMALL}"], clone)
    few_commits, peer = in_turns([log(0, _SMALL), patches], 3)
    yield Row(f"`log`, {_SMALL} commits", few_commits, "`git log --patch`", peer)
    records = yield from _on_two_cores("`log`", log, _COMMITS, f"commits of {name_of(clone)}")
    few_records = in_turns([score(0, _SMALL)], 3)[0]
    yield Row(f"`score`, {_SMALL} records", few_records, f"`log`, {_SMALL} commits", few_commits)
    yield from _on_two_cores("`score`", score, _RECORDS, "records")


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
