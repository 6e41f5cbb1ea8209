"""Tree diffs in, calibrated risks out: the CACHE network and the forests, put together."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from realfix_model.cache.bags import Bags, member_bags
from realfix_model.cache.manifest import SHIPPED, Calibration, Config, Manifest
from realfix_model.cache.runtime import Floats, Runtime, open_runtime
from realfix_model.facts.forest import Forests
from realfix_model.facts.table import FactTable, damped, facts_of
from realfix_model.java.diff import TreeDiff


class Input(NamedTuple):
    """All that the model knows of one changed member."""

    bags: Bags
    facts: dict[str, float]


class Score(NamedTuple):
    risk: float
    marked: bool  # worth raising unasked


def input_of(diff: TreeDiff, config: Config) -> Input:
    return Input(member_bags(diff, config), facts_of(diff))


def risks_of(logits: Floats, calibration: Calibration) -> list[float]:
    log_odds = calibration.slope * logits.astype(np.float64) + calibration.intercept
    return [round(float(risk), 4) for risk in (1 + np.tanh(log_odds / 2)) / 2]


def patch_vector(members: Sequence[Floats] | Floats) -> Floats:
    """Summed in doubles, so that the members' order does not show."""
    return np.asarray(np.sum(members, axis=0, dtype=np.float64), np.float32)


class Model:
    """A member's vector is the network's, followed by its facts. A patch's is the sum of its members'."""

    def __init__(self, manifest: Manifest, runtime: Runtime, forests: Forests) -> None:
        self.manifest = manifest
        self.runtime = runtime
        self.forests = forests
        self._table = FactTable(manifest.facts)

    @staticmethod
    def load(folder: Path | None = None, device: str = "auto", expected_members: int = 1) -> "Model":
        folder = folder or SHIPPED
        manifest = Manifest.read(folder)
        return Model(manifest, open_runtime(folder, manifest, device, expected_members), Forests.read(folder))

    def embed(self, diffs: Sequence[TreeDiff]) -> Floats:
        return self.encode([input_of(diff, self.manifest.config) for diff in diffs])

    def encode(self, members: Sequence[Input]) -> Floats:
        bags, facts = zip(*members, strict=True)
        return np.hstack([self.runtime.encode(bags), self._table.rows(facts)])

    def facts(self, vectors: Floats) -> Floats:
        return damped(vectors[:, vectors.shape[1] - len(self.manifest.facts) :])

    def network_logits(self, vectors: Floats) -> Floats:
        return self.runtime.classify(
            vectors[:, : vectors.shape[1] - len(self.manifest.facts)], self.facts(vectors)
        )

    def logits(self, vectors: Floats) -> Floats:
        network = np.float32(self.manifest.config.network_weight) * self.network_logits(vectors)
        return self.forests.overfitting.logits(self.facts(vectors)) + network

    def risks(self, vectors: Floats) -> list[float]:
        return risks_of(self.logits(vectors), self.manifest.calibration)

    def patch_risk(self, members: Sequence[Floats] | Floats) -> float:
        return self.risks(patch_vector(members)[None])[0]

    def score(self, members: Floats) -> list[Score]:
        calibration = self.manifest.calibration
        risks = self.risks(members)
        marked = np.array(risks) >= calibration.risk_from
        marked[marked] = self.forests.unusual.logits(self.facts(members[marked])) >= calibration.unusual_from
        return [Score(risk, bool(mark)) for risk, mark in zip(risks, marked, strict=True)]
