"""Runs the project's tests on each candidate, in a probe's copy of the project."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial

from realfix.changes.change import Change
from realfix.changes.splicing import Unwritable, spliced
from realfix.formats.text import counted
from realfix.probe.lab import Lab
from realfix.probe.mutants import Mutant
from realfix.probe.pinning import surviving_mutants
from realfix.probe.processes import Monitor, OutOfTime
from realfix.probe.questions import saying
from realfix.probe.results import Case, Outcome, Run
from realfix.probe.run import opened_lab
from realfix.probe.settings import ProbeSettings
from realfix.suggest.candidates import Candidate, Trial
from realfix.suggest.proposing import Kind
from realfix.suggest.spots import Spot
from realfix_model.errors import RealfixError

_WANTED, _ALSO_WANTED, _HARMLESS, _UNKNOWN, _UNWANTED = range(5)
_OUT_OF_TIME = Trial(_UNKNOWN, "untried", "Not run: the time budget ran out.")


def tried(
    change: Change,
    spot: Spot,
    kind: Kind,
    candidates: Sequence[Candidate],
    settings: ProbeSettings,
    monitor: Monitor,
    buffers: Mapping[str, str],
) -> list[Candidate]:
    """The candidates that compile, each with its trial. This runs the project's code, as `probe` does."""
    if not candidates:
        return []
    with opened_lab(change, settings, monitor, buffers, also=spot.file.path) as lab:
        assert lab
        try:
            lab.run_new()
            if not lab.now.completed:
                raise RealfixError(f"the tests give no result as the code is now: {lab.now.cause}")
            if not lab.now.having(Outcome.PASSED, Outcome.FAILED):
                raise RealfixError("the build executed no test")
            lab.warm_up()
        except OutOfTime as error:
            raise RealfixError("the time budget ran out before any suggestion was tried") from error
        return lab.verified(partial(_try_all, lab, spot, kind, candidates))


def _try_all(lab: Lab, spot: Spot, kind: Kind, candidates: Sequence[Candidate]) -> list[Candidate]:
    path = spot.file.path
    judge: Callable[[bytes], Trial | None] = (
        _Assertions(lab, spot).judge if kind == "assertion" else partial(_judge_code, lab, path, kind)
    )
    trials: dict[int, Trial | None] = {}
    with suppress(OutOfTime):
        for place, candidate in enumerate(candidates):
            lab.announce(f"Trying suggestion {place + 1} of {len(candidates)}")
            try:
                # An editor's text does not tell how the saved file is encoded.
                data = spliced(lab.fix.checkout.read(path) or b"", candidate.member.source.text)
            except Unwritable:
                data = candidate.data
            trials[place] = judge(data)
    return [
        replace(candidate, trial=trial)
        for place, candidate in enumerate(candidates)
        if (trial := trials.get(place, _OUT_OF_TIME))
    ]


def _judge_code(lab: Lab, path: str, kind: Kind, data: bytes) -> Trial | None:
    run = lab.confirmed({path: data})
    if run.errors:
        return None
    # A fix must also mend the tests that fail now.
    cases = lab.now.having(Outcome.PASSED, *[Outcome.FAILED] if kind == "fix" else [])
    if objection := _objection(run, cases):
        return Trial(_UNWANTED, "fails", objection)
    return Trial(_WANTED, "passes", f"{counted(len(cases), 'test')} passed with it, and none failed.")


class _Assertions:
    """An assertion counts only for what its test, as it is now, lets pass."""

    def __init__(self, lab: Lab, spot: Spot) -> None:
        self._lab = lab
        self._path = spot.file.path
        name, owner = spot.member.name, spot.member.owner
        namesakes = [case for case in lab.now.outcomes if case.method == name]
        # The test of an abstract class runs under its subclasses' names.
        self._cases = [case for case in namesakes if str(case) == f"{owner}.{name}"] or namesakes
        if not self._cases:
            raise RealfixError(f"the build does not run `{owner}.{name}`, so no assertion can be tried in it")
        if objection := _objection(lab.now, self._cases):
            raise RealfixError(f"an assertion can be tried only in a test that passes: {objection}")

    def judge(self, data: bytes) -> Trial | None:
        lab, test = self._lab, {self._path: data}
        run = lab.confirmed(test)
        if run.errors:
            return None
        if objection := _objection(run, self._cases):
            return Trial(_UNWANTED, "fails", objection)
        if self._passes_on_old_code:
            old = {path: lab.fix.checkout.old[path] for path in lab.fix.code}
            if self._fails(lab.pruned(old | test)[1]):
                return Trial(_WANTED, "catches-old-code", "It passes on the fix, and fails on the old code.")
        for mutant in self._survivors:
            if self._fails(lab.confirmed({mutant.path: mutant.text} | test, local=mutant.local)):
                place = f"{mutant.path.rpartition('/')[2]}:{mutant.line}"
                message = f"It passes on the fix, and fails {mutant.description} at {place}"
                return Trial(_ALSO_WANTED, "catches-mutant", f"{message}, which your tests let pass.")
        lack = ", but was not seen to catch anything new" if lab.fix.code else ""
        return Trial(_HARMLESS, "passes", f"It passes{lack}.")

    @cached_property
    def _passes_on_old_code(self) -> bool:
        lab = self._lab
        return bool(lab.fix.code) and not _objection(lab.mixed(old_tests=False, old_code=True), self._cases)

    @cached_property
    def _survivors(self) -> list[Mutant]:
        return surviving_mutants(self._lab)[0]

    def _fails(self, run: Run) -> bool:
        return run.completed and any(run.outcome(case) == Outcome.FAILED for case in self._cases)


def _objection(run: Run, cases: Sequence[Case]) -> str | None:
    """Why it cannot be said that these tests pass."""
    if not run.completed:
        return f"The tests gave no result: {run.cause}."
    for case in cases:
        if (outcome := run.outcome(case)) != Outcome.PASSED:
            fate = {Outcome.FAILED: "fails", Outcome.FLAKY: "is flaky"}.get(outcome or Outcome.SKIPPED)
            return f"`{case}` {fate or 'does not run'}{saying(run, case)}"
    return None
