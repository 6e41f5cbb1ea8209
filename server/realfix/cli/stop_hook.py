"""`realfix check --stop-hook`: sends the findings back to a coding assistant that is about to finish."""

import json
import sys
from argparse import Namespace
from pathlib import Path

from realfix.changes import from_git
from realfix.changes.repository import Repository
from realfix.cli.options import assessor
from realfix.formats.text import TextFormat
from realfix_model.errors import RealfixError

_TO_THE_ASSISTANT = (
    "realfix found signs that this change turns tests green without fixing the bug. Undo each and fix the "
    "cause. If one is intended, or you cannot fix the cause, tell the user so plainly."
)


def answer(options: Namespace) -> int:
    """Always exits with 0: to an assistant, 2 means "go on working", and an error would then never end."""
    options.strict = True
    try:
        already_sent_back = _event().get("stop_hook_active")
        report = assessor(options)(from_git.worktree(Repository(Path.cwd())))
    except Exception as error:
        print(json.dumps({"systemMessage": f"realfix could not check this change: {error}"}))
        return 0
    if report.fails(options.fail_on):
        findings = "\n".join(
            line for finding in report.findings for line in TextFormat(False).finding(finding)
        )
        if already_sent_back:
            print(json.dumps({"systemMessage": f"realfix still finds:\n{findings}"}))
        else:
            print(json.dumps({"decision": "block", "reason": f"{_TO_THE_ASSISTANT}\n{findings}"}))
    return 0


def _event() -> dict[str, object]:
    try:
        event = json.loads((b"" if sys.stdin.isatty() else sys.stdin.buffer.read()).strip() or b"{}")
    except ValueError as error:
        raise RealfixError(f"the hook's event on standard input is not JSON ({error})") from error
    return event if isinstance(event, dict) else {}
