"""Fits the two rankers."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sklearn.linear_model import Ridge

from realfix_model.cache.runtime import Floats
from realfix_model.facts.scorers import Ranker
from realfix_model.facts.table import FactTable
from realfix_model.training.examples import Example, labels_of
from realfix_model.training.weights import even_weights

_ACROSS_BUGS = 0.15
_PENALTY = 5200.0
_CONTEXT_PENALTY = 8000.0


def new_ranker(rows: Floats) -> Ranker:
    # The floor keeps a rare fact from looking like a huge one.
    return Ranker(
        np.nanmean(rows, 0), np.nanstd(rows, 0) + np.float32(0.1), np.zeros(rows.shape[1], np.float32)
    )


def fitted(ranker: Ranker, rows: Floats, examples: Sequence[Example]) -> Ranker:
    """Ridge regression, chiefly on the differences between candidates for one bug.

    It fits what the ranker still gets wrong, so it also serves to fine-tune.
    """
    weights, labels = even_weights(examples), labels_of(examples)
    across = np.column_stack([ranker.standardised(rows), labels - 0.5 - ranker.scores(rows)])
    group = np.unique([f"{example.bug} {example.source}" for example in examples], return_inverse=True)[1]
    sums = np.zeros((group.max() + 1, across.shape[1]))
    np.add.at(sums, group, across * weights[:, None])
    within = across - (sums / np.bincount(group, weights)[:, None])[group]
    contested = (np.bincount(group, labels) * np.bincount(group, ~labels))[group] > 0
    both = np.vstack([within[contested], across])
    ridge = Ridge(_PENALTY, fit_intercept=False)
    ridge.fit(both[:, :-1], both[:, -1], np.append(weights[contested], _ACROSS_BUGS * weights))
    return replace(ranker, weights=(ranker.weights + ridge.coef_).astype(np.float32))


def context_ranker(names: Sequence[str], fixes: Sequence[Example]) -> Ranker:
    """Centred on the patches that have failing tests, so that merely having them says nothing."""
    if not names:
        return Ranker(*np.zeros((3, 0), np.float32))
    known = [fix for fix in fixes if fix.members[0].context]
    members = [member.context for fix in known for member in fix.members]
    sizes = np.array([len(fix.members) for fix in known])
    weights = np.repeat(even_weights(known) / sizes, sizes)
    rows = FactTable(names, absent=np.nan).rows(members)
    mean = np.nansum(rows * weights[:, None], 0) / (~np.isnan(rows) * weights[:, None]).sum(0)
    ranker = replace(new_ranker(rows), mean=mean.astype(np.float32))
    ridge = Ridge(_CONTEXT_PENALTY, fit_intercept=False)
    ridge.fit(ranker.standardised(rows), np.repeat(labels_of(known) - 0.5, sizes), weights)
    return replace(ranker, weights=ridge.coef_.astype(np.float32))
