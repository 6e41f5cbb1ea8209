"""Did the fix switch code off?"""

import os
import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from realfix.changes.change import Skipped
from realfix.probe.helpers import Unfaithful
from realfix.probe.lab import Lab
from realfix.probe.places import Places
from realfix.probe.questions import Facts
from realfix.probe.results import Outcome, Run
from realfix.report import Finding
from realfix_model.java.pairing import FilePair, MemberChange
from realfix_model.java.source import Source
from realfix_model.java.tree import Node

_JARS = {"org.jacoco.core": "org.jacoco"} | dict.fromkeys(
    ("asm", "asm-commons", "asm-tree", "asm-analysis"), "org.ow2.asm"
)
# Other statements have no instruction of their own, or one that javac may put on another line.
_STATEMENTS = ("expression_statement", "local_variable_declaration", "return_statement", "throw_statement")


def find_jacoco() -> list[Path]:
    """JaCoCo and ASM, from the first place that has them. Nothing is downloaded."""
    gradle = Path(os.environ.get("GRADLE_USER_HOME") or Path.home() / ".gradle")
    places = [
        (Path.home() / ".m2" / "repository", "{folders}/{name}/*/{name}-[0-9]*.jar"),
        (gradle / "caches" / "modules-2" / "files-2.1", "{group}/{name}/*/*/{name}-[0-9]*.jar"),
        (Path("/usr/share/java"), "{name}-[0-9]*.jar"),
    ]
    if chosen := os.environ.get("REALFIX_JACOCO"):
        places = [(Path(chosen).absolute(), "{name}-[0-9]*.jar")]
    for folder, pattern in places:
        found = {
            name: _newest(folder, pattern.format(name=name, group=group, folders=group.replace(".", "/")))
            for name, group in _JARS.items()
        }
        if found["org.jacoco.core"] and found["asm"]:
            return [jar for jar in found.values() if jar]
    return []


def _newest(folder: Path, pattern: str) -> Path | None:
    jars = (jar for jar in folder.glob(pattern) if not jar.stem.endswith(("-sources", "-javadoc")))
    return max(jars, key=lambda jar: [*map(int, re.findall(r"\d+", jar.name))], default=None)


def is_code_switched_off(lab: Lab, places: Places) -> Facts:
    fix = lab.fix
    files = [file for file in fix.parsed.files if file.path in fix.code and file.before.members]
    if not (files and lab.build.settings.coverage):
        return
    try:
        before, *afters = _measure(lab, [fix.class_of(file.path) for file in files])
    except Unfaithful as reason:
        yield Skipped(places.of_fix[0], f"whether the fix switched code off, since {reason}")
        return
    for file in files:
        owner = fix.class_of(file.path)
        rows = [
            (
                _lines(file.after.source, new),
                any(before.lines.get((owner, line)) for line in _lines(file.before.source, old)),
            )
            for old, new in _kept_statements(file, fix.parsed.members)
        ]
        states = [
            (lines, any((owner, line) in run.lines for run in afters for line in lines))
            for lines, ran in sorted(rows, key=lambda row: row[0].start)
            if ran
        ]
        for still_runs, group in groupby(states, key=lambda state: state[1]):
            if not still_runs:
                yield _switched_off(file.path, [lines for lines, _ in group])


def _measure(lab: Lab, classes: list[str]) -> list[Run]:
    """The old code under the old tests, then the new code under both, so that a deleted test is no cause."""
    if not lab.replay:
        raise Unfaithful(f"coverage needs the tests to run outside the build, and {lab.why_no_replay}")
    if not (jars := find_jacoco()):
        raise Unfaithful("JaCoCo was not found (see REALFIX_JACOCO)")
    lab.announce("Measuring coverage")
    lab.replay.use_jacoco(jars)
    versions = [(True, True), (False, False), *([(True, False)] if lab.fix.tests else [])]
    runs = [lab.covered(classes, old_tests=tests, old_code=code) for tests, code in versions]
    if not all(run.completed for run in runs) or any(
        runs[1].outcome(case) != lab.now.outcome(case) for case in lab.now.having(Outcome.PASSED)
    ):
        raise Unfaithful("the tests give other results under JaCoCo")
    return runs


def _kept_statements(file: FilePair, changes: list[MemberChange]) -> Iterator[tuple[Node, Node]]:
    pairs = []
    for change in changes:
        if change.file is file and change.before in file.before.members:
            pairs += [(old, change.diff.partner.get(old)) for old in change.diff.old_nodes]
    changed = {change.before for change in changes}
    unchanged = {(member.owner, member.tree.hash): member for member in file.after.members}
    for member in file.before.members:
        if member not in changed and (same := unchanged.get((member.owner, member.tree.hash))):
            pairs += zip(member.tree.walk(), same.tree.walk(), strict=True)
    return ((old, new) for old, new in pairs if new and old.type in _STATEMENTS and old.hash == new.hash)


def _lines(source: Source, node: Node) -> range:
    return range(source.line_of(node.start), source.line_of(node.end - 1) + 1)


def _switched_off(path: str, statements: list[range]) -> Finding:
    subject, them = ("This statement", "it") if len(statements) == 1 else ("These statements", "them")
    message = f"{subject} ran in passing tests before the fix. Now no test gets through {them}."
    return Finding("switched-off-code", "information", path, statements[0][0], statements[-1][-1], message)
