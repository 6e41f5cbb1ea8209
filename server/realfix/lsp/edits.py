"""The text edits of the two quick fixes."""

from difflib import SequenceMatcher
from itertools import takewhile
from operator import eq

from lsprotocol import types

from realfix.acceptance import acceptance_comment
from realfix.changes.buffers import UNDECODED
from realfix.lsp.documents import Document
from realfix.lsp.pages import GOOD_NEWS
from realfix.lsp.reverting import reverted
from realfix.report import Finding
from realfix.rules import RULES
from realfix_model.errors import RealfixError
from realfix_model.java.pairing import MemberChange

# These report acceptances, so none may silence them. Good news needs no accepting.
_ACCEPTABLE = RULES.keys() - {"accepted-finding", "loosened-setting"} - GOOD_NEWS


def revert_edits(document: Document, change: MemberChange) -> list[types.TextEdit]:
    """Only the lines that differ are replaced, so all others keep their bytes and their line ends."""
    now, then = (_with_ends(text) for text in (change.file.after.source.text, reverted(change)))
    # This runs at each move of the cursor, and matching all of a long file is slow.
    head = _shared(now, then)
    tail = _shared(now[head:][::-1], then[head:][::-1])
    now, then = (lines[head : len(lines) - tail] for lines in (now, then))
    edits = [
        document.replace_lines(head + start + 1, head + stop + 1, "".join(then[old_start:old_stop]))
        for kind, start, stop, old_start, old_stop in SequenceMatcher(None, now, then).get_opcodes()
        if kind != "equal"
    ]
    if any(UNDECODED in edit.new_text for edit in edits):
        raise RealfixError(
            f"`{change.member.qualified_name}` in HEAD has text that is not UTF-8, "
            "which a revert would damage; use `git restore --patch`"
        )
    return edits


def can_be_accepted(finding: Finding) -> bool:
    return finding.rule in _ACCEPTABLE


def accept_edit(document: Document, finding: Finding, reason: str) -> types.TextEdit:
    comment = acceptance_comment(finding.rule, reason, finding.path)
    line = min(finding.line, len(document.lines))
    return document.replace_lines(line, line, f"{document.indentation(line)}{comment}\n")


def workspace_edit(document: Document, edits: list[types.TextEdit], versioned: bool) -> types.WorkspaceEdit:
    """A version lets the editor refuse edits that were made for an older text."""
    if not versioned:
        return types.WorkspaceEdit(changes={document.uri: edits})
    which = types.OptionalVersionedTextDocumentIdentifier(document.uri, document.version)
    return types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(which, edits)])


def _shared(first: list[str], second: list[str]) -> int:
    """How many lines the two start with alike."""
    return sum(takewhile(bool, map(eq, first, second)))


def _with_ends(text: str) -> list[str]:
    *whole, last = text.split("\n")
    return [*(f"{line}\n" for line in whole), last]
