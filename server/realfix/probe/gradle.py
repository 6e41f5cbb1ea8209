"""Gradle. An init script reports the tests, since Gradle's own XML has only their display names."""

import json
import re
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

from realfix.probe.build import Build, Fork
from realfix.probe.results import Case, Outcome, Run

_INIT_SCRIPT = Path(__file__).parent / "jvm" / "init.gradle"
_OPTIONS = [
    "--daemon",
    "-Dorg.gradle.daemon.idletimeout=120000",
    "-Dorg.gradle.vfs.watch=false",
    "--continue",
    "--console=plain",
    "-Dorg.gradle.caching=false",
    "-Dorg.gradle.configuration-cache=false",
    "-Dorg.gradle.unsafe.isolated-projects=false",
]
_OUTCOMES = {"SUCCESS": Outcome.PASSED, "FAILURE": Outcome.FAILED, "SKIPPED": Outcome.SKIPPED}
_WHAT_WENT_WRONG = re.compile(r"^\* What went wrong:\s+(.*?)(?:\n\s*\n|\Z)", re.MULTILINE | re.DOTALL)


class Gradle(Build):
    def run(self, timeout: float) -> Run:
        try:
            run = super().run(timeout)
        finally:
            with suppress(OSError, ValueError):
                self.processes.adopt(int((self._exchange / "daemon.pid").read_bytes()))
        if run.timed_out:
            self.processes.end_adopted()
        return run

    @property
    def _exchange(self) -> Path:
        return self.processes.folder / "gradle"

    def _clear(self) -> None:
        """Gradle goes by content, and is trusted to rebuild what changed."""
        shutil.rmtree(self._exchange, ignore_errors=True)
        self._exchange.mkdir()
        (self._exchange / "excluded.txt").write_text("\n".join(self.excluded), encoding="utf-8")

    def _command(self) -> list[str]:
        offline = [] if self.settings.online else ["--offline"]
        tool = self._tool("gradle", "gradlew", "gradlew.bat")
        # A daemon of the probe's own: the user's is neither borrowed nor stopped.
        registry = f"-Dorg.gradle.daemon.registry.base={self.processes.folder / 'daemon'}"
        return [*tool, *_OPTIONS, registry, *offline, "--init-script", str(_INIT_SCRIPT), "test"]

    def _variables(self) -> dict[str, str]:
        return {"REALFIX_EXCHANGE": str(self._exchange)}

    def _tasks(self) -> list[dict[str, Any]]:
        return [json.loads(file.read_bytes()) for file in sorted(self._exchange.glob("*.json"))]

    def _results(self) -> Run:
        run = Run()
        for task in self._tasks():
            for owner, name, result, message in task["results"]:
                run.add(Case.reported(owner, name), _OUTCOMES[result], message)
            if task["crash"]:
                run.broken = f"the tests' JVM failed: {task['crash']}"
        return run

    def _broke(self, status: int, run: Run) -> bool:
        return bool(status)

    def _cause(self) -> str | None:
        found = _WHAT_WENT_WRONG.search(self.log)
        return found[1] if found else None

    def forks(self) -> list[Fork]:
        return [
            Fork(
                java=task["java"],
                arguments=task["arguments"],
                folder=Path(task["folder"]),
                variables=task["variables"],
                properties={},
                classpath=[*map(Path, task["classpath"])],
                compile_only=[*map(Path, task["compileOnly"])],
                cases=sorted({Case.reported(owner, name) for owner, name, *_ in task["results"]}),
            )
            for task in self._tasks()
            if task["results"]
        ]
