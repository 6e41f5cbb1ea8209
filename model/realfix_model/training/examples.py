"""Records as training examples, and how much each one counts."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from realfix_model.cache.features import Bags
from realfix_model.cache.model import member_bags
from realfix_model.errors import RealfixError
from realfix_model.progress import Progress
from realfix_model.records import Record, changed_diffs, read_records

# Patches that people judged. Large's labels are assumed, and its classes differ in form.
JUDGED_FILES = ("cache-small", "apr-more", "llm-patches")
_SAME_BUG = {"Closure-63": "Closure-62"}

Weights = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Example:
    members: list[Bags]
    overfitting: bool
    bug: str
    source: str
    origin: str


def example_of(record: Record) -> Example:
    bug = record.get("bug") or str(record["id"])
    return Example(
        [member_bags(diff) for diff in changed_diffs(record)],
        record.get("label") == "overfitting",
        _SAME_BUG.get(bug, bug),
        f"{record.get('source')} {record.get('benchmark')}",
        record.get("origin", ""),
    )


def examples_of(records: Iterable[Record]) -> list[Example]:
    return [example for example in map(example_of, records) if example.members]


def suggested_fixes(corpus: Path, progress: Progress) -> list[Example]:
    """Developers' fixes are left out: all are correct, so they would teach who wrote a patch."""
    files = [path for name in JUDGED_FILES for path in sorted(corpus.glob(f"{name}.jsonl*"))]
    if not files:
        raise RealfixError(f"{corpus} holds none of {', '.join(f'{name}.jsonl.xz' for name in JUDGED_FILES)}")
    records = [
        record
        for path in files
        for record in read_records(path)
        if record.get("label") in ("correct", "overfitting") and record.get("origin") != "developer"
    ]
    return examples_of(progress(records, "Reading patches"))


def folds_by_bug(examples: Sequence[Example], count: int, seed: int) -> list[int]:
    """Each example's fold. No bug is in two."""
    bugs = sorted({example.bug for example in examples})
    random.Random(seed).shuffle(bugs)
    fold_of = {bug: place % count for place, bug in enumerate(bugs)}
    return [fold_of[example.bug] for example in examples]


def even_weights(examples: Sequence[Example]) -> Weights:
    """Weights, with a mean of 1, under which neither a bug's many siblings nor a source tells the label."""
    siblings = Counter((example.bug, example.overfitting) for example in examples)
    weights = np.array([siblings[example.bug, example.overfitting] ** -0.5 for example in examples])
    labels = labels_of(examples)
    sources = np.array([example.source for example in examples])
    for source in np.unique(sources):
        classes = [(sources == source) & (labels == label) for label in (False, True)]
        totals = [weights[members].sum() for members in classes]
        if all(totals):
            for members, total in zip(classes, totals, strict=True):
                weights[members] *= np.sqrt(totals[0] * totals[1]) / total
    for label in np.unique(labels):
        weights[labels == label] /= weights[labels == label].sum()
    weights /= weights.mean()
    return weights


def labels_of(examples: Sequence[Example]) -> NDArray[np.bool_]:
    return np.array([example.overfitting for example in examples])
