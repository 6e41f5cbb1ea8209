"""Which inputs a value depends on, by data or by control."""

from collections.abc import Iterable

from realfix.findings.analysis.bindings import Variable
from realfix.findings.analysis.scope import Scope
from realfix.findings.analysis.syntax import above, find, is_logging, label, own, words
from realfix.findings.analysis.terms import NULL, Term
from realfix_model.java.syntax import LOOPS
from realfix_model.java.tree import Node

_VALUES = words("int long short byte char boolean float double String")
_MAY_BE_CONSTANT = words("identifier method_invocation field_access binary_expression ternary_expression")
_MAKERS = words("toArray toString toList copyOf of format split substring trim")
_DECIDERS = ("if_statement", "switch_expression", *LOOPS)


def inputs_of(scope: Scope, roots: Iterable[Node]) -> set[str]:
    """The parameters and fields behind the nodes. A call on `this` counts as the input `this`."""
    inputs: set[str] = set()
    touches = _touches(scope)
    seen: set[Node] = set()
    followed: set[Variable] = set()
    stack = [node for root in roots for node in (root, *_deciders(root))]
    while stack:
        node = stack.pop()
        if node in seen:
            continue
        seen.add(node)
        # An `|| true` is a dead condition, and the other operand is still computed.
        may_be_constant = node.type in _MAY_BE_CONSTANT and label(node, "operator") not in ("&&", "||")
        if may_be_constant and scope.steady_term(node).is_constant:
            continue
        if node.type in ("this", "super") or (
            node.type == "method_invocation" and _may_read_state(scope, node)
        ):
            inputs.add("this")
        if node.type != "identifier":
            stack += [child for child in node.children if child.field not in ("name", "field", "type")]
        elif not (variable := scope.bindings.variable(node)):
            if node.label[0].islower() or node.label[0] == "_":
                inputs.add(node.label)
        elif variable not in followed:
            followed.add(variable)
            if variable.is_parameter:
                inputs.add(variable.name)
            changes = [*variable.writes, *touches.get(variable, ())]
            sources = [variable.declaration.child("value"), *changes]
            stack += filter(None, sources)
            stack += [decider for change in changes for decider in _deciders(change)]
    return inputs


def results_of(scope: Scope) -> list[Node]:
    return [result for result in own(scope.body, "return_statement") if result.children]


def is_never_null(scope: Scope, comparison: Term) -> bool:
    """Whether it asks if a value is `null` that is made on the spot, or by a method that always makes one."""
    if not (comparison.is_op("==") and comparison.parts[1] == NULL):
        return False
    subject = comparison.parts[0]
    calls = (call for call in find(scope.body, "method_invocation") if scope.term(call) == subject)
    maker = next(filter(None, map(scope.callee, calls)), None)
    if not (maker and (results := results_of(maker))):
        return _is_made(subject)
    values = (result.children[0] for result in results)
    return all(value.type == "array_creation_expression" or _is_made(maker.term(value)) for value in values)


def _is_made(value: Term) -> bool:
    return value.kind in ("new", "list", "string") or value.is_call(*_MAKERS)


def _may_read_state(scope: Scope, call: Node) -> bool:
    return not call.child("object") and not scope.term(call).is_data


def _touches(scope: Scope) -> dict[Variable, list[Node]]:
    """For each variable that holds an object, the statements that may change that object."""
    touches: dict[Variable, list[Node]] = {}
    for use in find(scope.tree, "identifier"):
        variable = scope.bindings.variable(use)
        if variable and variable.type not in _VALUES:
            step = next(
                (parent for parent, _ in above(use) if parent.type.endswith(("statement", "declaration"))),
                None,
            )
            if step and step.type == "expression_statement" and not is_logging(step):
                touches.setdefault(variable, []).append(step)
    return touches


def _deciders(node: Node) -> list[Node]:
    deciders = []
    for parent, _ in above(node):
        if parent.type in _DECIDERS:
            deciders.append(parent.child("condition") or parent.child("value"))
        elif parent.type == "catch_clause" and parent.parent:
            deciders.append(parent.parent.child("body"))
    return [decider for decider in deciders if decider]
