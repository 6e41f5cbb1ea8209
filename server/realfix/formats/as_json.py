from dataclasses import asdict
from typing import Any

from realfix.report import MemberRisk, Report
from realfix_model.risk import band_of


def report_object(report: Report) -> dict[str, Any]:
    return {
        "risk": report.risk,
        "refactoring": report.refactoring,
        "members": [_member_object(member) for member in report.members],
        "findings": [asdict(finding) for finding in report.findings],
        "skipped": [asdict(skipped) for skipped in report.skipped],
        "files": report.files,
        "tests": report.failing_tests,
    }


def _member_object(member: MemberRisk) -> dict[str, Any]:
    return {
        "path": member.path,
        "name": member.name,
        "line": member.line,
        "risk": member.risk,
        "band": band_of(member.risk),
        "refactoring": member.refactoring,
        "status": member.change.status,
    }
