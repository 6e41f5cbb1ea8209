"""A change, whatever it came from."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from realfix.changes.repository import Repository


@dataclass(frozen=True)
class Skipped:
    path: str
    reason: str


@dataclass(frozen=True)
class FileChange:
    """Decoded texts, with `None` where the file does not exist. Paths are from the repository's root."""

    path: str
    old_path: str
    before: str | None
    after: str | None
    other_parents: tuple[str | None, ...] = ()  # during a merge or rebase


@dataclass(frozen=True)
class Change:
    """`base` is the commit, or the empty tree, that `files` change in `repository`."""

    files: list[FileChange] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    repository: Repository | None = None
    base: str | None = None
    other_paths: list[str] = field(default_factory=list)  # changed too, but not assessed: resources, say
