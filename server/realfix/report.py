"""What an assessment found. Every front end shows this, and computes nothing of its own."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from realfix.changes.change import Skipped
from realfix_model.risk import describe

if TYPE_CHECKING:
    from realfix_model.failing import FailingTest
    from realfix_model.java.pairing import MemberChange

SEVERITIES = ("information", "warning", "error")
RISK_RULE = "overfitting-risk"
MEANING_OF_A_REFACTORING = "The code is only spelled another way: it does what it did, so it fixes nothing."


def code(text: str, width: int = 70) -> str:
    """Users' text, for a message: on one line, shortened, and between backticks that it cannot close."""
    line = " ".join(text.replace("`", "'").split())
    return f"`{line if len(line) <= width else line[: width - 3] + '...'}`"


@dataclass(frozen=True)
class Related:
    """The other end of a finding's evidence."""

    path: str
    line: int
    message: str


@dataclass(frozen=True)
class Finding:
    """Lines count from 1 in the new text. In a message, backticks mark code and all else is plain text."""

    rule: str
    severity: str
    path: str
    line: int
    end_line: int
    message: str
    related: tuple[Related, ...] = ()


@dataclass(frozen=True)
class ChangedMember:
    change: MemberChange

    @property
    def path(self) -> str:
        return self.change.file.path

    @property
    def name(self) -> str:
        return self.change.member.qualified_name

    @property
    def line(self) -> int:
        return self.change.after.line if self.change.after else self.change.changed_lines[0]


@dataclass(frozen=True)
class MemberRisk(ChangedMember):
    risk: float
    tests: tuple[FailingTest, ...] = ()  # those that the risk took into account
    refactoring: bool = False  # proved to do what it did

    @property
    def verdict(self) -> str:
        return "refactoring" if self.refactoring else f"risk {describe(self.risk)}"


@dataclass(frozen=True)
class Report:
    """`risk` is that of all `members` as one patch, and `None` where no production member changed."""

    risk: float | None = None
    members: list[MemberRisk] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    files: list[str] = field(default_factory=list)  # those that were looked at
    unscored: list[MemberChange] = field(default_factory=list)  # the changed members of test code

    @property
    def failing_tests(self) -> list[str]:
        return [test.name for member in self.members[:1] for test in member.tests]

    @property
    def refactoring(self) -> bool:
        """Whether production members changed, and all only in spelling."""
        return bool(self.members) and all(member.refactoring for member in self.members)

    def fails(self, severity: str) -> bool:
        """Whether a finding is at or above the severity."""
        failing = SEVERITIES[SEVERITIES.index(severity) :] if severity in SEVERITIES else ()
        return any(finding.severity in failing for finding in self.findings)
