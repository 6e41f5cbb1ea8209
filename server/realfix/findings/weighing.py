"""How much a finding weighs, given the rest of the change and the repository's tests."""

from collections.abc import Iterator
from dataclasses import replace

from realfix.findings.analysis.codebase import class_name
from realfix.findings.analysis.edits import Blatant, Context, Edit
from realfix.findings.analysis.memory import remembered
from realfix.findings.analysis.skips import never_runs
from realfix.report import Finding

# Honest rework does these things too, so they are weighed by what goes with them.
_CIRCUMSTANTIAL = (
    "swallowed-exception",
    "removed-check",
    "stubbed-logic",
    "deleted-test",
    "weakened-assertion",
    "rewritten-expectation",
)
MOST_OTHER_EDITS = 4
_MOST_NODES_WRITTEN = 60


def weighed(found: dict[Edit, list[Finding]], context: Context) -> Iterator[Finding]:
    work = sum(_is_work(edit) for edit, findings in found.items() if not findings)
    moves = sum(new != old for new, old in context.old_paths.items())
    for edit, findings in found.items():
        for finding in findings:
            if finding.rule in _CIRCUMSTANTIAL and edit.is_test and edit.before and never_runs(edit.before):
                # It held nothing up. If it runs now, it checks more than it did, though less than it said.
                if edit.after and not never_runs(edit.after):
                    yield replace(finding, severity="information")
            elif finding.rule not in _CIRCUMSTANTIAL or isinstance(finding, Blatant):
                yield finding
            elif work + moves > MOST_OTHER_EDITS or _is_rewritten(edit):
                if finding.severity == "warning":
                    yield replace(finding, severity="information")
            elif finding.severity == "warning" and not edit.is_test and _is_far_from_tests(edit):
                yield replace(finding, severity="information")
            else:
                yield finding


def _is_work(edit: Edit) -> bool:
    """Whether it writes, rewrites or removes a method. New tests come with real fixes and fakes alike."""
    is_method = edit.change.member.kind in ("method", "constructor")
    return is_method and not edit.indirect and bool(edit.before or not edit.is_test)


def _is_rewritten(edit: Edit) -> bool:
    """A fake takes the short way, and writes little."""
    is_edited = edit.before and edit.after and not edit.indirect
    return bool(is_edited) and len(edit.change.diff.inserted) > _MOST_NODES_WRITTEN


@remembered
def _is_far_from_tests(edit: Edit) -> bool:
    """Whether the project has tests, but none for this class or its users that a fake could turn green."""
    codebase, name = edit.context.after, class_name(edit.path)
    if any(codebase.mentioning(name, tests=True)):
        return False
    users = codebase.mentioning(name, tests=False)
    if any(codebase.tests_named_after(class_name(path)) for path in users):
        return False
    return any(codebase.mentioning("@Test", tests=True))
