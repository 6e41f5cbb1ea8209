"""The tests that a change is meant to turn green, as far as the user's files show.

Nothing is run. They are the ones that failed in the build tool's last reports or, failing that, the ones
that come with the change.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path, PurePosixPath

from realfix.changes.change import Change
from realfix.findings.analysis.codebase import Codebase
from realfix.findings.analysis.scope import Scope
from realfix.findings.analysis.suites import is_test_method
from realfix.members import ParsedChange, parse_file
from realfix_model.failing import FailingTest
from realfix_model.java.source import decode

_REPORTS = ("target/surefire-reports/TEST-*.xml", "build/test-results/test/TEST-*.xml")
# Maven leaves the reports of classes that it did not run again.
_ONE_RUN_SECONDS = 15 * 60
_HAS_FAILURES = re.compile(rb'\b(?:failures|errors)="[1-9]')
_HEADER_BYTES = 2000
_MOST_REPORTS_READ = 20


def failing_tests(change: Change, parsed: ParsedChange) -> tuple[FailingTest, ...]:
    return tuple(_reported(change, parsed)) or tuple(_written(change, parsed))


def _written(change: Change, parsed: ParsedChange) -> Iterator[FailingTest]:
    codebase = Codebase(change, parsed.is_test, after=True)
    for test, file in ((each.after, each.file) for each in parsed.tests):
        if test and is_test_method(Scope(test, codebase.unit(file.path, file.after), codebase)):
            yield FailingTest(f"{test.owner}::{test.name}", None, test.text)


def _reported(change: Change, parsed: ParsedChange) -> Iterator[FailingTest]:
    """Reports tell of the checkout as it now is, so they count only if they are newer than HEAD."""
    repository = change.repository
    if not (repository and repository.has_work_tree):
        return
    folders = {f"/{member.file.path}".partition("/src/main/") for member in parsed.production}
    modules = sorted({repository.root / PurePosixPath(module[1:]) for module, found, _ in folders if found})
    written: dict[tuple[Path, Path], float] = {}
    with suppress(OSError):  # a build may be replacing them
        for module in modules:
            written |= {
                (module, file): file.stat().st_mtime for pattern in _REPORTS for file in module.glob(pattern)
            }
    if not written or change.base != repository.commit("HEAD"):
        return
    committed = int(repository.text("rev-list", "--timestamp", "-n1", "HEAD", "--").split()[0])
    since = max(committed, max(written.values()) - _ONE_RUN_SECONDS)
    failed = [
        (*place, time)
        for place, time in sorted(written.items())
        if time >= since and _has_failures(place[1], time)
    ]
    for report in failed[:_MOST_REPORTS_READ]:
        yield from _failures(*report)


@lru_cache(maxsize=20_000)
def _has_failures(report: Path, written: float) -> bool:
    with suppress(OSError), report.open("rb") as file:
        return bool(_HAS_FAILURES.search(file.read(_HEADER_BYTES)))
    return False


@lru_cache(maxsize=_MOST_REPORTS_READ)
def _failures(module: Path, report: Path, written: float) -> list[FailingTest]:
    from realfix.probe.results import Outcome, read_junit_reports

    run = read_junit_reports([report])
    return [
        FailingTest(
            f"{case.owner}::{case.method}",
            f"{run.exceptions.get(case, '')}: {run.messages.get(case, '')}",
            _source(module, case.owner, case.method),
        )
        for case in run.having(Outcome.FAILED)
    ]


def _source(module: Path, owner: str, method: str) -> str:
    file = module.joinpath("src", "test", "java", *re.findall(r"\w+", owner.partition("$")[0]))
    with suppress(OSError):
        members = parse_file(decode(file.with_suffix(".java").read_bytes())).members
        return next((member.text for member in members if member.name == method), "")
    return ""
