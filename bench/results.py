"""What a part measures, the six targets, and both as Markdown tables."""

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from timing import Time


class Target(Enum):
    ONE_EDIT = (
        "Cold check, one edit in a 1,000-line file",
        "4 times the fastest of Checkstyle, Semgrep and PMD",
    )
    MANY_FILES = "Cold check, 200 changed files", "Twice the faster of Checkstyle and PMD"
    TREE_DIFF = "Tree diff of a method pair", "4 times code-diff at the median, 20 times at p99"
    NO_JAVA = "A commit with no Java", "Within twice the start-up of Python with GitPython"
    NETWORK = "The int8 network", "Twice float torch on the same cores"
    TWO_CORES = "`log` and `score`", "1.7 times as fast on two cores as on one, in flat memory"


class Verdict(NamedTuple):
    target: Target
    measured: str
    met: bool


class Row(NamedTuple):
    work: str
    ours: Time
    peer_name: str
    peer: Time

    @property
    def ratio(self) -> float:
        """Above 1, realfix is the faster."""
        return self.peer.seconds / self.ours.seconds

    def __str__(self) -> str:
        cells = self.work, _time(self.ours), self.peer_name, _time(self.peer), _figure(self.ratio)
        return _table_line(*cells)


Results = Iterator[Row | Verdict | str]  # a text is a remark below the part's table


def _table_line(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def _table_head(*cells: str) -> str:
    return f"{_table_line(*cells)}\n{'|---' * len(cells)}|"


_OUTCOMES = {
    (False, False): "not measured",
    (True, False): "met",
    (False, True): "**missed**",
    (True, True): "**missed** in part",
}
ROWS_HEAD = _table_head("Work", "realfix", "Peer", "Its time", "Ratio")


def targets_table(verdicts: list[Verdict]) -> str:
    lines = [_table_head("Work", "Target", "Measured", "")]
    for target in Target:
        own = [verdict for verdict in verdicts if verdict.target is target]
        met = {verdict.met for verdict in own}
        outcome = _OUTCOMES[True in met, False in met]
        lines.append(_table_line(*target.value, "; ".join(verdict.measured for verdict in own), outcome))
    return "\n".join(lines)


def _time(time: Time) -> str:
    text = f"{_figure(time.seconds)} s" if time.seconds >= 1 else f"{_figure(1000 * time.seconds)} ms"
    return f"{text}, {time.megabytes:,.0f} MB" if time.megabytes else text


def _figure(value: float) -> str:
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2 if value >= 0.1 else 3}f}"
