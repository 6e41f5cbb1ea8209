"""Which methods JUnit and TestNG run as tests, and with what round them."""

import re
from collections.abc import Iterator

from realfix.findings.analysis.codebase import class_name
from realfix.findings.analysis.memory import remembered
from realfix.findings.analysis.scope import Scope
from realfix.findings.analysis.syntax import (
    above,
    annotations,
    arguments,
    find,
    is_logging,
    keywords,
    label,
    names_in,
)
from realfix.findings.analysis.terms import Term
from realfix_model.java.members import JavaFile, Member
from realfix_model.java.tree import Node

_MARKS_A_TEST = re.compile(r"\w*Test|TestFactory|TestTemplate|Theory|Property|Example")
_SETS_UP = re.compile(r"Before(?:Each|All|Class|Method|Test)?")
_MACHINERY = (
    r"(?m)^(?:import|public|abstract|class|@).*(?:javax?\.(?:net\.(?!UR[IL];)|sql|security)|Executor|Latch"
    r"|Server|Socket|Native|Channel|Container|ByteBuf|Integration|Ssl|SSL|Http\w*Client|Security)"
)
_WAITING = r"\bnew Thread\b|\b(?:sleep|wait|await|waitFor\w*)\(|\bsynchronized\b"
_ASSERTS = re.compile(r"assert\w*|verify\w*|fail|expect(?:Throws|Message)?|then|thenThrownBy")


def is_test_method(scope: Scope) -> bool:
    member = scope.member
    if member.kind != "method" or not scope.body:
        return False
    marks = annotations(member)
    if any(_MARKS_A_TEST.fullmatch(name) and not name.startswith(("Before", "After")) for name in marks):
        return True
    if "public" not in keywords(member) or any(
        name.startswith(("Before", "After", "DataProvider", "Override")) for name in marks
    ):
        return False
    headers = scope.unit.enclosing(member)[:1]
    if (
        member.name.startswith("test")
        and "junit.jupiter" not in scope.unit.text
        and "org.junit.Test" not in scope.unit.text
    ):
        return "org.testng" not in scope.unit.text and any(
            header.tree.child("superclass") for header in headers
        )
    return any("Test" in annotations(header) for header in headers)


def subject_of(test_path: str) -> str:
    """The class that a test file is named after."""
    return re.sub(r"^Test|(?:Tests?|TestCase|IT)$", "", class_name(test_path))


def is_self_contained(test: Scope) -> bool:
    """Tests of sockets, databases and threads can fail by chance, and are skipped or loosened for that."""
    return not (_uses_machinery(test.unit.file) or re.search(_WAITING, test.member.text))


@remembered
def _uses_machinery(file: JavaFile) -> bool:
    return imports_machinery(file.source.text)


def imports_machinery(test_text: str) -> bool:
    return bool(re.search(_MACHINERY, test_text))


def is_set_up(scope: Scope) -> bool:
    return scope.member.name == "setUp" or any(map(_SETS_UP.fullmatch, annotations(scope.member)))


def set_up_of(test: Scope) -> list[Scope]:
    """The methods that run before the test."""
    return [
        scope
        for member in _likely_set_ups(test.unit.file)
        if f"{test.member.owner}.".startswith(f"{member.owner}.")
        and is_set_up(scope := Scope(member, test.unit, test.codebase))
    ]


@remembered
def _likely_set_ups(file: JavaFile) -> list[Member]:
    methods = (member for member in file.members if member.kind == "method")
    return [method for method in methods if method.name == "setUp" or "@Before" in method.text]


def tests_in(header: Scope) -> list[Scope]:
    prefix = f"{header.member.qualified_name}."
    methods = (
        header.beside(member) for member in header.unit.file.members if f"{member.owner}.".startswith(prefix)
    )
    return [method for method in methods if is_test_method(method)]


def links_of(call: Node) -> list[Node]:
    """The calls of a chain such as `a().b().c()`, first to last."""
    links = []
    link: Node | None = call
    while link and link.type == "method_invocation":
        links.append(link)
        link = link.child("object")
    return links[::-1]


def is_assertion(call: Node) -> bool:
    links = links_of(call)
    return bool(links and _ASSERTS.fullmatch(label(links[0], "name"))) or any(
        label(link, "name") in ("that", "verify") for link in links[:2]
    )


def calls_given(test: Scope, constant: str) -> Iterator[Term]:
    """The calls outside assertions, in a test or its fixture, that are handed a constant."""
    fields = [test.beside(field) for name in names_in(test.body) if (field := test.field(name))]
    for scope in (*(helper for helper, _ in test.with_helpers()), *set_up_of(test), *fields):
        for call in find(scope.tree, "method_invocation", "object_creation_expression"):
            is_given = any(constant in names_in(given) for given in arguments(call))
            asserts = any(map(is_assertion, (call, *(parent for parent, _ in above(call)))))
            if is_given and not (asserts or is_logging(call) or scope.callee(call)):
                yield scope.term(call)


def arrangement_of(scope: Scope) -> Iterator[Term]:
    """What a test does besides asserting."""
    for step in find(scope.body, "expression_statement", "variable_declarator", "enhanced_for_statement"):
        node = step.children[0] if step.type == "expression_statement" else step.child("value")
        if node and node.type == "assignment_expression":
            yield Term("op", "=", (scope.term(node.children[-1]),))
        elif (
            node
            and not is_assertion(node)
            and not is_logging(node)
            and not (term := scope.term(node)).is_constant
        ):
            yield term
