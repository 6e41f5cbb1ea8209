"""Tree diffs in, calibrated risks out."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from realfix_model.cache.features import Bags, bags_of
from realfix_model.cache.manifest import SHIPPED, Calibration, Manifest
from realfix_model.cache.paths import three_trees
from realfix_model.cache.runtime import Floats, Runtime, open_runtime
from realfix_model.java.diff import TreeDiff
from realfix_model.risk import HIGH_FROM


class Score(NamedTuple):
    risk: float
    marked: bool  # worth raising unasked


class Model:
    def __init__(self, manifest: Manifest, runtime: Runtime) -> None:
        self.manifest = manifest
        self.runtime = runtime

    @staticmethod
    def load(folder: Path | None = None, device: str = "auto", expected_members: int = 1) -> "Model":
        folder = folder or SHIPPED
        manifest = Manifest.read(folder)
        return Model(manifest, open_runtime(folder, manifest, device, expected_members))

    def embed(self, diffs: Sequence[TreeDiff]) -> Floats:
        """A vector for each changed member."""
        return self.runtime.encode([member_bags(diff) for diff in diffs])

    def score(self, vectors: Floats) -> list[Score]:
        """A score for each member's vector, or for each sum over a patch's members."""
        return [score_of(logits, self.manifest.calibration) for logits in self.runtime.classify(vectors)]

    def score_patch(self, vectors: Sequence[Floats] | Floats) -> Score:
        """The members taken as one patch. Summed in doubles, so that their order does not show."""
        total = np.sum(vectors, axis=0, keepdims=True, dtype=np.float64)
        return self.score(np.asarray(total, np.float32))[0]


def member_bags(diff: TreeDiff) -> Bags:
    return bags_of(three_trees(diff))


def score_of(logits: Floats, calibration: Calibration) -> Score:
    overfitting, unusual = map(float, logits)
    log_odds = calibration.slope * overfitting + calibration.intercept
    risk = round((1 + math.tanh(log_odds / 2)) / 2, 4)
    return Score(risk, risk >= HIGH_FROM and unusual >= calibration.unusual_from)
