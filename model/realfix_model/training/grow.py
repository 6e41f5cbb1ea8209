"""Fits the scorers of facts. Extremely randomised trees bear noisy labels better than boosted ones."""

import random
from collections.abc import Sequence

import numpy as np
from sklearn.ensemble import ExtraTreesRegressor

from realfix_model.cache.manifest import Manifest
from realfix_model.cache.runtime import Floats
from realfix_model.facts.forest import Forest
from realfix_model.facts.scorers import FactScorers
from realfix_model.facts.table import FactTable, damped
from realfix_model.training.examples import Example, Mask, labels_of
from realfix_model.training.ranking import context_ranker, fitted, new_ranker
from realfix_model.training.weights import contrast_weights, even_weights

_FACTS_TRIED_AT_A_SPLIT = 0.04
_LEAST_IN_A_LEAF = 4
_MEMBERS_FROM_A_COMMIT = 12
# A tree's nodes must be countable in 16 bits.
_LEAST_SHARE_IN_A_LEAF = 1 / 30_000


def fact_rows(manifest: Manifest, examples: Sequence[Example]) -> Floats:
    table = FactTable(manifest.facts)
    return damped(
        np.stack([table.rows([member.facts for member in example.members]).sum(0) for example in examples])
    )


def fit_scorers(manifest: Manifest, fixes: Sequence[Example], commits: Sequence[Example]) -> FactScorers:
    config = manifest.config
    rows, labels = fact_rows(manifest, fixes), labels_of(fixes)
    ranker = fitted(new_ranker(rows), rows, fixes)
    forest = grow(rows, labels, contrast_weights(fixes), config.trees, config.seed)
    rows, weights = rows[labels], even_weights(fixes)[labels]
    is_fix = np.ones(len(rows), np.bool_)
    if everyday := everyday_members(commits, config.seed):
        rows = np.vstack([rows, fact_rows(manifest, everyday)])
        weights = np.append(weights, np.full(len(everyday), weights.sum() / len(everyday)))
        is_fix = np.append(is_fix, np.zeros(len(everyday), np.bool_))
    return FactScorers(
        forest,
        ranker,
        context_ranker(manifest.context_facts, fixes),
        grow(rows, is_fix, weights, config.trees // 3, config.seed),
    )


def everyday_members(commits: Sequence[Example], seed: int) -> list[Example]:
    """A mark is decided member by member, and one sweeping commit must not outvote the rest."""
    draw = random.Random(seed)
    return [
        Example([member], commit.about)
        for commit in commits
        for member in draw.sample(commit.members, min(len(commit.members), _MEMBERS_FROM_A_COMMIT))
    ]


def grow(rows: Floats, labels: Mask, weights: Floats, count: int, seed: int) -> Forest:
    grown = ExtraTreesRegressor(
        count,
        min_samples_leaf=max(_LEAST_IN_A_LEAF, int(len(rows) * _LEAST_SHARE_IN_A_LEAF) + 1),
        max_features=_FACTS_TRIED_AT_A_SPLIT,
        random_state=seed,
        n_jobs=-1,
    )
    return flattened(grown.fit(rows, labels, weights))


def flattened(grown: ExtraTreesRegressor) -> Forest:
    trees = [estimator.tree_ for estimator in grown.estimators_]
    is_leaf = np.concatenate([tree.children_left < 0 for tree in trees])
    right = np.concatenate([tree.children_right - np.arange(tree.node_count) for tree in trees])
    value = np.concatenate(
        [np.where(tree.children_left < 0, tree.value[:, 0, 0], tree.threshold) for tree in trees]
    )
    return Forest(
        np.cumsum([0, *(tree.node_count for tree in trees[:-1])], dtype=np.int32),
        np.where(is_leaf, 0, np.concatenate([tree.feature for tree in trees])).astype(np.uint16),
        np.where(is_leaf, 0, right).astype(np.uint16),
        value.astype(np.float16),
    )
