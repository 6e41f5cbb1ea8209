"""An LSP client that does as little as it can, so that the time is the server's."""

import json
import subprocess
from itertools import count
from pathlib import Path
from typing import Any

import psutil

from commands import REALFIX
from timing import CannotMeasure

_AS_VS_CODE = {
    "capabilities": {"workspace": {"applyEdit": True}},
    "initializationOptions": {"debounceMs": 0, "panel": True},
}
_WARNING = 2


class Client:
    """Starts a server, and waits for the diagnostics of one open file."""

    def __init__(self, file: Path, text: str) -> None:
        self.server = psutil.Popen([*REALFIX, "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.uri = file.as_uri()
        self._version = 1
        self._ids = count(1)
        self.ask("initialize", _AS_VS_CODE)
        self._send(method="initialized", params={})
        document = {"uri": self.uri, "languageId": "java", "version": 1, "text": text}
        self._send(method="textDocument/didOpen", params={"textDocument": document})
        self._await_diagnostics()

    def edit(self, changes: list[dict[str, Any]]) -> None:
        self._version += 1
        document = {"uri": self.uri, "version": self._version}
        self._send(
            method="textDocument/didChange", params={"textDocument": document, "contentChanges": changes}
        )
        self._await_diagnostics()

    def ask(self, method: str, params: object) -> Any:
        number = next(self._ids)
        self._send(id=number, method=method, params=params)
        while "method" in (message := self._receive()) or message["id"] != number:
            pass
        if not message.get("result"):
            raise CannotMeasure(f"the server had no answer to {method}: {message}")
        return message["result"]

    def command(self, name: str, *arguments: object) -> Any:
        return self.ask("workspace/executeCommand", {"command": name, "arguments": arguments})

    def close(self) -> None:
        self.server.communicate()

    def _await_diagnostics(self) -> None:
        while self._receive().get("params", {}).get("version") != self._version:
            pass

    def _send(self, **message: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.server.stdin.flush()

    def _receive(self) -> Any:
        if not (header := self.server.stdout.readline()):
            raise CannotMeasure("the server ended")
        while self.server.stdout.readline().strip():
            pass
        message = json.loads(self.server.stdout.read(int(header.split(b":")[1])))
        if message.get("method") == "realfix/message" and message["params"]["type"] <= _WARNING:
            raise CannotMeasure(message["params"]["message"])
        if (
            message.get("method") == "workspace/applyEdit"
        ):  # the text stays, so that the request can be repeated
            self._send(id=message["id"], result={"applied": True})
        return message
