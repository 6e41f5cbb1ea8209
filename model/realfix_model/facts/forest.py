"""A forest of decision trees over the facts, run with numpy alone."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from realfix_model.cache.runtime import Floats


@dataclass(frozen=True)
class Forest:
    """All trees' nodes in pre-order, so that a node's left child is the next node.

    A row goes `right` nodes onward where its `fact` is over the node's `value`. At a leaf `right` is 0,
    and `value` is the share of positive examples there.
    """

    roots: NDArray[np.int32]
    fact: NDArray[np.uint16]
    right: NDArray[np.uint16]
    value: NDArray[np.float16]

    def logits(self, rows: Floats) -> Floats:
        shares = self.value[self._leaves(rows)].mean(1, dtype=np.float64).clip(0.001, 0.999)
        return np.asarray(np.log(shares / (1 - shares)), np.float32)

    def shifted(self, rows: Floats, labels: NDArray[np.bool_], weights: Floats, inertia: float) -> "Forest":
        """The same trees, with each leaf moved towards the new examples that reach it.

        A leaf's present share weighs as much as `inertia` of them.
        """
        leaves = self._leaves(rows)
        reached, positive = (
            np.bincount(leaves.ravel(), np.repeat(amounts, leaves.shape[1]), len(self.value))
            for amounts in (weights, weights * labels)
        )
        value = (inertia * self.value.astype(np.float64) + positive) / (inertia + reached)
        return replace(self, value=value.astype(np.float16))

    def _leaves(self, rows: Floats) -> NDArray[np.int64]:
        """[rows, trees]. All walks go down together, a level at a time."""
        leaves = np.tile(self.roots.astype(np.int64), len(rows))
        walks = np.arange(len(leaves))
        nodes, starts, values = leaves.copy(), walks // len(self.roots) * rows.shape[1], rows.ravel()
        while len(walks):
            right = self.right.take(nodes)
            if not right.all():
                leaves[walks] = nodes
                going = right.nonzero()[0]
                walks, nodes, starts, right = walks[going], nodes[going], starts[going], right[going]
            nodes += np.where(values.take(starts + self.fact.take(nodes)) > self.value.take(nodes), right, 1)
        return leaves.reshape(len(rows), len(self.roots))
