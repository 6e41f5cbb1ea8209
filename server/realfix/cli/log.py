import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from realfix.changes.from_git import Commit, commit_change, history
from realfix.changes.repository import Repository
from realfix.cli.options import add_report_options, assessor, whole_number
from realfix.cli.parallel import map_in_order
from realfix.cli.terminal import show_progress_beside_output, text_format
from realfix.formats.as_json import report_object
from realfix.formats.records import member_records
from realfix.report import Report


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("range", nargs="?", metavar="RANGE", help="as for `git log` (default: HEAD)")
    parser.add_argument("-n", type=whole_number, metavar="N", help="only the newest N commits")
    add_report_options(parser, ("text", "json", "records"))


def run(options: Namespace) -> int:
    commits = history(Repository(Path.cwd()), options.range, options.n)
    results = map_in_order(partial(_CommitReporter, options), commits, len(commits))
    failed = False
    for output, fails in show_progress_beside_output(results, "Commits", len(commits)):
        if output:
            print(output)
        failed |= fails
    return int(failed)


class _CommitReporter:
    def __init__(self, options: Namespace) -> None:
        self._options = options
        self._repository = Repository(Path.cwd())
        self._assess = assessor(options)

    def __call__(self, commits: list[Commit]) -> Iterator[tuple[str, bool]]:
        for commit in commits:
            report = self._assess(commit_change(self._repository, commit))
            yield self._output(commit, report), report.fails(self._options.fail_on)

    def _output(self, commit: Commit, report: Report) -> str:
        if self._options.format == "json":
            return json.dumps({"commit": commit.sha} | report_object(report))
        if self._options.format == "records":
            source = {"id": commit.sha, "source": "history", "project": self._repository.root.name}
            record = source | {"origin": "developer", "label": "correct", "label_basis": "assumed"}
            return json.dumps(record | member_records(report.members)) if report.members else ""
        text = text_format()
        return "\n".join(
            [text.heading(f"commit {commit.sha[:12]} {commit.subject}"), *text.lines(report), ""]
        )
