"""The files of the commit that a change starts from. Nothing is read until it is asked for, or twice."""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from realfix.changes.change import Change
from realfix_model.java.source import decode

if TYPE_CHECKING:
    from realfix.changes.repository import Repository


class Snapshot:
    def __init__(self, repository: Repository, commit: str) -> None:
        self._repository = repository
        self._commit = commit
        self._texts: dict[str, str | None] = {}
        self._searches: dict[str, list[str]] = {}

    def text(self, path: str) -> str | None:
        if path not in self._texts:
            data = self._repository.file_at(self._commit, path)
            self._texts[path] = None if data is None else decode(data)
        return self._texts[path]

    def files_named(self, name: str) -> list[str]:
        return self._paths_by_name.get(name, [])

    def java_files_with(self, text: str) -> list[str]:
        if text not in self._searches:
            self._searches[text] = self._repository.search(self._commit, text, "*.java")
        return self._searches[text]

    @cached_property
    def _paths_by_name(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for path in self._repository.names("ls-tree", "-r", "-z", "--name-only", "--full-tree", self._commit):
            paths[path.rpartition("/")[2]].append(path)
        return paths


def snapshot_of(change: Change) -> Snapshot | None:
    return _snapshot(change.repository, change.base) if change.repository and change.base else None


# An editor asks about the same commit at every keystroke.
_snapshot = lru_cache(maxsize=4)(Snapshot)
