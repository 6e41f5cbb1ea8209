"""SARIF 2.1.0, for code scanning services."""

import os
import re
from importlib.metadata import version
from typing import Any
from urllib.parse import quote

from realfix.formats.as_json import report_object
from realfix.report import Finding, Report
from realfix.rules import RULES, help_uri

_LEVELS = {"information": "note", "warning": "warning", "error": "error"}


def sarif_log(report: Report) -> dict[str, Any]:
    rules = sorted({finding.rule for finding in report.findings})
    notifications = [
        {
            "level": "note",
            "message": _message(f"Skipped: {skipped.reason}"),
            "locations": [_location(skipped.path)],
        }
        for skipped in report.skipped
    ]
    run = {
        "tool": {
            "driver": {
                "name": "realfix",
                "version": version("realfix"),
                "rules": [_rule(rule) for rule in rules],
            }
        },
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": [_result(finding) for finding in report.findings],
        "properties": {"risk": report.risk, "members": report_object(report)["members"]},
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _rule(rule: str) -> dict[str, Any]:
    summary = {"shortDescription": {"text": RULES[rule]}} if rule in RULES else {}
    return {"id": rule, "helpUri": help_uri(rule)} | summary


def _result(finding: Finding) -> dict[str, Any]:
    return {
        "ruleId": finding.rule,
        "level": _LEVELS[finding.severity],
        "message": _message(finding.message),
        "locations": [_location(finding.path, startLine=finding.line, endLine=finding.end_line)],
        "relatedLocations": [
            _location(related.path, startLine=related.line)
            | {"id": number, "message": _message(related.message)}
            for number, related in enumerate(finding.related)
        ],
    }


def _message(text: str) -> dict[str, str]:
    """Even in plain text, SARIF reads `[a](b)` as a link and `{0}` as a placeholder."""
    return {"text": re.sub(r"[{}]", r"\g<0>\g<0>", re.sub(r"[\[\]]", r"\\\g<0>", text))}


def _location(path: str, **region: int) -> dict[str, Any]:
    artifact = {"artifactLocation": {"uri": quote(os.fsencode(path)), "uriBaseId": "%SRCROOT%"}}
    return {"physicalLocation": artifact | ({"region": region} if region else {})}
