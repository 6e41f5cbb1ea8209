"""Seeded picks from the clones that the user names. The clones are only read."""

import random
import re
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

from git import Git

from realfix.changes.from_git import commit_change, history
from realfix.changes.repository import Repository
from realfix.conventions import is_generated, is_test
from realfix.members import parse_change
from realfix_model.java.pairing import MemberChange
from realfix_model.progress import silent
from timing import CannotMeasure

CONDITION = re.compile(r"^[ \t]*if ?\(", re.MULTILINE)
_NEWEST_COMMITS = 300
_LEAST_CONDITIONS = 3


class Scene(NamedTuple):
    """A scratch checkout with a staged change to these files."""

    folder: Path
    files: list[Path]
    name: str


class Inputs:
    def __init__(self, clones: list[Path], scratch: Path, seed: int) -> None:
        self._clones = sorted(clone.absolute() for clone in clones)
        self._seed = seed
        self._scratch = scratch

    def clones(self, purpose: str) -> list[Path]:
        """In an order that depends on the seed and the purpose, and not on which other parts run."""
        return self._random(purpose).sample(self._clones, len(self._clones))

    def busy_clone(self, purpose: str) -> Path:
        """One whose newest commits are not mostly updates of dependencies and docs."""
        for clone in self.clones(purpose):
            newest = Git(clone).rev_list("--no-merges", f"-{_NEWEST_COMMITS}", "HEAD", "--").split()
            of_java = Git(clone).rev_list("--no-merges", f"-{_NEWEST_COMMITS}", "HEAD", "--", "*.java")
            if 2 * len(set(newest) & set(of_java.split())) >= _NEWEST_COMMITS:
                return clone
        raise CannotMeasure(f"no clone changes Java in half of its newest {_NEWEST_COMMITS} commits")

    def folder(self) -> Path:
        folder = self._scratch / str(len(list(self._scratch.iterdir())))
        folder.mkdir()
        return folder

    def checkout(self, clone: Path, commit: str = "HEAD") -> Path:
        folder = self.folder()
        Git(folder).clone("--shared", "--no-checkout", clone, ".")
        Git(folder).checkout("--detach", commit)
        return folder

    def one_edit(self, lines: int, count: int = 1) -> list[Scene]:
        """Production files of about so many lines, each from another clone, with one condition narrowed."""
        purpose = f"one edit in {lines}"
        picks = (
            (clone, self._random(purpose).choice(paths))
            for clone in self.clones(purpose)
            if (paths := list(_files_of_about(lines, clone)))
        )
        scenes = []
        for clone, path in islice(picks, count):
            folder = self.checkout(clone)
            file = folder / path
            text = file.read_bytes().decode("latin-1")
            place = self._random(path).choice(list(CONDITION.finditer(text))).end()
            file.write_bytes(f"{text[:place]}isReady() && {text[place:]}".encode("latin-1"))
            Git(folder).add(path)
            scenes.append(Scene(folder, [file], f"`{file.name}` ({text.count(chr(10)):,} lines)"))
        return _some(scenes, f"a production file of about {lines:,} lines")

    def many_files(self, files: int, count: int = 1) -> list[Scene]:
        """Real work: all that a stretch of a clone's history did to so many Java files."""
        purpose = f"{files} files"
        picks = ((clone, *stretch) for clone in self.clones(purpose) if (stretch := _stretch(clone, files)))
        scenes = []
        for clone, base, paths in islice(picks, count):
            folder = self.checkout(clone, base)
            chosen = self._random(purpose).sample(paths, files)
            for start in range(0, files, 100):  # a command line has a limit
                Git(folder).checkout(Git(clone).rev_parse("HEAD"), "--", *chosen[start : start + 100])
            name = f"{files:,} files of {name_of(clone)}"
            scenes.append(Scene(folder, [folder / path for path in chosen], name))
        return _some(scenes, f"a history that changes {files:,} Java files")

    def edited_methods(self, count: int) -> list[MemberChange]:
        """From the newest commits, a commit of each clone in turn, and at most three methods of a commit."""
        repositories = [Repository(clone) for clone in self.clones("methods")]
        histories = [history(repository, None, _NEWEST_COMMITS) for repository in repositories]
        choose = self._random("methods")
        for commits in histories:
            choose.shuffle(commits)
        methods: list[MemberChange] = []
        for repository, commits in cycle(zip(repositories, histories, strict=True)):
            if len(methods) >= count or not any(histories):
                break
            change = commit_change(repository, commits.pop()) if commits else None
            edited = [
                member
                for member in (parse_change(change, silent).production if change else [])
                if member.status == "edited" and member.member.kind == "method"
            ]
            methods += choose.sample(edited, min(3, len(edited)))
        for repository in repositories:
            repository.close()
        return methods[:count]

    def _random(self, purpose: str) -> random.Random:
        return random.Random(f"{self._seed} {purpose}")


def name_of(clone: Path) -> str:
    return clone.name.removesuffix(".git") or clone.parent.name


def _some(scenes: list[Scene], wanted: str) -> list[Scene]:
    if not scenes:
        raise CannotMeasure(f"no clone has {wanted}")
    return scenes


def _files_of_about(lines: int, clone: Path) -> Iterator[str]:
    repository = Repository(clone)
    for row in repository.text("grep", "-c", "-z", "", "HEAD", "--", "*.java").split("\n"):
        path, _, length = row.removeprefix("HEAD:").partition("\0")
        if length and 0.9 * lines <= int(length) <= 1.1 * lines and not is_test(path):
            text = (repository.file_at("HEAD", path) or b"").decode("latin-1")
            if len(CONDITION.findall(text)) >= _LEAST_CONDITIONS and not is_generated(path, text):
                yield path
    repository.close()


def _stretch(clone: Path, files: int) -> tuple[str, list[str]] | None:
    """A commit since which at least so many Java files were edited or added, and those files."""
    repository = Repository(clone)
    commits = repository.text("rev-list", "--first-parent", "HEAD", "--").split()
    back = 1
    while back < len(commits):
        options = ("-r", "-z", "--name-only", "--diff-filter=AM", "--find-renames")
        paths = repository.names("diff-tree", *options, commits[back], "HEAD", "--", "*.java")
        if len(paths) >= files:
            return commits[back], paths
        back += 1 + back // 4
    return None
