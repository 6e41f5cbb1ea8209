"""What the server does with a message that breaks the protocol: it answers, and reads on.

pygls alone leaves such a request unanswered, and after one wrong length it never finds a header again.
"""

import re
from io import BufferedReader
from typing import Any

from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams, JsonRpcInvalidRequest
from pygls.protocol import LanguageServerProtocol

# A body has no line end, so what is left of one comes before the next header.
_LENGTH = re.compile(rb"content-length: *(\d+) *\r?\n\Z", re.IGNORECASE)
_MOST_DIGITS = 8  # no editor sends more, and waiting for it would never end


class Input(BufferedReader):
    def readline(self, size: int | None = -1, /) -> bytes:
        line = super().readline(size)
        if not (length := _LENGTH.search(line)):
            return line
        return b"Content-Length: %b\r\n" % (length[1] if len(length[1]) <= _MOST_DIGITS else b"0")


class Protocol(LanguageServerProtocol):
    def structure_message(self, data: dict[str, Any]) -> Any:
        """Called for each object of a message, innermost first."""
        if "jsonrpc" in data and "method" in data:
            data.setdefault("params", None)  # optional, but not to pygls
        try:
            return super().structure_message(data)
        except JsonRpcException:
            return data

    def handle_message(self, message: Any) -> None:
        if getattr(message, "jsonrpc", None) == self.VERSION:
            super().handle_message(message)
            return
        fields = message if isinstance(message, dict) else {"id": getattr(message, "id", None)}
        method = fields.get("method")
        if "result" in fields or "error" in fields:  # an answer gets none
            return
        if fields.get("jsonrpc") != self.VERSION or not isinstance(method, str):
            self.refuse(JsonRpcInvalidRequest("this is no JSON-RPC 2.0 request"), fields.get("id"))
        elif "id" in fields:
            self.refuse(JsonRpcInvalidParams(f"these are not the parameters of {method}"), fields["id"])
        else:
            raise JsonRpcInvalidParams(f"{method} was ignored, since its parameters are not valid")

    def refuse(self, error: JsonRpcException, request_id: object = None) -> None:
        known_id = request_id if isinstance(request_id, int | str) else None
        cause = {"code": error.code, "message": error.message}
        self._send_data({"jsonrpc": self.VERSION, "id": known_id, "error": cause})
