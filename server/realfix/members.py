"""From a change's files to its changed members."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from weakref import WeakValueDictionary

from realfix.changes.change import Change, FileChange, Skipped
from realfix.conventions import is_generated, is_test
from realfix_model.java.members import JavaFile, Member
from realfix_model.java.pairing import FilePair, MemberChange, changed_members
from realfix_model.progress import Progress


@dataclass(frozen=True)
class ParsedChange:
    files: list[FilePair]
    members: list[MemberChange]  # of test code too, and the headers of types
    skipped: list[Skipped]
    other_files: list[FileChange]  # build files and settings
    is_test: Callable[[str], bool]

    @property
    def production(self) -> list[MemberChange]:
        """What the model scores."""
        return self._code(of_tests=False)

    @property
    def tests(self) -> list[MemberChange]:
        return self._code(of_tests=True)

    def _code(self, of_tests: bool) -> list[MemberChange]:
        return [
            change
            for change in self.members
            if change.member.kind != "type" and self.is_test(change.file.path) == of_tests
        ]


_still_in_use: WeakValueDictionary[str | None, JavaFile] = WeakValueDictionary()


@lru_cache(maxsize=32)
def parse_file(text: str | None) -> JavaFile:
    """Cached, since an editor asks about the same texts at every keystroke."""
    return _still_in_use.get(text) or _still_in_use.setdefault(text, JavaFile(text or ""))


def parse_change(
    change: Change, progress: Progress, is_test: Callable[[str], bool] = is_test
) -> ParsedChange:
    skipped = list(change.skipped)
    pairs: dict[FilePair, FileChange] = {}
    other_files = []
    for file in progress(change.files, "Parsing"):
        if reason := _reason_to_skip(file):
            skipped.append(Skipped(file.path, reason))
            continue
        if not (file.path.endswith(".java") or file.old_path.endswith(".java")):
            other_files.append(file)
            continue
        pair = FilePair(file.path, parse_file(file.before), parse_file(file.after))
        pairs[pair] = file
        for part in pair.newly_broken:
            what = f"`{part.name}`" if part.name else "the code"
            version = "" if part in pair.after.broken else " of the old text"
            skipped.append(Skipped(file.path, f"{what} at line {part.line}{version} does not parse"))
    members = []
    for member in changed_members(list(pairs)):
        if any(_comes_from(parent, member) for parent in pairs[member.file].other_parents):
            continue
        if limit := next(
            filter(None, (side.over_limit for side in (member.before, member.after) if side)), None
        ):
            skipped.append(Skipped(member.file.path, f"`{member.member.qualified_name}` is {limit}"))
        else:
            members.append(member)
    return ParsedChange(list(pairs), members, skipped, other_files, is_test)


def _reason_to_skip(file: FileChange) -> str | None:
    texts = [text for text in (file.before, file.after) if text is not None]
    if any("\0" in text[:100] for text in texts):
        return "is binary or UTF-16; save it as UTF-8"
    # A notice that arrives with the change does not hide the change.
    if (
        file.path.endswith(".java")
        and is_generated(file.old_path, texts[0])
        and is_generated(file.path, texts[-1])
    ):
        return "generated source"
    return None


def _comes_from(parent: str | None, change: MemberChange) -> bool:
    """Whether the other side of a merge already has the member as it now is."""

    def is_version(member: Member) -> bool:
        mine = change.member
        return (member.owner, member.name) == (mine.owner, mine.name) and (
            member.tree.hash == mine.tree.hash
            if change.after
            else member.parameter_types == mine.parameter_types
        )

    return any(map(is_version, parse_file(parent).members)) == bool(change.after)
