"""The test settings of a POM, of Maven's own options and of a TestNG suite."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.parsers import expat

from realfix.findings.analysis.builds import Setting

_FLAGS = {
    "skip": "skip", "skipTests": "skip", "skipExec": "skip", "skipITs": "skip", "maven.test.skip": "skip",
    "maven.test.skip.exec": "skip", "testFailureIgnore": "tolerate", "maven.test.failure.ignore": "tolerate",
    "junit.platform.execution.dryRun.enabled": "skip",
}  # fmt: skip
_LISTS = {
    "exclude": "exclude", "excludes": "exclude", "excludedGroups": "exclude", "excludesFile": "exclude",
    "testExclude": "exclude", "excludeJUnit5Engine": "exclude", "include": "include", "includes": "include",
    "test": "include", "groups": "include", "includesFile": "include", "testInclude": "include",
    "suiteXmlFile": "include", "rerunFailingTestsCount": "retry",
}  # fmt: skip


class _Element(NamedTuple):
    name: str
    attributes: dict[str, str]
    line: int
    children: list["_Element"]
    pieces: list[str]

    @property
    def text(self) -> str:
        return "".join(self.pieces).strip()

    def below(self, *names: str) -> list["_Element"]:
        found = [self]
        for name in names:
            found = [child for element in found for child in element.children if child.name == name]
        return found

    def walk(self) -> Iterator["_Element"]:
        stack = [self]
        while stack:
            element = stack.pop()
            yield element
            stack.extend(reversed(element.children))


def pom_settings(text: str) -> Iterator[Setting]:
    for project in _parse(text).children:
        properties = {
            entry.name: entry for listed in project.below("properties") for entry in listed.children
        }
        yield from _section(project, properties, conditional=False)
        for profile in project.below("profiles", "profile"):
            triggers = [entry for listed in profile.below("activation") for entry in listed.children]
            by_default = any(
                (entry.name, entry.text) == ("activeByDefault", "true")
                or any(name.text.startswith("!") for name in entry.below("name") if entry.name == "property")
                for entry in triggers
            )
            if by_default or any(entry.name in ("os", "jdk", "file") for entry in triggers):
                yield from _section(profile, properties, conditional=not by_default)


def option_settings(text: str) -> Iterator[Setting]:
    """For `.mvn/maven.config` and `junit-platform.properties`."""
    for number, line in enumerate(text.split("\n"), 1):
        for found in re.finditer(
            r"(?:^\s*(?=junit)|-D)([\w.]+)(?:\s*=\s*(\S*))?|(-fn|--fail-never)\b", line.partition("#")[0]
        ):
            key = "testFailureIgnore" if found[3] else found[1]
            yield from _setting(key.removeprefix("surefire."), found[2] or "true", number, found[0].strip())


def suite_settings(text: str) -> Iterator[Setting]:
    for element in _parse(text).walk():
        name = element.attributes.get("name", "")
        shown = f'<{element.name} name="{name}">'
        if element.attributes.get("enabled") == "false":
            yield Setting("exclude", element.name, name, element.line, f'{shown[:-1]} enabled="false">')
        elif element.name in ("exclude", "include", "class", "package"):
            kind = "exclude" if element.name == "exclude" else "include"
            yield Setting(kind, element.name, name, element.line, shown)


def _section(section: _Element, properties: dict[str, _Element], conditional: bool) -> Iterator[Setting]:
    def read(element: _Element, key: str) -> Iterator[Setting]:
        source = properties.get(element.text[2:-1], element) if element.text.startswith("${") else element
        shown = f"<{source.name}>{source.text}</{source.name}>"
        if not source.text.startswith("${"):
            yield from (
                each._replace(conditional=conditional)
                for each in _setting(key, source.text, source.line, shown)
            )

    for listed in section.below("properties"):
        for entry in listed.children:
            if entry.name not in ("skip", "include", "exclude", "includes", "excludes"):
                yield from read(entry, entry.name.removeprefix("surefire."))
    for plugin in section.below("build", "plugins", "plugin") + section.below(
        "build", "pluginManagement", "plugins", "plugin"
    ):
        artifact = "".join(name.text for name in plugin.below("artifactId"))
        executions = plugin.below("executions", "execution")
        elements = [
            element
            for owner in (plugin, *executions)
            for each in owner.below("configuration")
            for element in each.walk()
        ]
        if artifact == "maven-compiler-plugin":
            elements = [
                element for element in elements if element.name in ("testExclude", "testInclude", "skip")
            ]
            elements += [
                entry
                for each in plugin.below("configuration", "testExcludes")
                for entry in each.below("exclude")
            ]
        elif artifact not in ("maven-surefire-plugin", "maven-failsafe-plugin"):
            continue
        others = [
            each
            for each in executions
            if each.below("goals") and "default-test" not in [name.text for name in each.below("id")]
        ]
        for each in others:
            yield Setting("run", artifact, "".join(name.text for name in each.below("id")), each.line, "")
        of_others = {id(element) for each in others for element in each.walk()}
        for element in elements:
            for setting in read(element, element.name):
                selects = setting.kind in ("include", "exclude") and (
                    id(element) in of_others or "failsafe" in artifact
                )
                if not selects:
                    yield setting
                elif setting.kind == "include":
                    yield setting._replace(kind="run")
                elif "failsafe" in artifact:
                    yield setting
        for phase in plugin.below("executions", "execution", "phase"):
            if phase.text in ("none", "", "never") and "compiler" not in artifact:
                yield Setting("skip", "phase", "", phase.line, f"<phase>{phase.text}</phase>", conditional)
    for folder in section.below("build", "testSourceDirectory"):
        if "src/test/java" not in folder.text:
            yield Setting(
                "include",
                "folder",
                folder.text,
                folder.line,
                f"<testSourceDirectory>{folder.text}",
                conditional,
            )


def _setting(key: str, value: str, line: int, shown: str) -> Iterator[Setting]:
    if key in _FLAGS and value.lower() == "true":
        yield Setting(_FLAGS[key], "", "", line, shown)
    elif key in _LISTS and value != "0":
        for item in filter(None, map(str.strip, value.split(","))):
            kind = "exclude" if item.startswith("!") else _LISTS[key]
            yield Setting(kind, "groups" if "roups" in key else "", item.lstrip("!"), line, shown)


def _parse(text: str) -> _Element:
    stack = [_Element("", {}, 1, [], [])]
    parser = expat.ParserCreate("UTF-8")

    def start(name: str, attributes: dict[str, str]) -> None:
        stack[-1].children.append(_Element(name, attributes, parser.CurrentLineNumber, [], []))
        stack.append(stack[-1].children[-1])

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: stack.pop()
    parser.CharacterDataHandler = lambda piece: stack[-1].pieces.append(piece)
    parser.UseForeignDTD(True)  # Maven accepts HTML's named characters
    parser.Parse(text.encode(errors="replace"), True)
    return stack[0]
