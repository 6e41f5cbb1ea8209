"""Holds the model for a front end: loaded at first need, and asked once for each version of a member."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from realfix.settings import ModelSettings
from realfix_model.failing import Context, FailingTest
from realfix_model.progress import Progress

if TYPE_CHECKING:
    from realfix_model.cache.manifest import ReliabilityBin
    from realfix_model.cache.runtime import Floats
    from realfix_model.highlights import Highlight
    from realfix_model.java.pairing import MemberChange
    from realfix_model.model import Model, Score

_MOST_REMEMBERED = 512
_MEMBERS_AT_ONCE = 32


class _Key(NamedTuple):
    before: int | None
    after: int | None
    context: Context


class Scorer:
    def __init__(self, settings: ModelSettings) -> None:
        self.settings = settings
        self._remembered: dict[_Key, tuple[Floats, Score]] = {}

    @cached_property
    def model(self) -> Model:
        from realfix_model.model import Model

        return Model.load(self.settings.folder, self.settings.device)

    def score(
        self, changes: Sequence[MemberChange], progress: Progress, tests: tuple[FailingTest, ...] = ()
    ) -> tuple[float, list[Score]]:
        """The risk of the changes as one patch, and the score of each alone."""
        keys = [_key(change, tests) for change in changes]
        known = {key: self._remembered[key] for key in keys if key in self._remembered}
        new = {key: change for key, change in zip(keys, changes, strict=True) if key not in known}
        waiting = iter(progress(list(new), "Scoring"))
        while batch := list(islice(waiting, _MEMBERS_AT_ONCE)):
            vectors = self.model.embed([new[key].diff for key in batch], [key.context for key in batch])
            known.update(zip(batch, zip(vectors, self.model.score(vectors), strict=True), strict=True))
        older = [item for item in self._remembered.items() if item[0] not in known]
        self._remembered = dict([*older, *known.items()][-_MOST_REMEMBERED:])
        members, scores = zip(*(known[key] for key in keys), strict=True)
        return scores[0].risk if len(keys) == 1 else self.model.patch_risk(members), list(scores)

    def highlights(self, change: MemberChange) -> list[Highlight]:
        """The lines that moved this member's risk most."""
        from realfix_model.highlights import highlights

        return highlights(self.model, change)

    @property
    def reliability(self) -> list[ReliabilityBin]:
        """How often patches with each risk proved wrong, on bugs that the model never saw."""
        return self.model.manifest.reliability


def _key(change: MemberChange, tests: tuple[FailingTest, ...]) -> _Key:
    before, after = (side.tree.hash if side else None for side in (change.before, change.after))
    return _Key(before, after, Context(change.member.owner, tests))
