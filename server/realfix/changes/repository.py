"""A repository, through git. It reads, runs none of the repository's commands, and stays offline.

GitPython's `Repo` reads the index and the objects itself, and gets newer formats and a hook's temporary
index wrong. Its `Git` runs plumbing commands, which are right everywhere and heed no diff settings.
"""

import os
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from realfix_model.errors import RealfixError

try:
    from git import Git as Git
    from git import GitCommandError, GitCommandNotFound
except ImportError as error:
    raise RealfixError("git is not installed, or not on the PATH") from error

MAX_FILE_MEGABYTES = 5
MAX_FILE_BYTES = MAX_FILE_MEGABYTES * 1024 * 1024

# No lock or refresh of the index, and no fetch of what a partial clone lacks.
_ENVIRONMENT = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
# Front ends such as Magit set these for a hook, and `*.java` would then match nothing.
_ENVIRONMENT |= {f"GIT_{mode}_PATHSPECS": "0" for mode in ("LITERAL", "GLOB", "NOGLOB", "ICASE")}
_OPTIONS = ["-c", "core.fsmonitor=false"]
_RAW_DIFF = ("--raw", "-z", "--no-abbrev", "--ignore-submodules=all")


class Unreadable(Exception):
    """One file cannot be assessed. The message is its reason in `skipped`."""


class Entry(NamedTuple):
    """A line of a raw diff. A blob is `None` where the side is no regular file."""

    status: str
    old_path: str
    path: str
    old_blob: str | None
    new_blob: str | None


class Repository:
    def __init__(self, start: Path) -> None:
        """The repository that holds the folder `start`. It may be bare. One thread at a time may use it."""
        self._options = _OPTIONS
        self._reader: Git.AutoInterrupt | None = None
        self._git = _runner(start)
        self.root = start
        if not start.is_dir():
            raise RealfixError(f"{start} is not a folder")
        try:
            facts = self.text("rev-parse", "--is-inside-work-tree", "--absolute-git-dir", "--show-cdup")
        except RealfixError as error:
            if "not a git repository" in str(error):
                raise RealfixError(f"{start} is not in a git repository") from error
            raise
        inside, git_dir, *up = facts.split("\n")
        self.has_work_tree = inside == "true"
        self.git_dir = Path(git_dir)
        self.root = start.joinpath(*up).resolve() if self.has_work_tree else start
        self._git = _runner(self.root)

    def run(self, *arguments: str) -> bytes:
        try:
            return self._git.execute(
                [Git.GIT_PYTHON_GIT_EXECUTABLE, *self._options, *arguments],
                istream=subprocess.DEVNULL,
                stdout_as_string=False,
                strip_newline_in_stdout=False,
            )
        except GitCommandError as error:
            complaint = error.stderr.strip().removeprefix("stderr: '").removesuffix("'").split("\n")[0]
            raise RealfixError(f"git {arguments[0]} failed: {complaint.removeprefix('fatal: ')}") from error
        except GitCommandNotFound as error:
            raise RealfixError(f"cannot run git in {self.root}") from error

    def text(self, *arguments: str) -> str:
        return os.fsdecode(self.run(*arguments)).removesuffix("\n")

    def names(self, *arguments: str) -> list[str]:
        """The output of a command that was given `-z`."""
        return os.fsdecode(self.run(*arguments)).split("\0")[:-1]

    def commit(self, revision: str) -> str | None:
        try:
            return self.text("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
        except RealfixError:
            return None

    @cached_property
    def empty_tree(self) -> str:
        return self.text("hash-object", "-t", "tree", "--no-filters", "--stdin")

    @cached_property
    def common_dir(self) -> Path:
        """The git folder that all of the repository's worktrees share."""
        return (self.root / self.text("rev-parse", "--git-common-dir")).resolve()

    @property
    def is_shallow(self) -> bool:
        return self.text("rev-parse", "--is-shallow-repository") == "true"

    def diff_trees(self, old: str, new: str) -> list[Entry]:
        return self._diff("diff-tree", "-r", old, new)

    def diff_index(self, base: str, *options: str) -> list[Entry]:
        """`base` against the working tree, or with `--cached` against the index."""
        if not self.has_work_tree:
            raise RealfixError(f"{self.root} has no working tree; name a range of commits, as in A..B")
        self._switch_filters_off()
        return self._diff("diff-index", *options, base)

    def _diff(self, command: str, *arguments: str) -> list[Entry]:
        """To find renames git reads files, so it is asked only about Java, and only if there may be one."""
        entries = list(_entries(self.names(command, *_RAW_DIFF, "--no-renames", *arguments, "--")))
        if {"A", "D"} <= {entry.status for entry in entries if entry.path.endswith(".java")}:
            with suppress(RealfixError):  # a partial clone may lack one of them
                java = _entries(self.names(command, *_RAW_DIFF, "--find-renames", *arguments, "--", "*.java"))
                others = (entry for entry in entries if not entry.path.endswith(".java"))
                return sorted([*java, *others], key=lambda entry: entry.path)
        return entries

    def blob(self, name: str) -> bytes:
        data = self._object(name)
        if data is None:
            raise Unreadable("its content is not in this clone, which may be a partial one")
        return data

    def file_at(self, commit: str, path: str) -> bytes | None:
        """The content of a file in a commit, if it is there and can be read."""
        try:
            return None if "\n" in path else self._object(f"{commit}:{path}")
        except Unreadable:
            return None

    def _object(self, name: str) -> bytes | None:
        # GitPython's own reader of `cat-file` knows only SHA-1, and takes two processes.
        self._reader = self._reader or self._git.execute(
            [Git.GIT_PYTHON_GIT_EXECUTABLE, *_OPTIONS, "cat-file", "--batch"],
            istream=subprocess.PIPE,
            as_process=True,
        )
        header = b""
        with suppress(OSError):
            self._reader.stdin.write(os.fsencode(f"{name}\n"))
            self._reader.stdin.flush()
            header = self._reader.stdout.readline()
        if header.endswith(b" missing\n"):
            return None
        try:
            _, kind, size = header.split()
            require_small(int(size))
        except (ValueError, Unreadable) as error:
            self.close()  # it has died, or is in the middle of an answer
            if isinstance(error, Unreadable):
                raise
            return None
        data: bytes = self._reader.stdout.read(int(size) + 1)[:-1]
        return data if kind == b"blob" else None

    def search(self, commit: str, text: str, pattern: str) -> list[str]:
        """The files of a commit that match the pattern and hold the text."""
        options = ("-l", "-z", "--fixed-strings", "--no-color", "--no-textconv", "--no-recurse-submodules")
        try:
            found = self.names("grep", *options, "-e", text, commit, "--", pattern)
        except RealfixError:  # there is none, or a partial clone lacks the files
            return []
        return [name.removeprefix(f"{commit}:") for name in found]

    def saved_file(self, path: str) -> bytes:
        file = self.root / path
        try:
            require_small(file.stat().st_size)
            return file.read_bytes()
        except OSError as error:
            raise Unreadable(f"cannot be read: {error.strerror}") from error

    def close(self) -> None:
        """Ends the git process that serves blobs. It starts again when needed."""
        reader, self._reader = self._reader, None
        if reader:
            reader.kill()
            with suppress(OSError):
                reader.communicate()

    def _switch_filters_off(self) -> None:
        """To see whether a file changed, git may pipe it through a command that the repository names."""
        keys = self.names("config", "--list", "--name-only", "-z")
        drivers = {key.rpartition(".")[0] for key in keys if key.startswith("filter.")}
        keys = [f"{driver}.{key}" for driver in drivers for key in ("clean", "process", "required")]
        # `-c` cannot name a driver that has `=` in its name.
        self._git.update_environment(REALFIX_NOTHING="")
        self._options = [*_OPTIONS, *(f"--config-env={key}=REALFIX_NOTHING" for key in keys)]


def _runner(folder: Path) -> Git:
    git = Git(folder)
    git.update_environment(**_ENVIRONMENT)
    return git


def require_small(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise Unreadable(f"over the size limit of {MAX_FILE_MEGABYTES} MB")


def _entries(words: list[str]) -> Iterator[Entry]:
    rest = iter(words)
    for header in rest:
        old_mode, new_mode, old_blob, new_blob, status = header[1:].split()
        old_path = next(rest)
        path = next(rest) if status[0] in "RC" else old_path
        yield Entry(
            status[0],
            old_path,
            path,
            old_blob if old_mode.startswith("100") else None,
            new_blob if new_mode.startswith("100") else None,
        )
