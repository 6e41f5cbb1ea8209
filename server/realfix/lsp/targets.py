"""The server's commands, and the argument by which they name a place."""

from dataclasses import asdict, dataclass
from typing import Any

from lsprotocol import types

from realfix.lsp.pages import Fix, Page

ASSESS = "realfix.assess"
ASSESS_STAGED = "realfix.assessStaged"
ASSESS_TEXT = "realfix.assessText"
PROBE = "realfix.probe"
SUGGEST_FIX = "realfix.suggestFix"
SUGGEST_ASSERTION = "realfix.suggestAssertion"
APPLY_SUGGESTION = "realfix.applySuggestion"
REVERT = "realfix.revert"
ACCEPT = "realfix.accept"
VERDICT = "realfix.verdict"
REPORT_VERDICT = "realfix.reportVerdict"


@dataclass(frozen=True)
class Target:
    """A line, from 1. With a member's `name`, it still finds the member after lines have shifted."""

    uri: str
    line: int
    name: str | None = None

    @staticmethod
    def of(page: Page, fix: Fix) -> "Target":
        return Target(page.document.uri, page.place(fix.path, fix.line), fix.name)

    def fix_in(self, page: Page) -> Fix | None:
        if self.name is None:
            return next(iter(page.fixes_at(self.line, self.line)), None)
        named = [fix for fix in page.share.fixes if fix.name == self.name]
        return min(named, key=lambda fix: abs(page.place(fix.path, fix.line) - self.line), default=None)

    def command(self, title: str, name: str, *arguments: Any) -> types.Command:
        return types.Command(title=title, command=name, arguments=[asdict(self), *arguments])
