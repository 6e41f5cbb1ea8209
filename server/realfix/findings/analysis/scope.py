"""A member in its file: what its names and expressions stand for."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from weakref import WeakKeyDictionary

from realfix.findings.analysis.bindings import Bindings, bindings_of
from realfix.findings.analysis.codebase import Codebase, Unit
from realfix.findings.analysis.evaluation import Evaluator
from realfix.findings.analysis.memory import Result, remembered
from realfix.findings.analysis.syntax import arguments, find, label, last_name
from realfix.findings.analysis.terms import SPREAD, Term
from realfix.report import Finding, Related, code
from realfix_model.java.members import JavaFile, Member
from realfix_model.java.tree import Node

_DEEPEST_CALL = 3
_MOST_HELPERS = 40


class Scope:
    """`known` gives the values of parameters, as at one call or in one row of a test's table."""

    def __init__(
        self,
        member: Member,
        unit: Unit,
        codebase: Codebase,
        known: Mapping[str, Term] | None = None,
        depth: int = 0,
    ) -> None:
        self.member = member
        self.unit = unit
        self.codebase = codebase
        self.known = known or {}
        self.depth = depth
        self.tree = member.tree
        self.body = self.tree.child("body")

    @cached_property
    def bindings(self) -> Bindings:
        return bindings_of(self.member)

    @cached_property
    def term(self) -> Evaluator:
        """Call it for what an expression is made of, with locals, constants and simple helpers filled in."""
        return Evaluator(self, steady=False)

    @cached_property
    def steady_term(self) -> Evaluator:
        """Like `term`, but fills in only what cannot have changed since, so equal terms have equal values."""
        return Evaluator(self, steady=True)

    @cached_property
    def parameters(self) -> list[str]:
        listed = self.tree.child("parameters")
        return [last_name(parameter) for parameter in (listed.children if listed else [])]

    def beside(self, member: Member, unit: Unit | None = None) -> Scope:
        return Scope(member, unit or self.unit, self.codebase, depth=self.depth + 1)

    def given(self, values: Mapping[str, Term]) -> Scope:
        return Scope(self.member, self.unit, self.codebase, {**self.known, **values}, self.depth)

    def field(self, name: str) -> Member | None:
        fields = self.unit.named(name, "field")
        visible = [field for field in fields if f"{self.member.owner}.".startswith(f"{field.owner}.")]
        return max(visible, key=lambda field: len(field.owner), default=None)

    def type_of(self, node: Node) -> str:
        """The declared type of a variable, or else the name as it stands, which may be a type's."""
        if node.type == "object_creation_expression":
            return last_name(node.child("type"))
        if variable := self.bindings.variable(node):
            value = variable.declaration.child("value")
            return last_name(value.child("type")) if value and variable.type == "var" else variable.type
        field = self.field(last_name(node))
        return last_name(field.tree.child("type") if field else node)

    def home_of(self, name: str, *, anywhere: bool = False) -> Unit | None:
        """The file that a statically imported name comes from."""
        owner = _static_imports(self.unit.file).get(name)
        return self.codebase.declaring(owner, self.unit, anywhere=anywhere) if owner else None

    def callee(
        self, call: Node, *, anywhere: bool = False, evaluate: Evaluator | None = None
    ) -> Scope | None:
        """The method that a call runs, with its arguments. From a test, never a production method."""
        if self.depth >= _DEEPEST_CALL:
            return None
        receiver, name, given = call.child("object"), label(call, "name"), arguments(call)
        unit: Unit | None = self.unit
        owner = ""
        if call.type == "explicit_constructor_invocation":
            if label(call, "constructor") != "this":
                return None
            name = self.member.name
        elif receiver and receiver.type != "this":
            owner = self.type_of(receiver)
            unit = self.codebase.declaring(owner, self.unit, anywhere=anywhere)
        elif not self.unit.named(name, "method"):
            unit = self.home_of(name, anywhere=anywhere)
        if not unit or unit.is_test != self.unit.is_test:
            return None
        methods = [
            method
            for method in unit.named(name, "method", "constructor")
            if method is not self.member and method.owner.endswith(owner) and _takes(method, len(given))
        ]
        methods = [method for method in methods if method.owner == self.member.owner] or methods
        methods = [method for method in methods if not _is_variadic(method)] or methods
        if len(methods) != 1:
            return None
        scope = self.beside(methods[0], unit)
        values = list(map(evaluate or self.term, given))
        if _is_variadic(scope.member):
            fixed = len(scope.parameters) - 1
            if not (len(values) == fixed + 1 and values[fixed].type == "array"):
                values[fixed:] = [Term("list", "", tuple(values[fixed:]), type=SPREAD)]
        scope.known = dict(zip(scope.parameters, values, strict=False))
        return scope

    def with_helpers(self, *, anywhere: bool = False) -> Iterator[tuple[Scope, Node | None]]:
        """This scope and the methods that it calls, each with the call here that leads to it."""
        queue: list[tuple[Scope, Node | None]] = [(self, None)]
        for scope, origin in queue:
            yield scope, origin
            for call in find(scope.tree, "method_invocation", "explicit_constructor_invocation"):
                if len(queue) < _MOST_HELPERS and (
                    helper := scope.callee(call, anywhere=anywhere and not origin)
                ):
                    queue.append((helper, origin or call))

    @property
    def title(self) -> str:
        return code(f"{self.member.owner.rpartition('.')[2]}.{self.member.name}".lstrip("."))

    def quote(self, node: Node) -> str:
        return code(self.member.source.between(node.start, min(node.end, node.start + 400)).rstrip(";"))

    def line_of(self, node: Node) -> int:
        return self.member.line if node is self.tree else self.member.source.line_of(node.start)

    def link(self, message: str, node: Node | None = None) -> Related:
        return Related(self.unit.path, self.line_of(node or self.tree), message)

    def finding(self, rule: str, strong: bool, node: Node, message: str, *related: Related) -> Finding:
        last = self.member.source.line_of(node.end - 1) if node is not self.tree else self.member.end_line
        severity = "warning" if strong else "information"
        return Finding(rule, severity, self.unit.path, self.line_of(node), last, message, related)


def kept_with_its_member(analysis: Callable[[Scope], Result]) -> Callable[[Scope], Result]:
    """For unedited code, which an editor asks about at every keystroke. The result must hold no scope."""
    results: WeakKeyDictionary[Member, Result] = WeakKeyDictionary()

    def recall(scope: Scope) -> Result:
        if scope.member not in results:
            results[scope.member] = analysis(scope)
        return results[scope.member]

    return recall


@remembered
def _static_imports(file: JavaFile) -> dict[str, str]:
    """Each name, with its class."""
    found = re.findall(r"import static [\w.]*\.(\w+)\.([\w$]+);", file.source.text)
    return {name: owner for owner, name in reversed(found)}


def _is_variadic(method: Member) -> bool:
    return "..." in method.text and any(find(method.tree.child("parameters"), "spread_parameter"))


def _takes(method: Member, count: int) -> bool:
    declared = len(method.parameter_types)
    return count == declared or (count >= declared - 1 and _is_variadic(method))
