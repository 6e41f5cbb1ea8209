"""Makes suggestions on request, while the editor stays served. They are applied only by a second request."""

import asyncio
from contextlib import closing
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from realfix.assess import assess
from realfix.changes import from_git
from realfix.changes.repository import Repository
from realfix.lsp.edits import apply_edits, text_edits
from realfix.lsp.lookup import project_at
from realfix.lsp.offers import proposer_of, spot_at
from realfix.lsp.previews import Preview, ask_which
from realfix.lsp.probing import monitored, require_trust, unsaved
from realfix.lsp.server import Server
from realfix.lsp.targets import Target
from realfix.probe.processes import Cancelled, Monitor
from realfix.probe.settings import ProbeSettings
from realfix.suggest import wording
from realfix.suggest.candidates import Candidate, best, candidates_of, request_for
from realfix.suggest.process import GeneratorProcess
from realfix.suggest.proposing import Kind, Proposal, Proposer, Request, require_extra
from realfix.suggest.spots import Spot
from realfix.suggest.trials import tried
from realfix_model.errors import RealfixError

_SUGGESTIONS = 5
_IDLE_SECONDS = 15 * 60  # after which the generator gives its memory back


class Suggester:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._projects = server.projects
        self._process: GeneratorProcess | None = None
        self._ending: asyncio.TimerHandle | None = None
        self._busy = asyncio.Lock()
        self._preview: Preview | None = None
        self._ids = count(1)

    async def suggest(self, target: Target, kind: Kind, probing: bool) -> dict[str, Any] | None:
        require_extra()
        if probing:
            require_trust(self._server)
        if self._busy.locked():
            raise RealfixError("suggestions are already being made")
        async with self._busy, monitored(self._server, "realfix suggest") as monitor:
            try:
                preview = self._preview = await self._make(target, kind, probing, monitor)
            except Cancelled:
                return None
        if not self._server.has_panel and (place := await ask_which(self._server, preview)) is not None:
            await self.apply(preview.id, place)
        return preview.as_object()

    async def apply(self, preview_id: int, place: int) -> bool:
        preview = self._preview
        if not (preview and preview.id == preview_id and 0 <= place < len(preview.candidates)):
            raise RealfixError("that suggestion is no longer known; ask again")
        document = self._projects.documents.get(preview.uri)
        if not document or document.text != preview.text:
            raise RealfixError("the file has changed since these suggestions were made; ask again")
        edits = text_edits(document, document.text, preview.candidates[place].member.source.text)
        return await apply_edits(self._server, document, "Apply a suggestion", edits)

    async def _make(self, target: Target, kind: Kind, probing: bool, monitor: Monitor) -> Preview:
        projects, work = self._projects, self._projects.work
        project = await project_at(projects, target.uri)
        texts, spot = projects.texts(project), await spot_at(projects, target)
        if not spot:
            raise RealfixError(f"line {target.line} is not in a method of an open Java file")
        request = await work(partial(request_for, spot, kind, _SUGGESTIONS, probing))
        proposer = proposer_of(projects)
        proposals = await self._propose(proposer, request, monitor)
        # One at a time, so that what the user types meanwhile is assessed in between.
        waiting = candidates_of(spot, kind, proposals, partial(assess, scorer=projects.scorer))
        candidates = []
        while candidate := await work(lambda: next(waiting, None)):
            candidates.append(candidate)
        if probing:
            candidates = await asyncio.to_thread(
                _try, project.root.real, texts, spot, kind, candidates, monitor
            )
        if monitor.cancelled.is_set():
            raise Cancelled
        if not candidates:
            raise RealfixError(f"{wording.nothing(probing)} for `{spot.member.qualified_name}`")
        title, record = (
            wording.title(spot, kind),
            wording.record(kind, proposer.card.hit_rates.get(request.task)),
        )
        return Preview(
            next(self._ids),
            title,
            record,
            target.uri,
            spot.member.source.text,
            spot.start_of(kind),
            best(candidates, _SUGGESTIONS),
        )

    async def _propose(self, proposer: Proposer, request: Request, monitor: Monitor) -> list[Proposal]:
        if self._ending:
            self._ending.cancel()
        if self._process and not (self._process.is_running and self._process.proposer == proposer):
            self._process.end()
            self._process = None
        if self._process:
            monitor.announce("Making suggestions")
        else:
            monitor.announce("Loading the generator")
            self._process = GeneratorProcess(proposer)
        try:
            return await asyncio.to_thread(self._process.ask, request)
        except asyncio.CancelledError:  # its answer must not pass for that of the next request
            self._process.end()
            raise
        finally:
            self._ending = asyncio.get_running_loop().call_later(_IDLE_SECONDS, self._process.end)


def _try(
    root: Path, texts: dict[str, str], spot: Spot, kind: Kind, candidates: list[Candidate], monitor: Monitor
) -> list[Candidate]:
    with closing(Repository(root)) as repository:  # the project's own serves the worker thread alone
        change = from_git.staged(repository)
        settings = ProbeSettings.resolve(change, {})
        return tried(change, spot, kind, candidates, settings, monitor, unsaved(repository, texts))
