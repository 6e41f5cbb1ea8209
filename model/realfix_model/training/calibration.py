"""Turns logits into risks, and sets how rarely a risk is raised unasked."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sklearn.linear_model import LogisticRegression

from realfix_model.cache.manifest import Calibration, ReliabilityBin
from realfix_model.cache.model import score_of
from realfix_model.cache.runtime import Floats, Runtime
from realfix_model.training.examples import Example, Weights, even_weights, labels_of

# The promise is 2% on projects that the threshold never saw, so it is set with room to spare.
EVERYDAY_COMMITS_MARKED = 0.012


def patch_logits(runtime: Runtime, examples: Sequence[Example]) -> Floats:
    return runtime.classify(np.stack([runtime.encode(example.members).sum(0) for example in examples]))


def to_even_odds(logits: Floats, examples: Sequence[Example]) -> Calibration:
    """Platt scaling, with both classes weighing the same."""
    line = LogisticRegression().fit(logits[:, :1], labels_of(examples), even_weights(examples))
    return Calibration(float(line.coef_[0, 0]), float(line.intercept_[0]))


def quiet_on(commits: Sequence[Example], runtime: Runtime, calibration: Calibration) -> Calibration:
    """The lowest `unusual_from` that marks at most the allowed share of these commits."""
    unguarded = replace(calibration, unusual_from=-np.inf)
    highest = []
    for commit in commits:
        logits = runtime.classify(runtime.encode(commit.members))
        highest.append(max((row[1] for row in logits if score_of(row, unguarded).marked), default=-np.inf))
    first_too_many = sorted(highest, reverse=True)[int(EVERYDAY_COMMITS_MARKED * len(commits))]
    return replace(calibration, unusual_from=max(float(first_too_many) + 1e-4, -100.0))


def reliability(risks: Weights, examples: Sequence[Example]) -> list[ReliabilityBin]:
    weights, labels = even_weights(examples), labels_of(examples)
    bins = []
    for tenth in range(10):
        inside = np.minimum((risks * 10).astype(int), 9) == tenth
        if inside.any():
            wrong = round(float(np.average(labels[inside], weights=weights[inside])), 3)
            bins.append(ReliabilityBin(tenth / 10, (tenth + 1) / 10, int(inside.sum()), wrong))
    return bins
