"""Holds the model for a front end: loaded at first need, and asked once for each version of a member."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from realfix.settings import ModelSettings
from realfix_model.progress import Progress

if TYPE_CHECKING:
    from realfix_model.cache.manifest import ReliabilityBin
    from realfix_model.cache.runtime import Floats
    from realfix_model.highlights import Highlight
    from realfix_model.java.pairing import MemberChange
    from realfix_model.model import Model, Score

_MOST_REMEMBERED = 512
_MEMBERS_AT_ONCE = 32

_Key = tuple[int | None, ...]


class Scorer:
    def __init__(self, settings: ModelSettings) -> None:
        self.settings = settings
        self._remembered: dict[_Key, tuple[Floats, Score]] = {}

    @cached_property
    def model(self) -> Model:
        from realfix_model.model import Model

        return Model.load(self.settings.folder, self.settings.device)

    def score(self, changes: Sequence[MemberChange], progress: Progress) -> tuple[Score, list[Score]]:
        """The score of the changes as one patch, and that of each alone."""
        known = {key: self._remembered[key] for key in map(_key, changes) if key in self._remembered}
        new = {_key(change): change for change in changes if _key(change) not in known}
        waiting = iter(progress(list(new), "Scoring"))
        while keys := list(islice(waiting, _MEMBERS_AT_ONCE)):
            vectors = self.model.embed([new[key].diff for key in keys])
            known.update(zip(keys, zip(vectors, self.model.score(vectors), strict=True), strict=True))
        older = [item for item in self._remembered.items() if item[0] not in known]
        self._remembered = dict([*older, *known.items()][-_MOST_REMEMBERED:])
        members, scores = zip(*(known[_key(change)] for change in changes), strict=True)
        whole = (
            scores[0]
            if len(scores) == 1
            else scores[0]._replace(risk=self.model.patch_risk(members), marked=False)
        )
        return whole, list(scores)

    def highlights(self, change: MemberChange) -> list[Highlight]:
        """The lines that moved this member's risk most."""
        from realfix_model.highlights import highlights

        return highlights(self.model, change)

    @property
    def reliability(self) -> list[ReliabilityBin]:
        """How often patches with each risk proved wrong, on bugs that the model never saw."""
        return self.model.manifest.reliability


def _key(change: MemberChange) -> _Key:
    return tuple(side.tree.hash if side else None for side in (change.before, change.after))
