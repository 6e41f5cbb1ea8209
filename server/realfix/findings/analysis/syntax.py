"""Small questions about syntax trees."""

import re
from collections.abc import Iterator
from itertools import islice

from realfix_model.java.members import Member
from realfix_model.java.syntax import EXITS
from realfix_model.java.tree import Node

TRIES = ("try_statement", "try_with_resources_statement")

# Looking no further up than this keeps the work linear in code that nests thousands deep.
_LEVELS = 48
_LOGGER = re.compile(r"(?i)(?:^|_|get|[a-z])log(?:ger)?$|^(?:out|err|console)$")
_LOG_CALL = re.compile(r"log(?:[A-Z]\w*)?|trace|debug|info|warn(?:ing)?|fine(?:r|st)?|printStackTrace")


def words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


def bare(node: Node) -> Node:
    while node.type == "parenthesized_expression" and node.children:
        node = node.children[0]
    return node


def label(node: Node, field: str) -> str:
    child = node.child(field)
    return child.label if child else ""


def arguments(node: Node) -> list[Node]:
    listed = node.child("arguments")
    return listed.children if listed else []


def find(node: Node | None, *types: str) -> Iterator[Node]:
    return (inner for inner in (node.walk() if node else ()) if inner.type in types)


def own(node: Node | None, *types: str) -> Iterator[Node]:
    """Like `find`, but not inside lambdas and local classes, whose `return` is their own."""
    stack = [node] if node else []
    while stack:
        inner = stack.pop()
        if inner.type in types:
            yield inner
        if inner.type not in ("lambda_expression", "class_body"):
            stack.extend(reversed(inner.children))


def above(node: Node) -> Iterator[tuple[Node, Node]]:
    """The nearest ancestors, each with the child that leads to it."""
    for parent in islice(node.ancestors(), _LEVELS):
        yield parent, node
        node = parent


def statements(node: Node | None) -> list[Node]:
    if not node:
        return []
    return node.children if node.type in ("block", "constructor_body") else [node]


def expression_of(statement: Node) -> Node:
    return statement.children[0] if statement.type == "expression_statement" else statement


def ends_in_jump(node: Node | None) -> bool:
    return any(last.type in EXITS for last in statements(node)[-1:])


def operands(node: Node) -> list[Node]:
    """The operands of a chain of one binary operator, such as `a && b && c`."""
    operator, found, stack = label(node, "operator"), [], [node]
    while stack:
        inner = bare(stack.pop())
        if inner.type == "binary_expression" and label(inner, "operator") == operator:
            stack += (inner.children[2], inner.children[0])
        else:
            found.append(inner)
    return found


def last_name(node: Node | None) -> str:
    """`Basket` for the type `shop.Basket<T>`, and `size` for `this.size` or `a.size()`."""
    while node and node.children:
        first = node.type in ("generic_type", "array_type", "class_literal")
        node = node.child("name") or node.children[0 if first else -1]
    return node.label if node else ""


def names_in(node: Node | None) -> set[str]:
    return {inner.label for inner in find(node, "identifier", "type_identifier")}


def called_names(node: Node | None) -> set[str]:
    return {last_name(call) for call in find(node, "method_invocation", "method_reference")}


def caught_types(clause: Node) -> set[str]:
    return {
        last_name(kind) for types in find(clause.children[0], "catch_type") for kind in types.children
    } - {"|"}


def catches_of(attempt: Node) -> list[Node]:
    return [part for part in attempt.children if part.type == "catch_clause"]


def catches_round(node: Node) -> Iterator[Node]:
    for parent, child in above(node):
        if parent.type in TRIES and child.field in ("body", "resources"):
            yield from catches_of(parent)


def is_helper_call(node: Node) -> bool:
    """Whether it calls a method of this object or of a class, and not of some other object."""
    receiver = node.child("object")
    is_own = not receiver or receiver.type == "this" or receiver.label[:1].isupper()
    return node.type == "method_invocation" and is_own


def is_logging(node: Node) -> bool:
    call = expression_of(node)
    if call.type != "method_invocation":
        return False
    return bool(_LOG_CALL.fullmatch(label(call, "name")) or _LOGGER.search(last_name(call.child("object"))))


def work_in(node: Node | None) -> list[Node]:
    """The statements below the node that do more than log."""
    kinds = ("expression_statement", "local_variable_declaration", *EXITS)
    return [statement for statement in find(node, *kinds) if not is_logging(statement)]


def _modifiers(member: Member) -> list[Node]:
    return [part for group in member.tree.children if group.type == "modifiers" for part in group.children]


def keywords(member: Member) -> set[str]:
    return {part.label for part in _modifiers(member)}


def annotations(member: Member) -> dict[str, Node]:
    return {last_name(part): part for part in _modifiers(member) if part.type.endswith("annotation")}


def annotation_value(annotation: Node, key: str = "value") -> Node | None:
    for argument in arguments(annotation):
        if argument.type != "element_value_pair":
            return argument if key == "value" else None
        if label(argument, "key") == key:
            return argument.child("value")
    return None
