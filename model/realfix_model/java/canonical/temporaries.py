"""A variable that only carries a value to the next statement gives way to that value."""

from collections.abc import Container
from typing import NamedTuple

from realfix_model.java.canonical.draft import Draft
from realfix_model.java.canonical.editing import adopt, filled, made, replace
from realfix_model.java.canonical.statements import statement_of
from realfix_model.java.semantics.scope import Local, write_of
from realfix_model.java.semantics.static_types import NUMERIC, PRIMITIVE
from realfix_model.java.syntax import SEQUENCES, assignment_in, delivery_of, operator_of
from realfix_model.java.tree import Node


class Definition(NamedTuple):
    local: Local
    value: Node
    inlined: bool


def inline_temporaries(draft: Draft, kept: Container[int] = ()) -> list[Definition]:
    """`kept` has the indexes of the names that must stay."""
    definitions: list[Definition] = []
    for node in draft.upwards(SEQUENCES | {"if_statement"}):
        if node.type == "if_statement":
            _join_assignments(draft, node)
            continue
        rest: list[Node] = []  # the last statement first
        for statement in reversed(node.children):
            if rest and statement.type == "local_variable_declaration":
                _take_first_value(draft, statement, rest)
                if definition := _define(draft, statement, rest, kept):
                    definitions.append(definition)
                    if definition.inlined:
                        continue
            rest.append(statement)
        filled(node, *reversed(rest))
    return definitions


def _join_assignments(draft: Draft, choice: Node) -> None:
    """`if (c) x = a; else x = b;` becomes `x = c ? a : b;`, which may then join the declaration of `x`."""
    condition, *branches = choice.children
    steps = [branch.children[0] for branch in branches if len(branch.children) == 1]
    deliveries = [found for step in steps if assignment_in(step) and (found := delivery_of(step))]
    if len(deliveries) == 2:
        (target, yes), (other, no) = deliveries
        if draft.same(target, other) and (
            not draft.exact or draft.chooses_plainly(yes, no, draft.receives(target))
        ):
            draft.forget(other)
            assignment = steps[0].children[0]
            filled(
                assignment, *assignment.children[:2], made("ternary_expression", choice, condition, yes, no)
            )
            replace(choice, steps[0])


def _take_first_value(draft: Draft, declaration: Node, rest: list[Node]) -> None:
    declarator = declaration.children[-1]
    if not declarator.child("value") and assignment_in(rest[-1]) and (delivery := delivery_of(rest[-1])):
        target, value = delivery
        if draft.same(target, declarator.children[0]):
            draft.forget(target)
            value.field = "value"
            adopt(declarator, [*declarator.children, value])
            rest.pop()


def _define(draft: Draft, declaration: Node, rest: list[Node], kept: Container[int]) -> Definition | None:
    declarator = declaration.children[-1]
    local, value = draft.scope.local_of.get(declarator.children[0]), declarator.child("value")
    if not (local and value):
        return None
    inlined = (
        bool(rest)
        and len(local.uses) == 1
        and not write_of(use := local.uses[0])
        and value.type != "array_initializer"
        and local.name.index not in kept
        and (_is_same(draft, local, value, rest[-1]) if draft.exact else statement_of(use) is rest[-1])
    )
    if inlined:
        replace(local.uses.pop(), value)
    return Definition(local, value, inlined)


def _is_same(draft: Draft, local: Local, value: Node, statement: Node) -> bool:
    use = local.uses[0]
    if not (local.certain and draft.runs_first(value, use, statement)):
        return False
    declared = draft.type_of(local.name)
    if use.parent and use.parent.type == "return_statement" and declared == draft.receives(use.parent) != "":
        return True
    if declared == "boolean" and draft.stands_for(value, use) and draft.type_of(value) != "boolean":
        return True
    # Arithmetic that fits an `int` is one, and likewise for the other two.
    is_implied = value.type == "binary_expression" and declared in ("int", "boolean", "String")
    is_plain = (declared in PRIMITIVE or declared == "String") and declared == draft.type_of(value)
    joins_text = any(
        operator_of(node) == "+" and draft.type_of(node) not in NUMERIC for node in use.ancestors()
    )
    return (is_implied or is_plain or not declared) and not (joins_text and draft.may_be_constant(value))
