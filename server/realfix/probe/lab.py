"""Runs any version of the tests on any version of the code, the fastest way that gives the build's answer."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from realfix.probe.build import Build, Command
from realfix.probe.checkout import Overlay
from realfix.probe.fix import Fix
from realfix.probe.helpers import Compiler, Unfaithful, default_java
from realfix.probe.learned import Mutator
from realfix.probe.processes import Monitor
from realfix.probe.pruning import by_file, prune
from realfix.probe.replay import Replay
from realfix.probe.results import Case, Outcome, Run

T = TypeVar("T")

_MOST_PRUNINGS = 8
# Another version is taken to hang once it has had this many times the new one's time, and this much more.
_SLOWER, _GRACE_SECONDS = 5, 5


class Lab:
    def __init__(self, fix: Fix, build: Build, monitor: Monitor, mutator: Mutator | None) -> None:
        self.fix = fix
        self.build = build
        self.mutator = mutator
        self.announce = monitor.announce
        self.now = Run()  # the new tests on the new code
        self.replay: Replay | None = None
        self.why_no_replay = ""
        self._compiler: Compiler | None = None
        self._build_seconds = 0.0
        self._mixed: dict[tuple[str, ...], tuple[Overlay, Run]] = {}
        if isinstance(build, Command):
            self.why_no_replay = "a custom command is always run whole"
        elif not fix.is_only_java:
            self.why_no_replay = "files other than Java sources changed"
        elif java := default_java():
            self._compiler = Compiler(build.processes, java, build.settings.timeout)
        else:
            self.why_no_replay = "java is not on the PATH"

    @property
    def runs(self) -> list[Run]:
        return [*(run for _, run in self._mixed.values()), self.now]

    def run_new(self) -> None:
        """The new tests on the new code, always by the build itself."""
        fix, build = self.fix, self.build
        self.announce("Running the new tests on the new code")
        if not (build.settings.all_tests or isinstance(build, Command)):
            related = fix.sources.keys() - set(fix.unrelated_tests)
            if any(map(fix.is_test, related)):
                build.excluded = sorted(
                    {*map(fix.class_of, fix.unrelated_tests)} - {*map(fix.class_of, related)}
                )
        started = time.monotonic()
        run = build.run(build.settings.timeout)
        self._build_seconds = time.monotonic() - started
        if build.excluded and run.completed and not run.outcomes:
            build.excluded = []
            run = build.run(build.settings.timeout)
            self._build_seconds = time.monotonic() - started
        if run.completed and run.having(Outcome.FAILED):
            self.announce("Running the failed tests again")
        self.now = self._confirmed(run, lambda: build.run(build.settings.timeout))

    def warm_up(self) -> None:
        if self._compiler and not self.now.outcomes:
            self.why_no_replay = "no test ran"
        elif self._compiler:
            try:
                self.replay = Replay(self.fix, self.build, self.now, self._compiler)
                self.replay.qualify()
            except Unfaithful as reason:
                self._fall_back(reason)

    def verified(self, work: Callable[[], T]) -> T:
        """Does the work again by the build tool, if the warm JVMs then no longer give the build's results."""
        if self.replay:
            try:
                result = work()
                with self.build.processes.overtime():
                    self.replay.require_same_results(self._timeout)
                return result
            except Unfaithful as reason:
                self._fall_back(reason)
        return work()

    def run(self, overlay: Overlay, *, local: bool = False) -> Run:
        if self.replay:
            return self.replay.run(overlay, self._timeout, local=local)
        self.fix.checkout.show(overlay)
        return self.build.run(self._timeout)

    def confirmed(self, overlay: Overlay, *, local: bool = False) -> Run:
        run = partial(self.run, overlay, local=local)
        return self._confirmed(run(), run)

    def mixed(self, *, old_tests: bool, old_code: bool) -> Run:
        """Failures are confirmed, and a test that does not compile costs no other its result."""
        return self._mix(old_tests, old_code)[1]

    def covered(self, classes: Sequence[str], *, old_tests: bool, old_code: bool) -> Run:
        assert self.replay
        return self.replay.run(self._mix(old_tests, old_code)[0], self._timeout, watched=classes)

    def _mix(self, old_tests: bool, old_code: bool) -> tuple[Overlay, Run]:
        fix = self.fix
        sources = (*(fix.tests if old_tests else ()), *(fix.code if old_code else ()))
        # Build files choose the tests, so they go with them, unless the code does not build that way.
        choices = [(*sources, *fix.build), sources][:: 1 if old_tests else -1]
        for paths in choices:
            if not paths:
                return {}, self.now
            if paths not in self._mixed:
                self._mixed[paths] = self.pruned({path: fix.checkout.old[path] for path in paths})
            run = self._mixed[paths][1]
            if run.completed or run.timed_out or not sources:
                return self._mixed[paths]
        return self._mixed[choices[0]]

    def pruned(self, overlay: dict[str, bytes | None]) -> tuple[Overlay, Run]:
        """The version without the tests that do not compile in it, and its run."""
        lost: list[Case] = []
        run = self.run(overlay)
        for _ in range(_MOST_PRUNINGS):
            if not run.errors or not all(
                self.fix.is_test(path) and path in self.fix.sources for path, *_ in run.errors
            ):
                break
            for path, lines in by_file(run.errors).items():
                text = overlay.get(path) or self.fix.checkout.read(path) or b""
                overlay[path], cases = prune(text, lines, self.fix.class_of(path))
                lost += cases
            run = self.run(overlay)
        if self.replay and not run.completed:
            raise Unfaithful("only the build can tell that a version is broken")
        run = self._confirmed(run, lambda: self.run(overlay))
        for case in lost:
            run.add(case, Outcome.UNCOMPILED)
        return overlay, run

    def _confirmed(self, run: Run, repeat: Callable[[], Run]) -> Run:
        if not (run.completed and run.having(Outcome.FAILED)):
            return run
        again = repeat()
        for case in run.having(Outcome.FAILED):
            if again.outcome(case) in (Outcome.PASSED, Outcome.FLAKY):
                run.outcomes[case] = Outcome.FLAKY
        for case in again.having(Outcome.FAILED):
            if run.outcome(case) == Outcome.PASSED:
                run.add(case, Outcome.FLAKY, again.messages.get(case, ""))
        return run

    def _fall_back(self, reason: Unfaithful) -> None:
        if self.replay:
            self.replay.close()
        self.replay, self.why_no_replay = None, str(reason)
        self._mixed.clear()
        self.announce(f"Using the build tool for every run: {reason}")

    @property
    def _timeout(self) -> float:
        usual = self.replay.seconds if self.replay else self._build_seconds
        return min(self.build.settings.timeout, usual * _SLOWER + _GRACE_SECONDS)
