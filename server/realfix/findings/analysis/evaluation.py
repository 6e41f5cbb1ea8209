"""From an expression's syntax to its `Term`."""

import re
from typing import TYPE_CHECKING

from realfix.findings.analysis import terms
from realfix.findings.analysis.codebase import Unit
from realfix.findings.analysis.literals import LIBRARY_CONSTANTS, literal
from realfix.findings.analysis.memory import remembered
from realfix.findings.analysis.syntax import (
    annotations,
    arguments,
    bare,
    expression_of,
    find,
    is_helper_call,
    is_logging,
    keywords,
    label,
    last_name,
    names_in,
    operands,
    statements,
)
from realfix.findings.analysis.terms import NOTHING, Term
from realfix_model.java.members import Member
from realfix_model.java.tree import Node

if TYPE_CHECKING:
    from realfix.findings.analysis.scope import Scope

_DEEPEST = 30
_DEEPEST_CONSTANT = 5
_LONGEST_HELPER = 12
_LISTS = ("array_initializer", "element_value_array_initializer")
_RUNS_A_LAMBDA = ("assertDoesNotThrow", "assertTimeout", "assertTimeoutPreemptively")
_NARROWING = ("int", "long", "short", "byte", "char", "float")


class Evaluator:
    def __init__(self, scope: "Scope", steady: bool) -> None:
        self._scope = scope
        self._steady = steady
        self._terms: dict[Node, Term] = {}
        self._depth = 0

    def __call__(self, node: Node | None) -> Term:
        if node is None:
            return NOTHING
        node = bare(node)
        if node not in self._terms:
            if self._depth > _DEEPEST:
                return Term("opaque", node.hash)
            self._depth += 1
            self._terms[node] = literal(node) or self._compound(node)
            self._depth -= 1
        return self._terms[node]

    def _compound(self, node: Node) -> Term:
        match node.type:
            case "identifier":
                return self._variable(node) or self._named(node.label)
            case "this":
                return Term("field", "this")
            case "field_access":
                return self._selected(node.children[0], label(node, "field"))
            case "method_invocation":
                given = [*map(self, arguments(node))]
                if label(node, "name") in _RUNS_A_LAMBDA and (action := _last_result(given)):
                    return action
                if given and given[-1].type == terms.SPREAD:
                    given[-1:] = given[-1].parts
                return self._result_of(node) or terms.call(
                    label(node, "name"), self(node.child("object")), *given
                )
            case "binary_expression":
                return self._binary(node)
            case "unary_expression":
                return self._unary(label(node, "operator"), self(node.child("operand")))
            case "ternary_expression":
                return terms.choice(*map(self, node.children))
            case "cast_expression":
                value, kind = self(node.child("value")), last_name(node.child("type"))
                if kind == "double" and value.kind == "number":
                    return terms.constant(float(value.name))
                return Term("op", f"({kind})", (value,)) if kind in _NARROWING else value
            case "instanceof_expression":
                tested = node.child("right")
                # A type is named in full where a namesake is in scope, and must not be taken for it.
                is_full = self._steady and tested and tested.type == "scoped_type_identifier"
                name = ".".join(sorted(names_in(tested))) if is_full else last_name(tested)
                return Term("op", "instanceof", (self(node.children[0]), Term("class", name)))
            case "array_access":
                array, index = map(self, node.children)
                if array.kind == "list" and index.kind == "number" and index.name in range(len(array.parts)):
                    return array.parts[int(index.name)]
                return Term("op", "[]", (array, index))
            case "array_creation_expression" if node.child("value"):
                return self(node.child("value"))
            case "object_creation_expression":
                return Term("new", last_name(node.child("type")), tuple(map(self, arguments(node))))
            case "class_literal":
                return Term("class", last_name(node))
            case "lambda_expression":
                return Term(
                    "lambda", "", tuple(self(expression_of(step)) for step in statements(node.child("body")))
                )
            case "method_reference":
                return Term("lambda", "", (terms.call(last_name(node), self(node.children[0])),))
            case kind if kind in _LISTS:
                return Term("list", "", tuple(map(self, node.children)), type="array")
        return Term("opaque", node.hash)

    def _binary(self, node: Node) -> Term:
        sign = label(node, "operator")
        if sign in ("&&", "||"):
            return terms.joined(sign, [self(operand) for operand in operands(node)])
        return terms.binary(sign, self(node.children[0]), self(node.children[2]))

    def _unary(self, sign: str, value: Term) -> Term:
        if sign == "-" and value.kind == "number":
            return Term("number", -value.name, type=value.type)
        return terms.negated(value) if sign == "!" else Term("op", sign, (value,))

    def _variable(self, use: Node) -> Term | None:
        variable = self._scope.bindings.variable(use)
        if not variable:
            return None
        untouched = not variable.writes or (not self._steady and variable.writes[0].index > use.index)
        if untouched and variable.name in self._scope.known:
            return self._scope.known[variable.name]
        if source := variable.value_at(use):
            value = self(source)
            if value.kind == "number" and variable.type in ("double", "float"):
                return terms.constant(float(value.name))
            if not self._steady or is_fixed(value):
                return value
        kind = "variable" if not untouched else "parameter" if variable.is_parameter else "local"
        return Term(kind, variable.name, type=variable.type)

    def _named(self, name: str) -> Term:
        scope = self._scope
        if field := scope.field(name):
            return self._field(field, scope.unit) or Term(
                "field", name, type=last_name(field.tree.child("type"))
            )
        if not name[0].isupper():
            return Term("field", name)
        return self._static(scope.home_of(name), name) or Term("name", name)

    def _selected(self, holder: Node, name: str) -> Term:
        if holder.type == "this":
            return self._named(name)
        owner = last_name(holder)
        if (value := LIBRARY_CONSTANTS.get(f"{owner}.{name}")) is not None:
            return terms.constant(value)
        if name[0].isupper():
            unit = self._scope.codebase.declaring(owner, self._scope.unit, anywhere=False)
            return self._static(unit, name) or Term("name", name)
        return terms.call("size", self(holder)) if name == "length" else Term("select", name, (self(holder),))

    def _static(self, unit: Unit | None, name: str) -> Term | None:
        # A test that names a production constant says the same thing whatever its value.
        fields = unit.named(name, "field") if unit and unit.is_test == self._scope.unit.is_test else []
        return self._field(fields[0], unit) if unit and len(fields) == 1 else None

    def _field(self, field: Member, unit: Unit) -> Term | None:
        """A table of thousands of numbers may be named in every method, so its value is kept."""
        # Both depths limit how much of the value is read.
        values, key = _values_in(unit), (field, self._steady, self._scope.depth, self._depth)
        if key not in values:
            values[key] = self._lasting_value(field, unit)
        return values[key]

    def _lasting_value(self, field: Member, unit: Unit) -> Term | None:
        """The field's value, if it keeps the one that it starts with."""
        words = keywords(field)
        fixed = "final" in words or field.tree.type == "constant_declaration"
        if self._scope.depth >= _DEEPEST_CONSTANT or not (fixed or _is_never_written(field)):
            return None
        source = next(find(field.tree, "variable_declarator")).child("value")
        if not source:
            return terms.FALSE if not fixed and last_name(field.tree.child("type")) == "boolean" else None
        value = self._in(self._scope.beside(field, unit))(source)
        shared = unit.is_test or ("static" in words and value.is_data and value.literals)
        return value if value.is_constant or (shared and not self._steady) else None

    def _result_of(self, call: Node) -> Term | None:
        """What a helper returns, if it cannot be overridden and only names values and chooses among them."""
        helper = self._scope.callee(call, evaluate=self) if is_helper_call(call) else None
        if not helper or not (
            helper.unit.is_test or keywords(helper.member) & {"private", "static", "final"}
        ):
            return None
        steps = [step for step in statements(helper.body) if not is_logging(step)]
        if (
            not 0 < len(steps) <= _LONGEST_HELPER
            or steps[-1].type != "return_statement"
            or not steps[-1].children
        ):
            return None
        evaluate = self._in(helper)
        result = evaluate(steps[-1].children[0])
        for step in reversed(steps[:-1]):
            if step.type == "local_variable_declaration":
                continue
            branch = statements(step.child("consequence"))
            if len(branch) != 1 or branch[0].type != "return_statement" or step.child("alternative"):
                return None
            result = terms.choice(evaluate(step.child("condition")), evaluate(branch[0].children[0]), result)
        return result if result.is_constant or not self._steady or is_fixed(result) else None

    def _in(self, scope: "Scope") -> "Evaluator":
        evaluate = scope.steady_term if self._steady else scope.term
        evaluate._depth = self._depth
        return evaluate


def _last_result(given: list[Term]) -> Term | None:
    return next((term.parts[-1] for term in given if term.kind == "lambda" and term.parts), None)


def is_fixed(term: Term) -> bool:
    """Whether it has one value throughout a call of the method."""
    return all(
        part.is_constant
        or part.kind in ("parameter", "local")
        or (part.kind == "op" and part.name not in ("[]", "equals"))
        for part in term.walk()
    )


@remembered
def _values_in(unit: Unit) -> dict[tuple[Member, bool, int, int], Term | None]:
    return {}


@remembered
def _is_never_written(field: Member) -> bool:
    file_text = field.source.text
    # Annotations, Lombok, reflection and native code set fields out of sight.
    words = keywords(field)
    if "private" not in words or "volatile" in words or annotations(field) or "lombok" in file_text:
        return False
    name = re.escape(field.name)
    elsewhere = file_text.replace(field.text, "", 1)
    return not re.search(
        rf'\b{name}\s*(?:[-+*/%&|^]?=(?!=)|<<=|>>+=|\+\+|--|")|(?:\+\+|--)\s*[\w.]*\b{name}\b', elsewhere
    )
