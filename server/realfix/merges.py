"""During a merge or rebase, a finding counts only if it holds against every parent."""

from collections.abc import Callable
from dataclasses import replace

from realfix.changes.change import Change, FileChange
from realfix.findings.run import find_fakes
from realfix.members import parse_change
from realfix.report import Finding
from realfix_model.progress import silent


def new_against_every_parent(
    findings: list[Finding], change: Change, is_test: Callable[[str], bool]
) -> list[Finding]:
    """Where both sides edited one member, it is new, but what the other side did to it is not."""
    for parent in range(max((len(file.other_parents) for file in change.files), default=0)):
        if not findings:
            break
        other = replace(change, files=[_against(file, parent) for file in change.files])
        theirs, _ = find_fakes(other, parse_change(other, silent, is_test), silent)
        # The line of something that was removed depends on the old text.
        known = {(each.path, each.rule, mark) for each in theirs for mark in (each.line, each.message)}
        findings = [
            each
            for each in findings
            if any((each.path, each.rule, mark) in known for mark in (each.line, each.message))
        ]
    return findings


def _against(file: FileChange, parent: int) -> FileChange:
    texts = file.other_parents[parent : parent + 1]
    return FileChange(file.path, file.old_path, texts[0], file.after) if texts and texts[0] else file
