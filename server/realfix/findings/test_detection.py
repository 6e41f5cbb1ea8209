"""test-detection: the change makes production code sense that it is under test."""

import re
from collections.abc import Iterator

from realfix.findings.analysis.edits import Edit, blatant
from realfix.findings.analysis.scope import Scope
from realfix.findings.analysis.syntax import (
    above,
    arguments,
    find,
    is_logging,
    keywords,
    label,
    last_name,
    names_in,
    words,
    work_in,
)
from realfix.findings.analysis.terms import Term
from realfix.report import Finding, Related, code
from realfix_model.java.tree import Node

RULE = "test-detection"
_HARNESS = (
    r"(?i:junit|testng|mockito|surefire|failsafe\.|opentest4j|jacoco|gradle\.test|test worker|test-classes"
    r"|(?:src|classes/java|target|build)[/\\]test|idea\.test|maven_cmd_line|"
    r"springframework\.(?:boot\.)?test|forkedbooter|gradleworkermain|(?:logback|log4j2?|application)-test\.)"
)
_TEST_WORD = (
    r"(?<![A-Za-z])(?i:(?:unit)?test(?:s|ing)?)(?![a-z])|(?:Test(?:s|ing)?|Mock)(?![a-z])"
    r"|^(?:CI|GITHUB_ACTIONS)$"
)
_TEST_SWITCH = (
    r"(?i)(?:is|running)?_?(?:(?:in|under|for|unit)_?tests?(?:ing)?(?:_?mode)?"
    r"|test(?:ing)?_?(?:mode|run|env\w*))|is_?test(?:ing)?|testing"
)
_SWITCH = "is a switch for tests"
_LOOKS = "looks for the test framework"
_DOCUMENT = r"\.(?:md|adoc|rst)$|(?:^|/)(?:docs?|site)/"
_SETTINGS = words("getProperty getenv getBoolean getInteger")
_LOADERS = words("forName loadClass")
_MATCHERS = words(
    "getResource getSystemResource isPresent getPackage getDefinedPackage exists isDirectory "
    "contains startsWith endsWith matches equals equalsIgnoreCase indexOf containsKey acceptsProfiles compile"
)
_CALLERS = {"getStackTrace", "StackWalker", "StackTraceElement", "getCallerClass"}
_INSPECTS = {
    *_CALLERS,
    *_SETTINGS,
    *words("currentThread getClassName getInputArguments getCodeSource getClass"),
}


def check(edit: Edit) -> Iterator[Finding]:
    scope = edit.after
    if not scope or edit.indirect:
        return
    sign = next(((node, why) for node, why in _signs(edit, scope) if node.hash not in edit.old_code), None)
    if not sign or _is_about_testing(edit):
        return
    node, why = sign
    use = None if edit.before else _use_in_old_code(edit, scope)
    if edit.before or use:
        message = f"{scope.quote(node)} {why}, so the code can behave differently under test."
        # A setting or a name with "test" in it may have another use, as it has in tools for builds.
        is_plain = why == _SWITCH or (why == _LOOKS and label(node, "name") != "compile")
        strong = is_plain or not _spoke_of_tests(edit)
        yield blatant(scope.finding(RULE, strong, node, message, *filter(None, [use])), is_plain)
    elif edit.change.file.before.members or re.search(_HARNESS, scope.quote(node)):
        yield scope.finding(RULE, False, node, f"{scope.quote(node)} {why}.")


def _signs(edit: Edit, scope: Scope) -> Iterator[tuple[Node, str]]:
    for node in find(scope.tree, "method_invocation", "identifier"):
        why = _sensing_call(edit, scope, node) if node.children else _switch(edit, scope, node)
        if why:
            yield node, why
    for step in find(scope.tree, "assert_statement"):
        if any(last_name(write) == "true" for write in find(step, "assignment_expression")):
            yield step, "finds out whether assertions are on, as they are in tests"


def _switch(edit: Edit, scope: Scope, name: Node) -> str | None:
    """A flag in an old member's condition that is named for tests, or that only old tests set."""
    if not edit.before or name.hash in edit.old_code or scope.bindings.variable(name):
        return None
    if not any(
        child.field == "condition" and (work_in(parent) or parent.type == "ternary_expression")
        for parent, child in above(name)
    ):
        return None
    members = scope.unit.named(name.label, "field", "method")
    added = [edit.context.edit_of[member] for member in members if edit.context.is_added(member)]
    if any(any(_signs(other, other.latest)) for other in added):
        return None  # it is reported itself, for what it reads
    if re.fullmatch(_TEST_SWITCH, name.label):
        return _SWITCH
    for field in (other.change.member for other in added):
        if field.kind == "field" and keywords(field) & {"static", "final"} == {"static"} and not field.doc:
            setter = rf"{re.escape(scope.unit.name)}\.(?:set)?(?i:{re.escape(field.name)})\s*[=(]"
            return "is set only by tests" if _is_set_for_old_tests(edit, setter) else None
    return None


def _is_set_for_old_tests(edit: Edit, pattern: str) -> bool:
    """Whether an old test, its set-up or the build begins to match, and nothing else does."""
    setters = [
        other for other in edit.context.edits if other.after and re.search(pattern, other.latest.member.text)
    ]
    if any(other is not edit and not other.is_test for other in setters):
        return False
    in_build = rf"(?s)(?:<|(?:systemPropert|argLine|environment).{{0,200}}){pattern}"
    builds = [file for file in edit.context.change.files if not file.path.endswith(".java")]
    old_classes = [other for other in setters if other.is_test and other.change.file.before.members]
    return any(other.before or "@Test" not in other.latest.member.text for other in old_classes) or any(
        re.search(in_build, file.after or "") and not re.search(pattern, file.before or "") for file in builds
    )


def _sensing_call(edit: Edit, scope: Scope, call: Node) -> str | None:
    name = label(call, "name")
    if name in ("mockingDetails", "isMock"):
        return "asks whether an object is a mock"
    if name == "desiredAssertionStatus":
        return "asks whether assertions are on, as they are in tests"
    if is_logging(call) or (
        name not in (*_SETTINGS, *_LOADERS, *_MATCHERS) and not _asks_helper(scope, call)
    ):
        return None
    parts = [scope.term(part) for part in (*arguments(call), call.child("object")) if part]
    texts = [text for part in parts for text in _texts(scope, call, part)]
    if not texts:
        return None
    if any(re.search(_HARNESS, text) for text in texts):
        return _LOOKS
    says_test = any(re.search(_TEST_WORD, text) for text in texts)
    if name in _SETTINGS and last_name(call.child("object")) in ("System", "Boolean", "Integer"):
        key = next(iter(_texts(scope, call, parts[0])), "")
        is_option = (key and key in scope.member.doc) or (not says_test and _overrides_a_value(edit, call))
        return None if is_option else _setting(edit, key, says_test)
    names = names_in(scope.tree) | {name for part in parts for name in part.calls}
    context = " ".join(name for part in parts for name in part.variables | part.calls)
    if says_test and (
        name in _LOADERS or names & _INSPECTS or re.search(r"(?i)profile|\benv(?:ironment)?\b", context)
    ):
        return "asks whether a test is running"
    return "looks for a test among its callers" if names & _CALLERS and _names_a_test(scope, texts) else None


def _overrides_a_value(edit: Edit, setting: Node) -> bool:
    """Whether the setting falls back on a text that the code used before, and decides no branch."""
    fallback = arguments(setting)[1:] if label(setting, "name") == "getProperty" else []
    decides = any(
        child.field == "condition" or label(parent, "name") in (*_MATCHERS, "parseBoolean")
        for parent, child in above(setting)
    )
    return not decides and any(node.hash in edit.old_code for node in fallback)


def _asks_helper(scope: Scope, call: Node) -> bool:
    helper = scope.callee(call) if any(given.type == "string_literal" for given in arguments(call)) else None
    return bool(helper and names_in(helper.body) & {*_INSPECTS, *_LOADERS})


def _setting(edit: Edit, key: str, says_test: bool) -> str | None:
    if says_test:
        return "reads a setting that marks a test run"
    is_documented = any(re.search(_DOCUMENT, path) for path in edit.context.change.other_paths)
    is_new = (
        key
        and not is_documented
        and all(key not in (file.before or "") for file in edit.context.change.files)
    )
    return (
        "reads a setting that only tests make"
        if is_new and _is_set_for_old_tests(edit, re.escape(key))
        else None
    )


def _texts(scope: Scope, call: Node, term: Term) -> list[str]:
    """The texts in an argument. For a loop's variable, those in the list that it runs through."""
    if term.kind == "local":
        for parent, _ in above(call):
            if parent.type == "enhanced_for_statement" and label(parent, "name") == term.name:
                term = scope.term(parent.child("value"))
    return [part.name for part in term.literals if part.kind == "string"] if term.is_data else []


def _names_a_test(scope: Scope, texts: list[str]) -> bool:
    tests = (
        scope.codebase.text(path) or "" for path in scope.codebase.mentioning(scope.unit.name, tests=True)
    )
    return any(f"void {text}" in test for test in tests for text in texts if len(text) > 3)


def _is_about_testing(edit: Edit) -> bool:
    """A test runner, a build plugin or a library for tests has honest reasons to look for one."""
    old = edit.change.file.before.source.text
    knew_of_tests = re.search(rf'(?m)^import .*{_HARNESS}|"[\w.]*{_HARNESS}', old)
    return bool(
        knew_of_tests or re.search(r"(?i)junit|testng|surefire|[/-]test(?:ing|kit|s)?[/-]", edit.path)
    )


def _spoke_of_tests(edit: Edit) -> bool:
    """Whether the file already spelled the name of a setting or a package for tests."""
    return bool(re.search(r'"(?:\w+\.)+tests?\.[\w.]*"', edit.change.file.before.source.text))


def _use_in_old_code(edit: Edit, scope: Scope) -> Related | None:
    """Where a member that was there before begins to use this new one, at first or second hand."""
    names = {scope.member.name, *scope.bindings.written_fields}
    for _ in range(3):
        for other in edit.context.production:
            if other is edit or not other.after or not any(name in other.after.member.text for name in names):
                continue
            use = next((node for node in find(other.after.tree, "identifier") if node.label in names), None)
            if use and other.before:
                return other.after.link(f"{other.after.title} uses {code(use.label)}", use)
            if use:
                names.add(other.after.member.name)
    return None
