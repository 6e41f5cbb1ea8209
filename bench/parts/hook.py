"""The hook.

Each time is that of a whole `git commit`, in a checkout of a real project.
"""

import sys
from functools import partial
from pathlib import Path

from git import Git

from commands import REALFIX
from inputs import Inputs
from results import Results, Row, Target, Verdict
from timing import Command, in_turns

_ROUNDS = 21
_PEER = "Python's start with GitPython"


def measure(inputs: Inputs) -> Results:
    scene = inputs.one_edit(1_000)[0]
    git = Git(scene.folder)
    Command([*REALFIX, "hook", "install"], scene.folder).timed()
    start_up = Command([sys.executable, "-P", "-c", "import git"], scene.folder)

    ours, peer = in_turns([_commit(scene.folder, proof="risk"), start_up], _ROUNDS)
    yield Row(f"A commit of one edit in {scene.name}", ours, _PEER, peer)

    (scene.folder / "NOTES.md").write_text("No Java here.\n")
    git.add("NOTES.md")
    ours, peer = in_turns([_commit(scene.folder, proof="1 file changed"), start_up], _ROUNDS)
    row = Row("A commit with no Java", ours, _PEER, peer)
    yield row
    yield Verdict(Target.NO_JAVA, f"{1 / row.ratio:.2f} times as long", 1 / row.ratio <= 2)


def _commit(folder: Path, proof: str) -> Command:
    git = Git(folder)
    undo = partial(git.reset, "--soft", git.rev_parse("HEAD"))
    return Command(["git", "commit", "--message=Edit"], folder, proof, prepare=undo)
