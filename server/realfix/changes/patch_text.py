"""Finds the unified diffs in a text: git's, diff's, a mailbox, or an assistant's answer.

Assistants get a hunk's counts wrong, so a hunk ends where its lines end, and the counts only settle doubts.
"""

import codecs
import os
import re
from dataclasses import dataclass, field
from typing import NamedTuple

from realfix_model.errors import RealfixError

MAX_PATCH_BYTES = 50 << 20

_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_FENCE = re.compile(r"( *)(`{3,}|~{3,})[^`]*")
_RANGES = re.compile(r"@@ *-(\d{1,9})(?:,(\d{1,9}))? +\+\d+(?:,(\d{1,9}))?")
_QUOTED = r'"(?:[^"\\]|\\.)*"'
_TIMESTAMP = re.compile(r"\t.*| \d{4}-\d\d-\d\d \d\d:.*")
_EPOCH = re.compile(r"\s(?:1970-01-01|1969-12-31) ")
_BULLET = re.compile(r"[-+] \S|---$")
_HEREDOC = re.compile(r"""<<-? *['"]?(\w+)""")
_LEFT_OUT = re.compile(r"\s*(?://|/\*)? *\.\.\.")
_MARGIN = re.compile(r"^([ >]+)--- .*\n\1\+\+\+ ", re.MULTILINE)
_NO_FILE = "/dev/null"


class PatchError(RealfixError):
    """`line` is the patch's line at fault, or `None` where the text is not read as a diff at all."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(f"line {line}: {cause}" if line else cause)
        self.cause = cause
        self.line = line


class Row(NamedTuple):
    sign: str
    text: str
    line: int  # in the patch


@dataclass
class Hunk:
    header: str
    line: int
    start: int | None  # how many old lines precede it, by its header
    rows: list[Row] = field(default_factory=list)
    unterminated: str = ""  # the signs of the rows that have no line end


@dataclass
class FilePatch:
    """One file's part of one diff. Names are as the patch spells them."""

    line: int
    old_name: str = ""
    new_name: str = ""
    action: str = "edit"  # or add, delete, rename, copy
    from_git: bool = False
    binary: bool = False
    announces_hunks: bool = False
    hunks: list[Hunk] = field(default_factory=list)

    @property
    def edits(self) -> list[tuple[int | None, str, str]]:
        """What it does, wherever in the patch it stands."""
        return [(hunk.start, row.sign, row.text) for hunk in self.hunks for row in hunk.rows]


def parse_patch(text: str) -> list[FilePatch]:
    if "\0" in text[:100]:
        raise PatchError("the patch is binary or UTF-16; save it as UTF-8, as `git diff --output FILE` does")
    require_small_patch(len(text))
    text = _COLOUR.sub("", text.removeprefix("\ufeff"))
    lines = re.split(r"\r{0,2}\n", text)
    if (quoted := _MARGIN.search(text)) and "\n+++ " not in text:  # indented as code, or in a reply
        lines = [line.removeprefix(quoted[1]) if line.strip("> ") else "" for line in lines]
    files = _Reader(lines).read()
    if not files:
        raise PatchError("there is no unified diff in it")
    return files


def require_small_patch(size: int) -> None:
    if size > MAX_PATCH_BYTES:
        raise PatchError(f"the patch is over the size limit of {MAX_PATCH_BYTES >> 20} MB")


class _Reader:
    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._at = 0
        self._next_edit = 0
        self._fence: str | None = None
        self._heredoc_end: str | None = None
        self._files: list[FilePatch] = []

    def read(self) -> list[FilePatch]:
        while self._at < len(self._lines):
            line = self._lines[self._at]
            if line.startswith(("diff --cc ", "diff --combined ")):
                raise PatchError("this is a merge's combined diff; diff against one parent", self._at + 1)
            if line.startswith("diff --git "):
                self._git_header()
            elif self._names_at(self._at):
                self._files.append(FilePatch(self._at + 1))
                self._names()
            elif line.startswith("@@") and (self._files or _RANGES.match(line)):
                self._hunk(line)
            else:
                self._prose(line)
        return self._files

    def _line(self, index: int) -> str:
        return self._lines[index] if index < len(self._lines) else ""

    def _prose(self, line: str) -> None:
        self._at += 1
        if heredoc := _HEREDOC.search(line):
            self._heredoc_end = heredoc[1]
        if self._closes_fence(line):
            self._fence = None
        elif not self._fence and (fence := _FENCE.fullmatch(line)):
            margin, self._fence = fence[1], fence[2]
            # A fence in a list item is indented, and so is all inside it.
            for index in range(self._at, len(self._lines) if margin else 0):
                self._lines[index] = self._lines[index].removeprefix(margin)
                if self._closes_fence(self._lines[index]):
                    break

    def _closes_fence(self, line: str) -> bool:
        return bool(self._fence and line.startswith(self._fence) and not line.strip("`~ "))

    def _names_at(self, index: int) -> bool:
        return self._line(index).startswith("--- ") and self._line(index + 1).startswith("+++ ")

    def _git_header(self) -> None:
        file = FilePatch(self._at + 1, *_git_names(self._lines[self._at]), from_git=True)
        self._files.append(file)
        while True:
            self._at += 1
            line = self._line(self._at)
            if moved := re.match(r"(rename|copy) (from|to) (.+)", line):
                file.action = moved[1]
                if moved[2] == "from":
                    file.old_name = _name(moved[3])
                else:
                    file.new_name = _name(moved[3])
            elif line.startswith(("new file mode", "deleted file mode")):
                file.action = "add" if line.startswith("new") else "delete"
            elif line.startswith(("Binary files ", "GIT binary patch")):
                file.binary = True
            elif not line.startswith(("index ", "old mode", "new mode", "similarity", "dissimilarity")):
                break
        if self._names_at(self._at):
            self._names()

    def _names(self) -> None:
        file = self._files[-1]
        old, new = (line[4:] for line in self._lines[self._at : self._at + 2])
        self._at += 2
        file.announces_hunks = True
        if file.action not in ("rename", "copy"):
            old_name, new_name = (_name(side) for side in (old, new))
            if old_name == _NO_FILE or _EPOCH.search(old):
                file.action = "add"
            elif new_name == _NO_FILE or _EPOCH.search(new):
                file.action = "delete"
            file.old_name = file.old_name if old_name == _NO_FILE else old_name
            file.new_name = file.new_name if new_name == _NO_FILE else new_name
        if self._fence and not self._ends_hunk(self._at):
            self._at -= 1
            self._hunk("@@")

    def _hunk(self, header: str) -> None:
        if not self._files:
            raise PatchError("the hunk names no file; put `--- PATH` and `+++ PATH` above it", self._at + 1)
        hunk = Hunk("".join(re.findall(r"^@@.*?@@", header)) or "@@", self._at + 1, None)
        counts = None
        if ranges := _RANGES.match(header):
            counts = int(ranges[2] or 1), int(ranges[3] or 1)
            hunk.start = max(0, int(ranges[1]) - bool(counts[0]))
        self._at += 1
        while self._in_hunk():
            line = self._lines[self._at]
            self._at += 1
            if line.startswith("\\"):
                hunk.unterminated += "".join(row.sign for row in hunk.rows[-1:])
            elif line.rstrip() == "..." or (
                not ranges and _LEFT_OUT.match(line)
            ):  # an assistant left lines out
                self._keep(hunk, None)
                hunk, counts = Hunk("...", self._at, None), None
            else:
                sign, text = (line[0], line[1:]) if line.startswith((" ", "+", "-")) else (" ", line)
                hunk.rows.append(Row(sign, text.removeprefix("\ufeff"), self._at))
        self._keep(hunk, counts)

    def _keep(self, hunk: Hunk, counts: tuple[int, int] | None) -> None:
        """Drops the trailing lines that may be prose: those past the counts, or else the empty ones."""
        rows = hunk.rows
        edits = [place for place, row in enumerate(rows) if row.sign != " "]
        if not edits:
            return
        old, new = (sum(row.sign != sign for row in rows) for sign in "+-")
        surplus = old - counts[0] if counts and old - counts[0] == new - counts[1] else -1
        if 0 < surplus < len(rows) - edits[-1] and not self._lines[rows[-surplus].line - 1]:
            del rows[-surplus:]
        while surplus and not self._lines[rows[-1].line - 1]:
            rows.pop()
        self._files[-1].hunks.append(hunk)

    def _ends_hunk(self, index: int) -> bool:
        line, following = self._line(index), self._line(index + 1)
        return (
            index >= len(self._lines)
            or line.startswith(("@@", "diff ", "Index: ", "Only in "))
            or self._closes_fence(line)
            or line == self._heredoc_end
            or (self._names_at(index) and (self._line(index + 2).startswith("@@") or bool(self._fence)))
            or (line.rstrip() == "--" and following[:1] not in " +-@\\")  # a mail's signature
        )

    def _in_hunk(self) -> bool:
        line = self._line(self._at)
        if self._ends_hunk(self._at):
            return False
        if self._fence or self._at < self._next_edit or line.startswith((" ", "+", "-", "\\")):
            return True
        if not line:
            return not _BULLET.match(self._line(self._at + 1))
        # Context that lost its leading space is told from prose by the edits that follow it.
        index = self._at
        while self._line(index) and not self._ends_hunk(index) and not _FENCE.fullmatch(self._line(index)):
            if self._line(index).startswith(("+", "-")):
                self._next_edit = 0 if _BULLET.match(self._line(index)) else index
                return bool(self._next_edit)
            index += 1
        return False


def _git_names(header: str) -> tuple[str, str]:
    """Unless the file moved, which other lines then tell, the two names differ only in their prefixes."""
    names = header.removeprefix("diff --git ").rstrip()
    if quoted := re.fullmatch(f"({_QUOTED}) ({_QUOTED})", names):
        return _name(quoted[1]), _name(quoted[2])
    words = names.split(" ")
    return " ".join(words[: len(words) // 2]), " ".join(words[len(words) // 2 :])


def _name(spelled: str) -> str:
    if quoted := re.match(_QUOTED, spelled):
        # C escapes, in which each octal number is a byte of the name.
        escaped = os.fsencode(quoted[0][1:-1])
        return os.fsdecode(codecs.decode(escaped, "unicode_escape", "replace").encode("latin-1", "replace"))
    return _TIMESTAMP.sub("", spelled).strip().replace("\\", "/")
