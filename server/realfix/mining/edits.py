"""Short methods before and after a small commit."""

import re
from collections.abc import Iterator
from contextlib import suppress

from realfix.changes.repository import Repository, Unreadable
from realfix_model.generate.tasks import TooLong, short_tokens
from realfix_model.java.members import JavaFile
from realfix_model.java.pairing import FilePair, MemberChange, changed_members
from realfix_model.java.source import decode
from realfix_model.progress import Progress
from realfix_model.records import Record

# A commit that touches more is seldom one fix.
_MOST_FILES = 5
_MOST_CHARACTERS = 1500
_EDITED_JAVA = re.compile(r"^:100\d+ 100\d+ (\w+) (\w+) M\t.*\.java$", re.MULTILINE)
_SAYS_FIX = re.compile(r"\b(?:(?:bug|hot)?fix|(?:re)?solv|bug|correct|wrong|npe|regression|broken)", re.I)
# From a line at the first level of indentation to the brace that closes it.
_INDENTED_BLOCK = re.compile(r"^(( {2,4}+|\t)\w[^\n;]*\n(?:(?:\2[ \t{][^\n]*)?\n)*+\2\})", re.MULTILINE)


def edited_methods(repository: Repository, limit: int | None, progress: Progress) -> Iterator[Record]:
    # One git process for the history is many times as fast as one for each commit.
    options = ("--no-merges", "--no-show-signature", "--raw", "--no-abbrev", "--no-renames", "--no-color")
    count = f"--max-count={-1 if limit is None else limit}"
    commits = decode(repository.run("log", *options, count, "--format=%x00%s")).split("\0")[1:]
    for commit in progress(commits, f"Commits of {repository.root.name}"):
        blobs = _EDITED_JAVA.findall(commit)
        if commit.count(".java\n") > _MOST_FILES:
            continue
        says_fix = bool(_SAYS_FIX.search(commit.partition("\n")[0]))
        for old, new in blobs:
            with suppress(Unreadable):
                for change in _changed_methods(decode(repository.blob(old)), decode(repository.blob(new))):
                    yield from _record(change, says_fix)


def _changed_methods(before: str, after: str) -> list[MemberChange]:
    """Parses only the short blocks that differ, which is several times as fast as parsing the files."""
    old, new = (
        [block for block, _ in _INDENTED_BLOCK.findall(text) if len(block) <= _MOST_CHARACTERS]
        for text in (before, after)
    )
    sides = [[block for block in old if block not in new], [block for block in new if block not in old]]
    if not all(sides):
        return []
    return changed_members(
        [FilePair("", *(JavaFile("\n".join(["class C {", *side, "}"])) for side in sides))]
    )


def _record(change: MemberChange, says_fix: bool) -> Iterator[Record]:
    if change.before and change.after and change.before.kind == change.after.kind == "method":
        with suppress(TooLong):
            short_tokens(change.before)
            yield {
                "changes": [{"before": change.before.text, "after": change.after.text}],
                "says_fix": says_fix,
            }
