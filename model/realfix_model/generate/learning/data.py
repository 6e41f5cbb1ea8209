"""All that a training run reads, split so that no test is learned."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from realfix_model.errors import RealfixError
from realfix_model.generate.language import Language
from realfix_model.generate.learning.cases import PUBLISHED, Case, mined_cases, published_cases
from realfix_model.generate.learning.examples import Example, example_of, learn_language, learnable
from realfix_model.generate.tasks import TASKS, Task

_VALIDATION_SHARE = 0.01

Mapper = Callable[[Callable[[Case], Example], list[Case]], Iterable[Example]]


@dataclass(frozen=True)
class Data:
    language: Language
    training: list[Example]
    validation: list[Example]  # only stops a contrastive pass early
    tests: dict[Task, list[Example]]
    unseen_fixes: list[Example]  # from the projects that test the assertions

    def of(self, tasks: Sequence[Task]) -> tuple[list[Example], list[Example]]:
        """The training and validation examples of some tasks."""
        training, validation = (
            [example for example in examples if example.case.task in tasks]
            for examples in (self.training, self.validation)
        )
        return training, validation


def read_data(corpus: Path, mined: Sequence[Path], held_out: Sequence[Path], mapper: Mapper = map) -> Data:
    cases = published_cases(corpus, "valid") + mined_cases(mined)
    unseen = [case for case in mined_cases(held_out) if case.is_fix and case.task != "mutant"]
    if {case.source for case in cases} & {case.source for case in unseen}:
        raise RealfixError("a project is both in --mined and in --held-out")
    language = learn_language(cases)
    tests = list(mapper(partial(example_of, language=language), published_cases(corpus, "test") + unseen))
    examples = learnable(mapper(partial(example_of, language=language, with_variants=True), cases), tests)
    for shuffled in (tests, examples):
        random.Random(0).shuffle(shuffled)
    cut = round(len(examples) * _VALIDATION_SHARE)
    by_task: dict[Task, list[Example]] = {task: [] for task in TASKS}
    unseen_fixes: list[Example] = []
    for test in tests:
        is_mined_fix = test.case.source != PUBLISHED and test.case.task != "assertion"
        (unseen_fixes if is_mined_fix else by_task[test.case.task]).append(test)
    return Data(language, examples[cut:], examples[:cut], by_task, unseen_fixes)
