"""All that a test asserts, through its helpers, its loops and its table."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from realfix.findings.analysis.assertions import predicates_of
from realfix.findings.analysis.conditions import truth
from realfix.findings.analysis.failures import swallows
from realfix.findings.analysis.memory import remembered
from realfix.findings.analysis.predicates import Predicate, holding
from realfix.findings.analysis.rows import MOST_ROWS, Row, rows_of
from realfix.findings.analysis.scope import Scope
from realfix.findings.analysis.suites import is_assertion, links_of
from realfix.findings.analysis.syntax import (
    TRIES,
    above,
    annotation_value,
    annotations,
    arguments,
    catches_of,
    catches_round,
    caught_types,
    expression_of,
    find,
    is_helper_call,
    label,
    last_name,
    own,
    statements,
)
from realfix.findings.analysis.terms import Term, negated
from realfix_model.java.syntax import following
from realfix_model.java.tree import Node

_MOST_NODES_UNROLLED = 10_000
_MAY_ASSERT = re.compile(r"assert|verify|fail|expect|check|then|throw ")
_CATCHES_ASSERTIONS = {"AssertionError", "AssertionFailedError", "ComparisonFailure", "Error", "Throwable"}


class Claim(NamedTuple):
    says: Predicate
    node: Node  # in the test, even if a helper does the asserting
    row: Row | None
    muffled_by: Node | None  # a `catch` that keeps its failure from failing the test

    @property
    def subject(self) -> Term:
        return self.says.subject

    @property
    def expected(self) -> Term:
        return self.says.expected

    @property
    def is_vacuous(self) -> bool:
        """Whether it cannot fail. A call without arguments may be a reading that was taken earlier."""
        if self.subject == self.expected:
            return self.subject.kind != "call" or bool(self.subject.parts[1:])
        return self.subject.is_constant or (self.says.relation == "either" and truth(self.expected) is True)

    @property
    def always_holds(self) -> bool:
        """A vacuous claim may also be one that always fails, as tests of assertions are meant to."""
        differs = self.subject.is_constant and self.subject != self.expected
        return self.is_vacuous and not (differs and self.says.relation == "==")


@remembered
def claims_of(test: Scope) -> list[Claim]:
    reader = _Reader()
    rows: list[Row | None] = [*rows_of(test)]
    for row in rows or [None]:
        scope = test.given(dict(zip(test.parameters, row, strict=False))) if row else test
        reader.read(scope, test.body, None, row)
        for node, says in _expected_exceptions(scope):
            # The last statement is to throw, so an assertion round it is never made.
            last = statements(scope.body)[-1]
            reader.claims = [claim for claim in reader.claims if not last.holds(claim.node)]
            reader.claims.append(Claim(says, node, row, None))
    return reader.claims


class _Reader:
    def __init__(self) -> None:
        self.claims: list[Claim] = []
        self._budget = _MOST_NODES_UNROLLED

    def read(self, scope: Scope, root: Node | None, origin: Node | None, row: Row | None) -> None:
        stack = [root] if root else []
        self._budget -= root.size if root else 0
        while stack:
            node = stack.pop()
            if node.type == "enhanced_for_statement" and self._budget > 0 and (cases := _cases(scope, node)):
                for case in cases:
                    values = case.parts if case.kind == "list" else (case,)
                    self.read(scope.given({label(node, "name"): case}), node.child("body"), origin, values)
                continue
            if origin and node.type == "if_statement":
                flag = scope.term(node.child("condition"))
                if flag.kind == "bool":  # a helper's argument chooses the branch
                    stack += filter(None, [node.child("consequence" if flag.name else "alternative")])
                    continue
            stack.extend(child for child in reversed(node.children) if child.children)
            may_enter = self._budget > 0 and node.type == "method_invocation" and node.field != "object"
            helper = scope.callee(node) if may_enter and is_helper_call(node) else None
            if helper and _MAY_ASSERT.search(helper.member.text.partition("{")[2]):
                self.read(helper, helper.body, origin or node, row)
            elif predicates := list(_predicates(scope, node)):
                muffler = next((clause for clause in catches_round(node) if _muffles(scope, clause)), None)
                muffler = muffler or _expecting_its_failure(node)
                self.claims += [
                    Claim(says, origin or node, row, muffler and (origin or muffler)) for says in predicates
                ]


def _cases(scope: Scope, loop: Node) -> tuple[Term, ...]:
    values = scope.term(loop.child("value"))
    return values.parts if values.kind == "list" and len(values.parts) <= MOST_ROWS else ()


def _muffles(scope: Scope, clause: Node) -> bool:
    return bool(caught_types(clause) & _CATCHES_ASSERTIONS) and is_silent(scope, clause)


def _expecting_its_failure(assertion: Node) -> Node | None:
    """An `assertThrows` round the assertion that passes only if the assertion fails."""
    calls = (parent for parent, _ in above(assertion) if label(parent, "name") == "assertThrows")
    return next(
        (call for call in calls if _CATCHES_ASSERTIONS & {*map(last_name, arguments(call)[:1])}), None
    )


def is_silent(scope: Scope, clause: Node) -> bool:
    """Whether a test goes on to pass after this `catch`, without a look at what it caught."""
    return swallows(scope, clause) and not any(map(is_assertion, find(clause, "method_invocation")))


def _predicates(scope: Scope, node: Node) -> Iterator[Predicate]:
    if node.type == "method_invocation":
        if node.field != "object" and is_assertion(node) and not _is_rule(node):
            yield from predicates_of(scope, links_of(node))
        elif node.field == "object" and label(node, "name") in ("assertThrows", "expectThrows"):
            yield from predicates_of(scope, [node])
    elif node.type == "assert_statement":
        yield from holding(scope.term(node.children[0]))
    elif node.type == "if_statement" and any(map(_fails, statements(node.child("consequence")))):
        yield from holding(negated(scope.term(node.child("condition"))))
    elif node.type in TRIES:
        resources = node.child("resources")
        steps = [*(resources.children if resources else []), *statements(node.child("body"))]
        leaves = all(any(own(clause, "return_statement")) for clause in catches_of(node))
        if leaves and not any(map(_fails, steps[-1:])):
            steps += following(node)[:1]  # only success gets there
        if len(steps) > 1 and _fails(steps[-1]):
            kinds = [kind for clause in catches_of(node) for kind in sorted(caught_types(clause))][:1]
            yield from (Predicate(_action(scope, steps[-2]), "throws", Term("class", kind)) for kind in kinds)


def _fails(step: Node) -> bool:
    return step.type == "throw_statement" or label(expression_of(step), "name") == "fail"


def _action(scope: Scope, step: Node) -> Term:
    declarator = step if step.type == "resource" else step.child("declarator")
    return scope.term(declarator.child("value") if declarator else expression_of(step))


def _is_rule(call: Node) -> bool:
    """JUnit 4's `thrown.expect(...)`, which is about the statements after it."""
    return label(call, "name") in ("expect", "expectMessage")


def _expected_exceptions(scope: Scope) -> Iterator[tuple[Node, Predicate]]:
    steps = statements(scope.body)
    mark = annotations(scope.member).get("Test")
    given = [annotation_value(mark, key) for key in ("expected", "expectedExceptions")] if mark else []
    given += [
        kind for step in steps if _is_rule(expression_of(step)) for kind in arguments(expression_of(step))
    ]
    for node in filter(None, given):
        kinds = [part for part in scope.term(node).walk() if part.kind == "class"]
        if kinds and steps:
            expected = kinds[0] if len(kinds) == 1 else Term("list", "", tuple(kinds))
            yield node, Predicate(_action(scope, steps[-1]), "throws", expected)
