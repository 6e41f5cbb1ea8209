"""The open documents, and the repositories that they and the workspace folders bring along."""

import asyncio
import gc
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path
from typing import NamedTuple, TypeVar
from urllib.parse import unquote

from realfix.conventions import is_assessed
from realfix.lsp.assessor import EditorState
from realfix.lsp.documents import Document
from realfix.lsp.pages import Page
from realfix.lsp.project import Project
from realfix.lsp.roots import Root, path_of, real_path, root_of, roots_for
from realfix.lsp.watcher import Watcher
from realfix.scoring import Scorer
from realfix.settings import ModelSettings

T = TypeVar("T")

# Old syntax trees hang in cycles, and the collector cannot see the megabytes that each of them holds.
_ASSESSMENTS_A_COLLECTION = 100


class _Home(NamedTuple):
    root: Root
    path: str | None  # `None` for a patch


class Projects:
    """`assessed` hears of each new assessment, and of the empty one with which a project ends."""

    def __init__(self, settings: ModelSettings, assessed: Callable[[Project], None]) -> None:
        self.scorer = Scorer(settings)
        self.encoding = "utf-16"
        self.documents: dict[str, Document] = {}
        self._assessed = assessed
        self._homes: dict[str, _Home] = {}
        self._folder_roots: list[Root] = []
        self._projects: dict[Path, Project] = {}
        # One thread runs all git and all of the model, since neither serves two at once.
        self._worker = ThreadPoolExecutor(1)
        self._watcher: Watcher | None = None
        self._assessments = count(1)

    @property
    def all(self) -> list[Project]:
        return list(self._projects.values())

    def set_folders(self, folders: Iterable[Path]) -> None:
        self._folder_roots = [root for folder in folders for root in roots_for(folder)]
        self._homes = {uri: home for uri, text in self.documents.items() if (home := self._home_of(text))}
        self._settle()
        self._refresh_all()

    def set_model(self, settings: ModelSettings) -> None:
        if settings != self.scorer.settings:
            self.scorer = Scorer(settings)
            self._refresh_all()

    def put(self, document: Document, delay: float = 0) -> Project | None:
        """Takes in a document's new version, and says whose it is."""
        uri = document.uri
        self.documents[uri] = document
        # Asked again at each edit, for a folder that `git init` has since made a repository.
        if uri not in self._homes and (home := self._home_of(document)):
            self._homes[uri] = home
            self._settle()
        if project := self.holding(uri):
            project.refresh(delay)
        return project

    def remove(self, uri: str) -> None:
        if project := self.holding(uri):
            project.refresh()
        self.documents.pop(uri, None)
        self._homes.pop(uri, None)
        self._settle()

    def holding(self, uri: str) -> Project | None:
        home, path = self._homes.get(uri), path_of(uri)
        root = home.root if home else root_of(path) if path else None
        return self._projects.get(root.real) if root else None

    def path_in_repository(self, uri: str) -> str | None:
        """Of an open file that is assessed."""
        return self._homes[uri].path if uri in self._homes else None

    def texts(self, project: Project) -> dict[str, str]:
        return self._state_of(project).texts

    async def page(self, uri: str) -> Page | None:
        """What is current for a document. One that is not open has a page only if it has a staged change."""
        project = self.holding(uri)
        pages = (await project.current()).pages if project else {}
        spellings = (page for known, page in pages.items() if unquote(known) == unquote(uri))
        return pages.get(uri) or next(spellings, None)

    async def work(self, job: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._worker, job)

    def close(self) -> None:
        if self._watcher:
            self._watcher.stop()
        while self._projects:
            self._projects.popitem()[1].close()
        self._worker.shutdown()

    def _home_of(self, document: Document) -> _Home | None:
        file = path_of(document.uri)
        root = root_of(file) if file else None
        if document.is_patch:
            root = root or next(iter(self._folder_roots), None)
            return _Home(root, None) if root else None
        if file and root and is_assessed(path := real_path(file).relative_to(root.real).as_posix()):
            return _Home(root, path)
        return None

    def _settle(self) -> None:
        roots = [*self._folder_roots, *(home.root for home in self._homes.values())]
        for root in roots:
            if root.real not in self._projects:
                self._projects[root.real] = Project(root, self._worker, self._state_of, self._finished)
        for real in self._projects.keys() - {root.real for root in roots}:
            project = self._projects.pop(real)
            project.close()
            self._finished(project)

    def _refresh_all(self) -> None:
        for project in self.all:
            project.refresh()

    def _state_of(self, project: Project) -> EditorState:
        homes = [(self.documents[uri], home) for uri, home in self._homes.items()]
        mine = [(document, home.path) for document, home in homes if home.root.real == project.root.real]
        sources = {path: document for document, path in mine if path}
        patches = [document for document, path in mine if not path]
        return EditorState(project.git_stamp, self.scorer, self.encoding, sources, patches, project.probed)

    def _finished(self, project: Project) -> None:
        self._assessed(project)
        self._watch_git()
        if next(self._assessments) % _ASSESSMENTS_A_COLLECTION == 0:
            self._worker.submit(gc.collect)

    def _watch_git(self) -> None:
        folders = {folder for project in self.all for folder in project.git_state.folders()}
        if not (self._watcher and self._watcher.covers(folders)):
            loop = asyncio.get_running_loop()
            if self._watcher:
                loop.run_in_executor(None, self._watcher.stop)
            self._watcher = Watcher(folders, lambda: loop.call_soon_threadsafe(self._follow_git))

    def _follow_git(self) -> None:
        for project in self.all:
            project.follow_git()
        if self._projects:
            self._watch_git()
