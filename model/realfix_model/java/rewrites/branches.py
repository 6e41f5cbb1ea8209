"""Rewrites of `if` and of the conditional expression."""

from collections.abc import Iterator

from realfix_model.java.rewrites.code import Code, Replacements
from realfix_model.java.syntax import (
    SEQUENCES,
    bare,
    binds_patterns,
    delivery_of,
    following,
    has_modifier,
    part,
)
from realfix_model.java.tree import Node


def reverse_if_else(code: Code) -> Iterator[Replacements]:
    for node in code.all("if_statement"):
        if len(node.children) == 3:
            condition, yes, no = node.children
            yield {node: f"if ({code.negated(condition)}) {code.branch(no)} else {code.text(yes)}"}


def conditional_to_if(code: Code) -> Iterator[Replacements]:
    for node in code.all("return_statement", "expression_statement", "local_variable_declaration"):
        if not (delivery := delivery_of(node)):
            continue
        sink, value = delivery
        if value.type != "ternary_expression" or binds_patterns(value):
            continue
        condition, yes, no = map(bare, value.children)
        if not code.chooses_plainly(yes, no, code.receives(sink)):
            continue
        declaration, start = "", _start(code, sink)
        if sink.type == "variable_declarator":
            is_constant = has_modifier(node, "final") and code.may_be_constant(value)
            if is_constant or not code.receives(sink) or (node.parent or node).type not in SEQUENCES:
                continue
            unset = " ".join(code.text(child) for child in (*node.children[:-1], *sink.children[:-1]))
            declaration = f"{unset}; "
        branches = (f"{{ {start} {code.text(branch)}; }}" for branch in (yes, no))
        yield {node: f"{declaration}if ({code.text(condition)}) {' else '.join(branches)}"}


def if_to_conditional(code: Code) -> Iterator[Replacements]:
    for node in code.all("if_statement"):
        condition, *branches = map(bare, node.children)
        absorbed = following(node)[:1] if branches[0].type == "return_statement" and not branches[1:] else []
        deliveries = [found for branch in branches + absorbed if (found := delivery_of(branch))]
        if len(deliveries) != 2:
            continue
        (sink, yes), (other, no) = deliveries
        target = code.receives(sink)
        if (
            "variable_declarator" not in (sink.type, other.type)
            and _start(code, sink) == _start(code, other)
            and not binds_patterns(condition)
            and code.chooses_plainly(yes, no, target)
            and not any(code.may_narrow(value, target) for value in (yes, no))
        ):
            choice = f"{code.operand(condition)} ? {code.operand(yes)} : {code.operand(no)}"
            yield {node: f"{_start(code, sink)} {choice};"} | dict.fromkeys(absorbed, "")


def _start(code: Code, sink: Node) -> str:
    if sink.type == "return_statement":
        return "return"
    return f"{code.text(part(sink, 'name') if sink.type == 'variable_declarator' else sink)} ="
