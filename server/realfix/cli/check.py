import gc
from argparse import ArgumentParser, Namespace
from pathlib import Path

from realfix.changes import from_git
from realfix.changes.change import Change
from realfix.changes.repository import Repository
from realfix.cli.options import add_report_options, assessor
from realfix.cli.terminal import print_report, show_progress

# One change keeps nearly all that it makes until the end, so a search for garbage seldom pays.
_OBJECTS_BETWEEN_COLLECTIONS = 1_500_000


def add_arguments(parser: ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "sources",
        nargs="*",
        default=[],
        metavar="A..B | PATCH",
        help="two commits (A...B starts where B left A), patch files, or - for a diff on standard input",
    )
    source.add_argument("--worktree", action="store_true", help="assess the saved files, staged or not")
    source.add_argument(
        "--stop-hook",
        action="store_true",
        help="as --worktree --strict, answering a coding assistant's stop hook",
    )
    parser.add_argument(
        "--quiet", action="store_true", help="print nothing where no Java changed and nothing was found"
    )
    add_report_options(parser)


def run(options: Namespace) -> int:
    if options.stop_hook:
        from realfix.cli.stop_hook import answer

        return answer(options)
    repository = Repository(Path.cwd())
    if len(options.sources) > 1:
        from realfix.cli.patches import compare

        return compare(repository, options)
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    change = _change(repository, options)
    report = assessor(options, show_progress)(change, spread=True)
    has_java = any(path.endswith(".java") for path in report.files)
    if has_java or report.findings or report.skipped or not options.quiet:
        print_report(report, options.format)
    return int(report.fails(options.fail_on))


def _change(repository: Repository, options: Namespace) -> Change:
    if not options.sources:
        return from_git.worktree(repository) if options.worktree else from_git.staged(repository)
    source = options.sources[0]
    if ".." in source and ".." not in Path(source).parts[:-1] and not Path(source).exists():
        return from_git.commit_range(repository, source)
    from realfix.cli.patches import patch_change

    return patch_change(repository, source)
