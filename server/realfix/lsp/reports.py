"""Shows full reports, and records verdicts on the fixes in them."""

from functools import partial
from itertools import count
from typing import Any

from realfix.assess import assess
from realfix.changes.change import Change
from realfix.lsp.full_report import as_message, full_report
from realfix.lsp.pages import Share
from realfix.lsp.project import Project
from realfix.lsp.server import Server
from realfix.report import MemberRisk
from realfix.verdicts import record_verdict
from realfix_model.errors import RealfixError

_MOST_KEPT = 4


class Reports:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._projects = server.projects
        # A verdict is on the fix that a report showed, which may since have been edited or reverted.
        self._shown: dict[int, tuple[Project, list[MemberRisk]]] = {}
        self._ids = count(1)

    async def show(self, project: Project, title: str, share: Share, target: object = None) -> dict[str, Any]:
        job = partial(full_report, title, share, project.root.spelled, self._projects.scorer)
        number = next(self._ids)
        report = await self._projects.work(job) | {"id": number, "target": target}
        self._shown[number] = project, [fix.scored for fix in share.fixes if fix.scored]
        self._shown = dict(list(self._shown.items())[-_MOST_KEPT:])
        if not self._server.has_panel:
            self._server.tell(as_message(report))
        return report

    async def show_change(self, project: Project, title: str, change: Change) -> dict[str, Any]:
        report = await self._projects.work(partial(assess, change, self._projects.scorer))
        return await self.show(project, title, Share.whole(report))

    async def verdict(self, report_id: int, right: bool) -> bool:
        if report_id not in self._shown:
            raise RealfixError("that report is no longer known; assess the fix again")
        return await self.record(*self._shown[report_id], right)

    async def record(self, project: Project, members: list[MemberRisk], right: bool) -> bool:
        if not members:
            raise RealfixError("a verdict needs a change to production code")
        file = await self._projects.work(
            lambda: record_verdict(project.assessor.repository, members, right=right)
        )
        self._server.tell(f"recorded as {'right' if right else 'wrong'} in {file}")
        return True
