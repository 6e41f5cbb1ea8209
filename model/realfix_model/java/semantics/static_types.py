"""Expressions' types, as far as one member tells them. An unknown type is the empty text."""

from collections.abc import Mapping
from types import MappingProxyType

from realfix_model.java.semantics.scope import Scope
from realfix_model.java.syntax import OPPOSITES, is_own_field, operator_of, part
from realfix_model.java.tree import Node
from realfix_model.java.words import NUMBERS

INTEGRAL = frozenset({"byte", "short", "char", "int", "long"})
NUMERIC = INTEGRAL | {"float", "double"}
PRIMITIVE = NUMERIC | {"boolean"}
UNBOXED = {
    "Byte": "byte", "Short": "short", "Character": "char", "Integer": "int", "Long": "long",
    "Float": "float", "Double": "double", "Boolean": "boolean",
}  # fmt: skip
ARRAY = "[]"
NO_FIELDS: Mapping[str, str] = MappingProxyType({})

_ALWAYS = {
    "true": "boolean", "false": "boolean", "instanceof_expression": "boolean", "string_literal": "String",
    "character_literal": "char", "null_literal": "null", "class_literal": "Class",
}  # fmt: skip
_METHODS_OF_STRING = {"length": "int", "indexOf": "int", "lastIndexOf": "int", "charAt": "char"}
_COLLECTIONS = frozenset({"Collection", "List", "ArrayList", "Set", "HashSet", "Map", "HashMap", "Deque"})


def unboxed(type: str) -> str:
    return UNBOXED.get(type, type)


def spelled(type: Node) -> str:
    """A type's simple name, without its arguments."""
    dimensions = ""
    while type.children:
        if type.type == "array_type":
            dimensions = _dimensions(type)
        type = type.children[0 if type.type in ("array_type", "generic_type") else -1]
    return "" if type.label == "var" else type.label + dimensions


def declared_type(declaration: Node, name: Node) -> str:
    if declaration.type == "spread_parameter":
        return spelled(declaration.children[-2]) + ARRAY
    type = declaration.child("type")
    return spelled(type) + _dimensions(name.parent or name) if type else ""


def _dimensions(holder: Node) -> str:
    dimensions = holder.child("dimensions")
    return ARRAY * max(1, dimensions.label.count("[")) if dimensions else ""


class StaticTypes:
    """`fields` has the types of the fields that the member's own class declares."""

    def __init__(self, scope: Scope, fields: Mapping[str, str] = NO_FIELDS) -> None:
        self._scope = scope
        self._fields = fields
        self._known: dict[Node, str] = {}

    def of(self, expression: Node) -> str:
        if expression not in self._known:
            unknown = [expression]
            for node in unknown:
                unknown += [child for child in node.children if child not in self._known]
            for node in reversed(unknown):
                self._known[node] = self._infer(node)
        return self._known[expression]

    def _infer(self, node: Node) -> str:
        below = [self._known[child] for child in node.children]
        match node.type:
            case "identifier" if local := self._scope.local_of.get(node):
                return declared_type(local.declaration, local.name) if local.certain else ""
            case "identifier":
                return self._field(node)
            case "field_access" if is_own_field(node):
                return below[-1]
            case "field_access":
                return "int" if below[0].endswith(ARRAY) else ""
            case "array_access":
                return below[0].removesuffix(ARRAY)
            case "parenthesized_expression" | "assignment_expression":
                return below[0]
            case "update_expression":
                return below[0] or below[1]
            case "cast_expression" | "object_creation_expression":
                return spelled(part(node, "type"))
            case "unary_expression":
                return "boolean" if operator_of(node) == "!" else _promoted(below[1], "int")
            case "binary_expression":
                return _result(below[0], operator_of(node), below[2])
            case "ternary_expression":
                return below[1] if below[1] == below[2] else ""
            case "method_invocation" if node.child("object"):
                return _returned(below[0], part(node, "name").label)
        return _number(node) if node.type in NUMBERS else _ALWAYS.get(node.type, "")

    def _field(self, name: Node) -> str:
        return "" if self._scope.in_inner_type(name) else self._fields.get(name.label, "")


def _number(literal: Node) -> str:
    if "floating" in literal.type:
        return "float" if literal.label[-1] in "fF" else "double"
    return "long" if literal.label[-1] in "lL" else "int"


def _returned(receiver: str, method: str) -> str:
    if receiver == "String":
        return _METHODS_OF_STRING.get(method, "")
    return "int" if receiver in _COLLECTIONS and method == "size" else ""


def _promoted(left: str, right: str) -> str:
    both = {unboxed(left), unboxed(right)}
    if not both <= NUMERIC:
        return ""
    return next((type for type in ("double", "float", "long") if type in both), "int")


def _result(left: str, operator: str, right: str) -> str:
    if operator in OPPOSITES or operator in ("&&", "||"):
        return "boolean"
    if operator == "+" and "String" in (left, right):
        return "String"
    if operator in ("&", "|", "^") and "boolean" in (unboxed(left), unboxed(right)):
        return "boolean"
    if operator != "+" and "double" in (left, right):
        return "double"
    return _promoted(left, "int" if operator in ("<<", ">>", ">>>") else right)
