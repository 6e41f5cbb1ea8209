"""The code actions for a range of lines."""

from collections.abc import Iterator

from lsprotocol import types

from realfix.lsp.diagnostics import diagnostic
from realfix.lsp.edits import accept_edit, can_be_accepted, revert_edits, workspace_edit
from realfix.lsp.pages import Fix, Page
from realfix.lsp.server import Server
from realfix.lsp.targets import ACCEPT, ASSESS, PROBE, REVERT, SUGGEST_ASSERTION, SUGGEST_FIX, VERDICT, Target
from realfix.report import Finding
from realfix_model.errors import RealfixError

_ASSESS = "Assess this fix"
_MOST_FIXES = 3  # of a selection that holds many


async def code_actions(server: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    only, start, end = params.context.only, params.range.start, params.range.end
    page = await server.projects.page(params.text_document.uri)
    if not page or (only and types.CodeActionKind.QuickFix not in only):
        return []
    # A selection of whole lines ends at the start of the next.
    last = end.line + 1 if end.character or end.line == start.line else end.line
    line = start.line + 1
    actions = list(_on_fixes(server, page, line, last))
    # An editor also asks at each move of the cursor, and would light its bulb in every test.
    was_asked = params.context.trigger_kind != types.CodeActionTriggerKind.Automatic
    if page.is_editable and (was_asked or page.fixes_at(line, line)):
        actions += await _suggestions(server, Target(page.document.uri, line))
    return actions


async def _suggestions(server: Server, target: Target) -> list[types.CodeAction]:
    from realfix.lsp.offers import kind_to_offer

    try:
        kind = await kind_to_offer(server.projects, target)
    except RealfixError as error:  # the other actions do not depend on it
        server.log(f"No suggestion is offered: {error}")
        return []
    if kind != "assertion":
        return [_action(target.command("Suggest another fix", SUGGEST_FIX))] if kind else []
    actions = [_action(target.command("Suggest an assertion", SUGGEST_ASSERTION, False))]
    if server.options.trusted:
        actions.append(
            _action(
                target.command("Suggest an assertion, ranked by running the tests", SUGGEST_ASSERTION, True)
            )
        )
    return actions


def _on_fixes(server: Server, page: Page, first: int, last: int) -> Iterator[types.CodeAction]:
    fixes, findings = page.fixes_at(first, last)[:_MOST_FIXES], page.findings_at(first, last)
    for fix in fixes:
        which = f" ({fix.name})" if len(fixes) > 1 else ""
        target = Target.of(page, fix)
        yield _action(target.command(_ASSESS + which, ASSESS))
        if page.is_editable:
            yield _revert(server, page, fix, which)
    if not fixes and (findings or page.share.skipped):
        yield _action(Target(page.document.uri, first).command(_ASSESS, ASSESS))
    if page.is_editable and server.options.trusted and (fixes or findings):
        yield _action(types.Command(title="Probe this fix", command=PROBE, arguments=[page.document.uri]))
    if page.is_editable:
        yield from (_accept(server, page, finding) for finding in findings if can_be_accepted(finding))
    if len(fixes) == 1 and fixes[0].scored:
        for right, word in ((True, "right"), (False, "wrong")):
            yield _action(Target.of(page, fixes[0]).command(f"This fix was {word}", VERDICT, right))


def _action(command: types.Command) -> types.CodeAction:
    return types.CodeAction(command.title, types.CodeActionKind.QuickFix, command=command)


def _revert(server: Server, page: Page, fix: Fix, which: str) -> types.CodeAction:
    title = f"Revert this {fix.change.member.kind} to HEAD{which}"
    try:
        edits = revert_edits(page.document, fix.change)
    except RealfixError:  # the command says why
        return _action(Target.of(page, fix).command(title, REVERT))
    return types.CodeAction(
        title,
        types.CodeActionKind.QuickFix,
        diagnostics=[diagnostic(page, finding) for finding in fix.findings] or None,
        edit=workspace_edit(server, page.document, edits),
    )


def _accept(server: Server, page: Page, finding: Finding) -> types.CodeAction:
    title = f"Accept {finding.rule} with a reason"
    action = types.CodeAction(title, types.CodeActionKind.QuickFix, diagnostics=[diagnostic(page, finding)])
    if server.has_panel:
        action.command = Target(page.document.uri, finding.line).command(title, ACCEPT, finding.rule)
    else:  # LSP cannot ask for text
        action.title += " (type it at the end of the new comment)"
        edit = accept_edit(page.document, finding, "")
        action.edit = workspace_edit(server, page.document, [edit])
    return action
