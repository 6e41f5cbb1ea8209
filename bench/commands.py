"""The command lines of realfix and of its peers. None of them uses the network."""

import shutil
import sys
from pathlib import Path

from inputs import Scene
from timing import CannotMeasure, Command

REALFIX = [sys.executable, "-P", "-m", "realfix"]
HAS_A_RISK = r'"risk": \d'

_SEMGREP_RULE = """\
rules:
  - {id: dead-condition, languages: [java], severity: WARNING, message: Never true, pattern: $X && false}
"""


def program(name: str) -> str:
    if path := shutil.which(name):
        return path
    raise CannotMeasure(f"`{name}` is not on the PATH")


def check(folder: Path, *arguments: str | Path) -> Command:
    return Command([*REALFIX, "check", "--format", "json", *arguments], folder, HAS_A_RISK)


def checkstyle(scene: Scene) -> Command:
    """With Sun's rules, the quicker of the two sets that it comes with."""
    words = [program("checkstyle"), "-c", "/sun_checks.xml", *_short_paths(scene)]
    return Command(words, scene.folder, "Audit done")


def pmd(scene: Scene, rules: str) -> Command:
    options = ["--no-cache", "--no-progress", "--no-fail-on-violation", "--no-fail-on-error"]
    # conda-forge's start script names no interpreter.
    words = ["bash", program("pmd"), "check", *options, "-R", rules, "-d", *_short_paths(scene)]
    return Command(words, scene.folder)


def semgrep(scene: Scene) -> Command:
    rule = scene.folder / ".git" / "semgrep.yml"
    rule.write_text(_SEMGREP_RULE)
    options = ["--metrics=off", "--disable-version-check", "--json", "--config", str(rule)]
    words = [program("semgrep"), "scan", *options, *_short_paths(scene)]
    return Command(words, scene.folder, r'"scanned": ?\["')


def _short_paths(scene: Scene) -> list[str]:
    return [str(file.relative_to(scene.folder)) for file in scene.files]
