import json
import lzma
from argparse import ArgumentParser, Namespace
from contextlib import closing
from itertools import chain
from pathlib import Path

from realfix.changes.repository import Repository
from realfix.cli.options import whole_number
from realfix.cli.terminal import show_progress
from realfix.mining.assertions import asserting_tests
from realfix.mining.edits import edited_methods
from realfix_model.errors import RealfixError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("repositories", type=Path, nargs="+", metavar="REPOSITORY")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="a new .jsonl or .jsonl.xz")
    parser.add_argument("-n", type=whole_number, help="only the newest N commits of each")


def run(options: Namespace) -> int:
    repositories = [Repository(path) for path in options.repositories]
    out: Path = options.out
    if out.exists():
        raise RealfixError(f"{out} exists already; choose another with --out")
    count = 0
    with (lzma.open if out.suffix == ".xz" else open)(out, "wt", encoding="utf-8") as file:
        for repository in repositories:
            with closing(repository):
                if not (head := repository.commit("HEAD")):
                    continue
                edits = edited_methods(repository, options.n, show_progress)
                for record in chain(edits, asserting_tests(repository, head, show_progress)):
                    count += 1
                    print(json.dumps({"id": f"{head}-{count}", "project": head} | record), file=file)
    print(f"Wrote {count:,} cases to {out}.")
    return 0
