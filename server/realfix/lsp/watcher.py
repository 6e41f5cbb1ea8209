"""Notices that git moved an index or a HEAD, whichever program ran it."""

import logging
import os
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from pathlib import Path
from threading import Event, Thread

from watchfiles import watch

from realfix.changes.repository import Repository

_OWN_FILES = ("index", "HEAD", "MERGE_HEAD", "REBASE_HEAD", "reftable/tables.list")
_SHARED_FILES = ("packed-refs", "reftable/tables.list")
# watchfiles wakes this often to collect what the system told it.
_STEP_MILLISECONDS = 250

_log = logging.getLogger(__name__)


class GitState:
    """The files that say what a repository's index and HEAD are. Worktrees share some of them."""

    def __init__(self, repository: Repository) -> None:
        self._own = repository.git_dir
        self._shared = repository.common_dir

    def stamp(self) -> object:
        """Differs whenever the index or HEAD does. Costs no process, so every request can ask."""
        return [_stamp(file) for file in self._files()]

    def folders(self) -> set[Path]:
        """Where those files are, or would appear."""
        above = (filter(os.path.isdir, file.parents) for file in self._files())
        return {folder for folders in above for folder in islice(folders, 1)}

    def _files(self) -> list[Path]:
        files = [self._own / name for name in _OWN_FILES] + [self._shared / name for name in _SHARED_FILES]
        with suppress(OSError):  # git will say what is wrong
            head = os.fsdecode((self._own / "HEAD").read_bytes())
            files.append(self._shared / head.removeprefix("ref:").strip())
        return files


class Watcher:
    """Calls `changed`, on a thread of its own, when something in the folders may have changed."""

    def __init__(self, folders: set[Path], changed: Callable[[], object]) -> None:
        self.folders = folders
        self._changed = changed
        self._stop = Event()
        self._thread = Thread(target=self._watch, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stop.set()
        self._thread.join()

    def _watch(self) -> None:
        batches = watch(
            *self.folders,
            watch_filter=None,
            recursive=False,
            step=_STEP_MILLISECONDS,
            stop_event=self._stop,
            rust_timeout=2000,
            yield_on_timeout=True,
        )
        try:
            for number, batch in enumerate(batches):
                # The first call covers what happened before the watch was in place.
                if batch or number == 0:
                    self._changed()
        except (OSError, RuntimeError) as error:
            if not self._stop.is_set():
                _log.warning("Cannot watch git, so marks follow it only at an edit or a request: %s", error)


def _stamp(file: Path) -> tuple[int, int, int] | None:
    try:
        status = file.stat()
    except (OSError, ValueError):
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size
