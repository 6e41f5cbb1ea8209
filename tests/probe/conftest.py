from contextlib import closing
from dataclasses import dataclass

import pytest

from realfix.changes.from_git import staged
from realfix.changes.repository import Repository
from realfix.probe.processes import Monitor
from realfix.probe.run import probe as run_probe
from realfix.probe.settings import ProbeSettings


@dataclass
class Probed:
    findings: list
    skipped: list
    steps: list

    def of(self, rule):
        return [finding for finding in self.findings if finding.rule == rule]

    @property
    def rules(self):
        return {finding.rule for finding in self.findings}

    @property
    def fallbacks(self):
        return [step for step in self.steps if step.startswith("Using the build tool")]


@pytest.fixture(autouse=True)
def _jvms_that_start_quickly(monkeypatch):
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1")


@pytest.fixture
def probe(repo):
    """Commits `before`, stages `after` and probes it."""

    def run(before, after, buffers=None, **settings):
        repo.commit(before)
        repo.stage(after)
        steps = []
        with closing(Repository(repo.root)) as repository:
            change, monitor = staged(repository), Monitor(steps.append)
            report = run_probe(change, ProbeSettings(**settings), monitor, buffers)
        return Probed(report.findings, [skipped.reason for skipped in report.skipped], steps)

    return run
