"""Notices that git moved an index or a HEAD, whichever program ran it."""

import logging
import os
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from threading import Event, Thread

from watchfiles import watch

_OWN_FILES = ("index", "HEAD", "MERGE_HEAD", "REBASE_HEAD", "rebase-merge", "reftable/tables.list")
_SHARED_FILES = ("packed-refs", "reftable/tables.list")
# watchfiles wakes this often to collect what the system told it.
_STEP_MILLISECONDS = 250
# The system tells nothing of a network drive, or of a folder that was renamed further up.
_LONGEST_SILENCE_SECONDS = 2

_log = logging.getLogger(__name__)


class GitState:
    """The files that say what a repository's index and HEAD are. Worktrees share some of them."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def stamp(self) -> object:
        """Differs whenever the index or HEAD does. Costs no process, so every request can ask."""
        return [_stamp(file) for file in self._files()]

    def folders(self) -> set[Path]:
        """Where those files are, or would appear."""
        above = (filter(os.path.isdir, file.parents) for file in self._files())
        return {folder for folders in above for folder in islice(folders, 1)}

    def _files(self) -> list[Path]:
        """Found without git, which has nothing to say while the repository is gone."""
        own = self._root / (_first_line(self._root / ".git").removeprefix("gitdir: ") or ".git")
        shared = Path(os.path.normpath(own / _first_line(own / "commondir")))
        branch = _first_line(own / "HEAD").removeprefix("ref: ") or "HEAD"
        return [own / name for name in _OWN_FILES] + [shared / name for name in (*_SHARED_FILES, branch)]


class Watcher:
    """Calls `changed`, on a thread of its own, when something in the folders may have changed."""

    def __init__(self, folders: set[Path], changed: Callable[[], object]) -> None:
        self._folders = _identities(folders)
        self._changed = changed
        self._stop = Event()
        self._thread = Thread(target=self._watch, daemon=True)
        self._thread.start()

    def covers(self, folders: set[Path]) -> bool:
        return self._folders == _identities(folders)

    def stop(self) -> None:
        self._stop.set()
        self._thread.join()

    def _watch(self) -> None:
        batches = watch(
            *self._folders,
            watch_filter=None,
            recursive=False,
            step=_STEP_MILLISECONDS,
            stop_event=self._stop,
            rust_timeout=_LONGEST_SILENCE_SECONDS * 1000,
            yield_on_timeout=True,
        )
        try:
            for batch in batches:
                # A watch ends with its folder, even if a new one has got the same name and number.
                if any(Path(path) in self._folders for _, path in batch):
                    self._folders = {}
                self._changed()
        except (OSError, RuntimeError) as error:
            _log.info("Cannot watch git, so it is polled: %s", error)
        while not self._stop.wait(_LONGEST_SILENCE_SECONDS):
            self._changed()


def _identities(folders: set[Path]) -> dict[Path, int | None]:
    return {folder: stamp[0] if (stamp := _stamp(folder)) else None for folder in folders}


def _first_line(file: Path) -> str:
    try:
        return os.fsdecode(file.read_bytes().partition(b"\n")[0]).strip()
    except (OSError, ValueError):
        return ""


def _stamp(file: Path) -> tuple[int, int, int] | None:
    try:
        status = file.stat()
    except (OSError, ValueError):
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size
