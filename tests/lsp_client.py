"""A plain LSP client, with no code for realfix, round the real `realfix serve`."""

import asyncio
import re

from lsprotocol import types
from pytest_lsp import make_test_lsp_client

from repos import BASKET, BUGGY, REALFIX

FAKE = BUGGY.replace("i < prices.length;", "i < prices.length && false;")
FAKE_LINE = 6
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
_PATIENCE = 60


class Editor:
    """Lines count from 1. A file is a path in `repo`, or an absolute one."""

    def __init__(self, repo, encoding="utf-16"):
        self.repo = repo
        self.encoding = encoding
        self.texts = {}
        self.versions = {}
        self.published = []
        self.overviews = []
        self.panel_messages = []
        self.client = make_test_lsp_client()
        # lsprotocol takes any code action that has a command for a bare `Command`.
        converter = self.client.protocol._converter
        converter.register_structure_hook(
            types.Command | types.CodeAction, lambda data, _: converter.structure(data, types.CodeAction)
        )
        handlers = self.client.protocol.fm.features
        handlers[types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS] = self.published.append
        handlers["realfix/overview"] = self.overviews.append
        handlers["realfix/message"] = lambda params: self.panel_messages.append(params.message)
        handlers[types.WORKSPACE_APPLY_EDIT] = lambda params: self.apply(params.edit)

    async def start(self, *flags, capabilities=None, env=None, cwd=None, command=REALFIX, **params):
        await self.client.start_io(*command, "serve", *flags, env=env, cwd=cwd)
        capabilities = capabilities or types.ClientCapabilities()
        capabilities.general = types.GeneralClientCapabilities(position_encodings=[self.encoding])
        params.setdefault("root_uri", self.repo.root.as_uri())
        await self.client.initialize_session(types.InitializeParams(capabilities, **params))

    async def stop(self):
        await self.client.shutdown_session()
        assert self.client._server.returncode == 0
        await self.client.stop()

    def uri(self, file=BASKET):
        return (self.repo.root / file).as_uri()

    def open(self, text=None, file=BASKET):
        uri = self.uri(file)
        self.texts[uri] = (self.repo.root / file).read_bytes().decode() if text is None else text
        self.versions[uri] = 1
        item = types.TextDocumentItem(uri, "java", 1, self.texts[uri])
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def type(self, text, file=BASKET):
        self.texts[self.uri(file)] = text
        self._send(self.uri(file), [types.TextDocumentContentChangeWholeDocument(text)])

    def close(self, file=BASKET):
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self._which(file)))

    def apply(self, edit):
        changes = edit.changes or {part.text_document.uri: part.edits for part in edit.document_changes}
        for uri, edits in changes.items():
            self.texts[uri] = applied(self.texts[uri], edits, self.encoding)
            self._send(
                uri, [types.TextDocumentContentChangePartial(e.range, e.new_text) for e in edits[::-1]]
            )
        return types.ApplyWorkspaceEditResult(True)

    def configure(self, **settings):
        params = types.DidChangeConfigurationParams({"realfix": settings})
        self.client.workspace_did_change_configuration(params)

    def text(self, file=BASKET):
        return self.texts[self.uri(file)]

    def diagnostics(self, file=BASKET):
        latest = [params.diagnostics for params in self.published if params.uri == self.uri(file)]
        return list(latest[-1]) if latest else []

    def marks(self, file=BASKET):
        return {(mark.code, mark.range.start.line + 1) for mark in self.diagnostics(file)}

    async def settled_marks(self, file=BASKET):
        """The server answers a request only after it has published for the present text."""
        await self.lenses(file)
        return self.marks(file)

    async def lenses(self, file=BASKET):
        lenses = await self.client.text_document_code_lens_async(types.CodeLensParams(self._which(file)))
        return {lens.range.start.line + 1: lens.command for lens in lenses}

    async def hover(self, line, file=BASKET):
        params = types.HoverParams(self._which(file), types.Position(line - 1, 0))
        hover = await self.client.text_document_hover_async(params)
        return hover and hover.contents.value

    async def actions(self, line, file=BASKET):
        cursor = types.Position(line - 1, 0)
        params = types.CodeActionParams(
            self._which(file), types.Range(cursor, cursor), types.CodeActionContext([])
        )
        return list(await self.client.text_document_code_action_async(params))

    async def choose(self, title, line, file=BASKET):
        (action,) = [action for action in await self.actions(line, file) if action.title.startswith(title)]
        if action.edit:
            return self.apply(action.edit)
        return await self.run(action.command.command, *action.command.arguments)

    async def run(self, command, *arguments):
        return await self.client.workspace_execute_command_async(
            types.ExecuteCommandParams(command, arguments)
        )

    @property
    def messages(self):
        return [params.message for params in self.client.messages]

    def _which(self, file):
        return types.TextDocumentIdentifier(self.uri(file))

    def _send(self, uri, changes):
        self.versions[uri] += 1
        which = types.VersionedTextDocumentIdentifier(self.versions[uri], uri)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(which, changes))


async def until(condition):
    """For what the server must do unasked."""
    async with asyncio.timeout(_PATIENCE):
        while not condition():
            await asyncio.sleep(0.02)


def applied(text, edits, encoding):
    codec, size = _CODECS[encoding]
    starts = [0, *(end.end() for end in re.finditer(r"\r\n|\r|\n", text))]

    def offset(position):
        return len(text[: starts[position.line]].encode(codec)) + position.character * size

    data = text.encode(codec)
    for edit in edits[::-1]:
        data = data[: offset(edit.range.start)] + edit.new_text.encode(codec) + data[offset(edit.range.end) :]
    return data.decode(codec)
