"""The thesis's tables: exact match before and after the contrastive pass, and the schedules compared."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.stats import binomtest

from realfix_model.evaluation.metrics import table
from realfix_model.generate.card import Config
from realfix_model.generate.learning.build import SCHEDULE
from realfix_model.generate.learning.data import Data
from realfix_model.generate.learning.examples import Example
from realfix_model.generate.learning.fit import after_the_pass, fit, weights_of
from realfix_model.generate.learning.hits import hits
from realfix_model.generate.network import PointingT5
from realfix_model.generate.tasks import TASKS, Task
from realfix_model.progress import Progress
from realfix_model.training.contrastive import CONTROL, SCHEDULES

BEAMS = (1, 5, 10, 25, 50)
_WIDE_FROM = 10
_WIDE_SAMPLE = 1000

Hits = list[NDArray[np.bool_]]  # for each beam width


class Comparison(NamedTuple):
    name: str
    before: Hits
    after: Hits


@dataclass(frozen=True)
class Lab:
    data: Data
    config: Config
    device: str
    progress: Progress

    def trained(self, tasks: Sequence[Task]) -> PointingT5:
        return fit(
            self.data.of(tasks)[0], self.data.language, self._config(tasks), self.device, self.progress
        )

    def passed(self, network: PointingT5, tasks: Sequence[Task], schedule: str = SCHEDULE) -> PointingT5:
        return after_the_pass(network, *self.data.of(tasks), self._config(tasks), schedule, self.progress)

    def _config(self, tasks: Sequence[Task]) -> Config:
        """With fewer steps for fewer tasks, so that each case is drawn as often."""
        part, whole = (sum(weights_of(self.data.of(some)[0], self.config)) for some in (tasks, TASKS))
        return replace(self.config, steps=max(1, round(self.config.steps * part / whole)))

    def measured(self, network: PointingT5, tests: Sequence[Example]) -> Hits:
        """The tests are shuffled, so their head is a seeded sample."""
        return [
            hits(network, self.data.language, tests[: _WIDE_SAMPLE if beams >= _WIDE_FROM else None], beams)
            for beams in self.progress(BEAMS, "Searching")
        ]


def tasks(lab: Lab) -> Iterator[str]:
    rows = [row for task in TASKS if lab.data.tests[task] for row in compared(lab, [task])]
    yield from task_tables([*rows, *compared(lab, TASKS)])


def compared(lab: Lab, learned: Sequence[Task]) -> Iterator[Comparison]:
    before = lab.trained(learned)
    yield from comparisons(lab, learned, before, lab.passed(before, learned))


def comparisons(
    lab: Lab, learned: Sequence[Task], before: PointingT5, after: PointingT5
) -> Iterator[Comparison]:
    sets: dict[str, list[Example]] = {task: lab.data.tests[task] for task in learned}
    if len(learned) > 1:
        sets["fixes of other projects"] = lab.data.unseen_fixes
    for name, tests in sets.items():
        if tests:
            label = f"{'Multi' if len(learned) > 1 else 'Single'}-task, {name}"
            yield Comparison(label, lab.measured(before, tests), lab.measured(after, tests))


def task_tables(rows: Sequence[Comparison]) -> Iterator[str]:
    yield table(
        "Exact match in percent, before and after the pass",
        ["", "Cases", *(f"Beam {beams}" for beams in BEAMS)],
        (
            [name, f"{len(before[0]):,}", *map(" → ".join, zip(_shares(before), _shares(after), strict=True))]
            for name, before, after in rows
        ),
    )
    yield table(
        "Right answers at beam 1",
        ["", "Both", "Only before", "Only after"],
        (
            [name, (old & new).sum(), (old & ~new).sum(), (new & ~old).sum()]
            for name, [old, *_], [new, *_] in rows
        ),
    )


def schedules(lab: Lab) -> Iterator[str]:
    small: list[Task] = ["small"]
    tests, first = lab.data.tests["small"], lab.trained(small)
    found = {schedule: lab.measured(lab.passed(first, small, schedule), tests) for schedule in SCHEDULES}
    yield schedule_table(lab.measured(first, tests), found)


def schedule_table(before: Hits, found: dict[str, Hits]) -> str:
    control = found[CONTROL][0]
    return table(
        "The schedules on small fixes, exact match in percent",
        ["", *(f"Beam {beams}" for beams in BEAMS), "Gain at beam 1", "p, against the control"],
        (
            [
                name.capitalize(),
                *_shares(row),
                f"{row[0].sum() / max(1, before[0].sum()):.2f}",
                _p(row[0], control),
            ]
            for name, row in ({"before the pass": before} | found).items()
        ),
    )


def _shares(found: Hits) -> list[str]:
    return [f"{100 * right.mean():.1f}" for right in found]


def _p(first: NDArray[np.bool_], second: NDArray[np.bool_]) -> str:
    """McNemar's exact test."""
    differing = int((first != second).sum())
    return f"{binomtest(int((first & ~second).sum()), differing).pvalue:.2f}" if differing else ""
