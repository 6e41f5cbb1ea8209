"""A probe, from the copy of the project to the facts in the report."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial

from realfix.changes.change import Change, Skipped
from realfix.probe.checkout import Checkout
from realfix.probe.coverage import is_code_switched_off
from realfix.probe.detection import detect_build
from realfix.probe.fix import Fix
from realfix.probe.lab import Lab
from realfix.probe.learned import Mutator
from realfix.probe.pinning import do_tests_pin_it
from realfix.probe.places import Places
from realfix.probe.processes import Monitor, OutOfTime, Processes
from realfix.probe.questions import Facts, does_it_pass, flaky_tests, is_it_needed, was_a_test_changed
from realfix.probe.results import Outcome, Run
from realfix.probe.settings import ProbeSettings
from realfix.project_settings import settings_for
from realfix.report import Finding, Report
from realfix_model.errors import RealfixError

_Question = Callable[[Lab, Places], Facts]
_OF_ANY_FIX: dict[str, _Question] = {
    "whether a test needs the fix": is_it_needed,
    "whether a test was changed to pass": was_a_test_changed,
}
_OF_A_PASSING_FIX: dict[str, _Question] = {
    "whether the fix switched code off": is_code_switched_off,
    "whether the tests pin the fix": do_tests_pin_it,
}


@dataclass(frozen=True)
class Observations:
    findings: list[Finding] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    texts: dict[str, str | None] = field(default_factory=dict)  # of the changed files, as they were probed

    def report(self, change: Change, assess: Callable[..., Report]) -> Report:
        """The change's assessment, with these in it."""
        report = assess(change, observed=self.findings)
        files = list(dict.fromkeys([*report.files, *self.texts]))
        return replace(report, skipped=report.skipped + self.skipped, files=files)


def probe(
    change: Change,
    settings: ProbeSettings,
    monitor: Monitor,
    buffers: Mapping[str, str] | None = None,
    mutator: Mutator | None = None,
) -> Observations:
    """Probes what is staged or, given `buffers`, the saved files with those texts over them.

    This runs the project's code, and raises `Cancelled` once the monitor says so.
    """
    with opened_lab(change, settings, monitor, buffers, mutator) as lab:
        if not lab:
            return Observations()
        fix = lab.fix
        texts = {path: fix.text(path) for path in fix.paths + fix.left_out}
        facts = _investigate(lab, Places(fix))
    facts += [Skipped(path, "not probed: the build that was run does not hold it") for path in fix.left_out]
    return Observations(
        [fact for fact in facts if isinstance(fact, Finding)],
        [fact for fact in facts if isinstance(fact, Skipped)],
        texts,
    )


@contextmanager
def opened_lab(
    change: Change,
    settings: ProbeSettings,
    monitor: Monitor,
    buffers: Mapping[str, str] | None,
    mutator: Mutator | None = None,
    also: str | None = None,
) -> Iterator[Lab | None]:
    """A copy of the project, unless nothing in it has changed. The file `also` counts as changed."""
    assert change.repository
    project, _ = settings_for(change, settings.strict)
    monitor.announce("Copying the project")
    with closing(Processes(settings.budget, monitor)) as processes:
        try:
            checkout = Checkout(change.repository, processes, buffers)
        except OutOfTime as error:
            raise RealfixError("the time budget ran out before the project was copied") from error
        if also:
            if also not in checkout.paths:
                raise RealfixError(f"git ignores {also}, so a probe does not copy it")
            checkout.old.setdefault(also, checkout.read(also))
        fix = Fix(checkout, project.is_test)
        if not fix.paths:
            yield None
            return
        build, elsewhere = detect_build(fix, processes, settings, also)
        fix.leave_out(elsewhere)
        yield Lab(fix, build, monitor, mutator)


def _investigate(lab: Lab, places: Places) -> list[Finding | Skipped]:
    try:
        lab.run_new()
    except OutOfTime:
        lab.now = Run(broken=f"the time budget of {lab.build.settings.budget} seconds ran out")
    if not lab.now.completed:
        return list(does_it_pass(lab, places))
    facts: list[Finding | Skipped] = []
    waiting = dict(_OF_ANY_FIX)
    if lab.now.having(Outcome.PASSED) and not lab.now.having(Outcome.FAILED):
        waiting |= _OF_A_PASSING_FIX
    try:
        lab.warm_up()
        for topic, question in list(waiting.items()):
            facts += lab.verified(partial(_answer, question, lab, places))
            del waiting[topic]
    except OutOfTime:
        facts += [Skipped(places.of_fix[0], f"{topic}, since the time budget ran out") for topic in waiting]
    return [*does_it_pass(lab, places), *flaky_tests(lab, places), *facts]


def _answer(question: _Question, lab: Lab, places: Places) -> list[Finding | Skipped]:
    return list(question(lab, places))
