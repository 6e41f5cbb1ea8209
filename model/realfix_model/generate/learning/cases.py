"""The questions and answers to learn from or be tested on, as Java text."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from realfix_model.errors import RealfixError
from realfix_model.generate.learning.published import published_pairs
from realfix_model.generate.tasks import Task, fix_task_of
from realfix_model.generate.tokens import text_tokens
from realfix_model.records import read_records

PUBLISHED = "published"


class Case(NamedTuple):
    task: Task
    before: str
    after: str
    source: str  # a project, or PUBLISHED
    context: Sequence[str] = ()
    is_fix: bool = True  # other edits are learned from too, but are neither reversed nor tested on


def published_cases(corpus: Path, split: str) -> list[Case]:
    sizes: tuple[Task, ...] = ("small", "medium")
    return _with_mutants(
        Case(task, *pair, PUBLISHED) for task in sizes for pair in published_pairs(corpus, task, split)
    )


def mined_cases(files: Iterable[Path]) -> list[Case]:
    return _with_mutants(case for file in files for case in _mined(file))


def _mined(file: Path) -> Iterator[Case]:
    for record in read_records(file):
        if "project" not in record or not {"tested", "says_fix"} & set(record):
            raise RealfixError(f"{file} was not written by `realfix mine`")
        before, after = (record["changes"][0][side] for side in ("before", "after"))
        if "tested" in record:
            yield Case("assertion", before, after, record["project"], record["tested"])
        else:
            task = fix_task_of(len(text_tokens(before)))
            yield Case(task, before, after, record["project"], is_fix=record["says_fix"])


def _with_mutants(cases: Iterable[Case]) -> list[Case]:
    cases = list(cases)
    fixes = [case for case in cases if case.task != "assertion" and case.is_fix]
    return cases + [case._replace(task="mutant", before=case.after, after=case.before) for case in fixes]
