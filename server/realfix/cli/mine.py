import json
import lzma
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path

from realfix.changes.repository import Repository
from realfix.cli.options import whole_number
from realfix.cli.terminal import show_progress
from realfix.files import replace_file
from realfix.mining.assertions import asserting_tests
from realfix.mining.edits import edited_methods
from realfix_model.errors import RealfixError
from realfix_model.records import Record


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("repositories", type=Path, nargs="+", metavar="REPOSITORY")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="a new .jsonl or .jsonl.xz")
    parser.add_argument("-n", type=whole_number, help="only the newest N commits of each")


def run(options: Namespace) -> int:
    repositories = [Repository(path) for path in options.repositories]
    out: Path = options.out
    if out.exists() or not out.parent.is_dir():
        raise RealfixError(f"--out must name a new file in a folder that exists, and {out} does not")
    lines = [
        f"{json.dumps(record)}\n" for repository in repositories for record in _records(repository, options.n)
    ]
    data = "".join(lines).encode()
    replace_file(out, lzma.compress(data, preset=2) if out.suffix.lower() == ".xz" else data)
    print(f"Wrote {len(lines):,} cases to {out}.")
    return 0


def _records(repository: Repository, limit: int | None) -> Iterator[Record]:
    with closing(repository):
        if head := repository.commit("HEAD"):
            # Its first commit names a project, whatever its folder is called and however old the clone is.
            project = repository.text("rev-list", "--max-parents=0", head, "--").split()[-1]
            edits = edited_methods(repository, limit, show_progress)
            for number, record in enumerate(chain(edits, asserting_tests(repository, head, show_progress))):
                yield {"id": f"{head}-{number}", "project": project} | record
