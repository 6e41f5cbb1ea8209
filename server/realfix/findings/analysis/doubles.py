"""Mocks, stubs and subclasses that stand in for real objects in test code."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from realfix.findings.analysis.scope import Scope
from realfix.findings.analysis.suites import links_of, subject_of
from realfix.findings.analysis.syntax import annotations, arguments, bare, find, label, last_name, names_in
from realfix.findings.analysis.terms import NOTHING, Term
from realfix_model.java.tree import Node

_ANSWERING = re.compile(r"(?:then|will|do|and)(?:Return|Answer|Throw|Nothing|DoNothing)|then|will")
_MOCKING = ("mock", "mockConstruction", "mockStatic")


class Double(NamedTuple):
    node: Node
    how: str  # stubbed, mocked or overridden
    type: str
    holder: str  # the variable that it is in
    receivers: frozenset[Term]  # how the object appears in a claim
    methods: frozenset[str] | None  # all of them, for a mock

    @property
    def identity(self) -> object:
        return self.type, self.methods

    def replaces(self, method: str) -> bool:
        return self.methods is None or method in self.methods


def doubles_in(scope: Scope) -> list[Double]:
    made = last_name(scope.tree.child("type")) if scope.member.kind == "method" else ""
    return [_handed_out(scope, double) if double.type == made else double for double in _doubles(scope)]


def _handed_out(factory: Scope, double: Double) -> Double:
    """One that a helper returns may be in any field of its type."""
    fields = [
        each.name for each in factory.unit.file.members if each.kind == "field" and double.type in each.text
    ]
    receivers = {Term("call", factory.member.name, (NOTHING,)), *(Term("field", name) for name in fields)}
    return double._replace(holder="", receivers=double.receivers | receivers)


def _doubles(scope: Scope) -> Iterator[Double]:
    member = scope.member
    if member.kind == "field" and {"Mock", "MockBean", "MockitoBean"} & annotations(member).keys():
        kind = last_name(scope.tree.child("type"))
        yield Double(scope.tree, "mocked", kind, member.name, frozenset([Term("field", member.name)]), None)
    for node in find(scope.tree, "method_invocation", "object_creation_expression"):
        if node.type == "object_creation_expression":
            yield from _subclassed(scope, node)
        elif node.field != "object" and (stub := _stub(scope, node)):
            yield stub
        elif label(node, "name") in _MOCKING and "CALLS_REAL_METHODS" not in names_in(node):
            yield from _mocked(scope, node)


def _holder(scope: Scope, value: Node) -> tuple[str, frozenset[Term]]:
    parent = value.parent
    is_assigned = parent and parent.type in ("variable_declarator", "assignment_expression")
    name = last_name(parent.children[0]) if parent and is_assigned else ""
    return name, frozenset([scope.term(value), Term("field", name)])


def _mocked(scope: Scope, call: Node) -> Iterator[Double]:
    kinds = [last_name(given) for given in arguments(call)[:1] if given.type == "class_literal"]
    if kinds and "CallRealMethod" not in scope.unit.text:
        holder, receivers = _holder(scope, call)
        if label(call, "name") == "mockStatic":
            holder, receivers = "", frozenset([Term("name", kinds[0])])
        elif label(call, "name") == "mockConstruction":
            made = [
                new
                for new in find(scope.tree, "object_creation_expression")
                if last_name(new.child("type")) == kinds[0]
            ]
            holder, receivers = "", frozenset(map(scope.term, made))
        yield Double(call, "mocked", kinds[0], holder, receivers, None)


def _stub(scope: Scope, chain: Node) -> Double | None:
    links = links_of(chain)
    names = [label(link, "name") for link in links]
    place = next((place for place, name in enumerate(names) if name in ("when", "given", "expect")), None)
    answers = [link for link, name in zip(links, names, strict=True) if _ANSWERING.fullmatch(name)]
    if place is None or not answers or not arguments(links[place]):
        return None
    given = bare(arguments(links[place])[0])
    if links[0] is answers[0]:  # doReturn(1).when(x).f()
        receiver, method = given, names[-1]
    else:
        call = given.child("body") if given.type == "lambda_expression" else given
        if (
            not call
            or call.type not in ("method_invocation", "method_reference")
            or call.children[0].field == "name"
        ):
            return None
        receiver, method = call.children[0], last_name(call)
    receivers = frozenset([scope.term(receiver)]) - {NOTHING}
    return Double(
        chain, "stubbed", scope.type_of(receiver), last_name(receiver), receivers, frozenset([method])
    )


def _subclassed(scope: Scope, new: Node) -> Iterator[Double]:
    """An object of an anonymous class, or of one that the test code declares."""
    kind = last_name(new.child("type"))
    bodies = [part for part in new.children if part.type == "class_body"]
    names = {
        label(part, "name") for body in bodies for part in body.children if part.type == "method_declaration"
    }
    unit = None if bodies else scope.codebase.declaring(kind, scope.unit, anywhere=False)
    if unit and unit.is_test:
        names = {
            each.name for each in unit.file.members if each.kind == "method" and each.owner.endswith(kind)
        }
        parents = [
            parent for header in unit.named(kind, "type") if (parent := header.tree.child("superclass"))
        ]
        # One that extends nothing can still be put in the subject's place.
        subject = subject_of(scope.unit.path)
        kind = last_name(parents[0]) if parents else subject if subject in kind else kind
    if names:
        yield Double(new, "overridden", kind, *_holder(scope, new), frozenset(names))
