"""Whether anything else in a change can account for a test's new outcome."""

import re
from enum import Enum

from realfix.conventions import is_build_file, is_test_data
from realfix.findings.analysis.codebase import class_name
from realfix.findings.analysis.edits import Context, Edit
from realfix.findings.analysis.memory import remembered
from realfix.findings.analysis.scope import Scope
from realfix.findings.analysis.suites import (
    is_self_contained,
    is_set_up,
    is_test_method,
    set_up_of,
    subject_of,
)
from realfix.findings.analysis.syntax import names_in
from realfix.findings.analysis.work import is_cosmetic

_MOST_FILES_FOLLOWED = 12
_MOST_CHANGES_FOLLOWED = 100
_MOST_RESOURCES = 4
_NOT_RUN = re.compile(
    r"(?i)\.(?:md|adoc|apt|rst|png|ya?ml)$|(?:^|/)(?:\.|docs?/|site/|changes|changelog|readme|license|notice|release)"
)
_WIRED = r"@(?:Autowired|Inject|Rule|ClassRule|RegisterExtension)\b|ServiceLoader"


class Cause(Enum):
    NONE = 1
    POSSIBLE = 2  # a library, a resource or code too far off to follow changed
    LIKELY = 3  # code that the test runs changed


@remembered
def cause_of(edit: Edit) -> Cause:
    context, test = edit.context, edit.before
    assert test
    if _reads_changed_resource(context, test):
        return Cause.LIKELY
    changes = _behaviour_changes(context)
    if len(changes) > _MOST_CHANGES_FOLLOWED:
        return Cause.LIKELY if context.production else Cause.POSSIBLE
    changed = [other for other in changes if not other.is_test or _is_fixture(other, edit)]
    reached = _names_reached(test, changed) if changed else set()
    if reached is None:
        return (
            Cause.LIKELY if any(subject_of(edit.path) in other.path for other in changed) else Cause.POSSIBLE
        )
    if any(_is_reached(other, reached) for other in changed):
        return Cause.LIKELY
    may_be_reached = changed and _runs_unnamed_code(test)
    return Cause.POSSIBLE if may_be_reached or _surroundings_changed(context) else Cause.NONE


def may_follow_code(edit: Edit) -> bool:
    """Whether production code changed that the test runs, or may run. A grammar or a template is code too."""
    cause = cause_of(edit)
    return cause is Cause.LIKELY or (cause is Cause.POSSIBLE and _changes_production(edit.context))


@remembered
def _changes_production(context: Context) -> bool:
    return not all(edit.is_test for edit in _behaviour_changes(context)) or any(
        "/src/main/" in f"/{path}" and not _NOT_RUN.search(path) for path in context.change.other_paths
    )


def _reads_changed_resource(context: Context, test: Scope) -> bool:
    """Whether the test, or a class that it names, spells the name of a resource that changed."""
    return any(
        name in test.member.text
        or any(re.search(rf"\b{re.escape(reader)}\b", test.unit.text) for reader in readers)
        for name, readers in _changed_resources(context).items()
    )


@remembered
def _changed_resources(context: Context) -> dict[str, set[str]]:
    """Their file names, each with the production classes that spell it."""
    paths = [path for path in (*context.change.other_paths, *_test_data(context)) if "/resources/" in path]
    names = {path.rpartition("/")[2] for path in paths[:_MOST_RESOURCES]}
    # A bundle is asked for without its language and its ending.
    names |= {re.split("[._]", name)[0] + '"' for name in names if name.endswith(".properties")}
    return {name: set(map(class_name, context.after.mentioning(name, tests=False))) for name in names}


def _runs_unnamed_code(test: Scope) -> bool:
    """A base class, a container or a server starts code that the test never names."""
    has_base = any(header.tree.child("superclass") for header in test.unit.enclosing(test.member))
    return has_base or not is_self_contained(test) or bool(re.search(_WIRED, test.unit.text))


def _is_fixture(other: Edit, test: Edit) -> bool:
    """Test code whose effect does not show in the test's own claims."""
    if is_set_up(other.latest):
        return bool(other.after) and other.path == test.path
    is_elsewhere = (other.path, other.change.member.owner) != (test.path, test.change.member.owner)
    return is_elsewhere and bool(other.before and other.after)


def _is_reached(other: Edit, names: set[str]) -> bool:
    member = other.change.member
    owner = member.owner.rpartition(".")[2]
    if (member.kind == "method" and "@Override" in member.text) or member.kind in (
        "initializer",
        "constructor",
        "constant",
    ):
        return owner in names or member.name in names
    return member.name in names


@remembered
def _behaviour_changes(context: Context) -> list[Edit]:
    return [
        edit
        for edit in context.edits
        if not edit.indirect and not (edit.is_test and is_test_method(edit.latest))
        if not is_cosmetic(edit)
    ]


@remembered
def changes_only_test_data(context: Context) -> bool:
    """Whether nothing changes that could account for other rows or other expected output."""
    edits_a_test = any(edit.before and not is_cosmetic(edit) for edit in context.tests)
    return not (edits_a_test or _behaviour_changes(context) or _inputs_changed(context))


@remembered
def _test_data(context: Context) -> list[str]:
    return [file.path for file in context.change.files if is_test_data(file.path)]


def _surroundings_changed(context: Context) -> bool:
    return bool(_test_data(context)) or _inputs_changed(context)


@remembered
def _inputs_changed(context: Context) -> bool:
    """Whether resources changed that are not read here, or the version of a library."""
    if any("/resources/" in path or not _NOT_RUN.search(path) for path in context.change.other_paths):
        return True
    if any(skipped.path.endswith(".java") for skipped in context.change.skipped):
        return True
    builds = (file for file in context.change.files if is_build_file(file.path))
    return any(
        set(re.findall(r"\d[\w.-]*", file.before or "")) - set(re.findall(r"\d[\w.-]*", file.after or ""))
        for file in builds
    )


def _names_reached(test: Scope, changed: list[Edit]) -> set[str] | None:
    """The names in the code that the test may run, going by names alone. `None` if that is too much code."""
    codebase = test.codebase
    names = {name for scope in (test, *set_up_of(test)) for name in names_in(scope.tree)}
    names |= {scope.member.name for scope in set_up_of(test)} | set(test.member.owner.split("."))
    units, done, looked_up = [test.unit], set(), {test.unit.name}
    while True:
        members = [
            member
            for unit in units
            for member in unit.file.members
            if member not in done
            and (
                member.name in names
                or (member.kind != "method" and unit is not test.unit)
                or "@Override" in member.text
            )
        ]
        done.update(members)
        names |= {name for member in members for name in names_in(member.tree)}
        if any(_is_reached(other, names) for other in changed):
            return names
        fresh = sorted(name for name in names - looked_up if name[0].isupper() and codebase.paths_of(name))
        looked_up |= names
        if not (members or fresh):
            return names
        if len(units) + len(fresh) > _MOST_FILES_FOLLOWED:
            return None
        units += filter(None, (codebase.declaring(name, test.unit) for name in fresh))


def uses_removed_code(edit: Edit, names: set[str]) -> bool:
    """Whether one of the names is of a member that the change removes, renames or gives other parameters."""
    return bool(names & _removed_names(edit.context))


@remembered
def _removed_names(context: Context) -> set[str]:
    return {
        old.name
        for edit in context.production
        if (old := edit.change.before)
        if not (new := edit.change.after)
        or (new.name, new.parameter_types) != (old.name, old.parameter_types)
    } | {
        class_name(old)
        for new, old in context.old_paths.items()
        if class_name(old) != class_name(new) and not context.before.is_test(old)
    }
