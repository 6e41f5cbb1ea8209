from argparse import ArgumentParser, Namespace
from pathlib import Path

from realfix.changes import from_git
from realfix.changes.repository import Repository
from realfix.cli.options import add_model_options, assessor
from realfix.formats.text import counted, printable
from realfix.verdicts import record_verdict
from realfix_model.errors import RealfixError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("verdict", choices=("right", "wrong"))
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "range",
        nargs="?",
        metavar="COMMITS",
        help="the fix as a commit, or as A..B (default: what is staged)",
    )
    source.add_argument("--worktree", action="store_true", help="the fix is in the saved files")
    parser.add_argument("--member", metavar="NAME", help="only this member, named as in the report")
    add_model_options(parser)
    parser.set_defaults(strict=False)


def run(options: Namespace) -> int:
    repository = Repository(Path.cwd())
    if options.range:
        change = from_git.commit_range(
            repository, options.range if ".." in options.range else f"{options.range}~..{options.range}"
        )
    else:
        change = from_git.worktree(repository) if options.worktree else from_git.staged(repository)
    report = assessor(options)(change)
    members = [member for member in report.members if options.member in (None, member.name)]
    if not members:
        raise RealfixError(
            f"the change has no changed production member{f' `{options.member}`' if options.member else ''}"
        )
    file = record_verdict(repository, members, right=options.verdict == "right")
    print(
        printable(f"Recorded the change to {counted(len(members), 'member')} as {options.verdict}, in {file}")
    )
    return 0
