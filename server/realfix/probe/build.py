"""Runs the tests the way the project does. This is the authority that any faster way is checked against."""

import os
import re
import shutil
import sys
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from realfix.probe.checkout import Checkout
from realfix.probe.processes import Processes
from realfix.probe.results import Case, CompileError, Outcome, Run, one_line, read_junit_reports
from realfix.probe.settings import ProbeSettings
from realfix_model.errors import RealfixError

_COLOUR = re.compile(r"\x1b\[[\d;]*m")
# As Maven words it, and as javac does, alone or under Gradle and Ant.
_COMPILE_ERRORS = (
    re.compile(r"^\[ERROR\] (.+?\.java):\[(\d+)(?:,\d+)?\] (?:error: )?(.+)", re.MULTILINE),
    re.compile(r"^(?:\s*\[javac\])?\s*(.+?\.java):(\d+): error: (.+)", re.MULTILINE),
)


@dataclass(frozen=True)
class Fork:
    """A JVM that the build started for one module's tests."""

    java: str
    arguments: list[str]
    folder: Path
    variables: dict[str, str]
    properties: dict[str, str]
    classpath: list[Path]
    compile_only: list[Path]
    cases: list[Case]


class Build(ABC):
    """`excluded` names the test classes to leave out, as in `shop.BasketTest`."""

    def __init__(self, checkout: Checkout, folder: Path, processes: Processes, settings: ProbeSettings):
        self.checkout = checkout
        self.folder = folder
        self.processes = processes
        self.settings = settings
        self.excluded: list[str] = []
        self.log = ""

    def run(self, timeout: float) -> Run:
        self._clear()
        status, log = self.processes.run(self._command(), self.folder, self._variables(), timeout)
        self.log = _COLOUR.sub("", log)
        run = self._results()
        if status is None:
            run.timed_out, run.broken = True, f"it did not finish in {timeout:.0f} seconds"
        elif self._broke(status, run):
            run.errors = self._compile_errors()
            last_line = self.log.strip().rpartition("\n")[2]
            cause = self._cause() or f"it exited with {status}. {last_line}"
            hint = "it must download something, which --online allows: " if "offline mode" in cause else ""
            run.broken = None if run.errors else hint + one_line(cause)
        return run

    def forks(self) -> list[Fork]:
        """How the last run started its tests, where the build tool tells."""
        return []

    @abstractmethod
    def _command(self) -> Sequence[str] | str: ...

    def _variables(self) -> dict[str, str]:
        return {}

    def _clear(self) -> None:
        """No class or report of one version may pass for another's."""
        for path in self.checkout.built_files():
            (self.checkout.root / path).unlink()

    def _reports(self, folder: Path) -> list[Path]:
        root = self.checkout.root
        files = (file for file in folder.glob(self.settings.reports) if file.is_file())
        return sorted(file for file in files if file.relative_to(root).as_posix() not in self.checkout.paths)

    def _results(self) -> Run:
        return read_junit_reports(self._reports(self.folder))

    def _broke(self, status: int, run: Run) -> bool:
        return bool(status) and (not run.having(Outcome.FAILED) or bool(self._compile_errors()))

    def _cause(self) -> str | None:
        """Why the build broke, in the tool's own words."""
        return None

    def _compile_errors(self) -> list[CompileError]:
        errors = {}
        for pattern in _COMPILE_ERRORS:
            for name, line, message in pattern.findall(self.log):
                file = self.folder / re.sub(r"^/(?=[A-Z]:)", "", name)
                # Maven calls a Latin-1 comment an error, and then compiles the file all the same.
                if file.is_relative_to(self.checkout.root) and file.is_file() and "unmappable" not in message:
                    path = file.relative_to(self.checkout.root).as_posix()
                    errors[path, line] = CompileError(path, int(line), one_line(message))
        return list(errors.values())

    def _tool(self, name: str, wrapper: str, windows_wrapper: str) -> list[str]:
        """The project's wrapper, else the tool on the PATH."""
        for folder in (self.folder, *self.folder.parents):
            script = folder / (windows_wrapper if sys.platform == "win32" else wrapper)
            if folder.is_relative_to(self.checkout.root) and script.is_file():
                return [str(script)] if os.access(script, os.X_OK) else ["sh", str(script)]
        if program := shutil.which(name):
            return [program]
        raise RealfixError(f"{name} is not on the PATH, and the project has no {wrapper}")


class Command(Build):
    """The user's own test command, with its JUnit XML reports."""

    def _command(self) -> str:
        assert self.settings.command
        return self.settings.command
