"""`realfix.toml`: a project's severities, excluded paths and test paths."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from realfix import conventions
from realfix.changes.change import Change
from realfix.changes.snapshot import snapshot_of
from realfix.conventions import SETTINGS_FILE
from realfix.report import SEVERITIES, Finding, code
from realfix.rules import ACCEPTED_RULE, LOOSENED_RULE, RULES, highest_severity
from realfix_model.errors import RealfixError

_LEVELS = ("off", *SEVERITIES)
_KEYS = ("exclude", "test-paths", "severity", "probe")  # `realfix probe` reads and checks its own table
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
_MOST_STARS = 8  # each multiplies the ways in which a path can match


class ProjectSettings(NamedTuple):
    severity: Mapping[str, str] = {}
    exclude: tuple[str, ...] = ()
    test_paths: tuple[str, ...] = ()

    def is_test(self, path: str) -> bool:
        return conventions.is_test(path) or _matches(path, self.test_paths)

    def excludes(self, path: str) -> bool:
        return path != SETTINGS_FILE and _matches(path, self.exclude)

    def rank(self, rule: str) -> int:
        """The most severe that the rule's findings can be, as a place in `_LEVELS`."""
        return _LEVELS.index(self.severity.get(rule, highest_severity(rule)))

    def graded(self, findings: list[Finding]) -> list[Finding]:
        """The findings with the severities that are set, less those of rules that are off."""
        return [
            replace(finding, severity=self.severity.get(finding.rule, finding.severity))
            for finding in findings
            if self.rank(finding.rule)
        ]


def settings_for(change: Change, strict: bool) -> tuple[ProjectSettings, list[Finding]]:
    """The settings that apply to the change, and a finding for each one that the change itself loosens."""
    file = next((file for file in change.files if SETTINGS_FILE in (file.path, file.old_path)), None)
    if not file:
        base = snapshot_of(change)
        return _parse(base.text(SETTINGS_FILE) if base else None), []
    text = file.after if file.path == SETTINGS_FILE else None
    old, new = ProjectSettings(), _parse(text)
    if text in file.other_parents:  # the other side of a merge brings it
        return new, []
    with suppress(RealfixError):  # the change may be what mends the file
        old = _parse(file.before if file.old_path == SETTINGS_FILE else None)
    settings = re.sub("#.*", "", text or "")
    findings = []
    for word, what in _loosened(old, new):
        line = settings.count("\n", 0, max(0, settings.find(word))) + 1
        message = f"This change {what}.{' `--strict` ignores that.' if strict else ''}"
        findings.append(Finding(LOOSENED_RULE, "information", SETTINGS_FILE, line, line, message))
    return _stricter(old, new) if strict else new, findings


def _loosened(old: ProjectSettings, new: ProjectSettings) -> Iterator[tuple[str, str]]:
    for rule in _lowered(old, new):
        yield rule, f"lowers `{rule}` to `{new.severity.get(rule, 'its default')}`"
    for pattern in sorted({*new.exclude} - {*old.exclude}):
        yield pattern, f"excludes {code(pattern)} from the checks"
    for pattern in sorted({*new.test_paths} - {*old.test_paths}):
        yield pattern, f"makes {code(pattern)} test code, which the rules for production code pass over"
    for pattern in sorted({*old.test_paths} - {*new.test_paths}):
        yield "test-paths", f"takes {code(pattern)} out of the test paths, where the rules for tests apply"


def _lowered(old: ProjectSettings, new: ProjectSettings) -> list[str]:
    # Going back to the default lets a rule's weaker findings be `information` again.
    return [
        rule
        for rule in RULES
        if new.rank(rule) < old.rank(rule)
        or (old.severity.get(rule) == "warning" and rule not in new.severity)
    ]


def _stricter(old: ProjectSettings, new: ProjectSettings) -> ProjectSettings:
    lowered = _lowered(old, new)
    severity = {rule: level for rule, level in new.severity.items() if rule not in lowered}
    severity |= {rule: level for rule, level in old.severity.items() if rule in lowered}
    return ProjectSettings(
        severity, tuple(path for path in new.exclude if path in old.exclude), old.test_paths
    )


def settings_table(text: str | None) -> dict[str, Any]:
    """The file's content, with only its top-level keys checked."""
    if not text:
        return {}
    import tomllib

    if "\0" in text:
        raise RealfixError(f"{SETTINGS_FILE} is binary or UTF-16; save it as UTF-8")
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise RealfixError(f"{SETTINGS_FILE} is not valid TOML: {error}{_toml_hint(text)}") from error
    _require_known(table, _KEYS, "")
    return table


def _toml_hint(text: str) -> str:
    if re.search("[\u201c\u201d\u2018\u2019\xa0]", text):
        return "; use straight quotes and plain spaces"
    return "; write paths with `/`" if "\\" in text else ""


def _parse(text: str | None) -> ProjectSettings:
    table = settings_table(text)
    severity = table.get("severity", {})
    if not isinstance(severity, dict):
        raise RealfixError(f"{SETTINGS_FILE}: `severity` must be a table of rules, under `[severity]`")
    _require_known(severity, tuple(RULES), "severity.")
    for rule, level in severity.items():
        # What a change does to silence realfix is always listed.
        levels = SEVERITIES if rule in (ACCEPTED_RULE, LOOSENED_RULE) else _LEVELS
        if level not in levels:
            raise RealfixError(
                f"{SETTINGS_FILE}: `severity.{rule}` must be one of {', '.join(levels)}, not `{level}`"
            )
    return ProjectSettings(severity, _patterns(table, "exclude"), _patterns(table, "test-paths"))


def _require_known(table: dict[str, Any], keys: tuple[str, ...], prefix: str) -> None:
    for key in table:
        if key not in keys:
            from difflib import get_close_matches

            close = get_close_matches(key, keys, 1)
            hint = f"did you mean `{close[0]}`?" if close else f"the keys are {', '.join(keys)}"
            if key in ("exclude", "test-paths"):
                hint = f"move `{key}` above `[severity]`"
            raise RealfixError(f"{SETTINGS_FILE}: unknown key `{prefix}{key}`; {hint}")


def _patterns(table: dict[str, Any], key: str) -> tuple[str, ...]:
    patterns = table.get(key, [])
    if not isinstance(patterns, list) or not all(
        isinstance(path, str) and path.strip("./\\") for path in patterns
    ):
        raise RealfixError(f'{SETTINGS_FILE}: `{key}` must be a list of paths, such as ["legacy/"]')
    if any(len(re.findall(r"\*\*?", path)) > _MOST_STARS for path in patterns):
        raise RealfixError(f"{SETTINGS_FILE}: a path in `{key}` has over {_MOST_STARS} wildcards")
    # TOML reads the `\t` of "src\test" as a tab.
    if any(re.search("[\0-\x1f]", path) for path in patterns):
        raise RealfixError(f"{SETTINGS_FILE}: a path in `{key}` has a backslash escape; write it with `/`")
    return tuple(patterns)


def _matches(path: str, patterns: tuple[str, ...]) -> bool:
    return any(_as_regex(pattern).match(path) for pattern in patterns)


@cache
def _as_regex(pattern: str) -> re.Pattern[str]:
    """A pattern with no slash before its end matches at any depth."""
    glob = pattern.replace("\\", "/").rstrip("/")
    glob = glob.removeprefix("./").lstrip("/") if "/" in glob else f"**/{glob}"
    pieces = re.split(r"(\*\*/|\*\*|\*|\?)", glob)
    regex = "".join(_WILDCARDS.get(piece) or re.escape(piece) for piece in pieces)
    return re.compile(rf"{regex}(?:/|\Z)", re.DOTALL)
