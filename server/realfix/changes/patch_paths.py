"""Finds the repository's files that a patch means, and their texts."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from pathlib import Path, PureWindowsPath

from realfix.changes.patch_text import FilePatch, PatchError
from realfix.changes.repository import Repository
from realfix.conventions import is_assessed
from realfix_model.java.source import decode

Version = Callable[[str], str | None]


class Files:
    """The three versions of the repository's files that a patch may have been made against."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self.root = repository.root
        self.base = repository.commit("HEAD") or repository.empty_tree
        self._committed = {
            entry.path: entry.new_blob for entry in repository.diff_trees(repository.empty_tree, self.base)
        }

    @cached_property
    def _staged(self) -> dict[str, str | None]:
        if not self._repository.has_work_tree:
            return self._committed
        entries = self._repository.diff_index(self._repository.empty_tree, "--cached")
        return {entry.path: entry.new_blob for entry in entries}

    def committed(self, path: str) -> str | None:
        return self._text(self._committed.get(path))

    def staged(self, path: str) -> str | None:
        return self._text(self._staged.get(path))

    def saved(self, path: str) -> str | None:
        if not self._repository.has_work_tree:
            return self.committed(path)
        return decode(self._repository.saved_file(path)) if self._is_saved(path) else None

    def is_tracked(self, path: str) -> bool:
        return path in self._committed or path in self._staged

    def exists(self, path: str) -> bool:
        return self.is_tracked(path) or self._is_saved(path)

    def ending_with(self, name: str) -> list[str]:
        return [path for path in self._by_file_name[posixpath.basename(name)] if path.endswith(f"/{name}")]

    @cached_property
    def _by_file_name(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for path in sorted(self._committed | self._staged):
            paths[posixpath.basename(path)].append(path)
        return paths

    def _is_saved(self, path: str) -> bool:
        return os.path.isfile(self.root / path)  # noqa: PTH113 - `Path` raises for a name that is too long

    def _text(self, blob: str | None) -> str | None:
        return decode(self._repository.blob(blob)) if blob else None


class Locator:
    """A patch's names may start at the root, at the patch's own folder or above it, or anywhere else."""

    def __init__(self, files: Files, folder: Path | None) -> None:
        self._files = files
        folder = folder.resolve() if folder else files.root
        below = folder.relative_to(files.root) if folder.is_relative_to(files.root) else Path()
        self._folders = [part.as_posix() for part in (below, *below.parents)]

    def locate(self, patches: list[FilePatch]) -> list[tuple[str, str]]:
        """The old and the new path of each."""
        names = [self._names(patch) for patch in patches]
        folders = [
            None if patch.action == "add" else self._folder_of(old, patch)
            for patch, (old, _) in zip(patches, names, strict=True)
        ]
        # A file that does not exist yet starts where the patch's other files start.
        shared = next(filter(None, folders), None)
        located = []
        for patch, (old, new), known in zip(patches, names, folders, strict=True):
            folder = known or shared or max(reversed(self._folders), key=lambda at: self._fit(at, new))
            old_path, new_path = (self._inside(folder, name, patch) for name in (old, new))
            located.append((old_path, new_path))
        return located

    def _names(self, patch: FilePatch) -> tuple[str, str]:
        if patch.action in ("rename", "copy"):
            return patch.old_name, patch.new_name
        old, new = patch.old_name or patch.new_name, patch.new_name or patch.old_name
        if patch.from_git and old == new:  # --no-prefix
            return old, new
        (old_top, _, old_rest), (new_top, _, new_rest) = old.partition("/"), new.partition("/")
        if {old_top, new_top} <= {"a", "b"} and old_rest and not self._files.is_tracked(old):
            return old_rest, new_rest
        if old_top != new_top and old_rest == new_rest != "" and ".." not in (old_top, new_top):
            tracked = not patch.from_git and self._files.is_tracked(old)
            return (old, old) if tracked else (old_rest, new_rest)
        # `diff -u` compares a file with a copy of it, which may be on either side and lie anywhere.
        candidates = [name for name in (new, old) if is_assessed(name) and self._leads_inside(name)]
        if not candidates or ".." in new.split("/"):
            return new, new
        name = max(candidates, key=lambda name: sum(map(self._files.is_tracked, self._spellings(name))))
        return name, name

    def _spellings(self, name: str) -> list[str]:
        return [path for folder in self._folders if (path := self._joined(folder, name))]

    def _leads_inside(self, name: str) -> bool:
        return bool(self._spellings(name))

    def _folder_of(self, name: str, patch: FilePatch) -> str | None:
        # Git's names start at the root wherever it runs, unless it is told otherwise.
        for folder in reversed(self._folders) if patch.from_git else self._folders:
            if (path := self._joined(folder, name)) and self._files.exists(path):
                return folder
        name = posixpath.normpath(name)
        matches = self._files.ending_with(name) if is_assessed(name) else []
        if len(matches) > 1:
            raise PatchError(f"{name} may be {' or '.join(matches[:3])}; give its whole path", patch.line)
        return matches[0].removesuffix(f"/{name}") if matches else None

    def _fit(self, folder: str, name: str) -> int:
        """How many of the name's folders exist there."""
        return sum(map(os.path.isdir, (self._files.root / folder / part for part in Path(name).parents)))

    def _joined(self, folder: str, name: str) -> str | None:
        """The path from the root, unless it leads outside, by its spelling or through a link."""
        root = self._files.root
        if "\0" in name or (PureWindowsPath(name).drive and not Path(name).is_absolute()):
            return None
        file = Path(os.path.realpath(root / folder / name))  # `resolve` fails on a loop of links
        return file.relative_to(root).as_posix() if file.is_relative_to(root) else None

    def _inside(self, folder: str, name: str, patch: FilePatch) -> str:
        if path := self._joined(folder, name):
            return path
        raise PatchError(f"{name} leads outside the repository", patch.line)
