"""A member's text, with what a rewrite needs to read it and to write it anew."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import count

from realfix_model.java.members import Member
from realfix_model.java.semantics.meaning import Meaning
from realfix_model.java.syntax import OPPOSITES, SEQUENCES, bare, names_in, operator_of
from realfix_model.java.tree import Node

_ABSTRACT_NAME = re.compile(r"VAR_\d+")
_BIND_LOOSELY = frozenset({"ternary_expression", "assignment_expression", "lambda_expression"})
_INFIX = _BIND_LOOSELY | {"binary_expression", "instanceof_expression"}

# The text that takes each node's place. No node holds another.
Replacements = Mapping[Node, str]
# One result for each place where the rewrite applies.
Rewrite = Callable[["Code"], Iterator[Replacements]]


class Code(Meaning):
    def __init__(self, member: Member) -> None:
        super().__init__(member.tree)
        self.root = member.tree
        self._between = member.source.between

    def all(self, *types: str) -> Iterator[Node]:
        return (node for node in self.root.walk() if node.type in types)

    def text(self, node: Node, replacements: Replacements | None = None) -> str:
        pieces: list[str] = []
        start = node.start
        for inner, text in sorted((replacements or {}).items(), key=lambda item: item[0].start):
            pieces += self._between(start, inner.start), text
            start = inner.end
        return "".join([*pieces, self._between(start, node.end)])

    def texts(self, nodes: Iterable[Node]) -> str:
        return " ".join(map(self.text, nodes))

    def operand(self, expression: Node) -> str:
        """Fit to be one of the three parts of `? :`."""
        text = self.text(expression)
        return f"({text})" if expression.type in _BIND_LOOSELY else text

    def negated(self, condition: Node, replacements: Replacements | None = None) -> str:
        condition, replacements = bare(condition), replacements or {}
        if condition.type in ("true", "false"):
            return "false" if condition.type == "true" else "true"
        if operator_of(condition) == "!" and condition not in replacements:
            return self.text(bare(condition.children[1]), replacements)
        if self.has_opposite(condition):
            opposite = f" {OPPOSITES[operator_of(condition)]} "
            left, right = (self.text(side, within(side, replacements)) for side in condition.children[::2])
            return left + opposite + right
        text = self.text(condition, replacements)
        return f"!({text})" if condition.type in _INFIX else f"!{text}"

    def branch(self, statement: Node) -> str:
        """Fit to stand before an `else`, which an inner `if` would otherwise take."""
        text = self.text(statement)
        is_open = statement.type != "block" and any(node.type == "if_statement" for node in statement.walk())
        return f"{{ {text} }}" if is_open else text

    def fresh_names(self, stems: Iterable[str] = ("value",)) -> Iterator[str]:
        """Names that the member does not use. Abstracted code gets abstract ones."""
        taken = names_in(self.root)
        if any(map(_ABSTRACT_NAME.fullmatch, taken)):
            names = (f"VAR_{number}" for number in count(1))
        else:
            names = (f"{stem}{number if number > 1 else ''}" for number in count(1) for stem in stems)
        return (name for name in names if name not in taken)


def within(node: Node, replacements: Replacements) -> Replacements:
    return {inner: text for inner, text in replacements.items() if node.holds(inner)}


def in_place_of(statement: Node, statements: str) -> Replacements:
    """Several statements where one was."""
    in_block = statement.parent and statement.parent.type in SEQUENCES
    return {statement: statements if in_block else f"{{ {statements} }}"}
