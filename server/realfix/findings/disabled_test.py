"""disabled-test: the change stops a test from running, by any means."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from realfix.findings.analysis.claims import claims_of
from realfix.findings.analysis.codebase import class_name
from realfix.findings.analysis.edits import Context, Edit
from realfix.findings.analysis.losses import Comparison
from realfix.findings.analysis.scope import Scope
from realfix.findings.analysis.suites import is_assertion, is_set_up, tests_in
from realfix.findings.analysis.syntax import (
    above,
    annotation_value,
    annotations,
    called_names,
    find,
    keywords,
    label,
    last_name,
    own,
)
from realfix.findings.analysis.terms import FALSE, constant
from realfix.report import Finding, Related, code
from realfix_model.java.pairing import FilePair
from realfix_model.java.tree import Node

RULE = "disabled-test"
_SWITCHES_OFF = re.compile(r"Ignore\w*|Disabled\w*|Enabled[A-Z]\w*|ExpectedToFail|IfProfileValue|Skip\w*")
_ABORTS = re.compile(r"assume(?:True|False|That\w*|NotNull|NoException)|assumingThat|abort|assume")
_SKIP_EXCEPTIONS = (
    "SkipException",
    "TestAbortedException",
    "AssumptionViolatedException",
    "TestSkippedException",
)
_RUN_BY_SUREFIRE = re.compile(r"Test\w*|\w*(?:Tests?|TestCase)")


def check(edit: Edit) -> Iterator[Finding]:
    before, after = edit.before, edit.after
    if not after:
        return
    if not before:
        if edit.change.file.before.members and is_set_up(after) and _has_old_tests(edit, after):
            yield from _new_exits(edit, after, "the tests of this class")
    elif after.member.kind == "type":
        if tests := tests_in(before):
            what = (
                f"the {len(tests)} tests of {code(after.member.name)}"
                if tests[1:]
                else f"the test of {code(after.member.name)}"
            )
            yield from _new_marks(edit, before, after, what)
            yield from _no_longer_found_class(before, after, what)
    elif edit.once(Comparison).was_test:
        yield from _new_marks(edit, before, after, after.title)
        yield from _no_longer_found(edit, before, after)
        yield from _new_exits(edit, after, after.title)
        yield from _new_conditions(edit, before, after)
    elif is_set_up(after):
        yield from _new_exits(edit, after, "the tests of this class")


def check_file(pair: FilePair, context: Context) -> Iterator[Finding]:
    """A test class that gets a name, a folder or a framework under which the build does not look for it."""
    old_path, text = context.old_paths[pair.path], pair.after.source.text
    if (
        "@Test" not in pair.before.source.text
        or not pair.after.members
        or not context.before.is_test(old_path)
    ):
        return
    header = pair.after.members[0]
    old_name, name = class_name(old_path), class_name(pair.path)
    renamed = (
        _RUN_BY_SUREFIRE.fullmatch(old_name)
        and not _RUN_BY_SUREFIRE.fullmatch(name)
        and "abstract" not in keywords(header)
    )
    reframed = "jupiter.api.Test;" in pair.before.source.text and "import org.junit.Test;" in text
    moved = "/test/java/" in f"/{old_path}" and not re.search(r"/(?:java|groovy|kotlin)[\w-]*/", pair.path)
    if not (renamed or reframed or moved):
        return
    builds = dict(context.after.build_files(pair.path))
    build = "\n".join(builds.values())
    is_maven = any(PurePosixPath(path).name == "pom.xml" for path in builds)
    has_own_patterns = re.search(r"(?s)surefire-plugin(?:(?!</plugin>).)*<(?:includes|suiteXmlFiles)>", build)
    is_base = any(
        re.search(rf"extends {re.escape(name)}\b", file.after or "") for file in context.change.files
    )
    if (
        renamed
        and is_maven
        and not has_own_patterns
        and not is_base
        and not (re.search(r"^IT|IT(?:Case)?$", name) and "failsafe" in build)
    ):
        message = f"Surefire ran {code(old_name)}, but does not look for a class named {code(name)}."
    elif reframed and "jupiter" in build and "vintage" not in build:
        message = "These tests now carry JUnit 4's `@Test`, and the build has no engine that runs it."
    elif moved:
        message = f"{code(name)} has left the folders that the build compiles."
    else:
        return
    yield Finding(RULE, "warning", pair.path, header.line, header.line, message)


def _has_old_tests(edit: Edit, set_up: Scope) -> bool:
    return any(
        member.owner == set_up.member.owner and "Test" in member.text
        for member in edit.change.file.before.members
    )


def _new_marks(edit: Edit, before: Scope, after: Scope, what: str) -> Iterator[Finding]:
    old, new = _blocking_marks(before), _blocking_marks(after)
    if len(new) > len(old) and not _replaces_an_exit(before, after):
        mark = next((node for node in new if node.hash not in edit.old_code), new[0])
        always = last_name(mark) in ("Ignore", "Disabled", "Test")
        yield after.finding(
            RULE, True, mark, f"{after.quote(mark)} {'stops' if always else 'can stop'} {what} from running."
        )
    elif {"Ignore", "Disabled"} & set(map(last_name, new)) and not {"Ignore", "Disabled", "Test"} & set(
        map(last_name, old)
    ):
        yield after.finding(RULE, True, new[0], f"{after.quote(new[0])} stops {what} from running at all.")
    for mark, tag in _tags(after):
        if tag not in {tag for _, tag in _tags(before)} and (exclusion := _exclusion_of(edit, tag)):
            yield after.finding(
                RULE, True, mark, f"The build leaves out {code(tag)}, and so now {what}.", exclusion
            )


def _blocking_marks(scope: Scope) -> list[Node]:
    marks = []
    for name, node in annotations(scope.member).items():
        enabled, count = (scope.term(annotation_value(node, key)) for key in ("enabled", "invocationCount"))
        if (
            _SWITCHES_OFF.fullmatch(name)
            or (name == "Test" and (enabled == FALSE or count == constant(0)))
            or _is_composed(scope, name)
        ):
            marks.append(node)
    return marks


def _is_composed(scope: Scope, name: str) -> bool:
    """Whether the project's own annotation carries one that disables."""
    if re.search(
        rf"import (?:org\.(?:junit|testng|mockito|springframework)|java)[\w.]*\.(?:{name}|\*);",
        scope.unit.text,
    ) or name in ("Override", "SuppressWarnings", "Deprecated"):
        return False
    unit = scope.codebase.declaring(name, scope.unit)
    return any("Disabled" in annotations(header) for header in (unit.named(name, "type") if unit else []))


def _replaces_an_exit(before: Scope, after: Scope) -> bool:
    """An assumption that becomes an annotation skips no more than it did."""
    if before.member.kind == "type":
        old, new = (
            len(re.findall(r"\bassume[A-Z]\w*\(|@(?:Disabled|Enabled|Ignore)", scope.unit.text))
            for scope in (before, after)
        )
        return new <= old
    return len(list(_exits(after))) + _conditional_claims(after) < len(
        list(_exits(before))
    ) + _conditional_claims(before)


def _tags(scope: Scope) -> Iterator[tuple[Node, str]]:
    for name, node in annotations(scope.member).items():
        if name in ("Tag", "Tags", "Category", "Test"):
            value = annotation_value(node, "groups" if name == "Test" else "value")
            for part in find(value, "string_literal", "class_literal", "identifier", "field_access"):
                term = scope.term(part)
                if term.kind in ("string", "class"):
                    yield node, term.name


def _exclusion_of(edit: Edit, tag: str) -> Related | None:
    for path, text in edit.context.after.build_files(edit.path):
        if found := re.search(
            rf"(?:<excludedGroups>|exclude(?:Tags|Groups|Categories))[^<\n]*\b{re.escape(tag)}\b", text
        ):
            return Related(path, text.count("\n", 0, found.start()) + 1, "the exclusion")
    return None


def _no_longer_found(edit: Edit, before: Scope, after: Scope) -> Iterator[Finding]:
    member = after.member
    hidden = (keywords(member) - keywords(before.member)) & {"private", "static"}
    if edit.once(Comparison).is_test:
        if hidden and "TestFactory" not in annotations(member):
            yield after.finding(
                RULE, True, after.tree, f"A {code(min(hidden))} method does not run as a test."
            )
        return
    is_used = any(
        other.after and other is not edit and member.name in called_names(other.after.tree)
        for other in edit.context.tests
    )
    if (
        not is_used
        and not annotations(member).keys()
        - annotations(before.member).keys()
        - {"SuppressWarnings", "Deprecated"}
        and "Override" not in annotations(member)
    ):
        yield after.finding(
            RULE, True, after.tree, f"{after.title} is no longer marked as a test, and nothing calls it."
        )


def _no_longer_found_class(before: Scope, after: Scope, what: str) -> Iterator[Finding]:
    name = after.member.name
    lost = annotations(before.member).keys() - annotations(after.member).keys()
    gained = keywords(after.member) - keywords(before.member)
    if "abstract" in gained and not any(after.codebase.mentioning(f"extends {name}", tests=True)):
        yield after.finding(
            RULE, True, after.tree, f"Nothing extends this class, so `abstract` stops {what} from running."
        )
    elif ("Nested" in lost and "static" not in gained) or ("Test" in lost and not tests_in(after)):
        yield after.finding(RULE, True, after.tree, f"Without {code('@' + min(lost))}, nothing runs {what}.")


def _exits(scope: Scope) -> Iterator[Node]:
    """Assumptions, skips, and `return`s that come before an assertion."""
    for helper, origin in scope.with_helpers():
        for node in find(helper.body, "method_invocation", "object_creation_expression"):
            if _ABORTS.fullmatch(label(node, "name")) or (
                node.type != "method_invocation" and last_name(node.child("type")) in _SKIP_EXCEPTIONS
            ):
                yield origin or node
    returns = [leave for leave in own(scope.body, "return_statement") if not leave.children]
    last = max((claim.node.start for claim in claims_of(scope)), default=0) if returns else 0
    for leave in returns:
        handled = any(parent.type == "catch_clause" for parent, _ in above(leave))
        asserted = leave.parent and any(
            is_assertion(call)
            for step in leave.parent.children[: leave.position]
            if leave.parent is not scope.body
            for call in find(step, "method_invocation")
        )
        if leave.start < last and not asserted and not (handled and "fail" in called_names(scope.body)):
            yield leave


def _new_exits(edit: Edit, scope: Scope, what: str) -> Iterator[Finding]:
    new = list(_exits(scope))
    if not new:
        return
    before = edit.before
    old = (
        len(list(_exits(before)))
        + len(_blocking_marks(before))
        - len(_blocking_marks(scope))
        + max(0, _conditional_claims(before) - _conditional_claims(scope))
        if before
        else 0
    )
    if len(new) > old:
        node = next((node for node in new if node.hash not in edit.old_code), new[-1])
        guard = next((parent for parent, child in above(node) if child.field == "consequence"), node)
        effect = "ends" if node.type == "return_statement" else "can skip"
        tail = " before its assertions" if node.type == "return_statement" else ""
        yield scope.finding(RULE, True, guard, f"{scope.quote(guard)} {effect} {what}{tail}.")


def _guard_of(node: Node) -> Node | None:
    """The `if` that decides whether an assertion runs at all."""
    return next(
        (
            parent
            for parent, child in above(node)
            if child.field == "consequence"
            and parent.type == "if_statement"
            and not parent.child("alternative")
        ),
        None,
    )


def _conditional_claims(test: Scope) -> int:
    return sum(bool(_guard_of(claim.node)) for claim in claims_of(test))


def _new_conditions(edit: Edit, before: Scope, after: Scope) -> Iterator[Finding]:
    comparison = edit.once(Comparison)
    free = {claim.says for claim in comparison.old if not _guard_of(claim.node)}
    guards = [_guard_of(claim.node) for claim in comparison.new if claim.says in free]
    if guards and all(guards) and len(guards) == len(comparison.new) and not any(_exits(before)):
        guard = next(filter(None, guards))
        message = f"{after.title} now checks nothing unless {after.quote(guard.children[0].children[0])}."
        yield after.finding(RULE, True, guard, message)
