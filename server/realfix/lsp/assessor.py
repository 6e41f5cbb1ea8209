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
from realfix.lsp.watcher import GitState
from realfix.report import Finding, Report
from realfix.scoring import Scorer
from realfix_model.errors import RealfixError
from realfix_model.java.source import decode
from realfix_model.progress import Progress

UNREADABLE_PATCH = "unreadable-patch"
# With more staged files than this, a keystroke has only the open ones assessed again.
_MOST_FILES_A_KEYSTROKE = 40


@dataclass(frozen=True)
class Snapshot:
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
        self.repository = Repository(root.real)
        if self.repository.root != root.real:
            raise RealfixError(f"git does not take {root.spelled} for the top of a working tree")
        self.git_state = GitState(self.repository)
        self._read_under: object = None
        self._staged_report: Report | None = None
        self._closed: dict[str, Page] = {}
        self._patches: dict[Document, Page] = {}
        self._probed: Probed | None = None

    def assess(self, snapshot: Snapshot, progress: Progress) -> Assessment:
        if (conditions := (snapshot.git_stamp, snapshot.scorer)) != self._read_under:
            self.baseline = Baseline(self.repository)
            self._read_under, self._staged_report, self._closed, self._patches = conditions, None, {}, {}
        self._patches = {
            patch: self._patches.get(patch) or self._patch_page(patch, snapshot.scorer, progress)
            for patch in snapshot.patches
        }
        change = self.baseline.with_texts(snapshot.texts)
        pages = [*self._source_pages(change, snapshot, progress), *self._patches.values()]
        overlaid = sorted(file.path for file in set(self.baseline.staged.files) - set(change.files))
        return Assessment({page.document.uri: page for page in pages}, overlaid)

    def _source_pages(self, change: Change, snapshot: Snapshot, progress: Progress) -> list[Page]:
        probed = (
            snapshot.probed if snapshot.probed and snapshot.probed.holds_for(change, snapshot.texts) else None
        )
        if probed is not self._probed:
            self._probed, self._closed = probed, {}
        if probed:
            change, report = probed.change(self.baseline), probed.report(self.baseline, snapshot.scorer)
            shares, parsed = shares_of(report), set(report.files)
        else:
            shares, parsed = self._shares(change, snapshot, progress)
        texts = {file.path: file.after for file in change.files}
        self._closed = {
            path: self._closed.get(path) or self._saved_page(path, texts.get(path), snapshot.encoding)
            for path in progress([path for path in shares if path not in snapshot.sources], "Placing")
        }
        blank = self._closed | {
            path: Page(source, self.root.spelled) for path, source in snapshot.sources.items()
        }
        return [
            replace(page, share=shares.get(path) or Share(), parsed=path in parsed)
            for path, page in blank.items()
        ]

    def _shares(
        self, change: Change, snapshot: Snapshot, progress: Progress
    ) -> tuple[dict[str, Share], set[str]]:
        """Also the paths that were parsed."""
        staged = self.baseline.staged
        if len(staged.files) <= _MOST_FILES_A_KEYSTROKE:
            report = assess(change, snapshot.scorer, progress)
            return shares_of(report), set(report.files)
        whole = self._staged_report = self._staged_report or assess(staged, snapshot.scorer, progress)
        edited = set(snapshot.sources) - {file.path for file in set(staged.files) & set(change.files)}
        opened = replace(change, files=[file for file in change.files if file.path in snapshot.sources])
        live = assess(opened, snapshot.scorer, progress)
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
