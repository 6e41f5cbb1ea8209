from argparse import ArgumentParser, Namespace
from pathlib import Path

from realfix.changes import from_git
from realfix.changes.change import Change
from realfix.changes.repository import Repository
from realfix.cli.options import add_report_options, assessor
from realfix.cli.terminal import print_report, show_progress
from realfix_model.errors import RealfixError


def add_arguments(parser: ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument("range", nargs="?", metavar="A..B", help="two commits; A...B starts where B left A")
    source.add_argument("--worktree", action="store_true", help="assess the saved files, staged or not")
    parser.add_argument("--quiet", action="store_true", help="print nothing where no Java changed")
    add_report_options(parser)


def run(options: Namespace) -> int:
    change = _change(Repository(Path.cwd()), options)
    if options.quiet and not (change.files or change.skipped):
        return 0
    report = assessor(options, show_progress)(change)
    print_report(report, options.format)
    return int(report.fails(options.fail_on))


def _change(repository: Repository, options: Namespace) -> Change:
    if options.range is None:
        return from_git.worktree(repository) if options.worktree else from_git.staged(repository)
    if ".." not in options.range:
        raise RealfixError(f"`{options.range}` is not a range of commits, such as A..B or A...B")
    return from_git.commit_range(repository, options.range)
