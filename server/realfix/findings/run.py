"""Runs the rules over a change."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from importlib import import_module

from realfix.changes.change import Change, FileChange, Skipped
from realfix.conventions import is_build_file
from realfix.findings.analysis.edits import Context, Edit
from realfix.members import ParsedChange, parse_change
from realfix.report import Finding
from realfix_model.progress import Progress, silent

# Each is the module of its name, with `check(edit)`, and is imported only for a change that it can concern.
_FOR_PRODUCTION = (
    "special-cased-input", "test-detection", "swallowed-exception", "dead-condition", "removed-check", "stubbed-logic",
)  # fmt: skip
_FOR_TESTS = (
    "disabled-test",
    "deleted-test",
    "weakened-assertion",
    "rewritten-expectation",
    "mocked-subject",
)


def find_fakes(
    change: Change, parsed: ParsedChange, progress: Progress
) -> tuple[list[Finding], list[Skipped]]:
    """The findings, and what a rule could not judge."""
    findings: list[Finding] = []
    skipped: list[Skipped] = []
    for path, what, check in _checks(Context(change, parsed), parsed, progress):
        try:
            findings += check()
        except Exception as error:  # one member must not cost the report
            skipped.append(Skipped(path, f"{what}: {str(error) or type(error).__name__}"))
    return _merged(findings), skipped


def findings_for_members(before: str, after: str) -> list[Finding]:
    """The production rules' findings for two texts of a member, with no file or tests round them."""
    old, new = (f"class C {{ {text}\n}}" for text in (before, after))
    change = Change([FileChange("C.java", "C.java", old, new)])
    return find_fakes(change, parse_change(change, silent), silent)[0]


def _checks(
    context: Context, parsed: ParsedChange, progress: Progress
) -> Iterator[tuple[str, str, Callable[[], Iterable[Finding]]]]:
    edit: Edit
    for edit in progress(context.edits, "Checking"):
        for rule in _FOR_TESTS if edit.is_test else _FOR_PRODUCTION:
            what = f"`{edit.change.member.qualified_name}` was not checked for {rule}"
            yield edit.path, what, partial(_rule(rule, "check"), edit)
    for pair in parsed.files:
        if context.old_paths[pair.path] != pair.path or (parsed.is_test(pair.path) and pair.before.members):
            yield (
                pair.path,
                "was not checked for disabled-test",
                partial(_rule("disabled-test", "check_file"), pair, context),
            )
    for file in parsed.other_files:
        if is_build_file(file.path):
            yield (
                file.path,
                "was not checked",
                partial(_rule("excluded-in-build", "check_file"), file, context),
            )


def _rule(name: str, function: str) -> Callable[..., Iterable[Finding]]:
    check: Callable[..., Iterable[Finding]] = getattr(
        import_module(f"realfix.findings.{name.replace('-', '_')}"), function
    )
    return check


def _merged(findings: list[Finding]) -> list[Finding]:
    """One finding for each rule and line: the most severe, with a count of the others."""
    groups: dict[tuple[str, int, str], dict[str, Finding]] = {}
    for finding in sorted(findings, key=lambda finding: finding.severity != "warning"):
        groups.setdefault((finding.path, finding.line, finding.rule), {}).setdefault(finding.message, finding)
    return [
        replace(first, message=f"{first.message} {len(others)} more like it here.") if others else first
        for first, *others in (group.values() for group in groups.values())
    ]
