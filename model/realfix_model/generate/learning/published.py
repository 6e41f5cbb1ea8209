"""Tufano et al.'s bug-fix pairs, respelled as people write Java.

They were printed by a tool, which qualifies each type and brackets each field and operation.
"""

import json
import lzma
import re
from pathlib import Path

import tree_sitter

from realfix_model.errors import RealfixError
from realfix_model.generate.tasks import Task
from realfix_model.java.tree import parse

_MENDS = (
    (r"\b(?:java|android|org)\.(?:[a-z]+\.)*(?=[A-Z])", ""),
    (r"(\bVAR_\d+) (class|this)\b", r"\1 . \2"),
    (r"- >", "->"),
    (r": :", "::"),
    (r"< <", "<<"),
)
_BINARY = ("||", "&&", "|", "^", "&", "== !=", "< > <= >= instanceof", "<< >> >>>", "+ -", "* / %")
_TERNARY, _UNARY, _PRIMARY = 2, 13, 14
_OPERATORS = {operator: level for level, row in enumerate(_BINARY, _TERNARY + 1) for operator in row.split()}
_LEVELS = {
    "assignment_expression": 1,
    "lambda_expression": 1,
    "ternary_expression": _TERNARY,
} | dict.fromkeys(
    ("unary_expression", "cast_expression", "update_expression", "array_creation_expression"), _UNARY
)
_BRACKETS_ITS_CONDITION = re.compile(r"(if|while|do|synchronized)_statement|switch_expression")


def published_pairs(corpus: Path, task: Task, split: str) -> list[tuple[str, str]]:
    path = corpus / "bug-fix" / f"{task}-{split}.jsonl.xz"
    try:
        pairs = [json.loads(line) for line in lzma.decompress(path.read_bytes()).splitlines()]
        return [(respelled(pair["input"]), respelled(pair["target"])) for pair in pairs]
    except (lzma.LZMAError, ValueError, KeyError, TypeError) as error:
        raise RealfixError(f"{path} is not a whole file of `input` and `target` pairs: {error}") from error


def respelled(text: str) -> str:
    for pattern, replacement in _MENDS:
        text = re.sub(pattern, replacement, text)
    data = bytearray(text.encode())
    stack = [(parse(bytes(data)), 0)]
    while stack:
        node, least_level = stack.pop()
        if node.type == "parenthesized_expression" and node.child_count == 3:
            inner = node.children[1]
            if _level(inner) >= least_level:
                data[node.start_byte] = data[node.end_byte - 1] = ord(" ")
            stack.append((inner, least_level if _level(inner) >= least_level else 0))
        else:
            stack += [(child, _least_level(node, place)) for place, child in enumerate(node.children)]
    return " ".join(data.decode().split())


def _level(node: tree_sitter.Node) -> int:
    if node.type in ("binary_expression", "instanceof_expression"):
        return _OPERATORS.get(node.children[1].type, 0)
    return _LEVELS.get(node.type, _PRIMARY)


def _least_level(parent: tree_sitter.Node, place: int) -> int:
    """How tightly the child must bind, to need no brackets."""
    if _BRACKETS_ITS_CONDITION.fullmatch(parent.type):
        return _PRIMARY + 1
    if parent.type in ("method_invocation", "field_access", "array_access", "method_reference"):
        return 0 if place else _PRIMARY
    level = _level(parent)
    if level == _PRIMARY or level < _TERNARY:
        return 0
    return level + (place > 0 if parent.type == "binary_expression" else level == _TERNARY and not place)
