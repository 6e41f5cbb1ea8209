import json
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from realfix.cli.options import add_model_options
from realfix.cli.parallel import map_in_order
from realfix.cli.terminal import show_progress_beside_output
from realfix.settings import ModelSettings
from realfix_model.model import Model
from realfix_model.records import Record, changed_diffs, read_records


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a .jsonl or .jsonl.xz file")
    add_model_options(parser)


def run(options: Namespace) -> int:
    settings = ModelSettings.resolve(options.device, options.model)
    # Reading it through first also refuses a damaged file before any output.
    sizes = [len(record["changes"]) for record in read_records(options.file)]
    lines = map_in_order(partial(_RecordScorer, settings, sum(sizes)), read_records(options.file), len(sizes))
    for line in show_progress_beside_output(lines, "Records", len(sizes)):
        print(line)
    return 0


class _RecordScorer:
    def __init__(self, settings: ModelSettings, expected_members: int) -> None:
        self._model = Model.load(settings.folder, settings.device, expected_members)

    def __call__(self, record: Record) -> str:
        members = changed_diffs(record)
        risk = self._model.patch_risk(self._model.embed(*zip(*members, strict=True))) if members else None
        return json.dumps({"id": record["id"], "risk": risk})
