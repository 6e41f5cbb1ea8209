"""Runs a probe on a thread of its own, with progress that the user can cancel."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, closing
from pathlib import Path
from uuid import uuid4

from lsprotocol import types

from realfix.changes import from_git
from realfix.changes.buffers import spelled_as
from realfix.changes.repository import Repository
from realfix.formats.text import printable
from realfix.lsp.probed import Probed, saved_text
from realfix.lsp.server import Server
from realfix.probe.processes import Cancelled, Monitor
from realfix.probe.run import probe
from realfix.probe.settings import ProbeSettings
from realfix.suggest.mutating import mutator_for
from realfix_model.errors import RealfixError


def require_trust(server: Server) -> None:
    if not server.options.trusted:
        raise RealfixError("a probe runs the project's code, so it needs a trusted workspace")


async def run_probe(server: Server, root: Path, opened: Mapping[str, str]) -> Probed | None:
    """`None` if it was cancelled."""
    async with monitored(server, "realfix probe") as monitor:
        try:
            return await asyncio.to_thread(_probe, root, opened, monitor)
        except Cancelled:
            return None


def _probe(root: Path, opened: Mapping[str, str], monitor: Monitor) -> Probed:
    with closing(Repository(root)) as repository:
        change = from_git.staged(repository)
        settings = ProbeSettings.resolve(change, {})
        with mutator_for(settings) as mutator:
            observations = probe(change, settings, monitor, unsaved(repository, opened), mutator)
    return Probed(change.base, {**observations.texts, **opened}, observations)


def unsaved(repository: Repository, opened: Mapping[str, str]) -> dict[str, str]:
    """A file that is as it was saved keeps its own bytes, whatever their encoding."""
    saved = {path: saved_text(repository, path) for path in opened}
    return {path: text for path, text in opened.items() if spelled_as(saved[path], text) != saved[path]}


@asynccontextmanager
async def monitored(server: Server, title: str) -> AsyncIterator[Monitor]:
    loop, progress, token = asyncio.get_running_loop(), server.work_done_progress, str(uuid4())

    def show(step: str) -> None:
        server.log(step)
        if token in progress.tokens:
            # VS Code would make a link of `[text](command:...)` in a file's name.
            message = printable(step).replace("](", "] (")
            progress.report(token, types.WorkDoneProgressReport(message=message))

    def announce(step: str) -> None:
        loop.call_soon_threadsafe(show, step)

    monitor = Monitor(announce)
    if server.can("window.work_done_progress"):
        await progress.create_async(token)
        progress.begin(token, types.WorkDoneProgressBegin(title, cancellable=True))
        progress.tokens[token].add_done_callback(lambda _: monitor.cancelled.set())
    try:
        yield monitor
    finally:  # also where the request was cancelled, or the server is ending
        monitor.cancelled.set()
        if token in progress.tokens:
            progress.end(token, types.WorkDoneProgressEnd())
