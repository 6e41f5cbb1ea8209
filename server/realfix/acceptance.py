"""Comments that accept one finding, with a reason."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from realfix.changes.change import Change, FileChange
from realfix.conventions import is_test_data
from realfix.report import Finding, code
from realfix.rules import ACCEPTED_RULE, RULES

_MARK = "realfix:"
_COMMENT = r"(?://|/\*|<!--|#)\s*realfix:\s*accept\b[ \t]*([\w-]*)[ \t:]*(.*?)\s*(?:\*/|-->|$)"
_NO_CODE = ("//", "/*", "*", "<!--", "#")


class _Acceptance(NamedTuple):
    path: str
    line: int
    covers: range
    rule: str
    reason: str
    member: str

    @property
    def identity(self) -> tuple[str, str, str]:
        return self.rule, self.reason, self.member


def acceptance_comment(rule: str, reason: str, path: str) -> str:
    """One line, without indentation or line end, to go above the finding's line in the file `path`."""
    words = " ".join("".join(letter if letter.isprintable() else " " for letter in reason).split())
    text = f"{_MARK} accept {rule} {words}"
    if path.endswith(".xml"):
        return f"<!-- {re.sub('-(?=-)', '- ', text)} -->"
    if path.endswith((".java", ".gradle", ".kts")):
        # Java reads `\u000a` as a line end even in a comment, and `*/` would close one that is round it.
        return "// " + text.replace("\\u", "\\ u").replace("*/", "* /")
    return f"# {text}"


def apply_acceptances(findings: list[Finding], change: Change, strict: bool) -> list[Finding]:
    """The findings that no comment accepts, and one for each comment that arrives with the change."""
    remaining, listed = list(findings), []
    deleted = {file.path for file in change.files if file.after is None}
    for file in change.files:
        for acceptance, arrives in _acceptances(file):
            target = next((finding for finding in remaining if _accepts(acceptance, finding, deleted)), None)
            honoured = bool(target and acceptance.reason and not (strict and arrives))
            if target and honoured:
                remaining.remove(target)
            if arrives:
                line = acceptance.line
                message = _describe(acceptance, target, honoured)
                listed.append(Finding(ACCEPTED_RULE, "information", file.path, line, line, message))
    return remaining + listed


def _accepts(acceptance: _Acceptance, finding: Finding, deleted: set[str]) -> bool:
    if finding.rule != acceptance.rule:
        return False
    if is_test_data(finding.path):  # a comment in it would be data
        return PurePosixPath(finding.path).name in acceptance.reason
    if finding.path in deleted:  # it has no line left to comment on
        return PurePosixPath(finding.path).stem in re.findall(r"[\w$]+", acceptance.reason)
    return finding.path == acceptance.path and finding.line in acceptance.covers


def _describe(acceptance: _Acceptance, target: Finding | None, honoured: bool) -> str:
    if acceptance.rule not in RULES:
        return f"This comment accepts nothing: there is no rule {code(acceptance.rule or '(none)')}."
    if not acceptance.reason:
        return f"This comment accepts nothing: give a reason after `{acceptance.rule}`."
    start = f"This change accepts `{acceptance.rule}`, with the reason {code(acceptance.reason, 200)}."
    if not target:
        return f"{start} There is no such finding here."
    return f"{start} The finding was: {target.message}" if honoured else f"{start} `--strict` ignores that."


def _acceptances(file: FileChange) -> Iterator[tuple[_Acceptance, bool]]:
    """Each with whether it arrives with the change, as one that moves to another member does."""
    if new := list(_comments(file.path, file.after)):
        old: Counter[tuple[str, str, str]] = Counter()
        for text in (file.before, *file.other_parents):
            old |= Counter(acceptance.identity for acceptance in _comments(file.path, text))
        for acceptance in new:
            old[acceptance.identity] -= 1
            yield acceptance, old[acceptance.identity] < 0


def _comments(path: str, text: str | None) -> Iterator[_Acceptance]:
    if not text or _MARK not in text:
        return
    lines = text.split("\n")
    is_code = [bool(line.strip()) and not line.lstrip().startswith(_NO_CODE) for line in lines]
    for index, line in enumerate(lines):
        found = re.search(_COMMENT, line) if _MARK in line else None
        member = _member_at(text, index, line[: found.start()]) if found and path.endswith(".java") else ""
        if not found or member is None:
            continue
        first = last = index
        if not is_code[index]:
            first = next((above + 1 for above in range(index, -1, -1) if is_code[above]), 0)
            last = next((below for below in range(index, len(lines)) if is_code[below]), len(lines))
        yield _Acceptance(path, index + 1, range(first + 1, last + 2), found[1], found[2], member)


def _member_at(text: str, row: int, prefix: str) -> str | None:
    """The member that a comment is in or above, or `None` if it is text in a literal and no comment."""
    from realfix.members import parse_file

    file = parse_file(text)
    offset = file.source.line_starts[row] + len(prefix.encode(errors="replace"))
    node = file.syntax.descendant_for_byte_range(offset, offset + 1)
    if not node or not node.type.endswith("comment"):
        return None
    return next((member.name for member in file.members if member.end > offset), "")
