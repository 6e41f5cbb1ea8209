"""From a change's files to its changed members."""

import string
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple
from weakref import WeakValueDictionary

from realfix.changes.change import Change, FileChange, Skipped
from realfix.conventions import is_generated, is_test
from realfix_model.java.members import JavaFile, Member
from realfix_model.java.pairing import FilePair, MemberChange, changed_members
from realfix_model.progress import Progress

# The parser's time and memory go by tokens, and this counts about half of them in an instant.
MAX_PUNCTUATION = 1_000_000
# The parser's trees for this much text take about 300 MB. A larger change parses again what it needs.
_CHARACTERS_KEPT_PARSED = 16_000_000


class ParsedChange(NamedTuple):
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
    characters = sum(len(file.before or "") + len(file.after or "") for file in change.files)
    for file in progress(change.files, "Parsing"):
        if reason := _reason_to_skip(file):
            skipped.append(Skipped(file.path, reason))
            continue
        if not (file.path.endswith(".java") or file.old_path.endswith(".java")):
            other_files.append(file)
            continue
        pair = FilePair(file.path, parse_file(file.before), parse_file(file.after))
        pairs[pair] = file
        skipped += _not_parsing(pair)
        if characters > _CHARACTERS_KEPT_PARSED:
            pair.shrink()
    members = []
    by_name = cache(_members_by_name)
    for member in changed_members(list(pairs)):
        if any(_comes_from(by_name(parent), member) for parent in pairs[member.file].other_parents):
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
    if any(len(text) > MAX_PUNCTUATION and _punctuation_in(text) > MAX_PUNCTUATION for text in texts):
        return f"over the limit of {MAX_PUNCTUATION:,} punctuation marks"
    # A notice that arrives with the change does not hide the change.
    if (
        file.path.endswith(".java")
        and is_generated(file.old_path, texts[0])
        and is_generated(file.path, texts[-1])
    ):
        return "generated source"
    return None


def _punctuation_in(text: str) -> int:
    return sum(map(text.count, string.punctuation))


def _not_parsing(pair: FilePair) -> Iterator[Skipped]:
    in_new_text = set(pair.after.broken)
    for part in pair.newly_broken:
        what = f"`{part.name}`" if part.name else "the code"
        version = "" if part in in_new_text else " of the old text"
        yield Skipped(pair.path, f"{what} at line {part.line}{version} does not parse")


def _members_by_name(text: str | None) -> dict[str, list[Member]]:
    members = defaultdict(list)
    for member in parse_file(text).members:
        members[member.qualified_name].append(member)
    return members


def _comes_from(parent: dict[str, list[Member]], change: MemberChange) -> bool:
    """Whether the other side of a merge already has the member as it now is."""
    mine = change.member
    namesakes = parent.get(mine.qualified_name, ())
    if change.after:
        return any(member.tree.hash == mine.tree.hash for member in namesakes)
    return all(member.parameter_types != mine.parameter_types for member in namesakes)
