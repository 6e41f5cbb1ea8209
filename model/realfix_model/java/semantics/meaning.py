"""When two spellings surely mean the same. In doubt, every answer here is no."""

from collections.abc import Mapping

from realfix_model.java.semantics.scope import Local, Scope, write_of
from realfix_model.java.semantics.static_types import (
    INTEGRAL,
    NO_FIELDS,
    NUMERIC,
    PRIMITIVE,
    UNBOXED,
    StaticTypes,
    declared_type,
    unboxed,
)
from realfix_model.java.syntax import (
    OPPOSITES,
    WRITES,
    assignment_in,
    bare,
    below,
    has_modifier,
    is_pattern_variable,
    is_plain_target,
    operator_of,
    part,
)
from realfix_model.java.tree import Node
from realfix_model.java.words import CONSTANTS

_HOLD_BOXES = frozenset({"Object", "Number", "Comparable", "Serializable", "Constable", "ConstantDesc"})
_NEVER_CONSTANT = WRITES | {
    "method_invocation", "array_access", "object_creation_expression", "instanceof_expression", "this",
    "null_literal",
}  # fmt: skip
_EVALUATE_IN_ORDER = frozenset(
    {
        "parenthesized_expression", "unary_expression", "cast_expression", "binary_expression",
        "argument_list", "method_invocation", "array_access", "field_access", "assignment_expression",
        "instanceof_expression", "variable_declarator", "local_variable_declaration", "expression_statement",
        "return_statement", "throw_statement",
    }
)  # fmt: skip
_COMPLETE = frozenset(
    {
        "block", "if_statement", "expression_statement", "local_variable_declaration", "assert_statement",
        "enhanced_for_statement",
    }
)  # fmt: skip
_CREATE = frozenset({"object_creation_expression", "array_creation_expression", "dimensions_expr"})
_PURE = CONSTANTS | {"binary_expression", "unary_expression", "parenthesized_expression"}
_RUN_CODE = frozenset({"method_invocation", "object_creation_expression", "switch_expression"})
_START_WITH_A_CONDITION = frozenset({"if_statement", "ternary_expression"})


class Meaning:
    def __init__(self, root: Node, fields: Mapping[str, str] = NO_FIELDS) -> None:
        self.scope = Scope(root)
        self.type_of = StaticTypes(self.scope, fields).of

    def local(self, node: Node) -> Local | None:
        """The local that a name surely is."""
        local = self.scope.local_of.get(node)
        return local if local and local.certain else None

    def has_opposite(self, comparison: Node) -> bool:
        """Whether `!(a < b)` is `a >= b`, which NaN makes false."""
        operator = operator_of(comparison)
        return operator in ("==", "!=") or (
            operator in OPPOSITES
            and all(unboxed(self.type_of(side)) in INTEGRAL for side in comparison.children[::2])
        )

    def may_be_constant(self, expression: Node) -> bool:
        """The compiler narrows, interns and reasons about constants, and any field may be one."""
        return not any(
            node.type in _NEVER_CONSTANT
            or (
                (local := self.local(node))
                and (local.is_parameter or not has_modifier(local.declaration, "final"))
            )
            for node in below(expression)
        )

    def may_trade_places(self, first: Node, second: Node) -> bool:
        """Whether two operands may be evaluated in either order."""
        return self._ignores(first, second) or self._ignores(second, first)

    def _ignores(self, operand: Node, other: Node) -> bool:
        """It cannot fail, not even on being unboxed or turned into text, and the other cannot change it."""
        operand = bare(operand)
        if operand.type in CONSTANTS:
            return True
        type = self.type_of(operand)
        is_simple = type in PRIMITIVE or type == "String"
        if operand.type == "this" or self.local(operand):
            operator = operator_of(operand.parent or operand)
            is_reference = operand.type == "this" or _is_no_box(type)
            is_left_whole = not operator or (operator in ("==", "!=") and type not in _HOLD_BOXES)
            return (is_simple or (is_reference and is_left_whole)) and _keeps_locals(other)
        return is_simple and is_plain_target(operand) and _keeps_locals(other) and self._is_inert(other)

    def _is_inert(self, expression: Node) -> bool:
        """It runs no other code, not even a `toString`, so it changes no field."""
        return not any(
            node.type in _RUN_CODE or (operator_of(node) == "+" and self.type_of(node) not in NUMERIC)
            for node in below(expression)
        )

    def receives(self, sink: Node) -> str:
        """The type that a `return`, a declarator or the target of an assignment converts a value to."""
        if sink.type == "variable_declarator":
            return self.type_of(part(sink, "name"))
        if sink.type != "return_statement":
            return self.type_of(sink)
        for outer in sink.ancestors():
            if outer.type in ("method_declaration", "lambda_expression"):
                return declared_type(outer, outer.children[-1])
        return ""

    def chooses_plainly(self, first: Node, second: Node, target: str) -> bool:
        """Whether `c ? first : second` gives the target what each would alone: it may unbox and promote."""
        types = {self.type_of(first), self.type_of(second)}
        if "null" in types:
            return target not in PRIMITIVE
        if len(types) == 1 and "" not in types:
            return True
        if target == "double":
            numbers = set(map(unboxed, types))
            return "double" in numbers or numbers <= INTEGRAL
        if target in PRIMITIVE:
            return True
        return (_is_no_box(target) and target not in _HOLD_BOXES) or any(map(_is_no_box, types))

    def may_narrow(self, value: Node, target: str) -> bool:
        """`byte b = 1` compiles, and `byte b = c ? 1 : 2` does not."""
        small = not target or unboxed(target) in ("byte", "short", "char")
        type = self.type_of(value)
        is_number = type in NUMERIC or (not type and bool(target))
        return small and is_number and type != target and self.may_be_constant(value)

    def runs_first(self, value: Node, place: Node, statement: Node) -> bool:
        """Whether a value means the same at this place in a statement as just before the statement."""
        node, is_pure = place, self._is_pure(value)
        while node is not statement and (parent := node.parent):
            earlier = parent.children[: node.position]
            if parent.type in _START_WITH_A_CONDITION:
                is_safe = not earlier
            elif is_pure:
                is_safe = parent.type in _EVALUATE_IN_ORDER | _CREATE and all(map(_keeps_locals, earlier))
            elif operator_of(parent) in ("&&", "||"):
                is_safe = not earlier
            else:
                is_safe = parent.type in _EVALUATE_IN_ORDER and all(
                    self._may_follow(sibling, parent, value) for sibling in earlier
                )
            if not is_safe:
                return False
            node = parent
        return node is statement and _keeps_locals(value)

    def _is_pure(self, value: Node) -> bool:
        """It computes with primitive locals alone, and cannot fail."""
        return all(
            node.type in _PURE
            or (node.field == "operator" and node.type not in ("/", "%"))
            or (self.local(node) and self.type_of(node) in PRIMITIVE)
            for node in below(value)
        )

    def _may_follow(self, earlier: Node, parent: Node, value: Node) -> bool:
        if earlier.field in ("operator", "type", "name", "type_arguments") or earlier.type == "modifiers":
            return True
        is_stored_to = parent.type == "assignment_expression" and operator_of(parent) == "="
        return (is_stored_to and is_plain_target(earlier)) or self._ignores(earlier, value)

    def surely_completes(self, statement: Node) -> bool:
        """Whether the compiler lets another statement follow this one."""
        ends = [statement]
        while ends:
            end = ends.pop()
            if end.type in ("block", "catch_clause", "synchronized_statement") and end.children:
                ends.append(end.children[-1])
            elif end.type == "if_statement" and end.child("alternative"):
                ends += end.children[1:]
            elif end.type == "try_statement" and end.children[-1].type != "finally_clause":
                ends += end.children
            elif end.type in ("while_statement", "for_statement"):
                if (condition := end.child("condition")) and not self.may_be_constant(condition):
                    return True
            elif end.type in _COMPLETE:
                return True
        return False

    def is_flag(self, local: Local) -> bool:
        """A boolean that may as well hold its opposite: only statements of their own write it."""
        return (
            local.certain
            and local.declaration.type == "local_variable_declaration"
            and self.type_of(local.name) == "boolean"
            and all(
                write.parent and assignment_in(write.parent) and write.children[0] is use
                for use in local.uses
                if (write := write_of(use))
            )
        )


def _keeps_locals(expression: Node) -> bool:
    return not any(node.type in WRITES or is_pattern_variable(node) for node in below(expression))


def _is_no_box(type: str) -> bool:
    return bool(type) and type not in PRIMITIVE and type not in UNBOXED
