"""The server's state, and all that it tells the client unasked."""

from importlib.metadata import version
from json import JSONDecodeError
from operator import attrgetter
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.exceptions import FeatureRequestError, JsonRpcParseError
from pygls.lsp.server import LanguageServer

from realfix.formats.text import printable
from realfix.lsp.diagnostics import diagnostics
from realfix.lsp.options import Options
from realfix.lsp.overview import overview
from realfix.lsp.pages import Page
from realfix.lsp.project import Project
from realfix.lsp.projects import Projects
from realfix.lsp.roots import path_of
from realfix.lsp.wire import Protocol
from realfix_model.errors import RealfixError

_Published = tuple[int | None, list[types.Diagnostic]]


class Server(LanguageServer):
    protocol: Protocol

    def __init__(self, defaults: Options) -> None:
        super().__init__("realfix", version("realfix"), protocol_cls=Protocol)
        self.options = self._defaults = defaults
        self.projects = Projects(defaults.model_settings, self._publish)
        self.was_shut_down = False
        self.came_with_settings = False
        # Whether the client is the VS Code extension, or another that shows reports and messages itself.
        self.has_panel = False
        self._published: dict[Project, dict[str, _Published]] = {}
        self._told: dict[object, object] = {}
        self._failing: set[Project] = set()

    def report_server_error(self, error: Exception, source: object) -> None:
        if isinstance(error, JSONDecodeError | UnicodeDecodeError | RecursionError):
            self.protocol.refuse(JsonRpcParseError(f"the message is not JSON: {error}"))
        elif source is not FeatureRequestError and self.is_news("error", str(error)):  # that has its answer
            self.tell(printable(str(error)), types.MessageType.Error)

    def can(self, capability: str) -> Any:
        """A capability of the client by its dotted name, or `None`."""
        try:
            return attrgetter(capability)(self.client_capabilities)
        except AttributeError:
            return None

    @property
    def folders(self) -> list[Path]:
        uris = [folder.uri for folder in self.workspace.folders.values()]
        return [path for uri in uris if (path := path_of(uri))]

    def configure(self, settings: object) -> None:
        if not isinstance(settings, dict):
            return
        try:
            options = self._defaults.overridden_by(settings, next(iter(self.folders), None))
            self.projects.set_model(options.model_settings)
        except RealfixError as error:
            if self.is_news("settings", str(error)):
                self.tell(str(error), types.MessageType.Error)
            return
        self._told.pop("settings", None)
        if options != self.options:
            self.options = options
            self._failing.clear()
            self._refresh_lenses()

    def tell(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        params = types.ShowMessageParams(kind, f"realfix: {message}")
        if self.has_panel:  # VS Code would turn parts of a window/showMessage into links
            self.protocol.notify("realfix/message", params)
        else:
            self.window_show_message(params)

    def log(self, message: str) -> None:
        self.window_log_message(types.LogMessageParams(types.MessageType.Info, printable(message)))

    def is_news(self, topic: object, content: object) -> bool:
        last, self._told[topic] = self._told.get(topic), content
        return last != content

    def send_overview(self) -> None:
        content = overview(self.projects.all)
        if self.is_news("skipped", content["skipped"]):
            for skipped in content["skipped"]:
                self.log(f"Not assessed: {skipped['path']}: {skipped['reason']}")
        if self.is_news("overview", content) and self.has_panel:
            self.protocol.notify("realfix/overview", content)

    def _publish(self, project: Project) -> None:
        assessment = project.assessment
        self._publish_diagnostics(project, assessment.pages)
        if not assessment.problem:
            self._failing.discard(project)
        elif project not in self._failing:  # once, and not at each keystroke
            self._failing.add(project)
            self.tell(printable(assessment.problem), types.MessageType.Error)
        self.send_overview()
        # A client asks again for the file that it edits, but knows nothing of git, the model or other files.
        stamps = [project.git_stamp for project in self.projects.all]
        counts = [len(marks) for files in self._published.values() for _, marks in files.values() if marks]
        if self.is_news("lenses", (stamps, self.projects.scorer, sorted(counts))):
            self._refresh_lenses()

    def _publish_diagnostics(self, project: Project, pages: dict[str, Page]) -> None:
        old = self._published.pop(project, {})
        new = {
            uri: (page.document.version, diagnostics(page))
            for uri, page in pages.items()
            if page.share.findings or page.document.version is not None
        }
        # Clearing comes first: a client may take two spellings of a URI for one.
        gone: dict[str, _Published] = {uri: (None, []) for uri in old if uri not in new}
        for uri, (number, marks) in (gone | new).items():
            if old.get(uri) != (number, marks):
                self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, marks, number))
        if new:
            self._published[project] = new

    def _refresh_lenses(self) -> None:
        if self.can("workspace.code_lens.refresh_support"):
            self.workspace_code_lens_refresh(None)
