"""Tree diffs in, calibrated risks out: the CACHE network and the scorers of facts, put together."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from realfix_model.cache.bags import Bag, Bags, member_bags
from realfix_model.cache.manifest import SHIPPED, Calibration, Config, Manifest
from realfix_model.cache.runtime import Floats, Runtime, open_runtime
from realfix_model.facts.context import context_facts
from realfix_model.facts.edit import Edit
from realfix_model.facts.scorers import FactScorers
from realfix_model.facts.table import FactTable, damped, facts_of
from realfix_model.failing import NO_CONTEXT, Context
from realfix_model.java.canonical.forms import canonical_diff
from realfix_model.java.diff import TreeDiff
from realfix_model.risk import NO_EVIDENCE


class Input(NamedTuple):
    """All that the model knows of one changed member."""

    bags: Bags
    facts: dict[str, float]
    context: Mapping[str, float] = MappingProxyType({})


class Score(NamedTuple):
    risk: float
    marked: bool  # worth raising unasked


# A change of spelling alone, which is no evidence either way.
UNCHANGED = Input([Bag((), (), ())] * 3, {})


def as_seen(diff: TreeDiff, config: Config) -> TreeDiff:
    return canonical_diff(diff.before, diff.after) if config.normalises else diff


def input_of(diff: TreeDiff, config: Config, context: Context = NO_CONTEXT) -> Input:
    return input_of_seen(as_seen(diff, config), config, context)


def input_of_seen(diff: TreeDiff, config: Config, context: Context = NO_CONTEXT) -> Input:
    if not diff.differs:
        return UNCHANGED
    edit = Edit(diff)
    return Input(member_bags(diff, config), facts_of(edit), context_facts(edit, context))


def squashed(logits: Floats, limit: float) -> NDArray[np.float64]:
    """An extreme logit mostly means an odd edit, not a surer verdict."""
    return limit * np.tanh(logits.astype(np.float64) / limit)


def risks_of(logits: Floats, calibration: Calibration) -> list[float]:
    log_odds = calibration.slope * squashed(logits, calibration.limit) + calibration.intercept
    # Only a patch with nothing to judge has a logit of exactly 0.
    risks = np.where(logits == 0, NO_EVIDENCE, (1 + np.tanh(log_odds / 2)) / 2)
    return [round(float(risk), 4) for risk in risks]


def patch_vector(members: Sequence[Floats] | Floats) -> Floats:
    """Summed in doubles, so that the members' order does not show."""
    return np.asarray(np.sum(members, axis=0, dtype=np.float64), np.float32)


def patch_vectors(members: Floats, sizes: Sequence[int]) -> Floats:
    return np.stack([patch_vector(rows) for rows in np.split(members, np.cumsum(sizes)[:-1])])


class Model:
    """A member's vector is the network's, its facts, its context's score, and 1. A patch's is their sum.

    An `UNCHANGED` member's is zero.
    """

    def __init__(self, manifest: Manifest, runtime: Runtime, scorers: FactScorers) -> None:
        self.manifest = manifest
        self.runtime = runtime
        self.scorers = scorers
        self._table = FactTable(manifest.facts)
        self._context_table = FactTable(manifest.context_facts, absent=np.nan)
        self._facts_start = -len(manifest.facts) - 2

    @staticmethod
    def load(folder: Path | None = None, device: str = "auto", expected_members: int = 1) -> "Model":
        folder = folder or SHIPPED
        manifest = Manifest.read(folder)
        scorers = FactScorers.read(folder, manifest)
        return Model(manifest, open_runtime(folder, manifest, device, expected_members), scorers)

    def embed(self, diffs: Sequence[TreeDiff], contexts: Sequence[Context] = ()) -> Floats:
        paired = zip(diffs, contexts or [NO_CONTEXT] * len(diffs), strict=True)
        return self.encode([input_of(diff, self.manifest.config, context) for diff, context in paired])

    def encode(self, members: Sequence[Input]) -> Floats:
        bags, facts, contexts = zip(*members, strict=True)
        context = self.scorers.context.scores(self._context_table.rows(contexts))
        vectors = np.column_stack(
            [self.runtime.encode(bags), self._table.rows(facts), context, np.ones_like(context)]
        )
        vectors[[not known for known in facts]] = 0
        return vectors

    def facts(self, vectors: Floats) -> Floats:
        return damped(vectors[:, self._facts_start : -2])

    def parts(self, vectors: Floats) -> dict[str, Floats]:
        """What each scorer adds to the logit."""
        config, facts = self.manifest.config, self.facts(vectors)
        return {
            "network": np.float32(config.network_weight)
            * self.runtime.classify(vectors[:, : self._facts_start]),
            "ranker": np.float32(config.ranker_weight) * self.scorers.ranker.scores(facts),
            "forest": self.scorers.forest.logits(facts),
            "context": np.float32(config.context_weight) * vectors[:, -2] / vectors[:, -1].clip(1),
        }

    def logits(self, vectors: Floats) -> Floats:
        logits: Floats = np.sum(list(self.parts(vectors).values()), axis=0) * vectors[:, -1].clip(0, 1)
        return logits

    def risks(self, vectors: Floats) -> list[float]:
        return risks_of(self.logits(vectors), self.manifest.calibration)

    def patch_risk(self, members: Sequence[Floats] | Floats) -> float:
        return self.risks(patch_vector(members)[None])[0]

    def patch_risks(self, patches: Sequence[Sequence[tuple[TreeDiff, Context]]]) -> list[float]:
        """Many patches in one batch."""
        if not patches:
            return []
        vectors = self.embed(*zip(*(member for patch in patches for member in patch), strict=True))
        return self.risks(patch_vectors(vectors, [len(patch) for patch in patches]))

    def score(self, members: Floats) -> list[Score]:
        calibration = self.manifest.calibration
        risks = self.risks(members)
        marked = np.array(risks) >= calibration.risk_from
        marked[marked] = self.scorers.unusual.logits(self.facts(members[marked])) >= calibration.unusual_from
        return [Score(risk, bool(mark)) for risk, mark in zip(risks, marked, strict=True)]
