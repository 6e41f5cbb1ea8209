"""How a probe runs: a flag, else the `[probe]` table of realfix.toml, else the default."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from realfix.changes.change import Change
from realfix.changes.snapshot import snapshot_of
from realfix.conventions import SETTINGS_FILE
from realfix.project_settings import settings_table
from realfix_model.errors import RealfixError
from realfix_model.java.source import decode

_KEYS: dict[str, tuple[type, str]] = {
    "command": (str, "a string"),
    "reports": (str, "a string"),
    "timeout": (int, "a whole number of seconds"),
    "budget": (int, "a whole number of seconds"),
    "mutants": (int, "a whole number"),
    "learned": (bool, "true or false"),
}


@dataclass(frozen=True)
class ProbeSettings:
    command: str | None = None
    reports: str = "**/TEST-*.xml"
    timeout: int = 300
    budget: int = 600
    mutants: int = 30
    learned: bool = False
    all_tests: bool = False
    coverage: bool = True
    online: bool = False
    strict: bool = False

    @staticmethod
    def resolve(change: Change, flags: Mapping[str, Any]) -> "ProbeSettings":
        """The saved file counts or, with `strict`, the committed one."""
        assert change.repository
        file, base = change.repository.root / SETTINGS_FILE, snapshot_of(change)
        text = decode(file.read_bytes()) if file.is_file() else None
        if flags.get("strict"):
            text = base.text(SETTINGS_FILE) if base else None
        table = settings_table(text).get("probe", {})
        if not isinstance(table, dict):
            raise RealfixError(f"{SETTINGS_FILE}: `probe` must be a table")
        for key, value in table.items():
            if key not in _KEYS:
                raise RealfixError(f"{SETTINGS_FILE}: [probe] has no key `{key}`, only {', '.join(_KEYS)}")
            kind, wording = _KEYS[key]
            if type(value) is not kind or (isinstance(value, int) and value < 0):
                raise RealfixError(f"{SETTINGS_FILE}: `{key}` in [probe] must be {wording}")
        given = {
            key.name: flags[key.name] for key in fields(ProbeSettings) if flags.get(key.name) is not None
        }
        settings = replace(ProbeSettings(), **table | given)
        if not settings.reports or Path(settings.reports).anchor or ".." in Path(settings.reports).parts:
            raise RealfixError(f"the reports must lie inside the project, not at `{settings.reports}`")
        return settings
