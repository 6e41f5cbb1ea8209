"""The member as it was, and the words that the edit brings and takes."""

from realfix_model.facts.edit import Edit, Facts, is_statement
from realfix_model.java.words import subtokens

_COUNTED = (
    "if_statement", "for_statement", "while_statement", "return_statement", "throw_statement",
    "try_statement", "method_invocation", "formal_parameter", "array_access", "null_literal",
    "string_literal", "binary_expression",
)  # fmt: skip


def member_facts(edit: Edit) -> Facts:
    yield "size", len(edit.old.nodes)
    yield "statements", sum(map(is_statement, edit.old.nodes))
    for name in _COUNTED:
        yield name, edit.old.types[name]
    if root := edit.diff.before:
        yield root.type, 1
        if result := root.child("type"):
            yield f"returns {result.type}", 1


def word_facts(edit: Edit) -> Facts:
    for sign, surplus in edit.surplus.items():
        words = {
            word
            for sort, label in surplus
            if sort not in ("variable", "field", "string")
            for word in subtokens(label)
        }
        yield from ((f"{sign}{word}", 1) for word in words)
