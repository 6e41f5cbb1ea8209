"""The test settings of a Gradle script, in Groovy or Kotlin. The script is read, never run."""

import re
from collections.abc import Iterator

from realfix.findings.analysis.builds import Setting

_STRING = r"""(?:"{3}.*?"{3}|'{3}.*?'{3}|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')"""
_TOKEN = re.compile(rf"{_STRING}|//[^\n]*|/\*.*?\*/|[,(\[]\s*|[{{}};\n]|\w+|.", re.DOTALL)
_TEST_TASK = re.compile(r"""(?:^|[\s.("'<:])(test|Test|\w+Test|compileTestJava)\b""")
_OTHER_TOOL = re.compile(
    r"(?i)jacoco|checkstyle|pmd|spotbugs|spotless|javadoc|jar\b|dependencies|configurations|resources"
    r"|testLogging|reports|errorprone|license|Copy\b"
)
_NEW_TASK = re.compile(r"""(?:register(?:ing)?|creat(?:e|ing)|\btask)\b""")
_CONDITION = re.compile(r"\s*(?:else\b|if\b)")
_FILTER = re.compile(
    r"\b(?:set)?(?i:(in|ex)clude)(|s|Tests?Matching|Test|Patterns|Tags|Groups|Categories|Engines)\b"
    r"(?!\s*\(?\s*(?:group|module)\b)"
)
_SWITCHES = [
    (
        "skip",
        re.compile(
            r"\b(?:enabled|isEnabled|setEnabled)\b[\s=(]*false|\bonlyIf\b|(?i:dryRun)\b[\s=(.set]*true"
            r"|\bactions\.clear\(|\btestClassesDirs\s*=\s*files\(\)|(?i:srcDirs)[\s=(]*(?:\[\]|emptyList)"
        ),
    ),
    ("tolerate", re.compile(r"(?i:ignoreFailures)\b[\s=(.set]*true")),
    ("retry", re.compile(r"\bmaxRetries\b")),
]


def gradle_settings(text: str) -> Iterator[Setting]:
    # `onlyIf { !hasProperty("quick") }` skips the tests only for those who ask.
    skips_on_request = bool(re.search(r"onlyIf[^{]{0,200}\{\s*(?:\w+ ->\s*)?!", text))
    for blocks, statement, line in _statements(text):
        if re.search(r"(?:excludedTaskNames|dependsOn\.remove).*\btest\b", statement):
            yield Setting("skip", "", "", line, statement)
        place = " ".join([*blocks, re.split(r"[=\s]|(?<=clude)", statement, maxsplit=1)[0]])
        task = _TEST_TASK.search(place)
        if not task or _OTHER_TOOL.search(place):
            continue
        conditional = any(map(_CONDITION.match, [*blocks, statement]))
        is_own_task = any(map(_NEW_TASK.search, blocks))
        for kind, pattern in _SWITCHES:
            if pattern.search(statement) and not (is_own_task and "onlyIf" in statement):
                asks = skips_on_request and "onlyIf" in statement
                yield Setting(kind, "", task[1].lower(), line, statement, conditional or asks)
        if re.search(r"(?i:ignoreFailures)\s*=(?!\s*(?:true|false))", statement):
            yield Setting("tolerate", "", task[1].lower(), line, statement, conditional=True)
        if not is_own_task and re.match(r"(?:\S+\.)?use(?:JUnitPlatform|TestNG|JUnitJupiter)\b", statement):
            yield Setting("engine", "", "", line, statement)
        if found := _FILTER.search(statement):
            kind = f"{found[1].lower()}clude"
            if is_own_task and kind == "exclude":
                continue
            for value in re.findall(_STRING, statement[found.end() :]) or [statement]:
                key = "groups" if found[2] in ("Tags", "Groups", "Categories") else ""
                yield Setting(
                    "run" if is_own_task else kind, key, value.strip("\"'"), line, statement, conditional
                )


def _statements(text: str) -> Iterator[tuple[list[str], str, int]]:
    """Each statement or block header, with the headers of the blocks round it and its line."""
    blocks: list[str] = []
    pieces: list[str] = []
    line = start = 1
    for token in _TOKEN.findall(text + "\n"):
        if token in ("{", "}", ";", "\n"):
            if statement := " ".join("".join(pieces).split()):
                yield blocks[-12:], statement, start
            if token == "{":
                blocks.append(statement)
            elif token == "}" and blocks:
                blocks.pop()
            pieces = []
        elif not token.startswith(("//", "/*")) and (pieces or token.strip()):
            start = start if pieces else line
            pieces.append(token)
        line += token.count("\n")
