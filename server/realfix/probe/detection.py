"""Finds the build that holds a change."""

import re
from collections import Counter
from pathlib import Path

from realfix.probe.build import Build, Command
from realfix.probe.fix import Fix
from realfix.probe.gradle import Gradle
from realfix.probe.maven import Maven
from realfix.probe.processes import Processes
from realfix.probe.settings import ProbeSettings
from realfix_model.errors import RealfixError

_MODULE = re.compile(rb"<(?:module|subproject)>\s*([^<]+?)\s*</")


def detect_build(
    fix: Fix, processes: Processes, settings: ProbeSettings, file: str | None
) -> tuple[Build, list[str]]:
    """The build that holds `file` or else most of the changed files, and the changed sources outside it."""
    root = fix.checkout.root
    if settings.command:
        return Command(fix.checkout, root, processes, settings), []
    homes = {path: _home_of(root / path, root) for path in fix.code + fix.tests or fix.build}
    found = Counter(filter(None, [homes[file]] if file else homes.values())).most_common(1)
    if not found:
        raise RealfixError("no Maven or Gradle build holds the change; name a test command with --command")
    (tool, folder), _ = found[0]
    elsewhere = [path for path, home in homes.items() if home != (tool, folder)]
    return tool(fix.checkout, folder, processes, settings), elsewhere


def _home_of(file: Path, root: Path) -> tuple[type[Build], Path] | None:
    folders = [folder for folder in file.parents if folder.is_relative_to(root)]
    for place, folder in enumerate(folders):
        above = folders[place:]
        is_maven = (folder / "pom.xml").is_file()
        is_gradle = _has(folder, "build.gradle") or _has(folder, "settings.gradle")
        if is_gradle and not (is_maven and not any((parent / "gradlew").is_file() for parent in above)):
            return Gradle, next((parent for parent in above if _has(parent, "settings.gradle")), folder)
        if is_maven:
            return Maven, _reactor(above)
    return None


def _has(folder: Path, script: str) -> bool:
    return (folder / script).is_file() or (folder / f"{script}.kts").is_file()


def _reactor(folders: list[Path]) -> Path:
    """The highest POM that lists the first among its modules, directly or through others."""
    top = folders[0]
    for folder in folders[1:]:
        pom = folder / "pom.xml"
        modules = _MODULE.findall(pom.read_bytes()) if pom.is_file() else []
        if any(
            (folder / name.decode(errors="replace")).resolve() in (top, top / "pom.xml") for name in modules
        ):
            top = folder
    return top
