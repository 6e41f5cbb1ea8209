"""When two spellings surely mean the same. In doubt, every answer here is no."""

from collections.abc import Mapping

from realfix_model.java.rewrites.scope import Local, Scope, write_of
from realfix_model.java.rewrites.static_types import (
    INTEGRAL,
    NO_FIELDS,
    NUMERIC,
    PRIMITIVE,
    UNBOXED,
    StaticTypes,
    declared_type,
    unboxed,
)
from realfix_model.java.rewrites.syntax import (
    OPPOSITES,
    WRITES,
    assignment_in,
    bare,
    binds_patterns,
    has_modifier,
    is_own_field,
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
            for node in expression.walk()
        )

    def is_steady(self, node: Node) -> bool:
        """Whether it has no effect, and no call can change its value."""
        node = bare(node)
        return node.type in CONSTANTS or node.type == "this" or self.local(node) is not None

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

    def runs_first(self, expression: Node, statement: Node) -> bool:
        """Whether the statement always evaluates it, once, and before anything that it could disturb."""
        node = expression
        while node is not statement and (parent := node.parent):
            if parent.type in _START_WITH_A_CONDITION or operator_of(parent) in ("&&", "||"):
                if node.position:
                    return False
            elif parent.type not in _EVALUATE_IN_ORDER or not all(
                self._is_unaffected(earlier, parent) for earlier in parent.children[: node.position]
            ):
                return False
            node = parent
        return node is statement

    def _is_unaffected(self, earlier: Node, parent: Node) -> bool:
        if earlier.field in ("operator", "type", "name", "type_arguments") or earlier.type == "modifiers":
            return True
        is_stored_to = parent.type == "assignment_expression" and operator_of(parent) == "="
        return self.is_steady(earlier) or (is_stored_to and is_plain_target(earlier))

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


def is_plain_target(target: Node) -> bool:
    """Nothing is evaluated to find it, unlike `a[i]`."""
    return target.type == "identifier" or is_own_field(target)


def is_movable(expression: Node) -> bool:
    """It neither writes nor binds a variable."""
    return not binds_patterns(expression) and not any(node.type in WRITES for node in expression.walk())


def _is_no_box(type: str) -> bool:
    return bool(type) and type not in PRIMITIVE and type not in UNBOXED
