"""What `train` and `evaluate` share: their flags, the device, and everyday commits as examples."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from realfix.changes.from_git import commit_change, history
from realfix.changes.repository import Repository
from realfix.cli.options import add_device_option, whole_number
from realfix.cli.terminal import show_progress
from realfix.failing_tests import failing_tests
from realfix.members import parse_change
from realfix.settings import ModelSettings
from realfix_model.cache.runtime import has_gpu, require_gpu, require_torch
from realfix_model.failing import Context
from realfix_model.progress import silent
from realfix_model.records import read_records
from realfix_model.training.examples import Example, Reader, examples_of


def add_training_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--history",
        type=Path,
        nargs="+",
        default=[],
        metavar="PATH",
        help="everyday commits to stay quiet on: repositories, or files from `realfix log --format records`",
    )
    parser.add_argument(
        "-n",
        type=whole_number,
        default=300,
        help="how many of each repository's newest commits (default: %(default)s)",
    )
    parser.add_argument("--steps", type=whole_number, help="how many batches each network trains on")
    add_device_option(parser)


def training_device(options: Namespace) -> str:
    require_torch("training")
    device = ModelSettings.resolve(options.device).device
    if device == "cuda":
        require_gpu()
    return "cuda" if device != "cpu" and has_gpu() else "cpu"


def everyday_commits(options: Namespace, read: Reader, *, fold_by_project: bool) -> list[Example]:
    """A general model is tried on other projects, and a team's own on other commits."""
    commits = []
    for path in options.history:
        if path.is_dir():
            found = list(_mined(path, options.n, read))
        else:
            found = examples_of(show_progress(read_records(path), path.name), read)
        if fold_by_project and found:
            found = [Example(commit.members, {"bug": found[0].about["id"]}) for commit in found]
        commits += found
    return commits


def _mined(path: Path, limit: int, read: Reader) -> Iterator[Example]:
    with closing(Repository(path)) as repository:
        for commit in show_progress(history(repository, None, limit), path.name):
            change = commit_change(repository, commit)
            parsed = parse_change(change, silent)
            tests = failing_tests(change, parsed)
            if members := [
                read(member.diff, context=Context(member.member.owner, tests)) for member in parsed.production
            ]:
                yield Example(members, {"id": commit.sha})
