"""Suggestions.

Five fixes for each of a real file's short methods.
"""

import json
import re
import sys
from contextlib import closing
from functools import partial
from pathlib import Path

from commands import REALFIX
from editor_client import Client
from inputs import Inputs
from realfix_model.java.members import JavaFile, Member
from realfix_model.java.source import decode
from results import Results, Row
from timing import CannotMeasure, Command, Time, median, seconds_of

_PEER = "Importing torch and T5"
_METHODS = 7
_TOKENS = range(30, 90)  # the generator reads up to 100


def measure(inputs: Inputs) -> Results:
    scene = max(inputs.one_edit(1_000, 3), key=lambda scene: len(_short_methods(scene.files[0])))
    file = scene.files[0]
    if not (methods := _short_methods(file)[:_METHODS]):
        raise CannotMeasure(f"{scene.name} has no short method")
    # Given a file, the command takes the methods that differ from HEAD.
    text = methods[0].source.text
    for method in methods:
        text = text.replace(method.text, method.text.replace("{", "{ begin();", 1))
    file.write_text(text, encoding="utf-8")
    imports = "from transformers import T5ForConditionalGeneration"
    peer = Command([sys.executable, "-c", imports], scene.folder).timed()

    def suggest(place: str) -> Time:
        return Command([*REALFIX, "suggest", "--format=json", place], scene.folder, '"suggestions"').timed()

    yield Row("One method, cold", suggest(f"{file}:{methods[0].line}"), _PEER, peer)
    whole = suggest(str(file))
    yield Row(f"{len(json.loads(whole.output)['members'])} methods of {scene.name}, cold", whole, _PEER, peer)
    with closing(Client(file, text)) as client:
        _, *warm = (
            seconds_of(
                partial(client.command, "realfix.suggestFix", {"uri": client.uri, "line": method.line})
            )
            for method in [methods[-1], *methods]
        )
    yield Row("`realfix.suggestFix`, once the generator is loaded", Time(median(warm)), _PEER, peer)


def _short_methods(file: Path) -> list[Member]:
    return [
        member
        for member in JavaFile(decode(file.read_bytes())).members
        if member.kind == "method"
        and member.tree.child("body")
        and len(re.findall(r"\w+|\S", member.text)) in _TOKENS
    ]
