"""What the commands do. Each works in any client: the server shows the answer or applies the edit itself."""

from collections.abc import Awaitable, Callable
from dataclasses import asdict
from functools import cached_property, partial, wraps
from typing import TYPE_CHECKING, Any

from lsprotocol import types

from realfix.changes import from_git
from realfix.changes.pasted import pasted_change
from realfix.changes.patch import PatchError, read_patch
from realfix.formats.text import printable
from realfix.lsp import targets
from realfix.lsp.edits import accept_edit, apply_edits, can_be_accepted, revert_edits
from realfix.lsp.lookup import fix_at, no_fix, page_at, project_at
from realfix.lsp.pages import Page, Share
from realfix.lsp.reports import Reports
from realfix.lsp.server import Server
from realfix.lsp.targets import Target
from realfix_model.errors import RealfixError

if TYPE_CHECKING:
    from realfix.lsp.suggesting import Suggester


class Commands:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._projects = server.projects
        self._reports = Reports(server)
        self._probing = False

    def register(self) -> None:
        for name, command in (
            (targets.ASSESS, self.assess),
            (targets.ASSESS_STAGED, self.assess_staged),
            (targets.ASSESS_TEXT, self.assess_text),
            (targets.PROBE, self.probe),
            (targets.SUGGEST_FIX, self.suggest_fix),
            (targets.SUGGEST_ASSERTION, self.suggest_assertion),
            (targets.APPLY_SUGGESTION, self.apply_suggestion),
            (targets.REVERT, self.revert),
            (targets.ACCEPT, self.accept),
            (targets.VERDICT, self.verdict),
            (targets.REPORT_VERDICT, self._reports.verdict),
        ):
            self._server.command(name)(self._telling_errors(command))

    async def assess(self, target: Target) -> dict[str, Any]:
        project, page = await page_at(self._projects, target)
        if fix := target.fix_in(page):
            place = asdict(Target.of(page, fix)) if not page.document.is_patch else None
            return await self._reports.show(project, fix.name, Share([fix], fix.findings), place)
        findings = page.findings_at(target.line, target.line)
        if not (findings or page.share.skipped):
            raise no_fix(target)
        return await self._reports.show(
            project, f"Line {target.line}", Share([], findings, page.share.skipped)
        )

    async def assess_staged(self, uri: str) -> dict[str, Any]:
        """`uri` is that of anything in the repository."""
        project = await project_at(self._projects, uri)
        change = await self._projects.work(lambda: from_git.staged(project.assessor.repository))
        if not (change.files or change.skipped):
            raise RealfixError("no Java changes are staged")
        return await self._reports.show_change(project, "Staged changes", change)

    async def assess_text(self, target: Target, text: str) -> dict[str, Any]:
        """Assesses a diff, or methods for the file at `target`, and changes nothing."""
        project = await project_at(self._projects, target.uri)
        try:
            patch = await self._projects.work(lambda: read_patch(text, project.assessor.repository, None))
            return await self._reports.show_change(project, "Copied diff", patch.change)
        except PatchError as error:
            if error.line:
                raise
        path = self._projects.path_in_repository(target.uri)
        if not path:
            raise RealfixError("the copied text is no diff; to assess a method, open the file that it is for")
        shown = self._projects.documents[target.uri].text
        change = await self._projects.work(
            lambda: pasted_change(project.assessor.baseline, path, shown, text, target.line)
        )
        if not change.files:
            raise RealfixError("the copied code is the same as in HEAD")
        return await self._reports.show_change(project, "Copied code", change)

    async def probe(self, uri: str) -> dict[str, Any] | None:
        """Runs the tests of the repository that holds `uri`, on its saved files and open texts."""
        from realfix.lsp.probing import require_trust, run_probe

        require_trust(self._server)
        project = await project_at(self._projects, uri)
        if self._probing:
            raise RealfixError("a probe is already running")
        self._probing = True
        try:
            probed = await run_probe(self._server, project.root.real, self._projects.texts(project))
        finally:
            self._probing = False
        if not (probed and project in self._projects.all):
            return None
        if not probed.observations.texts:
            raise RealfixError("no code, test or build file differs from HEAD")
        project.probed = probed
        project.refresh()
        await project.current()
        report = await self._projects.work(
            lambda: probed.report(project.assessor.baseline, self._projects.scorer)
        )
        return await self._reports.show(project, "Probe", Share.whole(report))

    async def suggest_fix(self, target: Target) -> dict[str, Any] | None:
        return await self._suggester.suggest(target, "fix", probing=False)

    async def suggest_assertion(self, target: Target, probing: bool) -> dict[str, Any] | None:
        return await self._suggester.suggest(target, "assertion", probing)

    async def apply_suggestion(self, preview_id: int, place: int) -> bool:
        return await self._suggester.apply(preview_id, place)

    async def revert(self, target: Target) -> bool:
        _, page, fix = await fix_at(self._projects, target)
        return await self._apply(page, f"Revert {fix.name}", partial(revert_edits, page.document, fix.change))

    async def accept(self, target: Target, rule: str, reason: str) -> bool:
        _, page = await page_at(self._projects, target)
        findings = [found for found in page.findings_at(target.line, target.line) if found.rule == rule]
        if not (findings and can_be_accepted(findings[-1])):
            raise RealfixError(f"line {target.line} has no `{rule}` finding to accept")
        if not reason.strip():
            raise RealfixError("a finding is accepted only with a reason")
        return await self._apply(
            page, f"Accept {rule}", lambda: [accept_edit(page.document, findings[-1], reason)]
        )

    async def verdict(self, target: Target, right: bool) -> bool:
        project, _, fix = await fix_at(self._projects, target)
        return await self._reports.record(project, [fix.scored] if fix.scored else [], right)

    @cached_property
    def _suggester(self) -> "Suggester":
        from realfix.lsp.suggesting import Suggester

        return Suggester(self._server)

    def _telling_errors(self, command: Callable[..., Awaitable[object]]) -> Callable[..., Awaitable[object]]:
        @wraps(command)
        async def told(*arguments: object) -> object:
            try:
                return await command(*arguments)
            except (RealfixError, OSError) as error:
                self._server.tell(printable(str(error)), types.MessageType.Warning)
                return None

        return told

    async def _apply(self, page: Page, label: str, edits: Callable[[], list[types.TextEdit]]) -> bool:
        if not page.is_editable:
            raise RealfixError("open the Java file first")
        return await apply_edits(self._server, page.document, label, edits())
