"""A tree diff, with the views of it that several kinds of fact need."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

from realfix_model.java.diff import TreeDiff
from realfix_model.java.syntax import EXITS, operator_of
from realfix_model.java.tree import Node
from realfix_model.java.words import sort_of

Fact = tuple[str, float]
Facts = Iterator[Fact]

ENCLOSING_LEVELS = 30
_KINDS_OF_STATEMENT = (
    "assert break continue do enhanced_for expression for if labeled return synchronized throw try "
    "try_with_resources while yield"
)
_STATEMENTS = frozenset(
    {"local_variable_declaration", *(f"{kind}_statement" for kind in _KINDS_OF_STATEMENT.split())}
)


class Version:
    """One side of the edit. Its `own` nodes are those that the other side lacks."""

    def __init__(self, nodes: list[Node], diff: TreeDiff) -> None:
        self.nodes = nodes
        self.leaves = [node for node in nodes if not node.children]
        self.own = [node for node in nodes if node not in diff.partner]
        self.own_roots = [node for node in self.own if not node.parent or node.parent in diff.partner]

    @cached_property
    def words(self) -> Counter[tuple[str, str]]:
        """Each leaf's sort and text."""
        return Counter((sort_of(leaf), leaf.label) for leaf in self.leaves)

    @cached_property
    def types(self) -> Counter[str]:
        return Counter(node.type for node in self.nodes)

    @cached_property
    def hashes(self) -> Counter[int]:
        return Counter(node.hash for node in self.nodes)


class Edit:
    def __init__(self, diff: TreeDiff) -> None:
        self.diff = diff
        self.old = Version(diff.old_nodes, diff)
        self.new = Version(diff.new_nodes, diff)
        # The words that each version has more of than the other.
        self.surplus = {sign: version.words - other.words for sign, version, other in self.sides}

    @property
    def sides(self) -> tuple[tuple[str, Version, Version], ...]:
        """Each version, with the sign that names its facts and the version opposite."""
        return ("+", self.new, self.old), ("-", self.old, self.new)


def kind_of(node: Node) -> str:
    """A node's type, made specific where one type covers unlike code."""
    if node.type == "expression_statement" and node.children:
        return f"{node.children[0].type};"
    if node.type in ("binary_expression", "unary_expression"):
        return operator_of(node)
    return node.type if node.children or node.type in EXITS else sort_of(node)


def is_statement(node: Node) -> bool:
    return node.type in _STATEMENTS


def variables_in(nodes: Iterable[Node]) -> set[str]:
    return {
        node.label for node in nodes if node.type == "identifier" and sort_of(node) in ("variable", "field")
    }


def share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0
