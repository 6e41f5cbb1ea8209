"""How much each example counts, so that neither its bug nor its source gives its label away."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from realfix_model.cache.runtime import Floats
from realfix_model.training.examples import Example, labels_of

# A bug whose patches all have one label teaches more about the bug than about patches.
_ONE_LABEL_BUG = 0.4


def even_weights(examples: Sequence[Example]) -> Floats:
    """A mean of 1, with a bug's many siblings damped, and even odds within each source and overall."""
    siblings = Counter((example.bug, example.overfitting) for example in examples)
    weights = np.array([siblings[example.bug, example.overfitting] ** -0.5 for example in examples])
    weights = _balanced(weights, examples, [example.source for example in examples], 1.0)
    weights = _balanced(weights, examples, [""] * len(examples), 1.0)
    weights /= weights.mean()
    return weights


def contrast_weights(examples: Sequence[Example]) -> Floats:
    """Even odds within each bug too, which leaves only what tells its candidates apart."""
    return _balanced(even_weights(examples), examples, [example.bug for example in examples], _ONE_LABEL_BUG)


def _balanced(weights: Floats, examples: Sequence[Example], groups: list[str], one_label: float) -> Floats:
    labels = labels_of(examples).astype(np.int64)
    group = np.unique(groups, return_inverse=True)[1]
    totals = np.bincount(2 * group + labels, weights, 2 * group.max() + 2).reshape(-1, 2)
    own, other = totals[group, labels], totals[group, 1 - labels]
    return np.asarray(weights * np.where(other > 0, np.sqrt(other / own), one_label), np.float32)
