"""Runs other versions of the code in warm JVMs, where that provably does what the build does."""

import re
import time
from collections.abc import Sequence
from pathlib import Path

from realfix.probe.build import Build
from realfix.probe.checkout import Overlay
from realfix.probe.classes import Classes
from realfix.probe.fix import Fix
from realfix.probe.helpers import Compiler, Unfaithful
from realfix.probe.hosts import Host
from realfix.probe.results import Outcome, Run

_HOLDS_TESTS = re.compile(rb"@\w*Test\b|\bextends\b")
_FILTERABLE = re.compile(rb"@(?:[\w.]+\.)?(?:Tags?|Category)\b")


class Replay:
    """Made straight after the build ran the new tests on the new code, with `expected` as their results."""

    def __init__(self, fix: Fix, build: Build, expected: Run, compiler: Compiler) -> None:
        self._fix = fix
        self._expected = expected
        self._compiled: Overlay | None = {}
        self._checked = False
        forks = build.forks()
        if sorted(case for fork in forks for case in fork.cases) != sorted(expected.outcomes):
            raise Unfaithful("the build does not tell how it starts each test")
        self._require_same_selection()
        if Path(forks[0].java).resolve() != Path(compiler.java).resolve():
            compiler.close()
            compiler = Compiler(build.processes, forks[0].java, build.settings.timeout)
        self._classes = Classes(fix, forks, compiler)
        folder = build.processes.folder
        self._hosts = [
            Host(fork, build.processes, compiler, folder / f"host-{place}")
            for place, fork in enumerate(forks)
        ]
        self.seconds = float(build.settings.timeout)

    def qualify(self) -> None:
        """Runs nothing that the build leaves out, and must then get the build's results."""
        for host in self._hosts:
            if any(self._expected.outcome(case) is None for case in host.cases(self.seconds)):
                raise Unfaithful("the build runs only some of a class's tests")
        started = time.monotonic()
        self.require_same_results(self.seconds)
        self.seconds = time.monotonic() - started

    def require_same_results(self, timeout: float) -> None:
        """Asked again after other versions ran, this shows that they left nothing behind in the JVMs."""
        if self._checked:
            return
        run = self.run({}, timeout)
        decided = self._expected.having(Outcome.PASSED, Outcome.FAILED)
        differing = [case for case in decided if run.outcome(case) != self._expected.outcome(case)]
        if differing and run.completed:
            again = self.run({}, timeout)
            for case in differing:
                if run.outcome(case) == Outcome.FAILED and again.outcome(case) == Outcome.PASSED:
                    self._expected.add(case, Outcome.FLAKY, run.messages.get(case, ""))
            differing = [case for case in differing if self._expected.outcome(case) != Outcome.FLAKY]
        if differing or not run.completed:
            raise Unfaithful("the tests give other results outside the build")
        self._checked = True

    def run(
        self, overlay: Overlay, timeout: float, *, local: bool = False, watched: Sequence[str] = ()
    ) -> Run:
        """`local` promises a mutant: no other file needs compiling again, and one failure settles it."""
        self._checked = False
        self._fix.checkout.show(overlay)
        run = Run()
        if overlay != self._compiled:
            self._compiled = None
            run.errors = self._classes.rebuild(overlay if local or not overlay else None)
            self._compiled = None if run.errors else dict(overlay)
        for host in self._hosts:
            if run.completed:
                host.run(run, timeout, watched, to_the_end=not local)
        return run

    def use_jacoco(self, jars: list[Path]) -> None:
        for host in self._hosts:
            host.use_jacoco(jars)

    def close(self) -> None:
        for host in self._hosts:
            host.close()

    def _require_same_selection(self) -> None:
        """Only the build knows whether it would run an old test that it has not been seen to run."""
        ran = {case.owner.partition("$")[0] for case in self._expected.outcomes}
        for path in self._fix.tests:
            old = self._fix.checkout.old[path] or b""
            if _HOLDS_TESTS.search(old) and self._fix.class_of(path) not in ran:
                raise Unfaithful(f"the build no longer runs {Path(path).stem}, if it ever did")
            if _FILTERABLE.search(old):
                raise Unfaithful(f"the build may filter {Path(path).stem} by its tags")
