"""Small respellings that no training uses, to try a model with."""

from collections.abc import Iterator

from realfix_model.java.rewrites.code import Code, Replacements, Rewrite, in_place_of
from realfix_model.java.syntax import (
    EXITS,
    LOOPS,
    MIRRORED,
    bare,
    binds_patterns,
    declared_by,
    delivery_of,
    following,
    is_discarded,
    operator_of,
    part,
    statements_of,
)
from realfix_model.java.words import CONSTANTS

_TAKE_PARENTHESES = ("binary_expression", "return_statement", "argument_list")


def _increments(code: Code) -> Iterator[Replacements]:
    for step in code.all("update_expression"):
        target, sign = sorted(step.children, key=lambda child: child.type in ("++", "--"))
        if is_discarded(step) and target.type == "identifier":
            name, operator = target.label, sign.label[0]
            yield {step: f"{name}{sign.label}" if target.position else f"{sign.label}{name}"}
            yield {step: f"{name} {operator}= 1"}
            if code.type_of(target) in ("int", "long"):
                yield {step: f"{name} = {name} {operator} 1"}


def _parentheses(code: Code) -> Iterator[Replacements]:
    for node in code.all("binary_expression", "method_invocation", "field_access", "identifier"):
        if node.parent and node.parent.type in _TAKE_PARENTHESES:
            yield {node: f"({code.text(node)})"}
    for group in code.all("parenthesized_expression"):
        holder = (group.parent or group).type
        if holder in _TAKE_PARENTHESES and (holder != "binary_expression" or not group.children[0].children):
            yield {group: f" {code.text(group.children[0])}"}


def _braces(code: Code) -> Iterator[Replacements]:
    for owner in code.all("if_statement", *LOOPS):
        for body in owner.children:
            if body.field in ("consequence", "alternative", "body"):
                if body.type != "block":
                    yield {body: f"{{ {code.text(body)} }}"}
                elif bare(body).type in (*EXITS, "expression_statement"):
                    yield {body: f" {code.text(bare(body))}"}


def _mirrored_comparison(code: Code) -> Iterator[Replacements]:
    for node in code.all("binary_expression"):
        left, operator, right = node.children
        if operator.label in MIRRORED and code.may_trade_places(left, right):
            yield {node: f"({code.text(right)}) {MIRRORED[operator.label]} ({code.text(left)})"}


def _swapped_declarations(code: Code) -> Iterator[Replacements]:
    for first in code.all("local_variable_declaration"):
        for second in following(first)[:1]:
            values = [found[1] for one in (first, second) if declared_by(one) and (found := delivery_of(one))]
            if len(values) == 2 and values[1].type in CONSTANTS:
                yield {first: code.text(second), second: code.text(first)}


def _split_guard(code: Code) -> Iterator[Replacements]:
    for guard in code.all("if_statement"):
        condition, body = bare(guard.children[0]), guard.children[1]
        exits = any(last.type in EXITS for last in statements_of(body)[-1:])
        if exits and operator_of(condition) == "||" and not guard.child("alternative"):
            guards = (f"if ({code.text(test)}) {code.branch(body)}" for test in condition.children[::2])
            yield in_place_of(guard, " ".join(guards))


def _loop_with_break(code: Code) -> Iterator[Replacements]:
    for loop in code.all("while_statement"):
        condition, body = loop.children
        if not (code.may_be_constant(condition) or binds_patterns(condition)):
            inside = code.texts(statements_of(body))
            yield {loop: f"while (true) {{ if ({code.negated(condition)}) break; {inside} }}"}


def _brackets_after_the_name(code: Code) -> Iterator[Replacements]:
    for declaration in code.all("local_variable_declaration"):
        type = part(declaration, "type")
        if type.type == "array_type" and len(declared_by(declaration)) == 1:
            name, (element, brackets) = declaration.children[-1].children[0], type.children
            yield {type: code.text(element), name: name.label + code.text(brackets)}


# The canonical form was written with these in mind.
KNOWN: dict[str, Rewrite] = {
    "increments": _increments,
    "parentheses": _parentheses,
    "braces": _braces,
    "mirrored comparison": _mirrored_comparison,
}
# It has no step for these, so they show what another spelling still costs.
UNKNOWN: dict[str, Rewrite] = {
    "swapped declarations": _swapped_declarations,
    "a guard split at its *or*": _split_guard,
    "`while (true)` with a `break`": _loop_with_break,
    "brackets after the name": _brackets_after_the_name,
}
