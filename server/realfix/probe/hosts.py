"""A warm JVM that stands in for one that the build forked."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from realfix.probe.build import Fork
from realfix.probe.helpers import SOURCES, Compiler, Helper, Silent, Unfaithful
from realfix.probe.processes import Processes
from realfix.probe.results import Case, Outcome, Run, one_line

# What stays loaded between runs. It holds no state of the project's.
_JUNIT = re.compile(
    r"junit(?:-platform|-jupiter|-vintage|-?4|\.jar)|opentest4j|apiguardian|hamcrest|jspecify"
)
_MOST_HANGS = 3


class Host:
    def __init__(self, fork: Fork, processes: Processes, compiler: Compiler, folder: Path) -> None:
        self._fork = fork
        self._processes = processes
        self._compiler = compiler
        self._folder = folder
        self._helper: Helper | None = None
        self._jacoco: list[Path] = []
        self._junit = [entry for entry in fork.classpath if _JUNIT.match(entry.name)]
        names = " ".join(jar.name for jar in self._junit)
        self._framework = "Platform" if "junit-platform-launcher" in names else "JUnit4"
        self._compile(["Host", self._framework], self._junit, folder, "the tests do not run on JUnit")
        owners = {case.owner for case in fork.cases}
        self._classes = sorted(owners | {owner.partition("$")[0] for owner in owners})

    def use_jacoco(self, jars: list[Path]) -> None:
        folder = self._folder.with_suffix(".coverage")
        self._compile(["Coverage"], [self._folder, *jars], folder, "JaCoCo's jars are incomplete")
        self._jacoco = [folder, *jars]

    def cases(self, timeout: float) -> list[Case]:
        """The tests that `run` would run."""
        try:
            return [Case.reported(*words) for _, *words in self._ask("list", [], [], timeout)]
        except Silent as error:
            raise Unfaithful(f"looking for the tests {error}") from error

    def run(self, run: Run, timeout: float, watched: Sequence[str] = (), *, to_the_end: bool = True) -> None:
        """A test that hangs or exits has failed. With `to_the_end`, the others then run without it."""
        left: list[Case] = []
        while len(left) <= _MOST_HANGS:
            running: list[Case] = []
            try:
                for kind, *words in self._ask("run", left, watched, timeout):
                    _record(run, running, kind, words)
                return
            except Silent as error:
                self.close()
                if not running:
                    run.broken = f"it {error}"
                    return
                for case in running:
                    run.add(case, Outcome.FAILED, f"it {error}")
                if not to_the_end:
                    return
                left += running
        run.broken = "its tests keep hanging"

    def close(self) -> None:
        if self._helper:
            self._helper.close()
            self._helper = None

    def _ask(
        self, verb: str, left: list[Case], watched: Sequence[str], timeout: float
    ) -> Iterator[list[str]]:
        fork = self._fork
        if not self._helper:
            arguments = [word for word in fork.arguments if not re.match("-javaagent:.*jacoco", word)]
            classpath = os.pathsep.join(map(str, [self._folder, *self._junit]))
            command = [fork.java, *arguments, "-cp", classpath, "realfix.Host", f"realfix.{self._framework}"]
            self._helper = Helper(self._processes, command, fork.folder, fork.variables)
        properties = {"java.class.path": os.pathsep.join(map(str, fork.classpath))} | fork.properties
        request: list[Sequence[object]] = [
            ["classpath", *(entry for entry in fork.classpath if entry not in self._junit)],
            ["properties", *(word for pair in properties.items() for word in pair)],
            ["classes", *self._classes],
            ["left", *map("#".join, left)],
            ["jacoco", *self._jacoco],
            ["watched", *watched],
            [verb],
        ]
        for answer in self._helper.ask(request, timeout):
            if answer[0] == "crash":
                self.close()
                raise Unfaithful(one_line(answer[1]))
            yield answer

    def _compile(self, names: list[str], classpath: list[Path], folder: Path, otherwise: str) -> None:
        if self._compiler.compile({SOURCES / f"{name}.java": folder for name in names}, classpath)[1]:
            raise Unfaithful(otherwise)


def _record(run: Run, running: list[Case], kind: str, words: list[str]) -> None:
    if kind == "line":
        line = words[0], int(words[1])
        run.lines[line] = run.lines.get(line, False) or bool(words[2])
        return
    case = Case.reported(words[0], words[1])
    if kind == "start":
        running.append(case)
        return
    if case in running:
        running.remove(case)
    run.add(case, Outcome[words[2]], words[3])
