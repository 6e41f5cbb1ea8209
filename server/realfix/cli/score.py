import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from realfix.cli.options import add_model_options
from realfix.cli.parallel import map_in_order
from realfix.cli.terminal import show_progress_beside_output
from realfix.settings import ModelSettings
from realfix_model.errors import RealfixError
from realfix_model.records import Record, changed_diffs, read_records


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a .jsonl or .jsonl.xz file")
    add_model_options(parser)


def run(options: Namespace) -> int:
    settings = ModelSettings.resolve(options.device, options.model)
    if options.file.exists() and not options.file.is_file():
        raise RealfixError(f"{options.file} is a folder or a pipe; name a file")
    # Reading it through first also refuses a damaged file before any output.
    sizes = [len(record["changes"]) for record in read_records(options.file)]
    lines = map_in_order(partial(_RecordScorer, settings, sum(sizes)), read_records(options.file), len(sizes))
    for line in show_progress_beside_output(lines, "Records", len(sizes)):
        print(line)
    return 0


class _RecordScorer:
    def __init__(self, settings: ModelSettings, expected_members: int) -> None:
        from realfix_model.model import Model  # only the workers need it

        self._model = Model.load(settings.folder, settings.device, expected_members)

    def __call__(self, records: list[Record]) -> Iterator[str]:
        patches = [changed_diffs(record) for record in records]
        risks = iter(self._model.patch_risks([members for members in patches if members]))
        for record, members in zip(records, patches, strict=True):
            yield json.dumps({"id": record["id"], "risk": next(risks) if members else None})
