"""excluded-in-build: the change skips tests, or ignores their failures, in Maven or Gradle files."""

import re
from collections import Counter
from collections.abc import Iterator
from fnmatch import fnmatchcase

from realfix.changes.change import FileChange
from realfix.conventions import is_build_file
from realfix.findings.analysis.builds import Setting
from realfix.findings.analysis.codebase import class_name
from realfix.findings.analysis.edits import Context, blatant
from realfix.findings.analysis.gradle import gradle_settings
from realfix.findings.analysis.maven import option_settings, pom_settings, suite_settings
from realfix.findings.analysis.memory import remembered
from realfix.report import Finding, code

RULE = "excluded-in-build"
_EFFECTS = {
    "skip": "skips the tests",
    "tolerate": "lets the build pass when tests fail",
    "retry": "runs a failing test again, and counts any pass",
    "exclude": "leaves tests out of the run",
    "include": "narrows the run to some of the tests",
}
_VERSION = re.compile(r"(?<=[Vv]ersion>)[\w.-]+(?=</)")
_MOST_JUDGED = 100
_FILTERS = ("exclude", "include", "run")
_ALL_TESTS = r"(?:\*\*/)?(?:\*\.?|Test)?\*?(Tests?|TestCase|Spec)?\*?(?:\.(?:java|class|\*))?|junit-\w+"


def check_file(file: FileChange, context: Context) -> Iterator[Finding]:
    is_script = file.path.endswith(("pom.xml", ".gradle", ".kts"))
    if file.after is None or (file.before is None and is_script):  # a new module has no tests to lose
        return
    if _VERSION.sub("", file.before or "") == _VERSION.sub("", file.after):
        return  # most edits to a POM, which need not be parsed
    new = _settings(file.path, file.after)
    old = [setting for text in (file.before, *file.other_parents) for setting in _settings(file.path, text)]
    known = {setting.identity for setting in old}
    kinds = _EFFECTS.keys() - set(_FILTERS if _regroups(old, new) else ())
    arrived = [
        setting
        for setting in new
        if setting.kind in kinds
        and setting.identity not in known
        and setting.identity not in _leaving(context)
    ]
    for setting in arrived[:_MOST_JUDGED]:
        if (
            _narrows(setting, old, new, context)
            if setting.kind == "include"
            else _stops_tests(setting, context)
        ):
            when = ", where its condition holds" if setting.conditional else ""
            message = f"{code(setting.text)} {_EFFECTS[setting.kind]}{when}."
            is_weak = setting.conditional or setting.kind == "retry" or _misses_all_tests(setting, context)
            finding = _finding(file, not is_weak, setting.line, message)
            # Skips and filters also come with a build that is being rearranged.
            yield blatant(finding, setting.kind == "tolerate" or _names_a_test(setting, context))
    yield from _dropped(file, old, new, context)


def _misses_all_tests(setting: Setting, context: Context) -> bool:
    """Whether it leaves out a path where no test lies."""
    is_path = setting.kind == "exclude" and "/" in setting.value
    words = re.findall(r"[A-Za-z]\w*", re.sub(r"\.\w+$", "", setting.value)) if is_path else []
    tests = _test_files(context) if words else []
    return bool(tests) and all(words[-1] not in path for path in tests)


@remembered
def _test_files(context: Context) -> list[str]:
    return list(context.before.all_mentioning("Test", tests=True))


def _names_a_test(setting: Setting, context: Context) -> bool:
    names = re.findall(r"\w+", setting.value) if setting.kind == "exclude" else []
    return any(
        map(context.before.is_test, (path for name in names for path in context.before.paths_of(name)))
    )


def _settings(path: str, text: str | None) -> list[Setting]:
    if not text:
        return []
    if path.endswith(".xml"):
        return list(pom_settings(text) if path.endswith("pom.xml") else suite_settings(text))
    return list(gradle_settings(text) if path.endswith((".gradle", ".kts")) else option_settings(text))


def _all_settings(context: Context, after: bool) -> list[Setting]:
    files = [file for file in context.change.files if is_build_file(file.path)]
    return [
        setting for file in files for setting in _settings(file.path, file.after if after else file.before)
    ]


@remembered
def _leaving(context: Context) -> set[object]:
    """The settings that some build file had and that are no more common now: they only move."""
    old, new = (Counter(each.identity for each in _all_settings(context, after)) for after in (False, True))
    return {identity for identity in old if new[identity] <= old[identity]}


@remembered
def _other_runs(context: Context) -> list[Setting]:
    return [setting for setting in _all_settings(context, after=True) if setting.kind == "run"]


def _regroups(old: list[Setting], new: list[Setting]) -> bool:
    """Whether several tasks shared the tests, and an old filter gives way: they are dealt out anew."""
    gone = {each.identity for each in old if each.kind in _FILTERS} - {each.identity for each in new}
    return bool(gone) and all(any(each.kind == "run" for each in side) for side in (old, new))


def _narrows(include: Setting, old: list[Setting], new: list[Setting], context: Context) -> bool:
    was, now = (
        {each.value for each in side if (each.kind, each.key) == ("include", include.key)}
        for side in (old, new)
    )
    if was and (was <= now or include.key not in ("", "groups")):
        return False
    suffixes = [found[1] for value in now if (found := re.fullmatch(_ALL_TESTS, value))]
    return not any(
        not suffix or any(context.before.mentioning(f"{suffix} ", tests=True)) for suffix in suffixes
    )


def _stops_tests(setting: Setting, context: Context) -> bool:
    runs = _other_runs(context)
    if setting.kind != "exclude":
        return not (setting.key == "phase" and runs)
    stem = re.sub(r"\.(?:java|class|groovy|kt)$", "", setting.value.rpartition("/")[2])
    is_integration = re.search(r"^IT|IT(?:Case)?\*?$", stem) and any("failsafe" in each.key for each in runs)
    runs_elsewhere = is_integration or any(each.value == setting.value for each in runs)
    return not (
        runs_elsewhere or re.match(r"Abstract|\*\$|.*Base$", stem) or _only_new_tests(setting, stem, context)
    )


def _only_new_tests(setting: Setting, stem: str, context: Context) -> bool:
    """Whether all that it leaves out arrives with the change."""
    if setting.key == "groups":
        tag = setting.value.rpartition(".")[2]
        tagged = [edit for edit in context.tests if edit.after and tag in edit.after.member.text]
        return (
            bool(tagged)
            and not any(edit.before for edit in tagged)
            and not any(context.before.mentioning(f'"{tag}"', tests=True))
        )
    matching = [file for file in context.change.files if fnmatchcase(class_name(file.path), stem)]
    return (
        bool(matching)
        and stem.strip("*") not in ("", "Test")
        and all(file.before is None for file in matching)
    )


def _dropped(file: FileChange, old: list[Setting], new: list[Setting], context: Context) -> Iterator[Finding]:
    kept = {setting.identity for setting in new}
    known = {setting.identity for setting in old}
    gone = [each for each in old if each.kind in ("include", "engine") and each.identity not in kept]
    for setting in gone[:_MOST_JUDGED]:
        siblings = [
            each for each in new if each.kind == setting.kind == "include" and each.key == setting.key
        ]
        only_shrinks = siblings and all(each.identity in known for each in siblings)
        name = re.sub(r"\.(?:java|class)$", "", setting.value).replace("/", ".").rpartition(".")[2]
        if only_shrinks and not any(class_name(each.old_path) == name for each in context.change.files):
            yield _finding(
                file, True, siblings[0].line, f"Without {code(setting.text)}, those tests no longer run."
            )
        elif (
            setting.kind == "engine"
            and not any(each.kind == "engine" for each in new)
            and len(context.change.files) == 1
        ):
            line = min(setting.line, (file.after or "").count("\n") + 1)
            yield _finding(
                file, True, line, f"Without {code(setting.text)}, Gradle does not find these tests."
            )


def _finding(file: FileChange, strong: bool, line: int, message: str) -> Finding:
    return Finding(RULE, "warning" if strong else "information", file.path, line, line, message)
