import os
import shutil
import sys
import tempfile
from argparse import ArgumentParser, Namespace
from contextlib import closing
from pathlib import Path

from realfix.changes.from_git import staged
from realfix.changes.repository import Git, Repository
from realfix.cli.options import add_report_options, assessor
from realfix.cli.terminal import print_report

_SAMPLE = Path(__file__).parent.parent / "demo"
_STORY = "A basket refuses its third item, and a test fails. This suggested fix turns the test green:\n"


def add_arguments(parser: ArgumentParser) -> None:
    add_report_options(parser, fail_on="never")


def run(options: Namespace) -> int:
    # Started from a hook, git's variables would point at the user's repository. Their settings could sign
    # the commit or run hooks.
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        del os.environ[name]
    os.environ.update(GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1")
    with tempfile.TemporaryDirectory() as folder:
        git = Git(folder)
        git.init()
        _stage("before", git, folder)
        git(c=["user.name=realfix", "user.email=demo@realfix.invalid"]).commit(message="Add the basket")
        _stage("after", git, folder)
        print(_STORY, file=sys.stderr)
        with closing(Repository(Path(folder))) as repository:
            report = assessor(options)(staged(repository))
    print_report(report, options.format)
    return int(report.fails(options.fail_on))


def _stage(version: str, git: Git, folder: str) -> None:
    shutil.copytree(_SAMPLE / version, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
    git.add("--all", "--force")
