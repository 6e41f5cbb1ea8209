"""Reads a `Change` from an editor's texts, laid over what is staged."""

import re
from collections.abc import Mapping
from dataclasses import replace
from difflib import SequenceMatcher

from realfix.changes import from_git
from realfix.changes.change import Change, FileChange, Skipped
from realfix.changes.repository import Repository, Unreadable, require_small
from realfix.conventions import is_assessed
from realfix_model.errors import RealfixError
from realfix_model.java.source import UNDECODED as UNDECODED
from realfix_model.java.source import decode

_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_MOST_RENAME_CANDIDATES = 100
_LEAST_RENAME_LIKENESS = 0.5


class Baseline:
    """The index and HEAD at one moment. Git is asked once for each file, not at each keystroke."""

    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self.staged = from_git.staged(repository)
        self._staged_files = {file.path: file for file in self.staged.files}
        # An editor may still show a file under the name that it had before `git mv`.
        left = {file.old_path for file in self.staged.files} - set(self._staged_files)
        self._left_out = left | {skipped.path for skipped in self.staged.skipped}
        self._unstaged_files: dict[str, FileChange | None] = {}

    def with_texts(self, texts: Mapping[str, str]) -> Change:
        """The staged change, with each of these decoded texts in place of its file."""
        files, skipped = dict(self._staged_files), list(self.staged.skipped)
        self._unstaged_files = {path: file for path, file in self._unstaged_files.items() if path in texts}
        for path, text in texts.items():
            if path in self._left_out:
                continue
            files.pop(path, None)
            try:
                require_small(len(text))
                file = self._staged_files.get(path) or self._unstaged(path, text)
            except Unreadable as reason:
                skipped.append(Skipped(path, str(reason)))
                continue
            if file and (after := spelled_as(file.before, text), path) != (file.before, file.old_path):
                files[path] = replace(file, after=after)
        return replace(self.staged, files=[files[path] for path in sorted(files)], skipped=skipped)

    def _unstaged(self, path: str, text: str) -> FileChange | None:
        if path not in self._unstaged_files:
            self._unstaged_files[path] = self._read_unstaged(path, text)
        return self._unstaged_files[path]

    def _read_unstaged(self, path: str, text: str) -> FileChange | None:
        # With nothing staged the index has HEAD's text, or during a merge what a parent brought.
        # After `git add --intent-to-add` it has an empty text.
        if before := self._in_index(path):
            return FileChange(path, path, before, text)
        if self._is_ignored(path):
            return None
        old_path, before = self._renamed_from(text) or (path, before)
        return FileChange(path, old_path, before, text)

    def _in_index(self, path: str) -> str | None:
        entries = self.repository.names("ls-files", "--stage", "-z", "--", f":(literal){path}")
        return decode(self.repository.blob(entries[0].split()[1])) if entries else None

    def _is_ignored(self, path: str) -> bool:
        try:
            return bool(self.repository.run("check-ignore", "--", f"./{path}"))
        except RealfixError:  # how git says no
            return False

    def _renamed_from(self, text: str) -> tuple[str, str] | None:
        """The vanished file that an untracked one is most like: editors rename without telling git."""
        gone = filter(is_assessed, self.repository.names("ls-files", "--deleted", "-z"))
        matcher = SequenceMatcher(None, b=text.split("\n"))
        best, least = None, _LEAST_RENAME_LIKENESS
        for path in [path for path in gone if path not in self._staged_files][:_MOST_RENAME_CANDIDATES]:
            before = self._in_index(path) or ""
            matcher.set_seq1(before.split("\n"))
            if (likeness := matcher.quick_ratio()) > least:
                best, least = (path, before), likeness
        return best


def spelled_as(before: str | None, text: str) -> str:
    """An editor may show letters where git's bytes are not UTF-8. That alone changes no line."""
    if not before or UNDECODED not in before:
        return text
    undecoded = {_NOT_ASCII.sub(UNDECODED, line): line for line in before.split("\n") if UNDECODED in line}
    return "\n".join(undecoded.get(_NOT_ASCII.sub(UNDECODED, line), line) for line in text.split("\n"))
