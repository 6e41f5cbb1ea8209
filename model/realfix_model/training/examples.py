"""Labelled patches as the model's input, and their folds."""

import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from realfix_model.errors import RealfixError
from realfix_model.failing import Context
from realfix_model.java.diff import TreeDiff
from realfix_model.model import Input
from realfix_model.records import Record, changed_diffs, read_records

FOLDS = 5
# Patches that people judged. Large's labels are assumed, and its classes differ in form.
_JUDGED_FILES = ("cache-small", "apr-more", "llm-patches")
_SAME_BUG = {"Closure-63": "Closure-62"}

Mask = NDArray[np.bool_]


class Reader(Protocol):
    def __call__(self, diff: TreeDiff, *, context: Context) -> Input: ...


@dataclass(frozen=True, eq=False)
class Example:
    """A patch or a commit. `about` is its record without the code: for folds and weights, never an input."""

    members: list[Input]
    about: Record

    @property
    def overfitting(self) -> bool:
        return bool(self.about.get("label") == "overfitting")

    @property
    def bug(self) -> str:
        bug = str(self.about.get("bug") or self.about["id"])
        return _SAME_BUG.get(bug, bug)

    @property
    def source(self) -> str:
        return f"{self.about.get('source')} {self.about.get('benchmark')}"

    @property
    def fold(self) -> int:
        """By the bug's name alone, so that a bug is in the same fold in every file."""
        return zlib.crc32(self.bug.encode()) % FOLDS


def examples_of(records: Iterable[Record], read: Reader) -> list[Example]:
    """Records whose code does not change are left out."""
    examples = []
    for record in records:
        if members := [read(diff, context=context) for diff, context in changed_diffs(record)]:
            examples.append(
                Example(members, {key: record[key] for key in record.keys() - {"changes", "failing_tests"}})
            )
    return examples


def corpus_records(corpus: Path, *names: str) -> Iterator[Record]:
    for name in names:
        files = sorted(corpus.glob(f"{name}.jsonl*"))
        if not files:
            raise RealfixError(f"{corpus} has no {name}.jsonl.xz")
        yield from (record | {"file": name} for record in read_records(files[0]))


def suggested_fixes(corpus: Path) -> list[Record]:
    """Judged patches, each with its bug's failing tests where those are known.

    Developers' fixes are left out: all are correct, so they would teach who wrote a patch.
    """
    tests = {
        record["bug"]: record.get("failing_tests") for record in corpus_records(corpus, "defects4j-developer")
    }
    return [
        record | {"failing_tests": tests.get(record.get("bug"))}
        for record in corpus_records(corpus, *_JUDGED_FILES)
        if record.get("origin") != "developer"
    ]


def labels_of(examples: Sequence[Example]) -> Mask:
    return mask(examples, lambda example: example.overfitting)


def folds_of(examples: Sequence[Example]) -> NDArray[np.int64]:
    return np.array([example.fold for example in examples], np.int64)


def mask(examples: Sequence[Example], test: Callable[[Example], object]) -> Mask:
    return np.array([bool(test(example)) for example in examples], np.bool_)


def chosen(examples: Sequence[Example], wanted: Mask) -> list[Example]:
    return [example for example, keep in zip(examples, wanted, strict=True) if keep]
