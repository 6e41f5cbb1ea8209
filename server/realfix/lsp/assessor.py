"""Assesses one repository as the editor shows it. Runs on the worker thread only, on snapshots."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from realfix.assess import assess
from realfix.changes.buffers import Baseline
from realfix.changes.change import Change
from realfix.changes.patch import PatchError, read_patch
from realfix.changes.repository import Repository, Unreadable
from realfix.lsp.documents import Document
from realfix.lsp.pages import Page, Share, following, shares_of
from realfix.lsp.probed import Probed
from realfix.lsp.roots import Root, path_of, real_path
from realfix.report import Finding, Report
from realfix.scoring import Scorer
from realfix_model.errors import RealfixError
from realfix_model.java.source import decode
from realfix_model.progress import Progress

UNREADABLE_PATCH = "unreadable-patch"
# With more staged files than this, a keystroke has only the open ones assessed again.
_MOST_FILES_A_KEYSTROKE = 40


@dataclass(frozen=True)
class EditorState:
    """What the editor has of a repository."""

    git_stamp: object
    scorer: Scorer
    encoding: str
    sources: dict[str, Document]  # by path
    patches: Sequence[Document]
    probed: Probed | None

    @property
    def texts(self) -> dict[str, str]:
        return {path: source.text for path, source in self.sources.items()}


@dataclass(frozen=True)
class Assessment:
    pages: dict[str, Page] = field(default_factory=dict)  # by URI
    overlaid: Sequence[str] = ()  # open files whose staged text is not the one that was assessed
    problem: str | None = None


class Assessor:
    def __init__(self, root: Root) -> None:
        self.root = root
        self._baseline: Baseline | None = None
        self._read_under: object = None
        self._staged_report: Report | None = None
        self._closed: dict[str, Page] = {}
        self._patches: dict[Document, Page] = {}
        self._probed: Probed | None = None

    @property
    def baseline(self) -> Baseline:
        assert self._baseline, "a project with a page has one"
        return self._baseline

    @property
    def repository(self) -> Repository:
        return self.baseline.repository

    def close(self) -> None:
        if self._baseline:
            self.repository.close()

    def assess(self, state: EditorState, progress: Progress) -> Assessment:
        if (conditions := (state.git_stamp, state.scorer)) != self._read_under:
            self._read_under = None
            self._read_git()
            self._read_under, self._staged_report, self._closed, self._patches = conditions, None, {}, {}
        self._patches = {
            patch: self._patches.get(patch) or self._patch_page(patch, state.scorer, progress)
            for patch in state.patches
        }
        change = self.baseline.with_texts(state.texts)
        pages = [*self._source_pages(change, state, progress), *self._patches.values()]
        overlaid = sorted(file.path for file in set(self.baseline.staged.files) - set(change.files))
        return Assessment({page.document.uri: page for page in pages}, overlaid)

    def _read_git(self) -> None:
        """Afresh, since what is at the root may have been deleted or cloned again."""
        self.close()
        repository = Repository(self.root.real)
        if repository.root != self.root.real:
            raise RealfixError(f"{self.root.spelled} is not the top of a git working tree")
        self._baseline = Baseline(repository)

    def _source_pages(self, change: Change, state: EditorState, progress: Progress) -> list[Page]:
        probed = state.probed if state.probed and state.probed.holds_for(change, state.texts) else None
        if probed is not self._probed:
            self._probed, self._closed = probed, {}
        if probed:
            change, report = probed.change(self.baseline), probed.report(self.baseline, state.scorer)
            shares, parsed = shares_of(report), set(report.files)
        else:
            shares, parsed = self._shares(change, state, progress)
        texts = {file.path: file.after for file in change.files}
        self._closed = {
            path: self._closed.get(path) or self._saved_page(path, texts.get(path), state.encoding)
            for path in progress([path for path in shares if path not in state.sources], "Placing")
        }
        blank = self._closed | {
            path: Page(source, self.root.spelled) for path, source in state.sources.items()
        }
        return [
            replace(page, share=shares.get(path) or Share(), parsed=path in parsed)
            for path, page in blank.items()
        ]

    def _shares(
        self, change: Change, state: EditorState, progress: Progress
    ) -> tuple[dict[str, Share], set[str]]:
        """Also the paths that were parsed."""
        staged = self.baseline.staged
        if len(staged.files) <= _MOST_FILES_A_KEYSTROKE:
            report = assess(change, state.scorer, progress)
            return shares_of(report), set(report.files)
        whole = self._staged_report = self._staged_report or assess(staged, state.scorer, progress)
        edited = set(state.sources) - {file.path for file in set(staged.files) & set(change.files)}
        opened = replace(change, files=[file for file in change.files if file.path in state.sources])
        live = assess(opened, state.scorer, progress)
        shares = {path: share for path, share in shares_of(whole).items() if path not in edited}
        shares |= {path: share for path, share in shares_of(live).items() if path in edited}
        return shares, (set(whole.files) - edited) | set(live.files)

    def _saved_page(self, path: str, assessed: str | None, encoding: str) -> Page:
        """An empty page for a file that is not open. Its saved text may have moved on from `assessed`."""
        try:
            saved = decode(self.repository.saved_file(path))
        except Unreadable:
            saved = assessed or ""
        document = Document((self.root.spelled / path).as_uri(), saved, encoding)
        return Page(document, self.root.spelled, place=following(assessed or saved, saved))

    def _patch_page(self, document: Document, scorer: Scorer, progress: Progress) -> Page:
        try:
            patch = read_patch(document.text, self.repository, _folder_of(document))
            share = Share.whole(assess(patch.change, scorer, progress))
        except RealfixError as error:
            line = error.line if isinstance(error, PatchError) else 1
            findings = [Finding(UNREADABLE_PATCH, "warning", "", line, line, str(error))] if line else []
            return Page(document, self.root.spelled, Share(findings=findings))
        return Page(document, self.root.spelled, share, patch.line_of, parsed=not share.skipped)


def _folder_of(document: Document) -> Path | None:
    path = path_of(document.uri)
    return real_path(path).parent if path else None
