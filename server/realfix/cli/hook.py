from argparse import ArgumentParser, Namespace
from pathlib import Path

from realfix.changes.repository import Repository
from realfix.formats.text import printable
from realfix.hook import install, uninstall


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("action", choices=("install", "uninstall"))


def run(options: Namespace) -> int:
    repository = Repository(Path.cwd())
    if options.action == "install":
        print(printable(f"realfix now runs in {install(repository)}"))
    elif hook := uninstall(repository):
        print(printable(f"realfix no longer runs in {hook}"))
    else:
        print("realfix was not in this repository's pre-commit hook.")
    return 0
