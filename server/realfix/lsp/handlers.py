"""A thin handler for each message."""

from typing import Any

from lsprotocol import types

from realfix.conventions import is_assessed
from realfix.lsp.actions import code_actions
from realfix.lsp.commands import Commands
from realfix.lsp.documents import Document
from realfix.lsp.hover import hover
from realfix.lsp.lenses import lenses
from realfix.lsp.options import Options
from realfix.lsp.roots import path_of
from realfix.lsp.server import Server

_SECTION = "realfix"


def create_server(defaults: Options) -> Server:
    server = Server(defaults)
    synchronisation: dict[str, Any] = {
        types.TEXT_DOCUMENT_DID_OPEN: _did_open,
        types.TEXT_DOCUMENT_DID_CHANGE: _did_change,
        types.TEXT_DOCUMENT_DID_CLOSE: _did_close,
    }
    # pygls would keep its own copy of each text, and a future for each edit that it never lets go.
    for method in synchronisation:
        del server.protocol.fm.builtin_features[method]
    handlers: dict[str, Any] = synchronisation | {
        types.INITIALIZE: _initialize,
        types.INITIALIZED: _initialized,
        types.SHUTDOWN: _shutdown,
        types.WORKSPACE_DID_CHANGE_CONFIGURATION: _did_change_configuration,
        types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: _did_change_folders,
        types.TEXT_DOCUMENT_CODE_LENS: _code_lens,
        types.TEXT_DOCUMENT_HOVER: _hover,
    }
    for method, handler in handlers.items():
        server.feature(method)(handler)
    kinds = types.CodeActionOptions(code_action_kinds=[types.CodeActionKind.QuickFix])
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION, kinds)(code_actions)
    Commands(server).register()
    return server


def _initialize(server: Server, params: types.InitializeParams) -> None:
    encoding = server.workspace.position_encoding
    server.projects.encoding = types.PositionEncodingKind(encoding).value
    if server.workspace.root_uri and not params.workspace_folders:
        server.workspace.add_folder(types.WorkspaceFolder(server.workspace.root_uri, "root"))
    settings = params.initialization_options if isinstance(params.initialization_options, dict) else {}
    server.has_panel = settings.get("panel") is True
    server.came_with_settings = bool(settings)
    server.configure(settings.get(_SECTION, settings))


def _initialized(server: Server, params: types.InitializedParams) -> None:
    server.projects.set_folders(server.folders)
    server.send_overview()
    if not server.came_with_settings:
        _fetch_settings(server)


def _shutdown(server: Server, params: None) -> None:
    server.was_shut_down = True
    server.projects.close()


def _did_change_folders(server: Server, params: types.DidChangeWorkspaceFoldersParams) -> None:
    server.projects.set_folders(server.folders)


def _did_change_configuration(server: Server, params: types.DidChangeConfigurationParams) -> None:
    if isinstance(params.settings, dict) and _SECTION in params.settings:
        server.configure(params.settings[_SECTION])
    else:
        _fetch_settings(server)


def _fetch_settings(server: Server) -> None:
    if server.can("workspace.configuration"):
        wanted = types.ConfigurationParams([types.ConfigurationItem(section=_SECTION)])
        server.workspace_configuration(wanted, lambda sections: server.configure(sections[0]))


def _did_open(server: Server, params: types.DidOpenTextDocumentParams) -> None:
    item = params.text_document
    document = Document(item.uri, item.text, server.projects.encoding, item.version, item.language_id)
    path = path_of(item.uri)
    if not server.projects.put(document) and path and (document.is_patch or is_assessed(path.as_posix())):
        message = f"{path} is not in a git repository, so it is not assessed"
        # Beside a repository, such a file is mostly a library's source.
        if not server.projects.all and server.is_news("no repository", True):
            server.tell(message, types.MessageType.Warning)
        else:
            server.log(message)


def _did_change(server: Server, params: types.DidChangeTextDocumentParams) -> None:
    if document := server.projects.documents.get(params.text_document.uri):
        document = document.with_changes(params.content_changes, params.text_document.version)
        server.projects.put(document, server.options.debounce_ms / 1000)


def _did_close(server: Server, params: types.DidCloseTextDocumentParams) -> None:
    server.projects.remove(params.text_document.uri)


async def _code_lens(server: Server, params: types.CodeLensParams) -> list[types.CodeLens]:
    page = await server.projects.page(params.text_document.uri) if server.options.code_lens else None
    return lenses(page) if page else []


async def _hover(server: Server, params: types.HoverParams) -> types.Hover | None:
    page = await server.projects.page(params.text_document.uri)
    markdown = types.MarkupKind.Markdown in (server.can("text_document.hover.content_format") or ())
    return hover(page, params.position.line + 1, markdown) if page else None
