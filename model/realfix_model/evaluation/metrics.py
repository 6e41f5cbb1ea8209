"""Figures, and the tables that hold them."""

from collections.abc import Iterable, Sequence

import numpy as np
from sklearn.metrics import accuracy_score, f1_score, roc_auc_score

from realfix_model.cache.runtime import Floats
from realfix_model.training.examples import Example, Mask, labels_of

_RESAMPLES = 1000


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join([f"### {title}", "", *(f"| {' | '.join(map(str, line))} |" for line in lines), ""])


def accuracy_f1_auc(labels: Mask, logits: Floats) -> str:
    figures = accuracy_score(labels, logits > 0), f1_score(labels, logits > 0), roc_auc_score(labels, logits)
    return " / ".join(f"{100 * figure:.1f}" for figure in figures)


def f1(labels: Mask, logits: Floats) -> str:
    return f"{100 * f1_score(labels, logits > 0):.1f}"


def aucs(examples: Sequence[Example], logits: Floats, sets: Iterable[Mask]) -> list[float]:
    labels = labels_of(examples)
    return [float(roc_auc_score(labels[inside], logits[inside])) for inside in sets]


def mean_auc_interval(examples: Sequence[Example], logits: Floats, sets: Sequence[Mask]) -> str:
    """The middle 95% of the mean AUC, over resamples of the bugs."""
    labels = labels_of(examples)
    bugs, bug_of = np.unique([example.bug for example in examples], return_inverse=True)
    generator = np.random.default_rng(0)
    means = []
    for counts in generator.multinomial(len(bugs), np.full(len(bugs), 1 / len(bugs)), _RESAMPLES):
        drawn = [np.repeat(inside.nonzero()[0], counts[bug_of[inside]]) for inside in sets]
        if all(len(set(labels[rows])) == 2 for rows in drawn):
            means.append(np.mean([roc_auc_score(labels[rows], logits[rows]) for rows in drawn]))
    low, high = np.percentile(means, [2.5, 97.5])
    return f"{low:.3f} to {high:.3f}"


def percent(hits: Mask) -> str:
    return f"{hits.mean():.1%} of {len(hits):,}" if len(hits) else "none"
