"""A member as the tokens of its text, each with its place and the kind of name or literal that it is."""

import re
from typing import NamedTuple

import tree_sitter

from realfix_model.java.members import Member
from realfix_model.java.source import Source
from realfix_model.java.tree import COMMENTS, parse

KINDS = ("VAR", "METHOD", "TYPE", "STRING", "CHAR", "INT", "FLOAT")

_LITERALS = {
    "string_literal": "STRING",
    "character_literal": "CHAR",
    "decimal_floating_point_literal": "FLOAT",
    "hex_floating_point_literal": "FLOAT",
} | {f"{base}_integer_literal": "INT" for base in ("decimal", "hex", "octal", "binary")}
_ANNOTATIONS = frozenset({"annotation", "marker_annotation"})
_PLACEHOLDER = re.compile(rf"({'|'.join(KINDS)})_\d+")
_NAMED_AS_A_TYPE = re.compile(r"[A-Z]\w*[a-z]\w*")


class Token(NamedTuple):
    text: str
    kind: str = ""  # one of KINDS, or none for keywords and punctuation
    start: int = 0
    end: int = 0


def member_tokens(member: Member) -> list[Token]:
    return tokens_of(member.syntax, member.source)


def text_tokens(text: str) -> list[Token]:
    """Of a method or a statement, as well as it parses."""
    source = Source(text)
    return tokens_of(parse(source.data), source)


def tokens_of(syntax: tree_sitter.Node, source: Source) -> list[Token]:
    """Comments and annotations are left out, as in the published data."""
    tokens = []
    stack = [(syntax, "")]
    while stack:
        node, role = stack.pop()
        if node.type in COMMENTS or node.type in _ANNOTATIONS:
            continue
        if node.child_count and node.type not in _LITERALS:
            method = _method_name(node)
            stack += [(child, "METHOD" if child == method else "") for child in reversed(node.children)]
        elif text := source.between(node.start_byte, node.end_byte):
            tokens.append(Token(text, _kind(node.type, text, role), node.start_byte, node.end_byte))
    return tokens


def _method_name(node: tree_sitter.Node) -> tree_sitter.Node | None:
    if node.type == "method_reference":
        return node.children[-1]
    return node.child_by_field_name("name") if node.type.startswith("method_") else None


def _kind(node_type: str, text: str, role: str) -> str:
    if node_type.endswith("identifier") and (abstracted := _PLACEHOLDER.fullmatch(text)):
        return abstracted[1]
    if node_type == "identifier":
        return role or ("TYPE" if _NAMED_AS_A_TYPE.fullmatch(text) else "VAR")
    return "TYPE" if node_type == "type_identifier" else _LITERALS.get(node_type, "")
