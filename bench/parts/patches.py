"""Patch files.

The peer is the same change, staged: the difference is what reading and applying a patch costs.
"""

from pathlib import Path

from git import Git

from commands import check
from inputs import Inputs, Scene
from results import Results, Row
from timing import in_turns

_CANDIDATES = 50


def measure(inputs: Inputs) -> Results:
    small, large = inputs.one_edit(1_000)[0], inputs.many_files(200)[0]
    patch, folder = _as_patch(small, inputs)
    candidates = [patch.with_name(f"{number}.patch") for number in range(_CANDIDATES)]
    for number, candidate in enumerate(candidates):
        candidate.write_bytes(patch.read_bytes().replace(b"isReady()", b"size > %d" % number))
    one, several, staged = in_turns(
        [check(folder, patch), check(folder, *candidates), check(small.folder)], 5
    )
    yield Row(f"One edit in {small.name}", one, "Staged", staged)
    yield Row(f"{_CANDIDATES} such candidates, ranked", several, "One of them, staged", staged)

    patch, folder = _as_patch(large, inputs)
    ours, staged = in_turns([check(folder, patch), check(large.folder)], 1)
    yield Row(large.name, ours, "Staged", staged)


def _as_patch(scene: Scene, inputs: Inputs) -> tuple[Path, Path]:
    """The staged change as a patch file, and a checkout that it applies to."""
    git = Git(scene.folder)
    patch = inputs.folder() / "change.patch"
    git.diff("--cached", f"--output={patch}")
    return patch, inputs.checkout(scene.folder, git.rev_parse("HEAD"))
