"""How much a finding weighs, given the rest of the change and the repository's tests.

A fake is a short cut: it is most of its change, and there is a test for it to turn green. Honest work
drops checks and assertions too, but on the way to something else. So a finding that rests on inference
stops a commit only where both hold, and a blatant one always does.
"""

from dataclasses import replace

from realfix.findings.analysis.edits import Blatant, Context, Edit
from realfix.findings.analysis.skips import never_runs
from realfix.findings.analysis.work import work_beside
from realfix.report import Finding

MOST_OTHER_EDITS = 4
_MOST_NODES_WRITTEN = 60
# Amid other work, the weaker findings of these rules are too common to mention.
_COMMON = (
    "swallowed-exception",
    "removed-check",
    "stubbed-logic",
    "deleted-test",
    "weakened-assertion",
    "rewritten-expectation",
)


def weighed(found: list[tuple[Edit | None, Finding]], context: Context) -> list[Finding]:
    """Each finding comes with its edit, unless it is about a whole file."""
    is_busy = work_beside({edit for edit, _ in found if edit}, context) > MOST_OTHER_EDITS
    return [each for edit, finding in found if (each := _weighed(finding, edit, is_busy))]


def _weighed(finding: Finding, edit: Edit | None, is_busy: bool) -> Finding | None:
    lowered = replace(finding, severity="information")
    if finding.rule in _COMMON and edit and edit.is_test and edit.before and never_runs(edit.before):
        # It held nothing up. If it runs now, it checks more than it did, though less than it said.
        return lowered if edit.after and not never_runs(edit.after) else None
    if isinstance(finding, Blatant):
        return finding
    if is_busy or (edit and _is_rewritten(edit)):
        return None if finding.rule in _COMMON and finding == lowered else lowered
    if finding != lowered and edit and not edit.is_test:
        from realfix.findings.analysis.witnesses import has_witness

        return finding if has_witness(edit) else lowered
    return finding


def _is_rewritten(edit: Edit) -> bool:
    is_edited = edit.before and edit.after and not edit.indirect
    return bool(is_edited) and len(edit.change.diff.inserted) > _MOST_NODES_WRITTEN
