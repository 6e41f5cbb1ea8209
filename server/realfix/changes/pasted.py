"""Reads a `Change` from members that were copied from a chat."""

import re
from dataclasses import replace

from realfix.changes.buffers import Baseline
from realfix.changes.change import Change, FileChange
from realfix_model.errors import RealfixError
from realfix_model.java.members import JavaFile, Member
from realfix_model.java.source import decode

_FENCED = re.compile(r"^ *```[^\n]*\n(.*?)^ *```", re.DOTALL | re.MULTILINE)
_HEADING = re.compile(r"^\s*(?:package|import) [^\n]*;", re.MULTILINE)


def pasted_change(baseline: Baseline, path: str, text: str, pasted: str, line: int) -> Change:
    """What the pasted members alone would change against HEAD, in the file that now reads `text`."""
    shown = next((file for file in baseline.with_texts({path: text}).files if file.path == path), None)
    before = shown.before if shown and shown.before is not None else text
    after = _with_pasted(before, decode(pasted.encode(errors="replace")), line)
    files = [FileChange(path, path, before, after)] if after != before else []
    return replace(baseline.staged, files=files, skipped=[])


def _with_pasted(text: str, pasted: str, line: int) -> str:
    """`text` with each pasted member in place of its namesake. Of several, the nearest to `line` gives way.

    Pasted members that have no namesake, such as a new helper, follow one that has.
    """
    file = JavaFile(text)
    replacements: dict[Member, str] = {}
    new = []
    for member in _members_in(pasted):
        namesakes = [
            old
            for old in file.members
            if (old.kind, old.name) == (member.kind, member.name) and old not in replacements
        ]
        if namesakes:
            replacements[_likeliest(namesakes, member, line)] = member.text
        else:
            new.append(member)
    if not replacements:
        raise RealfixError(f"this file has no `{new[0].name}`; open the file that the copied code is for")
    replacements[next(iter(replacements))] += "".join(f"\n\n{member.text}" for member in new)
    data = file.source.data
    for old in sorted(replacements, key=lambda member: -member.start):
        data = data[: old.start] + replacements[old].encode() + data[old.end :]
    return data.decode()


def _members_in(pasted: str) -> list[Member]:
    code = _HEADING.sub("", "\n".join(_FENCED.findall(pasted)) or pasted)
    file = JavaFile(f"class Pasted {{\n{code}\n}}")
    members = [member for member in file.members if not member.holds_members]
    if file.broken or not members:
        raise RealfixError("the copied text is neither a diff nor a whole Java method")
    return members


def _likeliest(namesakes: list[Member], pasted: Member, line: int) -> Member:
    def distance(old: Member) -> tuple[bool, int]:
        return old.parameter_types != pasted.parameter_types, max(old.first_line - line, line - old.end_line)

    return min(namesakes, key=distance)
