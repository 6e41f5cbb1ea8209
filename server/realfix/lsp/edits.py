"""The text edits of the quick fixes."""

from lsprotocol import types

from realfix.acceptance import acceptance_comment
from realfix.changes.buffers import UNDECODED
from realfix.changes.lines import differences, lines_of
from realfix.conventions import is_test_data
from realfix.lsp.documents import Document
from realfix.lsp.pages import GOOD_NEWS
from realfix.lsp.reverting import reverted
from realfix.lsp.server import Server
from realfix.report import Finding
from realfix.rules import ACCEPTED_RULE, LOOSENED_RULE, RULES
from realfix_model.errors import RealfixError
from realfix_model.java.pairing import MemberChange

# These report acceptances, so none may silence them. Good news needs no accepting.
_ACCEPTABLE = RULES.keys() - {ACCEPTED_RULE, LOOSENED_RULE} - GOOD_NEWS


def text_edits(document: Document, now: str, then: str) -> list[types.TextEdit]:
    """Only the lines that differ are replaced, so all others keep their bytes and their line ends."""
    lines = lines_of(then)
    return [
        document.replace_lines(start + 1, stop + 1, "".join(lines[new_start:new_stop]))
        for start, stop, new_start, new_stop in differences(lines_of(now), lines)
    ]


def revert_edits(document: Document, change: MemberChange) -> list[types.TextEdit]:
    edits = text_edits(document, change.file.after.source.text, reverted(change))
    if any(UNDECODED in edit.new_text for edit in edits):
        raise RealfixError(
            f"`{change.member.qualified_name}` in HEAD has text that is not UTF-8, "
            "which a revert would damage; use `git restore --patch`"
        )
    return edits


def can_be_accepted(finding: Finding) -> bool:
    """A comment in a test's data would change the data."""
    return finding.rule in _ACCEPTABLE and not is_test_data(finding.path)


def accept_edit(document: Document, finding: Finding, reason: str) -> types.TextEdit:
    comment = acceptance_comment(finding.rule, reason, finding.path)
    line = min(finding.line, len(document.lines))
    return document.replace_lines(line, line, f"{document.indentation(line)}{comment}\n")


def workspace_edit(server: Server, document: Document, edits: list[types.TextEdit]) -> types.WorkspaceEdit:
    """A version lets the editor refuse edits that were made for an older text."""
    if not server.can("workspace.workspace_edit.document_changes"):
        return types.WorkspaceEdit(changes={document.uri: edits})
    which = types.OptionalVersionedTextDocumentIdentifier(document.uri, document.version)
    return types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(which, edits)])


async def apply_edits(server: Server, document: Document, label: str, edits: list[types.TextEdit]) -> bool:
    """Whether the client applied them."""
    params = types.ApplyWorkspaceEditParams(workspace_edit(server, document, edits), label)
    return (await server.workspace_apply_edit_async(params)).applied
