"""A temporary copy of the project, in which any file can be put back to its old version."""

import io
import os
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from realfix.changes.repository import Git, Repository
from realfix.probe.processes import Processes
from realfix_model.errors import RealfixError

# Files that differ from the new state, with `None` for those that are absent.
Overlay = Mapping[str, bytes | None]

_CLONE_SECONDS = 120


class Checkout:
    """Holds the staged state or, given `buffers`, the saved files with those texts over them.

    `old` has HEAD's version of every file that differs. The user's repository is only read.
    """

    def __init__(self, repository: Repository, processes: Processes, buffers: Mapping[str, str] | None):
        self.root = processes.folder / "copy" / (repository.root.name or "project")
        self.old: dict[str, bytes | None] = {}
        self._covered: dict[str, bytes | None] = {}
        if repository.names("ls-files", "--unmerged", "-z"):
            raise RealfixError("there are unresolved merge conflicts; resolve them, then probe")
        self._export_index(repository, processes)
        if buffers is not None:
            self._take_saved_files(repository, buffers)
        self.paths = frozenset(self.files())
        self._read_old(repository, buffers)

    def files(self, under: Path | None = None) -> Iterator[str]:
        for folder, folders, names in os.walk(under or self.root):
            folders[:] = [name for name in folders if name != ".git"]
            prefix = Path(folder).relative_to(self.root)
            yield from ((prefix / name).as_posix() for name in names)

    def built_files(self) -> list[str]:
        return [path for path in self.files() if path not in self.paths and path not in self._covered]

    def read(self, path: str) -> bytes | None:
        """The new version, whatever is shown."""
        if path in self._covered:
            return self._covered[path]
        file = self.root / path
        return file.read_bytes() if file.is_file() else None

    def show(self, overlay: Overlay) -> None:
        covered = {path: self.read(path) for path in overlay}
        # Deletions first: a file may give way to a folder, or to its own name in other letter case.
        for path, content in sorted(
            {**self._covered, **overlay}.items(), key=lambda file: file[1] is not None
        ):
            self._write(path, content)
        self._covered = covered

    def _write(self, path: str, content: bytes | None) -> None:
        file = self.root / path
        if not file.parent.resolve().is_relative_to(self.root):
            raise RealfixError(f"{path} lies behind a link that leads out of the project")
        if file.is_symlink() or (content is None and file.is_file()):
            file.unlink()
        if content is not None:
            if file.is_dir():
                file.rmdir()
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)

    def _export_index(self, repository: Repository, processes: Processes) -> None:
        # Builds ask git for the project's version. This gives them the history, borrowed and not copied.
        clone = ["clone", "--quiet", "--shared", "--no-checkout", "--template=", "--"]
        command = [Git.GIT_PYTHON_GIT_EXECUTABLE or "git", *clone, str(repository.root), str(self.root)]
        processes.run(command, processes.folder, {"GIT_NO_LAZY_FETCH": "1"}, _CLONE_SECONDS)
        self.root.mkdir(parents=True, exist_ok=True)
        sparse = ["--ignore-skip-worktree-bits"] if _is_sparse(repository) else []
        repository.run("checkout-index", "--all", *sparse, f"--prefix={self.root.as_posix()}/")
        for entry in repository.names("ls-files", "--stage", "-z"):
            details, path = entry.split("\t", 1)
            if details.startswith("160000") and (repository.root / path / ".git").exists():
                submodule = ("--git-dir", f"{path}/.git", "archive", "--format=zip", "-0", details.split()[1])
                zipfile.ZipFile(io.BytesIO(repository.run(*submodule))).extractall(self.root / path)
        options = ("--cached", "--no-renames")
        staged = repository.diff_index(repository.empty_tree, *options, "--ita-invisible-in-index")
        for path in set(repository.names("ls-files", "-z")) - {entry.path for entry in staged}:
            self._write(path, None)  # only announced, with `git add --intent-to-add`

    def _take_saved_files(self, repository: Repository, buffers: Mapping[str, str]) -> None:
        for path in _unstaged(repository):
            saved = repository.root / path
            if not (saved.is_symlink() or saved.is_dir()):
                self._write(path, saved.read_bytes() if saved.exists() else None)
                if saved.exists():
                    (self.root / path).chmod(saved.stat().st_mode | 0o200)
        for path, text in buffers.items():
            self._write(path, text.encode(errors="replace"))

    def _read_old(self, repository: Repository, buffers: Mapping[str, str] | None) -> None:
        base = repository.commit("HEAD") or repository.empty_tree
        blobs = {entry.path: entry.new_blob for entry in repository.diff_trees(repository.empty_tree, base)}
        touched = {entry.path for entry in repository.diff_index(base, "--cached", "--no-renames")}
        if buffers is not None:
            touched |= {*buffers, *_unstaged(repository)}
        for path in sorted(touched):
            blob = blobs.get(path)
            old = repository.run("cat-file", "--filters", f"--path={path}", blob) if blob else None
            if old != self.read(path) and not (self.root / path).is_symlink():
                self.old[path] = old


def _is_sparse(repository: Repository) -> bool:
    return any(line.startswith("S ") for line in repository.names("ls-files", "-t", "-z"))


def _unstaged(repository: Repository) -> list[str]:
    return repository.names("ls-files", "--modified", "--others", "--exclude-standard", "-z")
