"""The editor.

Each edit undoes the last one and gives a random `if` a condition never seen before, so no score is cached.
There is no debounce. The peer, timed between the edits, is a bare tree-sitter parse of the file and a
Python walk of its tree.
"""

import random
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from typing import Any

from git import Git

from commands import check
from editor_client import Client
from inputs import CONDITION, Inputs, Scene
from realfix_model.java.source import decode
from realfix_model.java.tree import parse
from results import Results, Row
from timing import Time, median, percentile, seconds_of

_EDITS = {100: 100, 1_000: 1_000, 2_000: 100}  # by the file's lines
_ROUNDS_OF_REQUESTS = 9
_IDLE_SECONDS = 3
_PEER = "Parse and walk"


class _Edits:
    def __init__(self, text: str) -> None:
        lines = enumerate(text.split("\n"))
        self._places = [(number, found.end()) for number, line in lines if (found := CONDITION.match(line))]
        self._random = random.Random(0)
        self._undo: list[dict[str, Any]] = []
        self.line = 0  # of the latest, from 0

    def next(self, pattern: str) -> list[dict[str, Any]]:
        self.line, column = self._random.choice(self._places)
        condition = f"{pattern % self._random.randrange(10**9)} && "
        changes = [*self._undo, self._change(column, 0, condition)]
        self._undo = [self._change(column, len(condition), "")]
        return changes

    def _change(self, start: int, length: int, new: str) -> dict[str, Any]:
        ends = ({"line": self.line, "character": column} for column in (start, start + length))
        return {"range": dict(zip(("start", "end"), ends, strict=True)), "text": new}


def measure(inputs: Inputs) -> Results:
    for lines, count in _EDITS.items():
        scene = inputs.one_edit(lines)[0]
        text = decode(scene.files[0].read_bytes())
        start = time.perf_counter()
        with closing(Client(scene.files[0], text)) as client:
            first = Time(time.perf_counter() - start)
            edits = _Edits(text)
            times, walks, megabytes = [], [], []
            for _ in range(count):
                times.append(seconds_of(partial(client.edit, edits.next("size != %d"))))
                walks.append(seconds_of(partial(_parse_and_walk, text.encode())))
                megabytes.append(client.server.memory_info().rss / 2**20)
            peer = Time(median(walks))
            yield Row(f"A change to its diagnostics, {scene.name}", Time(median(times)), _PEER, peer)
            yield Row("The same, p95", Time(percentile(times, 95)), _PEER, peer)
            if count == max(_EDITS.values()):
                yield Row(
                    "Start to the first diagnostics", first, "A cold check", check(scene.folder).timed()
                )
                yield from _requests(client, edits, Git(scene.folder).diff("--cached") + "\n", peer)
                yield _at_rest(client, scene, megabytes)


def _requests(client: Client, edits: _Edits, patch: str, peer: Time) -> Iterator[Row]:
    times = defaultdict(list)
    for _ in range(_ROUNDS_OF_REQUESTS):
        client.edit(edits.next("size != %d && false"))  # a finding, to have something to accept
        line = edits.line
        document, place = {"textDocument": {"uri": client.uri}}, {"line": line, "character": 0}
        target = {"uri": client.uri, "line": line + 1}
        requests = {
            "codeLens": document,
            "hover": document | {"position": place},
            "codeAction": document
            | {"range": {"start": place, "end": place}, "context": {"diagnostics": []}},
        }
        commands: dict[str, list[object]] = {
            "assess": [target],
            "assessStaged": [client.uri],
            "assessText": [target, patch],
            "revert": [target],
            "accept": [target, "dead-condition", "timed"],
            "verdict": [target, True],
        }
        for name, params in requests.items():
            times[f"`{name}`"].append(seconds_of(partial(client.ask, f"textDocument/{name}", params)))
        for name, arguments in commands.items():
            command = f"realfix.{name}"
            times[f"`{command}`"].append(seconds_of(partial(client.command, command, *arguments)))
    return (Row(name, Time(median(seconds)), _PEER, peer) for name, seconds in times.items())


def _at_rest(client: Client, scene: Scene, megabytes: list[float]) -> str:
    busy = sum(client.server.cpu_times()[:2])
    time.sleep(_IDLE_SECONDS)
    idle = sum(client.server.cpu_times()[:2]) - busy
    half = len(megabytes) // 2
    return (
        f"With {scene.name}, the server peaks at {max(megabytes[:half]):.0f} MB in the first {half:,} edits "
        f"and {max(megabytes[half:]):.0f} MB in the next. Idle, it uses {1000 * idle:.0f} ms of CPU in "
        f"{_IDLE_SECONDS} s."
    )


def _parse_and_walk(data: bytes) -> None:
    stack = [parse(data)]
    while stack:
        stack.extend(stack.pop().children)
