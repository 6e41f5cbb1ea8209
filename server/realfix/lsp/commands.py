"""What the commands do. Each works in any client: the server shows the answer or applies the edit itself."""

from collections.abc import Awaitable, Callable
from dataclasses import asdict
from functools import partial, wraps
from itertools import count
from typing import Any

from lsprotocol import types

from realfix.assess import assess
from realfix.changes import from_git
from realfix.changes.change import Change
from realfix.changes.pasted import pasted_change
from realfix.changes.patch import PatchError, read_patch
from realfix.changes.repository import Repository
from realfix.formats.text import printable
from realfix.lsp import targets
from realfix.lsp.edits import accept_edit, can_be_accepted, revert_edits, workspace_edit
from realfix.lsp.full_report import as_message, full_report
from realfix.lsp.pages import Fix, Page, Share
from realfix.lsp.project import Project
from realfix.lsp.server import Server
from realfix.lsp.targets import Target
from realfix.report import MemberRisk
from realfix.verdicts import record_verdict
from realfix_model.errors import RealfixError

_MOST_REPORTS_KEPT = 4


class Commands:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._projects = server.projects
        # A verdict is on the fix that a report showed, which may since have been edited or reverted.
        self._shown: dict[int, tuple[Repository, list[MemberRisk]]] = {}
        self._report_ids = count(1)
        self._probing = False

    def register(self) -> None:
        for name, command in (
            (targets.ASSESS, self.assess),
            (targets.ASSESS_STAGED, self.assess_staged),
            (targets.ASSESS_TEXT, self.assess_text),
            (targets.PROBE, self.probe),
            (targets.REVERT, self.revert),
            (targets.ACCEPT, self.accept),
            (targets.VERDICT, self.verdict),
            (targets.REPORT_VERDICT, self.report_verdict),
        ):
            self._server.command(name)(self._telling_errors(command))

    async def assess(self, target: Target) -> dict[str, Any]:
        project, page = await self._page(target)
        if fix := target.fix_in(page):
            place = asdict(Target.of(page, fix)) if not page.document.is_patch else None
            return await self._show(project, fix.name, Share([fix], fix.findings), place)
        findings = page.findings_at(target.line, target.line)
        if not (findings or page.share.skipped):
            raise _no_fix(target)
        return await self._show(project, f"Line {target.line}", Share([], findings, page.share.skipped))

    async def assess_staged(self, uri: str) -> dict[str, Any]:
        """`uri` is that of anything in the repository."""
        project = await self._project(uri)
        change = await self._projects.work(partial(from_git.staged, _repository(project)))
        if not (change.files or change.skipped):
            raise RealfixError("no Java changes are staged")
        return await self._show_change(project, "Staged changes", change)

    async def assess_text(self, target: Target, text: str) -> dict[str, Any]:
        """Assesses a diff, or methods for the file at `target`, and changes nothing."""
        project = await self._project(target.uri)
        try:
            patch = await self._projects.work(partial(read_patch, text, _repository(project), None))
            return await self._show_change(project, "Copied diff", patch.change)
        except PatchError as error:
            if error.line:
                raise
        assessor, path = project.assessor, self._projects.path_in_repository(target.uri)
        if not (assessor and path):
            raise RealfixError("the copied text is no diff; to assess a method, open the file that it is for")
        shown = self._projects.documents[target.uri].text
        change = await self._projects.work(
            lambda: pasted_change(assessor.baseline, path, shown, text, target.line)
        )
        if not change.files:
            raise RealfixError("the copied code is the same as in HEAD")
        return await self._show_change(project, "Copied code", change)

    async def probe(self, uri: str) -> dict[str, Any] | None:
        """Runs the tests of the repository that holds `uri`, on its saved files and open texts."""
        from realfix.lsp.probing import run_probe

        if not self._server.options.trusted:
            raise RealfixError("a probe runs the project's code, so it needs a trusted workspace")
        project = await self._project(uri)
        if self._probing:
            raise RealfixError("a probe is already running")
        self._probing = True
        try:
            probed = await run_probe(self._server, project.root.real, self._projects.texts(project))
        finally:
            self._probing = False
        assessor = project.assessor
        if not (probed and assessor and project in self._projects.all):
            return None
        if not probed.observations.texts:
            raise RealfixError("no code, test or build file differs from HEAD")
        project.probed = probed
        project.refresh()
        await project.current()
        report = await self._projects.work(lambda: probed.report(assessor.baseline, self._projects.scorer))
        return await self._show(project, "Probe", Share.whole(report))

    async def revert(self, target: Target) -> bool:
        _, page, fix = await self._fix(target)
        return await self._apply(page, f"Revert {fix.name}", partial(revert_edits, page.document, fix.change))

    async def accept(self, target: Target, rule: str, reason: str) -> bool:
        _, page = await self._page(target)
        findings = [found for found in page.findings_at(target.line, target.line) if found.rule == rule]
        if not (findings and can_be_accepted(findings[-1])):
            raise RealfixError(f"line {target.line} has no `{rule}` finding to accept")
        if not reason.strip():
            raise RealfixError("a finding is accepted only with a reason")
        return await self._apply(
            page, f"Accept {rule}", lambda: [accept_edit(page.document, findings[-1], reason)]
        )

    async def verdict(self, target: Target, right: bool) -> bool:
        project, _, fix = await self._fix(target)
        return await self._record(_repository(project), [fix.scored] if fix.scored else [], right)

    async def report_verdict(self, report_id: int, right: bool) -> bool:
        if report_id not in self._shown:
            raise RealfixError("that report is no longer known; assess the fix again")
        return await self._record(*self._shown[report_id], right)

    def _telling_errors(self, command: Callable[..., Awaitable[object]]) -> Callable[..., Awaitable[object]]:
        @wraps(command)
        async def told(*arguments: object) -> object:
            try:
                return await command(*arguments)
            except (RealfixError, OSError) as error:
                self._server.tell(printable(str(error)), types.MessageType.Warning)
                return None

        return told

    async def _project(self, uri: str) -> Project:
        project = self._projects.holding(uri)
        if not project:
            raise RealfixError("this file is not in a git repository, so there is nothing to compare it with")
        if problem := (await project.current()).problem:
            raise RealfixError(problem)
        return project

    async def _page(self, target: Target) -> tuple[Project, Page]:
        project = await self._project(target.uri)
        if page := await self._projects.page(target.uri):
            return project, page
        raise _no_fix(target)

    async def _fix(self, target: Target) -> tuple[Project, Page, Fix]:
        project, page = await self._page(target)
        if fix := target.fix_in(page):
            return project, page, fix
        raise _no_fix(target)

    async def _show_change(self, project: Project, title: str, change: Change) -> dict[str, Any]:
        report = await self._projects.work(partial(assess, change, self._projects.scorer))
        return await self._show(project, title, Share.whole(report))

    async def _show(
        self, project: Project, title: str, share: Share, target: object = None
    ) -> dict[str, Any]:
        job = partial(full_report, title, share, project.root.spelled, self._projects.scorer)
        number = next(self._report_ids)
        report = await self._projects.work(job) | {"id": number, "target": target}
        self._shown[number] = _repository(project), [fix.scored for fix in share.fixes if fix.scored]
        self._shown = dict(list(self._shown.items())[-_MOST_REPORTS_KEPT:])
        if not self._server.has_panel:
            self._server.tell(as_message(report))
        return report

    async def _apply(self, page: Page, label: str, edits: Callable[[], list[types.TextEdit]]) -> bool:
        if not page.is_editable:
            raise RealfixError("open the Java file first")
        edit = workspace_edit(
            page.document, edits(), self._server.can("workspace.workspace_edit.document_changes")
        )
        answer = await self._server.workspace_apply_edit_async(types.ApplyWorkspaceEditParams(edit, label))
        return answer.applied

    async def _record(self, repository: Repository, members: list[MemberRisk], right: bool) -> bool:
        if not members:
            raise RealfixError("a verdict needs a change to production code")
        file = await self._projects.work(partial(record_verdict, repository, members, right=right))
        self._server.tell(f"recorded as {'right' if right else 'wrong'} in {file}")
        return True


def _repository(project: Project) -> Repository:
    assert project.assessor, "a project without a problem has one"
    return project.assessor.repository


def _no_fix(target: Target) -> RealfixError:
    if target.name:
        return RealfixError(f"`{target.name}` no longer differs from HEAD")
    return RealfixError(f"line {target.line} is not in a method that differs from HEAD")
