"""Holds the model for a front end: loaded at first need, and asked once for each version of a member."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from realfix.settings import ModelSettings
from realfix_model.progress import Progress

if TYPE_CHECKING:
    from realfix_model.cache.highlights import Highlight
    from realfix_model.cache.manifest import ReliabilityBin
    from realfix_model.cache.model import Model, Score
    from realfix_model.cache.runtime import Floats
    from realfix_model.java.pairing import MemberChange

_MOST_REMEMBERED = 512


class Scorer:
    def __init__(self, settings: ModelSettings) -> None:
        self.settings = settings
        self._remembered: dict[tuple[int | None, ...], tuple[Floats, Score]] = {}

    @cached_property
    def model(self) -> Model:
        from realfix_model.cache.model import Model

        return Model.load(self.settings.folder, self.settings.device)

    def score(self, changes: Sequence[MemberChange], progress: Progress) -> tuple[Score, list[Score]]:
        """The score of the changes as one patch, and that of each alone."""
        vectors, scores = zip(*map(self._member, progress(changes, "Scoring")), strict=True)
        return self.model.score_patch(vectors), list(scores)

    def highlights(self, change: MemberChange) -> list[Highlight]:
        """The lines that moved this member's risk most."""
        from realfix_model.cache.highlights import highlights

        return highlights(self.model, change)

    @property
    def reliability(self) -> list[ReliabilityBin]:
        """How often patches with each risk proved wrong, on bugs that the model never saw."""
        return self.model.manifest.reliability

    def _member(self, change: MemberChange) -> tuple[Floats, Score]:
        key = tuple(side.tree.hash if side else None for side in (change.before, change.after))
        known = self._remembered.pop(key, None)
        if known is None:
            vectors = self.model.embed([change.diff])
            known = vectors[0], self.model.score(vectors)[0]
        self._remembered[key] = known
        if len(self._remembered) > _MOST_REMEMBERED:
            del self._remembered[next(iter(self._remembered))]
        return known
