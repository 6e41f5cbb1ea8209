"""A cold check of many files.

The change is all that a stretch of history did to them. The peers have their stock rules, and read only the
new version of each file.
"""

import json

from commands import check, checkstyle, pmd
from inputs import Inputs, Scene
from results import Results, Row, Target, Verdict
from timing import Time, in_turns

_PROJECTS = 10


def measure(inputs: Inputs) -> Results:
    ratios = []
    for scene in inputs.many_files(200, _PROJECTS):
        peers = {
            "Checkstyle": checkstyle(scene),
            "PMD": pmd(scene, "rulesets/java/quickstart.xml"),
        }
        ours, *times = in_turns([check(scene.folder), *peers.values()], 1)
        rows = [Row(_work(scene, ours), ours, name, time) for name, time in zip(peers, times, strict=True)]
        yield from rows
        ratios.append(min(row.ratio for row in rows))
    met = sum(ratio >= 2 for ratio in ratios)
    spread = f"{min(ratios):.1f} to {max(ratios):.1f} times; twice or more in {met} of {len(ratios)} projects"
    yield Verdict(Target.MANY_FILES, spread, met == len(ratios))
    scene = inputs.many_files(1_000)[0]
    ours, peer = in_turns([check(scene.folder), checkstyle(scene)], 1)
    yield Row(_work(scene, ours), ours, "Checkstyle", peer)


def _work(scene: Scene, run: Time) -> str:
    return f"{scene.name}, {len(json.loads(run.output)['members']):,} members scored"
