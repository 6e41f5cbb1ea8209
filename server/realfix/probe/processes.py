"""Starts the project's programs, and sees to it that none outlasts its time or the probe."""

import math
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT, Popen
from threading import Event
from typing import IO

import psutil

from realfix.probe.janitor import end_tree
from realfix_model.errors import RealfixError

POLL_SECONDS = 0.02
# These would lead a build back to the user's checkout.
_NOT_INHERITED = ("GIT_", "MAVEN_PROJECTBASEDIR", "MAVEN_BASEDIR", "PWD", "OLDPWD")
_OWN_GROUP = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)


class Cancelled(Exception):
    pass


class OutOfTime(Exception):
    """The probe's budget is spent."""


@dataclass(frozen=True)
class Monitor:
    """How a front end follows a probe, and stops it."""

    announce: Callable[[str], None] = lambda step: None
    cancelled: Event = field(default_factory=Event)


class Processes:
    """`folder` is private and temporary. `close` removes it, and ends whatever still runs."""

    def __init__(self, budget: float, monitor: Monitor) -> None:
        self._deadline = time.monotonic() + budget
        self._monitor = monitor
        self._running: list[Popen[bytes]] = []
        self._adopted: set[int] = set()
        self._janitor = Popen(
            [sys.executable, "-P", "-m", "realfix.probe.janitor"],
            bufsize=0,
            stdin=PIPE,
            stdout=PIPE,
            stderr=DEVNULL,
            start_new_session=True,
            creationflags=_OWN_GROUP,
        )
        assert self._janitor.stdout
        folder = os.fsdecode(self._janitor.stdout.readline()).rstrip("\n")
        if not folder:
            self.close()
            raise RealfixError("cannot make a temporary folder; is the disk full?")
        self.folder = Path(folder).resolve()

    def check(self) -> None:
        if self._monitor.cancelled.is_set():
            raise Cancelled
        if time.monotonic() > self._deadline:
            raise OutOfTime

    @contextmanager
    def overtime(self) -> Iterator[None]:
        """Lifts the budget for the one run that checks work already done."""
        deadline, self._deadline = self._deadline, math.inf
        try:
            yield
        finally:
            self._deadline = deadline

    def start(
        self,
        command: Sequence[str] | str,
        folder: Path,
        variables: Mapping[str, str],
        output: IO[bytes] | int = PIPE,
    ) -> Popen[bytes]:
        """A command given as one string is the user's own, and is for their shell."""
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(_NOT_INHERITED)}
        process = Popen(
            command,
            shell=isinstance(command, str),
            cwd=folder,
            env={**inherited, **variables},
            stdin=PIPE if output == PIPE else DEVNULL,
            stdout=output,
            stderr=STDOUT,
            start_new_session=True,
            creationflags=_OWN_GROUP,
        )
        self._running.append(process)
        self._tell_janitor(f"+{process.pid}")
        return process

    def end(self, process: Popen[bytes]) -> None:
        if process in self._running:
            end_tree(process.pid)
            process.wait()
            self._running.remove(process)
            self._tell_janitor(f"-{process.pid}")
            if process.stdin:
                with suppress(OSError):
                    process.stdin.close()

    def adopt(self, pid: int) -> None:
        """Takes charge of a daemon that a command started and left running."""
        with suppress(psutil.Error):
            # One that is older than the probe is the user's.
            if psutil.Process(pid).create_time() > psutil.Process(self._janitor.pid).create_time():
                self._adopted.add(pid)
                self._tell_janitor(f"+{pid}")

    def end_adopted(self) -> None:
        while self._adopted:
            pid = self._adopted.pop()
            end_tree(pid)
            self._tell_janitor(f"-{pid}")

    def run(
        self, command: Sequence[str] | str, folder: Path, variables: Mapping[str, str], timeout: float
    ) -> tuple[int | None, str]:
        """The exit code, or `None` after a time-out, and all that the command printed."""
        log = self.folder / "output.log"
        with log.open("wb") as output:
            process = self.start(command, folder, variables, output)
        limit = time.monotonic() + timeout
        try:
            while (status := process.poll()) is None and time.monotonic() < limit:
                self.check()
                time.sleep(POLL_SECONDS)
        finally:
            self.end(process)
        return status, log.read_text(encoding="utf-8", errors="replace")

    def close(self) -> None:
        for process in list(self._running):
            self.end(process)
        self._janitor.communicate()

    def _tell_janitor(self, line: str) -> None:
        assert self._janitor.stdin
        self._janitor.stdin.write(f"{line}\n".encode())
