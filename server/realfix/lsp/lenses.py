"""The line over each changed method."""

from lsprotocol import types

from realfix.formats.text import counted
from realfix.lsp.pages import Fix, Page, is_concern
from realfix.lsp.targets import ASSESS, Target


def lenses(page: Page) -> list[types.CodeLens]:
    titled = [(Target.of(page, fix), _title(fix)) for fix in page.share.fixes]
    # Code that is half typed gets none, which would come and go at each key.
    if not page.parsed:
        for skipped in page.share.skipped:
            target = Target(page.document.uri, page.place(skipped.path, 1))
            titled.append((target, f"realfix: not assessed: {skipped.reason}"))
    return [
        types.CodeLens(page.document.code_range(target.line, target.line), target.command(title, ASSESS))
        for target, title in titled
    ]


def tally(fix: Fix) -> str:
    named = [finding for finding in fix.findings if is_concern(finding)]
    risk = fix.scored.verdict if fix.scored else "test code"
    return f"{risk}, {counted(len(named), 'finding')}"


def _title(fix: Fix) -> str:
    return f"realfix: {tally(fix)}" if fix.change.after else f"realfix: {fix.name} removed, {tally(fix)}"
