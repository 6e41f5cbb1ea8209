"""Finds the methods that a user means, in the saved files."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from realfix.changes import from_git
from realfix.changes.change import Skipped
from realfix.changes.repository import Repository, Unreadable
from realfix.findings.analysis.syntax import called_names, find, label
from realfix.members import parse_change
from realfix.suggest.spots import Spot, UserFile, codebase_of
from realfix_model.errors import RealfixError
from realfix_model.java.members import Member
from realfix_model.progress import silent

_FILE = re.compile(r"(.+\.java)(?::(\d+)(?::\d+)?)?", re.DOTALL)
_MOST_TESTS = 3
_HOW = "name a method, as in Basket.total or Basket.java:12"


class Finder:
    def __init__(self, repository: Repository) -> None:
        self.skipped: list[Skipped] = []
        self._repository = repository
        self._change = from_git.worktree(repository)
        self._codebase = codebase_of(self._change)
        self._files: dict[str, UserFile] = {}

    def staged(self, *, tests_first: bool) -> list[Spot]:
        """The staged methods of production code. With `tests_first`, the staged tests if there are any."""
        parsed = parse_change(from_git.staged(self._repository), silent, self._codebase.is_test)
        self.skipped += parsed.skipped
        tests = [spot for test in parsed.tests for spot in self._saved(test.file.path, test.after)]
        if tests_first and (tests := [spot for spot in tests if spot.is_test]):
            return tests
        spots = []
        for change in parsed.production:
            saved = self._saved(change.file.path, change.after)
            spots += saved
            if not saved:
                reason = f"`{change.member.qualified_name}` is not a method of the saved file"
                self.skipped.append(Skipped(change.file.path, reason))
        if not (spots or self.skipped):
            raise RealfixError(f"no change to a method of production code is staged; stage one, or {_HOW}")
        return spots

    def named(self, place: str, name: str | None) -> list[Spot]:
        """`place` is FILE:LINE, a FILE with or without a member's `name`, or a class and its member."""
        if not (parts := _FILE.fullmatch(place)):
            return self._of_class(f"{place}.{name}" if name else place)
        file = self._file(self._path_of(parts[1]))
        if parts[2]:
            spots, lack = [*filter(None, [file.spot_at(int(parts[2]))])], f"at line {parts[2]}"
        elif name:
            spots, lack = [spot for spot in file.spots if _is_called(spot, name)], f"`{name}`"
        else:
            spots, lack = [spot for spot in file.spots if spot.is_changed], f"that differs from HEAD; {_HOW}"
        if not spots:
            broken = "".join(f" (line {part.line} does not parse)" for part in file.java.broken[:1])
            raise RealfixError(f"{file.path} has no method {lack}{broken}")
        return spots

    def tests_of(self, spots: Iterable[Spot]) -> list[Spot]:
        """Each test itself, and for any other method a few of the tests that call it."""
        tests = []
        for spot in spots:
            own = [spot] if spot.is_test else list(islice(self._callers(spot), _MOST_TESTS))
            tests += own
            if not own:
                reason = f"`{spot.member.qualified_name}` is no test, and no test that calls it was found"
                self.skipped.append(Skipped(spot.file.path, reason))
        return list({test.member: test for test in tests}.values())

    def _callers(self, spot: Spot) -> Iterator[Spot]:
        for path in self._codebase.mentioning(spot.file.unit.name, tests=True):
            for test in self._spots_in(path):
                if spot.member.name in _called_in(test.member) and test.is_test:
                    yield test

    def _saved(self, path: str, staged: Member | None) -> list[Spot]:
        """The saved file's version of a staged member."""
        if not staged:
            return []
        alike = [s for s in self._spots_in(path) if s.member.qualified_name == staged.qualified_name]
        alike.sort(key=lambda spot: spot.member.parameter_types != staged.parameter_types)
        return [replace(spot, staged=staged) for spot in alike[:1] if spot.member.kind == staged.kind]

    def _of_class(self, name: str) -> list[Spot]:
        *owners, _ = _dotted(name).split(".")
        if not owners:
            raise RealfixError(f"`{name}` is neither a Java file nor a method with its class; {_HOW}")
        paths: Iterable[str] = dict.fromkeys(
            path for owner in owners for path in self._codebase.paths_of(owner)
        )
        if not paths:  # a nested class
            paths = [p for tests in (False, True) for p in self._codebase.mentioning(owners[-1], tests=tests)]
        if spots := [spot for path in paths for spot in self._spots_in(path) if _is_called(spot, name)]:
            return spots
        raise RealfixError(f"this repository has no method `{name}`")

    def _path_of(self, name: str) -> str:
        """From the current folder, from the root as reports give it, or by the file's name alone."""
        root = self._repository.root
        namesakes = self._codebase.paths_of(name.removesuffix(".java"))
        for file in (Path(name), root / name, *(root / path for path in namesakes if len(namesakes) == 1)):
            if file.is_file():
                if not file.resolve().is_relative_to(root):
                    raise RealfixError(f"{name} is outside the repository {root}")
                return file.resolve().relative_to(root).as_posix()
        choice = f"; name one of {', '.join(namesakes)}" if namesakes else ""
        raise RealfixError(f"there is no file {name} here{choice}")

    def _spots_in(self, path: str) -> Iterable[Spot]:
        return self._file(path).spots if (self._repository.root / path).is_file() else ()

    def _file(self, path: str) -> UserFile:
        if path not in self._files:
            try:
                self._files[path] = UserFile(self._change, path, self._repository.saved_file(path))
            except Unreadable as reason:
                raise RealfixError(f"{path}: {reason}") from reason
        return self._files[path]


def _dotted(name: str) -> str:
    return re.sub(r"#|::", ".", name.removesuffix("()"))


def _is_called(spot: Spot, name: str) -> bool:
    folders = spot.file.path.split("/")[:-1]
    return ".".join(["", *folders, spot.member.qualified_name]).endswith(f".{_dotted(name)}")


def _called_in(test: Member) -> set[str]:
    created = (label(call, "type") for call in find(test.tree, "object_creation_expression"))
    return {*called_names(test.tree), *created}
