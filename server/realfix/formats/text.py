"""The report for a terminal."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import islice

from realfix.report import MEANING_OF_A_REFACTORING, Finding, MemberRisk, Report
from realfix.rules import FAKES
from realfix_model.risk import band_of, describe, meaning_of

_MEMBERS_WITH_LINES = 10
_LINES_A_MEMBER = 12
_LINE_WIDTH = 160

_BOLD, _DIM, _RED, _GREEN, _YELLOW, _CYAN = "1", "2", "31", "32", "33", "36"
_COLOURS = {
    "low": _GREEN,
    "unclear": _YELLOW,
    "high": _RED,
    "information": _CYAN,
    "warning": _YELLOW,
    "error": _RED,
}
_STEERS_A_TERMINAL = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Users' text with its control characters spelled out."""
    return _STEERS_A_TERMINAL.sub(lambda found: ascii(found[0])[1:-1], text)


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def summary(report: Report) -> str:
    if not (report.files or report.skipped):
        return "No Java changes."
    members = counted(len(report.members), "changed member")
    if report.risk is None:
        scope = "No production member was scored"
    elif report.refactoring:
        scope = f"A refactoring of {members}"
    else:
        scope = f"Risk {describe(report.risk)} over {members}"
    skipped = f", {len(report.skipped)} skipped" if report.skipped else ""
    return f"{scope}; {counted(len(report.findings), 'finding')}{skipped}."


class TextFormat:
    def __init__(self, colour: bool) -> None:
        self._colour = colour

    def paint(self, text: str, style: str) -> str:
        return f"\x1b[{style}m{printable(text)}\x1b[0m" if self._colour else printable(text)

    def heading(self, text: str) -> str:
        return self.paint(text, _BOLD)

    def lines(self, report: Report) -> Iterator[str]:
        """The riskiest members first, and the findings last, where a long report leaves them in view."""
        for place, member in enumerate(
            sorted(report.members, key=lambda member: (member.refactoring, -member.risk))
        ):
            yield self._member(member)
            if place < _MEMBERS_WITH_LINES:
                yield from self._changed_lines(member)
                yield ""
        for finding in report.findings:
            yield from self.finding(finding)
        if any(finding.rule in FAKES and finding.severity != "information" for finding in report.findings):
            yield self.paint("If one is intended, write above it: // realfix: accept RULE REASON", _DIM)
        for skipped in report.skipped:
            yield self.paint(f"skipped {skipped.path}: {skipped.reason}", _DIM)
        yield self.heading(summary(report))
        if report.refactoring:
            yield self.paint(MEANING_OF_A_REFACTORING, _DIM)
            return
        if report.risk is not None:
            yield self.paint(meaning_of(report.risk), _DIM)
        if tests := report.failing_tests:
            more = f" and {counted(len(tests) - 1, 'other')}" if len(tests) > 1 else ""
            yield self.paint(f"The risk takes into account the test {tests[0]}{more}.", _DIM)

    def _member(self, member: MemberRisk) -> str:
        status = "" if member.change.status == "edited" else f" ({member.change.status})"
        risk = self.paint(member.verdict, _CYAN if member.refactoring else _COLOURS[band_of(member.risk)])
        return f"{printable(member.path)}:{member.line}  {self.heading(member.name)}{status}  {risk}"

    def finding(self, finding: Finding) -> Iterator[str]:
        label = self.paint(f"{finding.severity} [{finding.rule}]", _COLOURS[finding.severity])
        yield f"{printable(finding.path)}:{finding.line}: {label} {printable(finding.message)}"
        for related in finding.related:
            yield self.paint(f"    {related.path}:{related.line}: {related.message}", _DIM)

    def _changed_lines(self, member: MemberRisk) -> Iterator[str]:
        rows = _differing_lines(member)
        for sign, number, line in islice(rows, _LINES_A_MEMBER):
            shown = line.expandtabs(4).rstrip()
            shown = shown if len(shown) <= _LINE_WIDTH else f"{shown[:_LINE_WIDTH]}..."
            yield self.paint(f"{number:>6} {sign} {shown}", _GREEN if sign == "+" else _RED)
        if more := sum(1 for _ in rows):
            yield self.paint(f"         and {counted(more, 'more line')}", _DIM)


def _differing_lines(member: MemberRisk) -> Iterator[tuple[str, int, str]]:
    old, new = (
        list(enumerate(side.source.lines[side.first_line - 1 : side.end_line], side.first_line))
        if side
        else []
        for side in (member.change.before, member.change.after)
    )
    old_code, new_code = (["".join(line.split()) for _, line in side] for side in (old, new))
    matcher = SequenceMatcher(None, old_code, new_code)
    edits = [edit[1:] for edit in matcher.get_opcodes() if edit[0] != "equal"]
    if not edits:  # only the spaces in a literal differ
        edits = [(0, len(old), 0, len(new))]
    for old_start, old_end, new_start, new_end in edits:
        for sign, rows in (("-", old[old_start:old_end]), ("+", new[new_start:new_end])):
            yield from ((sign, number, line) for number, line in rows if line.strip())
