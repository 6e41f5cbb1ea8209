"""A report, dealt out to the documents that show it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from operator import itemgetter
from pathlib import Path

from realfix.changes.change import Skipped
from realfix.changes.lines import differences
from realfix.lsp.documents import Document
from realfix.report import RISK_RULE, ChangedMember, Finding, MemberRisk, Report

# From a path and line of a report to the line of a document.
Placement = Callable[[str, int], int]
GOOD_NEWS = frozenset({"tests-pass", "red-to-green"})


def is_concern(finding: Finding) -> bool:
    """Whether it counts as a finding beside the risk."""
    return finding.rule != RISK_RULE and finding.rule not in GOOD_NEWS


def same_line(path: str, line: int) -> int:
    return line


@dataclass(frozen=True)
class Fix(ChangedMember):
    """A changed member and the findings in it. A test has no `scored`."""

    scored: MemberRisk | None = None
    findings: list[Finding] = field(default_factory=list)

    @property
    def span(self) -> tuple[int, int]:
        after = self.change.after
        return (after.first_line, after.end_line) if after else (self.line, self.line)


@dataclass(eq=False)
class Share:
    """What a report says of one file, or of all the files of a patch."""

    fixes: list[Fix] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)

    @staticmethod
    def whole(report: Report) -> "Share":
        parts = shares_of(report).values()
        return Share([fix for part in parts for fix in part.fixes], report.findings, report.skipped)


@dataclass(eq=False)
class Page:
    """A document and its share. `root` is where the share's paths start."""

    document: Document
    root: Path
    share: Share = field(default_factory=Share)
    place: Placement = same_line
    parsed: bool = True  # not so for a file that was skipped as a whole

    @property
    def is_editable(self) -> bool:
        """Whether the assessed text is the editor's own."""
        return self.document.version is not None and not self.document.is_patch

    def fixes_at(self, first: int, last: int) -> list[Fix]:
        return [fix for fix in self.share.fixes if self._touches(fix.path, fix.span, first, last)]

    def findings_at(self, first: int, last: int) -> list[Finding]:
        return [
            finding
            for finding in self.share.findings
            if self._touches(finding.path, (finding.line, finding.end_line), first, last)
        ]

    def _touches(self, path: str, span: tuple[int, int], first: int, last: int) -> bool:
        return self.place(path, span[0]) <= last and first <= self.place(path, span[1])


def shares_of(report: Report) -> dict[str, Share]:
    """By path."""
    shares: dict[str, Share] = defaultdict(Share)
    on_line = defaultdict(list)
    for finding in report.findings:
        shares[finding.path].findings.append(finding)
        on_line[finding.path, finding.line].append(finding)
    scored = [Fix(member.change, member) for member in report.members]
    for fix in scored + [Fix(change) for change in report.unscored]:
        shares[fix.path].fixes.append(fix)
        first, last = fix.span
        fix.findings.extend(finding for line in range(first, last + 1) for finding in on_line[fix.path, line])
    for skipped in report.skipped:
        shares[skipped.path].skipped.append(skipped)
    return dict(shares)


def following(assessed: str, shown: str) -> Placement:
    """Where the lines of one text are in a later one. A line that is gone gives the place where it was."""
    if assessed == shown:
        return same_line
    old, new = ([line.strip() for line in text.split("\n")] for text in (assessed, shown))
    edits = list(differences(old, new))

    def place(path: str, line: int) -> int:
        index = line - 1
        if earlier := bisect_right(edits, index, key=itemgetter(0)):
            start, stop, new_start, new_stop = edits[earlier - 1]
            within = min(new_start + index - start, max(new_start, new_stop - 1))
            index = within if index < stop else new_stop + index - stop
        return min(index + 1, len(new))

    return place
