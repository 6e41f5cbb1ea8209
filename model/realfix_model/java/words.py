"""What a leaf is, and the words in its text."""

import re
from functools import lru_cache

from realfix_model.java.tree import Node

MAX_SUBTOKENS = 5
NUMBERS = frozenset(
    f"{base}_literal"
    for base in (
        "decimal_integer", "hex_integer", "octal_integer", "binary_integer", "decimal_floating_point",
        "hex_floating_point",
    )
)  # fmt: skip
CONSTANTS = NUMBERS | {"string_literal", "character_literal", "null_literal", "true", "false"}

_SUBTOKEN = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")


@lru_cache(maxsize=20_000)
def subtokens(label: str) -> tuple[str, ...]:
    """Split at case changes and underscores. An operator stays whole, and a string keeps its quote."""
    words = [word.lower() for word in _SUBTOKEN.findall(label[:200])]
    quote = [label[0]] if label.startswith(('"', "'")) else []
    return tuple((quote + words)[:MAX_SUBTOKENS] or [label[:4]])


def sort_of(leaf: Node) -> str:
    """What part a leaf plays: a variable, a call, a number and so on."""
    parent = leaf.parent.type if leaf.parent else ""
    if leaf.type == "identifier":
        if leaf.field == "name" and parent == "method_invocation":
            return "call"
        if leaf.label[:1].isupper():
            return "constant" if leaf.label.isupper() else "type"
        return "field" if leaf.field == "field" else "variable"
    if leaf.type in NUMBERS:
        return "number"
    if leaf.type in CONSTANTS:
        return "boolean" if leaf.type in ("true", "false") else leaf.type.removesuffix("_literal")
    if leaf.field == "operator" or parent == "update_expression":
        return "operator"
    if leaf.type == "type_identifier":
        return "type"
    if leaf.parent and parent in ("integral_type", "floating_point_type"):
        return "primitive"
    return "modifier" if parent == "modifiers" else "other"
