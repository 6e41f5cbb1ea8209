"""Turns logits into risks, and sets how rarely a risk is raised unasked."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from realfix_model.cache.manifest import Calibration, ReliabilityBin
from realfix_model.cache.runtime import Floats
from realfix_model.model import squashed
from realfix_model.risk import HIGH_FROM
from realfix_model.training.examples import Example, Mask, labels_of, mask
from realfix_model.training.outputs import Outputs
from realfix_model.training.weights import even_weights

# The promises, 2% and 7%, are about data that the thresholds never saw, so both have room to spare.
_COMMITS_MARKED = 0.01
_CORRECT_FIXES_MARKED = 0.06
_LIMITS = (1.0, 1.5, 2.0, 3.0, 5.0, 100.0)
_ALWAYS = -100.0


def calibrate(fixes: Outputs, commits: Outputs) -> Calibration:
    """From outputs on data that the model never saw: Platt scaling at even odds, then the marks.

    Of the thresholds that stay quiet enough, it takes those that mark most of LLMs' overfitting fixes.
    """
    labels = labels_of(fixes.examples)
    unmarked = scaled(fixes.logits, fixes.examples)
    by_llm = mask(fixes.examples, lambda example: example.about.get("origin") == "llm")
    candidates = []
    for hundredths in range(round(HIGH_FROM * 100), 100):
        candidate = quiet_on(commits, replace(unmarked, risk_from=hundredths / 100, unusual_from=_ALWAYS))
        marked = fixes.marked(candidate)
        too_loud = marked[by_llm & ~labels].sum() > _CORRECT_FIXES_MARKED * (by_llm & ~labels).sum()
        candidates.append((not too_loud, marked[by_llm & labels].sum(), candidate))
    return max(candidates, key=lambda candidate: candidate[:2])[2]


def scaled(held_out: Floats, fixes: Sequence[Example]) -> Calibration:
    labels, weights = labels_of(fixes), even_weights(fixes)
    fits = []
    for limit in _LIMITS:
        logits = squashed(held_out, limit)[:, None]
        line = LogisticRegression().fit(logits, labels, weights)
        loss = log_loss(labels, line.predict_proba(logits), sample_weight=weights)
        fits.append((loss, Calibration(float(line.coef_[0, 0]), float(line.intercept_[0]), limit)))
    return min(fits, key=lambda fit: fit[0])[1]


def quiet_on(commits: Outputs, calibration: Calibration) -> Calibration:
    """With `unusual_from` raised, if need be, until it marks no more than the allowed share of commits."""
    allowed = int(_COMMITS_MARKED * len(commits.examples))
    refused = np.sort(commits.most_unusual(calibration))[::-1][allowed:]
    return replace(calibration, unusual_from=float(refused.max(initial=calibration.unusual_from)) + 1e-4)


def reliability(risks: Floats, examples: Sequence[Example]) -> list[ReliabilityBin]:
    weights, labels = even_weights(examples), labels_of(examples)
    bins = []
    for tenth, inside in enumerate(tenths(risks)):
        if inside.any():
            wrong = round(float(np.average(labels[inside], weights=weights[inside])), 3)
            bins.append(ReliabilityBin(tenth / 10, (tenth + 1) / 10, int(inside.sum()), wrong))
    return bins


def calibration_error(risks: Floats, examples: Sequence[Example]) -> float:
    """The mean gap, over ten bins, between the risk and the share that was wrong at even odds."""
    gaps = even_weights(examples) * (risks - labels_of(examples))
    return float(sum(abs(gaps[inside].sum()) for inside in tenths(risks)) / len(examples))


def tenths(risks: Floats) -> list[Mask]:
    return [np.minimum((risks * 10).astype(int), 9) == tenth for tenth in range(10)]
