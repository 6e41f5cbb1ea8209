"""Keeps one repository's assessment current. Lives on the event loop, and sends the work to the worker."""

import asyncio
import logging
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import suppress
from typing import TypeVar

from realfix.lsp.assessor import Assessment, Assessor, EditorState
from realfix.lsp.probed import Probed
from realfix.lsp.roots import Root
from realfix.lsp.watcher import GitState
from realfix_model.errors import RealfixError

T = TypeVar("T")

_log = logging.getLogger(__name__)


class _Stale(BaseException):
    """Unwinds work whose input has changed. No handler of errors on the way may take it for one."""


class Project:
    def __init__(
        self,
        root: Root,
        worker: Executor,
        state_of: Callable[["Project"], EditorState],
        assessed: Callable[["Project"], None],
    ) -> None:
        self.root = root
        self.assessor = Assessor(root)
        self.git_state = GitState(root.real)
        self.assessment = Assessment()
        self.git_stamp: object = None
        self.probed: Probed | None = None
        self._worker = worker
        self._state_of = state_of
        self._assessed = assessed
        self._run: asyncio.Task[None] | None = None
        self._generation = 0
        self._awaited = asyncio.Event()

    def refresh(self, delay: float = 0) -> None:
        """Drops the work under way, and starts again after `delay` seconds without another call."""
        self._cancel()
        self._awaited.clear()
        self._run = asyncio.create_task(self._assess_after(delay))

    def follow_git(self) -> None:
        if self._run and self.git_state.stamp() != self.git_stamp:
            self.refresh()

    async def current(self) -> Assessment:
        """The assessment of the editor's texts and of git as they are now."""
        if self.assessment.problem and self._run and self._run.done():
            self.refresh()  # the user may have mended it where no watch sees, as in git's settings
        self.follow_git()
        while self._run and not self._run.done():
            self._awaited.set()
            await asyncio.wait([self._run])
        return self.assessment

    def close(self) -> None:
        self._cancel()
        self.assessment = Assessment()
        self._worker.submit(self.assessor.close)

    def _cancel(self) -> None:
        self._generation += 1
        if self._run:
            self._run.cancel()

    async def _assess_after(self, delay: float) -> None:
        if delay > 0:
            with suppress(TimeoutError):
                async with asyncio.timeout(delay):
                    await self._awaited.wait()
        try:
            self.assessment = await self._assess()
        except RealfixError as error:
            self.assessment = Assessment(problem=str(error))
        except Exception as error:
            _log.exception("Assessing %s failed", self.root.spelled)
            self.assessment = Assessment(problem=f"internal error: {error!r}")
        self._assessed(self)

    async def _assess(self) -> Assessment:
        generation = self._generation

        def while_current(items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
            for item in items:
                if generation != self._generation:
                    raise _Stale
                yield item

        self.git_stamp = self.git_state.stamp()
        return await asyncio.get_running_loop().run_in_executor(
            self._worker, self.assessor.assess, self._state_of(self), while_current
        )
