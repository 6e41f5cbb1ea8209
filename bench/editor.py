"""Measures the language server on a committed Java file: `python bench/editor.py FILE`. Writes nothing.

Each edit undoes the last one and gives a random `if` a condition never seen before, so no score is cached.
The peer, timed between the edits, is a bare tree-sitter parse of the file and a Python walk of its tree.
"""

import json
import random
import re
import statistics
import subprocess
import sys
import time
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import psutil
from tqdm import tqdm

from realfix_model.java.source import decode
from realfix_model.java.tree import parse


class Client:
    """As little as will do, so that the time is the server's."""

    def __init__(self, file: Path, text: str) -> None:
        command = [sys.executable, "-P", "-m", "realfix", "serve"]
        self.server = psutil.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.uri = file.as_uri()
        self.version = 1
        self.send("initialize", {"capabilities": {}, "initializationOptions": {"debounceMs": 0}}, id=1)
        self.receive()
        self.send("initialized", {})
        document = {"uri": self.uri, "languageId": "java", "version": 1, "text": text}
        self.send("textDocument/didOpen", {"textDocument": document})
        self.await_diagnostics()

    def edit(self, changes: list[dict[str, Any]]) -> None:
        self.version += 1
        document = {"uri": self.uri, "version": self.version}
        self.send("textDocument/didChange", {"textDocument": document, "contentChanges": changes})
        self.await_diagnostics()

    def changed_members(self) -> int:
        self.send("textDocument/codeLens", {"textDocument": {"uri": self.uri}}, id=2)
        return len(next(message for message in iter(self.receive, None) if "result" in message)["result"])

    def cpu_seconds(self) -> float:
        return float(sum(self.server.cpu_times()[:2]))

    def await_diagnostics(self) -> None:
        for message in iter(self.receive, None):
            if message["method"] == "window/showMessage":
                sys.exit(message["params"]["message"])
            if message["params"].get("version") == self.version:
                return

    def send(self, method: str, params: object, **request: int) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **request}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.server.stdin.flush()

    def receive(self) -> Any:
        length = int(self.server.stdout.readline().split(b":")[1])
        while self.server.stdout.readline().strip():
            pass
        return json.loads(self.server.stdout.read(length))


def edits(text: str, count: int) -> Iterator[list[dict[str, Any]]]:
    def change(line: int, start: int, length: int, new: str) -> dict[str, Any]:
        ends = ({"line": line, "character": column} for column in (start, start + length))
        return {"range": dict(zip(("start", "end"), ends, strict=True)), "text": new}

    lines = enumerate(text.split("\n"))
    places = [(number, found.end()) for number, line in lines if (found := re.match(r"\s*if \(", line))]
    choose = random.Random(0).choice
    undo: list[dict[str, Any]] = []
    for number in range(count):
        place, condition = choose(places), f"size != {number} && "
        yield [*undo, change(*place, 0, condition)]
        undo = [change(*place, len(condition), "")]


def parse_and_walk(data: bytes) -> None:
    stack = [parse(data)]
    while stack:
        stack.extend(stack.pop().children)


def p95(seconds: list[float]) -> float:
    return statistics.quantiles(seconds, n=20)[-1]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="a production file of about 1,000 lines, in a git clone")
    parser.add_argument("--edits", type=int, default=10_000)
    parser.add_argument("--idle-seconds", type=int, default=60)
    options = parser.parse_args()
    text = decode(options.file.read_bytes())
    data = text.encode()
    client = Client(options.file.resolve(), text)
    ours, peer, megabytes = [], [], []
    started = client.cpu_seconds()
    for number, changes in enumerate(tqdm(edits(text, options.edits), total=options.edits, disable=None), 1):
        start = time.perf_counter()
        client.edit(changes)
        published = time.perf_counter()
        parse_and_walk(data)
        ours.append(published - start)
        peer.append(time.perf_counter() - published)
        if number % max(1, options.edits // 10) == 0:
            megabytes.append(client.server.memory_info().rss / 2**20)
    if client.changed_members() != 1:
        sys.exit("the server did not find the edit")
    busy = client.cpu_seconds()
    time.sleep(options.idle_seconds)
    idle = client.cpu_seconds() - busy
    client.server.communicate()

    print(f"{options.file.name}, {text.count(chr(10)):,} lines, {options.edits:,} edits")
    for name, seconds in (("change to diagnostics", ours), ("parse and walk", peer)):
        print(f"{name}: median {1000 * statistics.median(seconds):.1f} ms, p95 {1000 * p95(seconds):.1f} ms")
    print(f"our p95 over the peer's median: {p95(ours) / statistics.median(peer):.1f} (target: at most 10)")
    print(f"server CPU for an edit, on average: {1000 * (busy - started) / options.edits:.1f} ms")
    print("resident MB after each tenth of the edits:", *(f"{size:.0f}" for size in megabytes))
    print(f"CPU in {options.idle_seconds} idle seconds: {1000 * idle:.0f} ms")


if __name__ == "__main__":
    main()
