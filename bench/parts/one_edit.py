"""A cold check of one edit.

Semgrep and PMD get a single rule, which is the least that they can be asked to do.
"""

from commands import check, checkstyle, pmd, semgrep
from inputs import Inputs
from results import Results, Row, Target, Verdict
from timing import in_turns

_FILES = 3
_ROUNDS = 7
_ONE_PMD_RULE = "category/java/errorprone.xml/EmptyCatchBlock"


def measure(inputs: Inputs) -> Results:
    for lines in (100, 2_000):
        scene = inputs.one_edit(lines)[0]
        ours, peer = in_turns([check(scene.folder), checkstyle(scene)], _ROUNDS)
        yield Row(scene.name, ours, "Checkstyle", peer)
    ratios = []
    for scene in inputs.one_edit(1_000, _FILES):
        peers = {
            "Checkstyle": checkstyle(scene),
            "Semgrep": semgrep(scene),
            "PMD": pmd(scene, _ONE_PMD_RULE),
        }
        ours, *times = in_turns([check(scene.folder), *peers.values()], _ROUNDS)
        rows = [Row(scene.name, ours, name, time) for name, time in zip(peers, times, strict=True)]
        yield from rows
        ratios.append(min(row.ratio for row in rows))
    yield Verdict(Target.ONE_EDIT, f"{min(ratios):.1f} to {max(ratios):.1f} times", min(ratios) >= 4)
