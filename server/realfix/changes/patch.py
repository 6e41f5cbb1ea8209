"""Patch text -> `Change`. The patch is applied in memory, and nothing is written."""

from bisect import bisect_left
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from realfix.changes.change import Change, FileChange, Skipped
from realfix.changes.patch_hunks import Patched, apply_hunks, undoing
from realfix.changes.patch_paths import Files, Locator, Version
from realfix.changes.patch_text import FilePatch, parse_patch
from realfix.changes.patch_text import PatchError as PatchError
from realfix.changes.repository import Repository, Unreadable, require_small
from realfix.conventions import is_assessed


@dataclass(frozen=True)
class Patch:
    change: Change
    _headers: dict[str, int] = field(default_factory=dict)
    _shown: dict[str, list[tuple[int, int]]] = field(default_factory=dict)  # lines of the file and the patch

    def line_of(self, path: str, line: int | None = None) -> int:
        """The patch's line for a line of a patched file: the nearest that a hunk shows, else the header."""
        shown = self._shown.get(path)
        if line is None or not shown:
            return self._headers.get(path, 1)
        after = bisect_left(shown, (line, 0))
        return min(shown[max(0, after - 1) : after + 1], key=lambda pair: abs(pair[0] - line))[1]


@dataclass
class _History:
    """All that a patch, or a series of mails, does to one file."""

    old_path: str
    path: str
    steps: list[FilePatch]

    def applied_to(self, text: str | None) -> Patched | None:
        result = None if text is None else Patched.of(text)
        for step in self.steps:
            if step.action == "add" and result:
                raise PatchError(f"the patch adds {self.path}, which already exists", step.line)
            if step.action == "edit" and step.announces_hunks and not step.hunks:
                cause = "it may be cut off, or a word diff"
                raise PatchError(
                    f"the patch names {self.path} but adds and removes no line; {cause}", step.line
                )
            only_adds = step.hunks and all(row.sign == "+" for hunk in step.hunks for row in hunk.rows)
            if not result and step.action != "add" and not (only_adds and not step.hunks[0].start):
                raise PatchError(f"there is no file {self.old_path} in the repository", step.line)
            result = apply_hunks(result or Patched.of(""), step.hunks, self.path)
            if step.action == "delete":
                if step.hunks and result.text.strip():
                    raise PatchError(f"{self.path} has more lines than the patch deletes", step.line)
                result = None
        return result

    def is_in(self, text: str | None) -> bool:
        """Whether the text looks as if the patch had been applied to it."""
        if text is None:
            return self.steps[-1].action == "delete"
        hunks = [undoing(hunk) for step in self.steps for hunk in step.hunks]
        try:
            apply_hunks(Patched.of(text), hunks[::-1], self.path)
        except PatchError:
            return False
        return bool(hunks)


def read_patch(text: str, repository: Repository, folder: Path | None = None) -> Patch:
    """`folder` is where the patch's paths may start, besides the repository's root."""
    steps = parse_patch(text)
    files = Files(repository)
    patch = Patch(Change(repository=repository, base=files.base))
    histories = _histories(steps, Locator(files, folder).locate(steps))
    for history in sorted(histories, key=lambda history: history.path):
        path = history.path if is_assessed(history.path) else history.old_path
        if not is_assessed(path):
            patch.change.other_paths.append(history.path)
            continue
        patch._headers[path] = history.steps[-1].line
        try:
            before, result = _apply(history, files)
            after = result.text if result and path == history.path else None
            require_small(len(after or ""))
        except Unreadable as reason:
            patch.change.skipped.append(Skipped(path, str(reason)))
            continue
        old_path = path if history.steps[0].action in ("add", "copy") else history.old_path
        is_new = history.steps[0].action == "copy" or not is_assessed(old_path)
        file = FileChange(path, old_path, None if is_new else before, after)
        if file.before is not None or file.after is not None:
            patch.change.files.append(file)
            shown_at = result.shown_at if result else []
            patch._shown[path] = [(number, at) for number, at in enumerate(shown_at, 1) if at]
    return patch


def _histories(steps: list[FilePatch], paths: list[tuple[str, str]]) -> list[_History]:
    histories: list[_History] = []
    latest: dict[str, _History] = {}
    for step, (old_path, path) in zip(steps, paths, strict=True):
        history = None if step.action == "copy" else latest.pop(old_path, None)
        if not history:
            history = _History(old_path, path, [])
            histories.append(history)
        history.path = path
        # An answer may show its diff twice.
        if not (history.steps and step.hunks and step.edits == history.steps[-1].edits):
            history.steps.append(step)
        latest[path] = history
    return histories


def _apply(history: _History, files: Files) -> tuple[str | None, Patched | None]:
    """To the saved file, unless the patch is in it already or fits only HEAD or the index."""
    if any(step.binary for step in history.steps):
        raise Unreadable("the patch treats it as binary, and does not show its text")
    saved, current = files.saved(history.old_path), files.saved(history.path)
    try:
        on_saved = saved, history.applied_to(saved)
    except PatchError as error:
        for version in (files.committed, files.staged):
            with suppress(PatchError):
                return _applied(history, version)
        if (committed := files.committed(history.path)) is not None and history.is_in(committed):
            hint = "HEAD seems to have the patch already: check its commits, as in HEAD~1..HEAD"
            raise PatchError(f"{error.cause}; {hint}", error.line) from error
        raise
    # A hunk that only adds lines may well apply a second time.
    if saved != files.committed(history.old_path):
        for version in (files.committed, files.staged):
            with suppress(PatchError):
                before, result = _applied(history, version)
                if (result.text if result else None) == current or (
                    history.is_in(current) and not history.is_in(before)
                ):
                    return before, result
    return on_saved


def _applied(history: _History, version: Version) -> tuple[str | None, Patched | None]:
    before = version(history.old_path)
    return before, history.applied_to(before)
