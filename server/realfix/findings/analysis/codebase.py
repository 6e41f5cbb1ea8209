"""The code on one side of a change: its files, and on request the rest of the repository."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice
from pathlib import PurePosixPath

from realfix.changes.change import Change
from realfix.changes.snapshot import Snapshot, snapshot_of
from realfix.findings.analysis.memory import remembered
from realfix.members import parse_file
from realfix_model.java.members import JavaFile, Member

_MOST_FILES_READ = 24


class Unit:
    """A Java file, with its members by name."""

    def __init__(self, path: str, file: JavaFile, is_test: bool) -> None:
        self.path = path
        self.file = file
        self.is_test = is_test
        self.text = file.source.text
        self.name = class_name(path)

    def named(self, name: str, *kinds: str) -> list[Member]:
        return [member for member in _by_name(self.file).get(name, ()) if member.kind in kinds]

    def enclosing(self, member: Member) -> list[Member]:
        """The headers of the types round the member, innermost first."""
        names = reversed(member.owner.split("."))
        return [
            header
            for name in names
            for header in self.named(name, "type")
            if f"{member.owner}.".startswith(f"{header.qualified_name}.")
        ]


class Codebase:
    def __init__(self, change: Change, is_test: Callable[[str], bool], *, after: bool) -> None:
        self._change = change
        self.is_test = is_test
        vacated = dict.fromkeys(file.old_path for file in change.files)
        self._changed: dict[str, str | None] = vacated | {
            file.path if after else file.old_path: file.after if after else file.before
            for file in change.files
        }
        self._units: dict[str, Unit] = {}
        self._changed_classes: dict[str, list[str]] = defaultdict(list)
        for path, text in self._changed.items():
            if text is not None and path.endswith(".java"):
                self._changed_classes[class_name(path)].append(path)

    @cached_property
    def _base(self) -> Snapshot | None:
        return snapshot_of(self._change)

    def text(self, path: str) -> str | None:
        if path in self._changed:
            return self._changed[path]
        return self._base.text(path) if self._base else None

    def unit(self, path: str, file: JavaFile | None = None) -> Unit:
        if path not in self._units:
            self._units[path] = Unit(path, file or parse_file(self.text(path)), self.is_test(path))
        return self._units[path]

    def paths_of(self, name: str, *, anywhere: bool = True) -> list[str]:
        """The files of the classes with this name. Without `anywhere`, only those in the change."""
        unchanged = self._base.files_named(f"{name}.java") if anywhere and self._base else []
        return self._changed_classes.get(name, []) + [path for path in unchanged if path not in self._changed]

    def tests_named_after(self, name: str) -> list[str]:
        return [
            path for test in (f"{name}Test", f"{name}Tests", f"Test{name}") for path in self.paths_of(test)
        ]

    def declaring(self, name: str, near: Unit, *, anywhere: bool = True) -> Unit | None:
        """The file that declares a type. Of namesakes, it is the one whose package `near` shares or names."""
        if near.named(name, "type"):
            return near
        paths = self.paths_of(name, anywhere=anywhere) if name[:1].isupper() else []
        if len(paths) > 1:
            paths = [path for path in paths if f"{PurePosixPath(path).parent.name}.{name};" in near.text] or [
                path
                for path in paths
                if PurePosixPath(path).parent.name == PurePosixPath(near.path).parent.name
            ]
        return self.unit(paths[0]) if paths else None

    def mentioning(self, word: str, *, tests: bool) -> Iterator[str]:
        """Some of the test or production files that hold the text. The slow search comes last."""
        return islice(self.all_mentioning(word, tests=tests), _MOST_FILES_READ)

    def all_mentioning(self, word: str, *, tests: bool) -> Iterator[str]:
        return (path for path in self._search(word) if path.endswith(".java") and self.is_test(path) == tests)

    def _search(self, word: str) -> Iterator[str]:
        yield from (path for path, text in self._changed.items() if word in (text or ""))
        seen = set(self._changed)
        for path in self.tests_named_after(word):
            if path not in seen:
                seen.add(path)
                yield path
        if self._base:
            yield from (path for path in self._base.java_files_with(word) if path not in seen)

    def build_files(self, path: str) -> Iterator[tuple[str, str]]:
        """The paths and texts of the Maven and Gradle files in the folders above a file, nearest first."""
        for folder in PurePosixPath(path).parents:
            for name in ("pom.xml", "build.gradle", "build.gradle.kts"):
                if text := self.text(str(folder / name)):
                    yield str(folder / name), text


def class_name(path: str) -> str:
    return path.rpartition("/")[2].removesuffix(".java")


@remembered
def _by_name(file: JavaFile) -> dict[str, list[Member]]:
    members = defaultdict(list)
    for member in file.members:
        members[member.name].append(member)
    return dict(members)
