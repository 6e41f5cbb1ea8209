"""What the lens and the marks mean, over a changed method's name and its changed lines."""

import re

from lsprotocol import types

from realfix.formats.text import printable
from realfix.lsp.lenses import tally
from realfix.lsp.pages import Page
from realfix.report import MEANING_OF_A_REFACTORING, RISK_RULE
from realfix_model.risk import meaning_of

# A code span, or else whatever could start markup, a link or an icon.
_SPAN_OR_MARKUP = re.compile(r"(`[^`]+`)|[\\`*_\[\]<>&~|$@]|:(?=/)|(?<=www)\.", re.IGNORECASE)


def hover(page: Page, line: int, markdown: bool) -> types.Hover | None:
    paragraphs = []
    findings = page.findings_at(line, line)
    for fix in page.fixes_at(line, line):
        if line in (page.place(fix.path, mine) for mine in (fix.line, *fix.change.changed_lines)):
            paragraphs.append(f"realfix: `{fix.name}`: {tally(fix)}.")
            if scored := fix.scored:
                paragraphs.append(MEANING_OF_A_REFACTORING if scored.refactoring else meaning_of(scored.risk))
            findings += fix.findings
    paragraphs += [
        f"`{finding.rule}` at line {page.place(finding.path, finding.line)}: {finding.message}"
        for finding in dict.fromkeys(findings)
        if finding.rule != RISK_RULE
    ]
    if not paragraphs:
        return None
    kind, spell = (
        (types.MarkupKind.Markdown, as_markdown) if markdown else (types.MarkupKind.PlainText, printable)
    )
    content = types.MarkupContent(kind, "\n\n".join(map(spell, paragraphs)))
    return types.Hover(content, page.document.code_range(line, line))


def as_markdown(message: str) -> str:
    """One paragraph, in which backticks mark code and nothing else has a meaning."""
    return _SPAN_OR_MARKUP.sub(lambda found: found[1] or f"\\{found[0]}", printable(message))
