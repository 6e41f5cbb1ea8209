"""Notices that git moved an index or a HEAD, whichever program ran it."""

import logging
from collections.abc import Callable, Iterable
from pathlib import Path
from threading import Event, Thread

from watchfiles import watch

from realfix.changes.repository import Repository

_STATE_FILES = ("index", "HEAD", "MERGE_HEAD", "REBASE_HEAD")
# watchfiles wakes this often to collect what the system told it.
_STEP_MILLISECONDS = 200

_log = logging.getLogger(__name__)


class GitState:
    """The files that say what a repository's index and HEAD are."""

    def __init__(self, repository: Repository) -> None:
        self.own = repository.git_dir
        self.shared = (repository.root / repository.text("rev-parse", "--git-common-dir")).resolve()

    def stamp(self) -> object:
        """Differs whenever the index or HEAD does. Costs no process, so every request can ask."""
        files = [*(self.own / name for name in _STATE_FILES), self.shared / "packed-refs"]
        files += [folder / "reftable" / "tables.list" for folder in (self.own, self.shared)]
        try:
            files.append(self.shared / (self.own / "HEAD").read_text("utf-8").removeprefix("ref:").strip())
        except (OSError, ValueError):
            return None
        return [_stamp(file) for file in files]


class Watcher:
    """Calls `changed`, on a thread of its own, when a stamp may have changed."""

    def __init__(self, states: Iterable[GitState], changed: Callable[[], object]) -> None:
        self._changed = changed
        self._stop = Event()
        tops = {folder for state in states for folder in (state.own, state.shared)}
        refs = {top / name for top in tops for name in ("refs", "reftable")}
        # Two, since a whole `.git` with its objects is too much to watch.
        self._threads = [
            Thread(target=self._watch, args=group, daemon=True) for group in ((tops, False), (refs, True))
        ]
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        self._stop.set()
        for thread in self._threads:
            thread.join()

    def _watch(self, folders: set[Path], recursive: bool) -> None:
        try:
            if present := list(filter(Path.is_dir, folders)):
                self._watch_present(present, recursive)
        except (OSError, RuntimeError) as error:
            _log.warning("Cannot watch git, so marks follow it only at the next edit or request: %s", error)

    def _watch_present(self, folders: list[Path], recursive: bool) -> None:
        batches = watch(
            *folders,
            watch_filter=None,
            recursive=recursive,
            step=_STEP_MILLISECONDS,
            stop_event=self._stop,
            rust_timeout=1000,
            yield_on_timeout=True,
        )
        for number, batch in enumerate(batches):
            # The first call covers what happened before the watch was in place.
            if batch or number == 0:
                self._changed()


def _stamp(file: Path) -> tuple[int, int, int] | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size
