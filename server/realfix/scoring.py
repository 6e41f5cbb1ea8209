"""Holds the model for a front end: loaded at first need, and asked once for each version of a member."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property, partial
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from realfix.settings import ModelSettings
from realfix_model.failing import Context, FailingTest
from realfix_model.progress import Progress

if TYPE_CHECKING:
    from concurrent.futures import Future

    from realfix_model.cache.manifest import ReliabilityBin
    from realfix_model.cache.runtime import Floats
    from realfix_model.highlights import Highlight
    from realfix_model.java.members import Member
    from realfix_model.java.pairing import MemberChange
    from realfix_model.java.tree import Node
    from realfix_model.model import Model, Score

_MOST_REMEMBERED = 512
_MEMBERS_AT_ONCE = 32
# A process takes as long to start as half this many members take to score.
_MEMBERS_FOR_A_HELPER = 250
_MOST_HELPERS = 3

_Tests = tuple[FailingTest, ...]


class _Job(NamedTuple):
    before: Node | None
    after: Node | None
    owner: str


class _Key(NamedTuple):
    before: int | None
    after: int | None
    owner: str
    tests: int


class Scorer:
    def __init__(self, settings: ModelSettings) -> None:
        self.settings = settings
        self._remembered: dict[_Key, tuple[Floats, Score]] = {}
        self._under_way: dict[tuple[_Key, ...], Future[list[tuple[Floats, Score]]]] = {}

    @cached_property
    def model(self) -> Model:
        from realfix_model.model import Model

        return Model.load(self.settings.folder, self.settings.device)

    @contextmanager
    def working_ahead(self, changes: Sequence[MemberChange], tests: _Tests) -> Iterator[None]:
        """Other cores start on a large change. Within the block, `score` does only what they have not."""
        with ExitStack() as stack:
            if len(changes) >= _MEMBERS_FOR_A_HELPER and self.settings.device != "cuda":
                stack.callback(self._under_way.clear)
                # A sandbox may allow no processes, and `score` then does it all.
                with suppress(OSError, RuntimeError):
                    self._start_helpers(stack, changes, tests)
            yield

    def score(
        self, changes: Sequence[MemberChange], progress: Progress, tests: _Tests = ()
    ) -> tuple[float, list[Score]]:
        """The risk of the changes as one patch, and the score of each alone."""
        keys = _keys(changes, tests)
        known = {key: self._remembered[key] for key in keys if key in self._remembered}
        # The helpers work from the front.
        batches = self._new_batches(changes, keys)[::-1]
        results = (result for batch in batches for result in self._results(batch, tests))
        known.update(
            zip(progress([key for batch in batches for key in batch], "Scoring"), results, strict=True)
        )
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

    def _new_batches(self, changes: Sequence[MemberChange], keys: list[_Key]) -> list[dict[_Key, _Job]]:
        new = {
            key: _Job(change.diff.before, change.diff.after, key.owner)
            for key, change in zip(keys, changes, strict=True)
            if key not in self._remembered
        }
        rest = iter(new.items())
        return list(iter(lambda: dict(islice(rest, _MEMBERS_AT_ONCE)), {}))

    def _start_helpers(self, stack: ExitStack, changes: Sequence[MemberChange], tests: _Tests) -> None:
        from realfix.workers import usable_cores, workers

        if count := min(usable_cores() - 1, len(changes) // _MEMBERS_FOR_A_HELPER, _MOST_HELPERS):
            submit = stack.enter_context(workers(partial(_helper, self.settings, tests), count))
            for batch in self._new_batches(changes, _keys(changes, tests)):
                self._under_way[tuple(batch)] = submit([*batch.values()])

    def _results(self, batch: dict[_Key, _Job], tests: _Tests) -> list[tuple[Floats, Score]]:
        helped = self._under_way.get(tuple(batch))
        if helped and not helped.cancel() and not helped.exception():
            return helped.result()
        return self._scored(tests, [*batch.values()])

    def _scored(self, tests: _Tests, jobs: list[_Job]) -> list[tuple[Floats, Score]]:
        from realfix_model.java.diff import TreeDiff

        diffs = [TreeDiff(job.before, job.after) for job in jobs]
        vectors = self.model.embed(diffs, [Context(job.owner, tests) for job in jobs])
        return list(zip(vectors, self.model.score(vectors), strict=True))


def _helper(settings: ModelSettings, tests: _Tests) -> Callable[[list[_Job]], list[tuple[Floats, Score]]]:
    return partial(Scorer(settings)._scored, tests)


def _keys(changes: Sequence[MemberChange], tests: _Tests) -> list[_Key]:
    of_tests = hash(tests)
    return [_Key(_hash(each.before), _hash(each.after), each.member.owner, of_tests) for each in changes]


def _hash(member: Member | None) -> int | None:
    return member.tree.hash if member else None
