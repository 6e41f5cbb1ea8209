"""Suggestions before any is applied: as data for VS Code, and as two questions for any other client."""

from dataclasses import dataclass
from typing import Any

from lsprotocol import types

from realfix.changes.lines import differences
from realfix.formats.text import printable
from realfix.lsp.server import Server
from realfix.report import code
from realfix.suggest.candidates import Candidate
from realfix.suggest.patches import hunks
from realfix.suggest.wording import candidate_object, verdict
from realfix_model.java.members import Member
from realfix_model.java.source import decode

_APPLY, _BACK = "Apply", "Back to the list"
_WIDEST_SUMMARY = 100


@dataclass(frozen=True)
class Preview:
    id: int
    title: str
    record: str
    uri: str
    text: str  # of the file, when they were asked for
    start: Member  # the version that they were made from
    candidates: list[Candidate]

    def as_object(self) -> dict[str, Any]:
        suggestions = [
            candidate_object(candidate)
            | {"summary": self.summary(candidate), "verdict": verdict(candidate)}
            | {"file": candidate.member.source.text}
            for candidate in self.candidates
        ]
        names = {"id": self.id, "title": self.title, "record": self.record, "uri": self.uri}
        return names | {"suggestions": suggestions}

    def summary(self, candidate: Candidate) -> str:
        """The lines that it writes or, where it writes none, those that it takes away."""
        old, new = (
            [line.strip() for line in text.split("\n")] for text in (self.start.text, candidate.member.text)
        )
        edits = list(differences(old, new))
        if written := " ".join(line for _, _, start, stop in edits for line in new[start:stop]).strip():
            return code(written, _WIDEST_SUMMARY)
        removed = " ".join(line for start, stop, _, _ in edits for line in old[start:stop])
        return f"Without {code(removed, _WIDEST_SUMMARY)}"

    def details(self, candidate: Candidate) -> list[str]:
        diff = hunks(self.text.encode(), candidate.member.source.data)
        findings = [f"{found.severity} [{found.rule}] {found.message}" for found in candidate.findings]
        return [*(decode(row).rstrip("\n") for row in diff), *filter(None, [verdict(candidate)]), *findings]


async def ask_which(server: Server, preview: Preview) -> int | None:
    """The place of the candidate that the user picked, saw in full, and asked to have applied."""
    choices = [
        printable(f"{number}. {preview.summary(candidate)} {verdict(candidate)}".rstrip())
        for number, candidate in enumerate(preview.candidates, 1)
    ]
    while (place := await _ask(server, [f"realfix: {preview.title}. {preview.record}"], choices)) is not None:
        lines = [f"realfix: suggestion {place + 1}", *preview.details(preview.candidates[place])]
        if (answer := await _ask(server, lines, [_APPLY, _BACK])) != 1:
            return place if answer == 0 else None
    return None


async def _ask(server: Server, lines: list[str], choices: list[str]) -> int | None:
    actions = [types.MessageActionItem(choice) for choice in choices]
    question = types.ShowMessageRequestParams(
        types.MessageType.Info, "\n".join(map(printable, lines)), actions
    )
    answer = await server.window_show_message_request_async(question)
    return choices.index(answer.title) if answer and answer.title in choices else None
