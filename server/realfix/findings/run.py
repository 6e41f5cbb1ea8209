"""Runs the rules over a change."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from importlib import import_module

from realfix.changes.change import Change, FileChange, Skipped
from realfix.conventions import is_build_file, is_test_data
from realfix.findings.analysis.edits import Context, Edit
from realfix.members import ParsedChange, parse_change
from realfix.report import Finding
from realfix_model.progress import Progress, silent

# Each is a module with `check(edit)`, and is imported only for a change that it can concern.
_FOR_PRODUCTION = (
    "special_cased_input",
    "test_detection",
    "swallowed_exception",
    "dead_condition",
    "removed_check",
    "stubbed_logic",
)
_FOR_TESTS = (
    "disabled_test",
    "deleted_test",
    "weakened_assertion",
    "rewritten_expectation",
    "mocked_subject",
)

Check = Callable[[], Iterable[Finding]]


def find_fakes(
    change: Change, parsed: ParsedChange, progress: Progress
) -> tuple[list[Finding], list[Skipped]]:
    """The findings, and what a rule could not judge."""
    context = Context(change, parsed)
    skipped: list[Skipped] = []

    def attempt(path: str, what: str, check: Check) -> list[Finding]:
        try:
            return list(check())
        except Exception as error:  # one member must not cost the report
            skipped.append(Skipped(path, f"{what}: {str(error) or type(error).__name__}"))
            return []

    found: list[tuple[Edit | None, Finding]] = [
        (edit, finding)
        for edit in progress(context.edits, "Checking")
        for what, check in _member_checks(edit)
        for finding in attempt(edit.path, what, check)
    ]
    for path, check in _file_checks(context, parsed):
        found += [(None, finding) for finding in attempt(path, "could not be checked", check)]
    if not found:
        return [], skipped
    from realfix.findings.weighing import weighed

    return _merged(weighed(found, context)), skipped


def findings_for_members(before: str, after: str) -> list[Finding]:
    """The production rules' findings for two texts of a member, with no file or tests round them."""
    old, new = (f"class C {{ {text}\n}}" for text in (before, after))
    change = Change([FileChange("C.java", "C.java", old, new)])
    return find_fakes(change, parse_change(change, silent), silent)[0]


def _member_checks(edit: Edit) -> Iterator[tuple[str, Check]]:
    for module in _FOR_TESTS if edit.is_test else _FOR_PRODUCTION:
        what = f"`{edit.change.member.qualified_name}` could not be checked for {module.replace('_', '-')}"
        yield what, partial(import_module(f"realfix.findings.{module}").check, edit)


def _file_checks(context: Context, parsed: ParsedChange) -> Iterator[tuple[str, Check]]:
    # In a merge, a file that the other side has under this name was not renamed here.
    merged = {file.path for file in context.change.files if any(file.other_parents)}
    for pair in parsed.files:
        if parsed.is_test(context.old_paths[pair.path]) and pair.path not in merged:
            from realfix.findings import lost_class

            yield pair.path, partial(lost_class.check_file, pair, context)
    for file in parsed.other_files:
        if is_build_file(file.path):
            from realfix.findings import excluded_in_build

            yield file.path, partial(excluded_in_build.check_file, file, context)
        elif is_test_data(file.path):
            from realfix.findings import edited_data

            yield file.path, partial(edited_data.check_file, file, context)


def _merged(findings: list[Finding]) -> list[Finding]:
    """One finding for each rule and line: the most severe, with a count of the others."""
    groups: dict[tuple[str, int, str], dict[str, Finding]] = {}
    for finding in sorted(findings, key=lambda finding: finding.severity != "warning"):
        groups.setdefault((finding.path, finding.line, finding.rule), {}).setdefault(finding.message, finding)
    return [
        replace(first, message=f"{first.message} {len(others)} more like it here.") if others else first
        for first, *others in (group.values() for group in groups.values())
    ]
