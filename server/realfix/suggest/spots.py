"""A method that suggestions are for, in the user's code as it now is."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from realfix.changes.buffers import spelled_as
from realfix.changes.change import Change, FileChange
from realfix.conventions import SETTINGS_FILE
from realfix.findings.analysis.codebase import Codebase, Unit
from realfix.findings.analysis.scope import Scope
from realfix.findings.analysis.suites import is_test_method, subject_of
from realfix.members import parse_change, parse_file
from realfix.project_settings import settings_for
from realfix.suggest.proposing import Kind
from realfix_model.errors import RealfixError
from realfix_model.java.members import JavaFile, Member
from realfix_model.java.pairing import FilePair, changed_members
from realfix_model.java.source import decode
from realfix_model.progress import silent

_MOST_TEST_FILES = 40  # beside which each candidate is assessed


class UserFile:
    """`data` is the Java file as the user has it, and `change` all that then differs from HEAD."""

    def __init__(self, change: Change, path: str, data: bytes) -> None:
        self.change = change
        self.path = path
        self.data = data
        text = decode(data)
        parsed = parse_change(Change([FileChange(path, path, text, text)], change.skipped), silent)
        if skipped := next((entry for entry in parsed.skipped if entry.path == path), None):
            raise RealfixError(f"{path}: {skipped.reason}")
        self.java = parse_file(text)
        self.changed = next((file for file in change.files if file.path == path), None)
        self.codebase = codebase_of(change)

    @property
    def spots(self) -> Iterator["Spot"]:
        for member in self.java.members:
            if member.kind in ("method", "constructor") and member.syntax.child_by_field_name("body"):
                yield Spot(self, member)

    def spot_at(self, line: int) -> "Spot | None":
        return next((s for s in self.spots if s.member.first_line <= line <= s.member.end_line), None)

    @cached_property
    def unit(self) -> Unit:
        return Unit(self.path, self.java, self.codebase.is_test(self.path))

    @cached_property
    def subject(self) -> JavaFile | None:
        """The class that these tests are named after."""
        name = subject_of(self.path)
        unit = self.codebase.declaring(name, self.unit) if name != self.unit.name else None
        return unit.file if unit else None

    @cached_property
    def in_head(self) -> dict[int, Member | None]:
        """HEAD's version of each changed member, by the member's place in the file."""
        if not self.changed:
            return {}
        pair = FilePair(self.path, parse_file(self.changed.before), parse_file(self.changed.after))
        return {
            pair.after.members.index(change.after): change.before
            for change in changed_members([pair])
            if change.after
        }


@dataclass(frozen=True)
class Spot:
    file: UserFile
    member: Member
    staged: Member | None = None

    @cached_property
    def place(self) -> int:
        """Among the file's members. A suggestion leaves it as it is."""
        return self.file.java.members.index(self.member)

    @property
    def is_changed(self) -> bool:
        return self.place in self.file.in_head

    @property
    def buggy(self) -> Member:
        """What a fix starts from: HEAD's version, where the member has changed since."""
        return self.file.in_head.get(self.place) or self.member

    @property
    def is_test(self) -> bool:
        file = self.file
        return file.unit.is_test and is_test_method(Scope(self.member, file.unit, file.codebase))

    def start_of(self, kind: Kind) -> Member:
        return self.buggy if kind == "fix" else self.member

    def change_to(self, text: str) -> Change:
        """The change with this as the file's text. In it, the member starts from its `buggy` version."""
        path, changed, change = self.file.path, self.file.changed, self.file.change
        if not (changed and self.buggy is not self.member):
            changed = FileChange(path, path, self.member.source.text, None)
        # The risk depends on the tests. Other rework would only make the rules lenient.
        tests = [file for file in change.files if file.path != path and self.file.codebase.is_test(file.path)]
        others = tests[:_MOST_TEST_FILES] + [file for file in change.files if file.path == SETTINGS_FILE]
        own = replace(changed, after=spelled_as(changed.before, text), other_parents=())
        return replace(change, files=[own, *others], skipped=[])


def codebase_of(change: Change) -> Codebase:
    return Codebase(change, settings_for(change, strict=False)[0].is_test, after=True)
