"""Suggestions.

Five fixes for each method of a file that the generator can take.
"""

import json
import sys
from contextlib import closing
from functools import partial

from commands import REALFIX
from editor_client import Client
from inputs import Inputs
from realfix_model.java.source import decode
from results import Results, Row
from timing import Command, Time, median, seconds_of

_PEER = "Importing torch and T5"
_MOST_METHODS = 7


def measure(inputs: Inputs) -> Results:
    scene = inputs.one_edit(100)[0]
    file = scene.files[0]
    imports = "from transformers import T5ForConditionalGeneration"
    peer = Command([sys.executable, "-c", imports], scene.folder).timed()

    def suggest(place: str) -> Time:
        return Command([*REALFIX, "suggest", "--format=json", place], scene.folder, '"suggestions"').timed()

    whole = suggest(str(file))
    lines = [member["line"] for member in json.loads(whole.output)["members"]]
    yield Row("One method, cold", suggest(f"{file}:{lines[0]}"), _PEER, peer)
    yield Row(f"{len(lines)} methods of {scene.name}, cold", whole, _PEER, peer)
    with closing(Client(file, decode(file.read_bytes()))) as client:
        _, *warm = (
            seconds_of(partial(client.command, "realfix.suggestFix", {"uri": client.uri, "line": line}))
            for line in [lines[-1], *lines[:_MOST_METHODS]]
        )
    yield Row("`realfix.suggestFix`, once the generator is loaded", Time(median(warm)), _PEER, peer)
