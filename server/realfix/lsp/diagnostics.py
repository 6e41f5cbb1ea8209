"""A page's findings as diagnostics."""

from lsprotocol import types

from realfix.lsp.assessor import UNREADABLE_PATCH
from realfix.lsp.pages import Page
from realfix.report import Finding, Related
from realfix.rules import help_uri

SOURCE = "realfix"
_SEVERITIES = {
    "information": types.DiagnosticSeverity.Information,
    "warning": types.DiagnosticSeverity.Warning,
    "error": types.DiagnosticSeverity.Error,
}


def diagnostics(page: Page) -> list[types.Diagnostic]:
    return [diagnostic(page, finding) for finding in page.share.findings]


def diagnostic(page: Page, finding: Finding) -> types.Diagnostic:
    lines = (page.place(finding.path, line) for line in (finding.line, finding.end_line))
    manual = None if finding.rule == UNREADABLE_PATCH else types.CodeDescription(help_uri(finding.rule))
    return types.Diagnostic(
        page.document.code_range(*lines),
        finding.message,
        severity=_SEVERITIES[finding.severity],
        code=finding.rule,
        code_description=manual,
        source=SOURCE,
        related_information=[_related(page, related) for related in finding.related] or None,
    )


def _related(page: Page, related: Related) -> types.DiagnosticRelatedInformation:
    start = types.Position(related.line - 1, 0)
    location = types.Location((page.root / related.path).as_uri(), types.Range(start, start))
    return types.DiagnosticRelatedInformation(location, related.message)
