"""Workflow commands, which GitHub Actions shows as annotations."""

from collections.abc import Iterator

from realfix.formats.text import printable, summary
from realfix.report import Report

_COMMANDS = {"information": "notice", "warning": "warning", "error": "error"}
_IN_MESSAGE = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_IN_PROPERTY = _IN_MESSAGE | {":": "%3A", ",": "%2C"}


def annotations(report: Report) -> Iterator[str]:
    for finding in report.findings:
        lines = {"line": finding.line, "endLine": finding.end_line}
        title = f"realfix {finding.rule}"
        yield _command(_COMMANDS[finding.severity], finding.message, file=finding.path, **lines, title=title)
    for skipped in report.skipped:
        yield _command("notice", f"Skipped: {skipped.reason}", file=skipped.path, title="realfix")
    yield summary(report)


def _command(name: str, message: str, **properties: object) -> str:
    listed = ",".join(
        f"{key}={str(value).translate(str.maketrans(_IN_PROPERTY))}" for key, value in properties.items()
    )
    return printable(f"::{name} {listed}::{message.translate(str.maketrans(_IN_MESSAGE))}")
