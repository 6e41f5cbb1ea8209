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
_ONLY_IN_A_PLUGIN = ("skip", "include", "exclude", "includes", "excludes")


class _Element(NamedTuple):
    name: str
    attributes: dict[str, str]
    line: int
    children: list["_Element"]
    pieces: list[str]

    @property
    def text(self) -> str:
        return "".join(self.pieces).strip()

    @property
    def written(self) -> str:
        return f"<{self.name}>{self.text}</{self.name}>"

    def text_of(self, name: str) -> str:
        return "".join(child.text for child in self.below(name))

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
            yield from _setting(key, found[2] or "true", number, found[0].strip())


def suite_settings(text: str) -> Iterator[Setting]:
    for element in _parse(text).walk():
        name = element.attributes.get("name", "")
        shown = f'<{element.name} name="{name}">'
        if element.attributes.get("enabled") == "false":
            yield Setting("exclude", element.name, name, element.line, f'{shown[:-1]} enabled="false">')
        elif element.name in ("exclude", "include", "class", "package"):
            kind = "exclude" if element.name == "exclude" else "include"
            yield Setting(kind, element.name, name, element.line, shown)


def _section(section: _Element, properties: dict[str, _Element], conditional: bool) -> list[Setting]:
    """The settings of the project itself, or of one profile."""
    settings = [
        setting
        for listed in section.below("properties")
        for entry in listed.children
        if entry.name not in _ONLY_IN_A_PLUGIN
        for setting in _read(entry, properties)
    ]
    for build in (*section.below("build"), *section.below("build", "pluginManagement")):
        for plugin in build.below("plugins", "plugin"):
            artifact = plugin.text_of("artifactId")
            if artifact in ("maven-surefire-plugin", "maven-failsafe-plugin"):
                settings += _runner(plugin, artifact, properties)
            elif artifact == "maven-compiler-plugin":
                names = ("testExcludes", "testIncludes", "skip")
                parts = [
                    part
                    for owner in _owners(plugin)
                    for name in names
                    for part in owner.below("configuration", name)
                ]
                settings += [
                    each for part in parts for element in part.walk() for each in _read(element, properties)
                ]
    for folder in section.below("build", "testSourceDirectory"):
        if "src/test/java" not in folder.text:
            settings.append(Setting("include", "folder", folder.text, folder.line, folder.written))
    return [setting._replace(conditional=conditional) for setting in settings]


def _owners(plugin: _Element) -> list[_Element]:
    return [plugin, *plugin.below("executions", "execution")]


def _runner(plugin: _Element, artifact: str, properties: dict[str, _Element]) -> Iterator[Setting]:
    is_failsafe = "failsafe" in artifact
    for owner in _owners(plugin):
        is_extra = (
            owner is not plugin and bool(owner.below("goals")) and owner.text_of("id") != "default-test"
        )
        if is_extra:
            yield Setting("run", artifact, owner.text_of("id"), owner.line, "")
        for phase in owner.below("phase"):
            if phase.text in ("none", "never", ""):
                yield Setting("skip", "phase", "", phase.line, phase.written)
        for element in (element for each in owner.below("configuration") for element in each.walk()):
            for setting in _read(element, properties):
                if setting.kind == "include" and (is_extra or is_failsafe):
                    yield setting._replace(kind="run")
                elif setting.kind in ("skip", "tolerate") and is_failsafe:
                    yield setting._replace(key="integration")
                elif setting.kind != "exclude" or is_failsafe or not is_extra:
                    yield setting


def _read(element: _Element, properties: dict[str, _Element]) -> Iterator[Setting]:
    """A value that comes from a property is marked at the property."""
    source = properties.get(element.text[2:-1], element) if element.text.startswith("${") else element
    if not source.text.startswith("${"):
        yield from _setting(element.name, source.text, source.line, source.written)


def _setting(name: str, value: str, line: int, shown: str) -> Iterator[Setting]:
    name = name.removeprefix("surefire.")
    if name in _FLAGS and value.lower() == "true":
        yield Setting(_FLAGS[name], "integration" if name == "skipITs" else "", "", line, shown)
    elif name in _LISTS and value != "0":
        for item in filter(None, map(str.strip, value.split(","))):
            kind = "exclude" if item.startswith("!") else _LISTS[name]
            yield Setting(
                kind, "groups" if name.lower().endswith("groups") else "", item.lstrip("!"), line, shown
            )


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
