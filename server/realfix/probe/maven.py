"""Maven, with Surefire."""

import os
import re
import shlex
import sys
from pathlib import Path
from xml.etree import ElementTree

from realfix.probe.build import Build, Fork
from realfix.probe.results import Outcome, Run, read_junit_reports

_OPTIONS = [
    "--batch-mode",
    "--fail-at-end",
    "--debug",  # only this log tells how the tests' JVM was started
    "-Dmaven.test.failure.ignore=true",
    "-DfailIfNoTests=false",
    # A mutant need not be well laid out.
    "-Dcheckstyle.skip=true",
    "-Dspotless.check.skip=true",
]
_GOAL = re.compile(r"^\[INFO\] --- ", re.MULTILINE)
# Surefire counts a crash among the failures that it was told to ignore.
_CRASH = re.compile(
    r"^\[ERROR\].*(The forked VM terminated|There was an error in the forked process).*", re.M
)
_FAILED_GOAL = re.compile(r"^\[ERROR\] Failed to execute goal (?:\S+ \(\S+\) )?on project (.+)", re.MULTILINE)
_FIRST_ERROR = re.compile(r"^\[(?:ERROR|FATAL)\] +(?!\[ERROR\]|The build could not|The project)(\S.*)", re.M)


class Maven(Build):
    def _command(self) -> list[str]:
        command = [*self._tool("mvn", "mvnw", "mvnw.cmd"), *_OPTIONS]
        if not self.settings.online:
            command.append("--offline")
        if self.excluded:
            # Not -Dtest, which would also run the tests that the POM excludes.
            names = [name.replace(".", "/") for name in self.excluded]
            patterns = [pattern for name in names for pattern in (f"{name}.java", f"{name}$*")]
            file = self.processes.folder / "excluded.txt"
            file.write_text("\n".join(patterns + self._default_excludes()), encoding="utf-8")
            command.append(f"-Dsurefire.excludesFile={file}")
        return [*command, "test"]

    def _default_excludes(self) -> list[str]:
        """Surefire leaves nested classes out until it is given any exclusion."""
        poms = (self.checkout.read(path) or b"" for path in self.checkout.paths if path.endswith("pom.xml"))
        return [] if any(b"<exclude" in pom for pom in poms) else ["**/*$*"]

    def _variables(self) -> dict[str, str]:
        # Maven's own JVM ends before its optimising compiler pays off.
        return {"MAVEN_OPTS": f"-XX:TieredStopAtLevel=1 {os.environ.get('MAVEN_OPTS', '')}"}

    def _broke(self, status: int, run: Run) -> bool:
        other_goals = [cause for cause in _FAILED_GOAL.findall(self.log) if "test failures" not in cause]
        unexplained = status and (other_goals or not run.having(Outcome.FAILED))
        return bool(unexplained or _CRASH.search(self.log))

    def _cause(self) -> str | None:
        found = _CRASH.search(self.log) or _FAILED_GOAL.search(self.log) or _FIRST_ERROR.search(self.log)
        return found[1] if found else None

    def forks(self) -> list[Fork]:
        goals = [goal for goal in _GOAL.split(self.log) if re.match(r"\S*surefire\S*:test ", goal)]
        return [fork for goal in goals if (fork := self._fork(goal))]

    def _fork(self, log: str) -> Fork | None:
        def logged(prefix: str) -> str:
            found = re.search(rf"^\[DEBUG\] +{prefix}(.*?)\s*$", log, re.MULTILINE)
            return found[1] if found else ""

        command = re.sub(r'^.*? && |^cmd\.exe /X /C "|"$', "", logged("Forking command line: "))
        words = [word.strip('"') for word in shlex.split(command, posix=sys.platform != "win32")]
        folder = Path(logged(r"\(\w\) reportsDirectory = "))
        reports = self._reports(folder) if folder.is_relative_to(self.checkout.root) else []
        if "-jar" not in words or not reports:
            return None
        elements = ElementTree.parse(reports[0]).iter("property")
        properties = {element.get("name", ""): element.get("value", "") for element in elements}
        classpath = [*filter(None, properties.get("surefire.test.class.path", "").split(os.pathsep))]
        classpath += [jar for jar in logged("provider classpath: ").split("  ") if "junit" in Path(jar).name]
        assertions = [] if logged(r"\(\w\) enableAssertions = ") == "false" else ["-ea"]
        return Fork(
            java=words[0],
            arguments=[*assertions, *words[1 : words.index("-jar")]],
            folder=Path(properties.get("user.dir", self.folder)),
            variables=dict(re.findall(r"Setting environment variable \[(.*?)\]=\[(.*)\]", log)),
            properties=properties,
            classpath=[Path(entry.strip()) for entry in classpath if "surefire-" not in Path(entry).name],
            compile_only=[],
            cases=list(read_junit_reports(reports).outcomes),
        )
