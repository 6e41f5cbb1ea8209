"""A member on its way to its canonical form."""

from collections.abc import Container, Mapping

from realfix_model.java.canonical.editing import copied, filled, leaf, made, set_operator
from realfix_model.java.canonical.punctuation import without_punctuation
from realfix_model.java.semantics.meaning import Meaning
from realfix_model.java.semantics.static_types import NO_FIELDS
from realfix_model.java.syntax import DUALS, OPPOSITES, below, in_order, operator_of
from realfix_model.java.tree import Node

# Some steps take quadratic time.
_MOST_NODES = 10_000
_NEGATIVE = frozenset({"!=", ">", ">=", "true"})


class Draft(Meaning):
    """An `exact` draft keeps the meaning. Any other also takes the steps that only usually do."""

    def __init__(self, tree: Node, exact: bool, fields: Mapping[str, str] = NO_FIELDS) -> None:
        self.exact = exact
        nodes = without_punctuation(tree)
        self.root = nodes[0]
        self.is_workable = len(nodes) <= _MOST_NODES and all(node.type != "ERROR" for node in nodes)
        super().__init__(self.root, fields)

    def upwards(self, types: Container[str]) -> list[Node]:
        """The nodes of these types, each after those below it."""
        return [node for node in reversed(below(self.root)) if node.type in types]

    def forget(self, discarded: Node) -> None:
        for node in below(discarded):
            if (local := self.scope.local_of.pop(node, None)) and node is not local.name:
                local.uses.remove(node)

    def repeated(self, original: Node) -> Node:
        """A copy whose names mean what the original's do."""
        copy = copied(original)
        for node, twin in zip(below(original), below(copy), strict=True):
            if local := self.scope.local_of.get(node):
                self.scope.local_of[twin] = local
                local.uses.append(twin)
        return copy

    def same(self, first: Node, second: Node) -> bool:
        def code(root: Node) -> list[object]:
            local_of = self.scope.local_of
            return [(node.type, len(node.children), local_of.get(node, node.label)) for node in below(root)]

        return first.type == second.type and code(first) == code(second)

    def words(self, root: Node) -> list[str]:
        """The leaves that neither negation nor renaming changes."""
        return [
            "" if node in self.scope.local_of else node.label
            for node in in_order(root)
            if not node.children and node.field != "operator" and node.type != "block"
        ]

    def stands_for(self, condition: Node, place: Node) -> bool:
        """Whether it may stand where a `boolean` did: a `Boolean` that is null must still fail."""
        if not self.exact or place.field == "condition" or self.type_of(condition) == "boolean":
            return True
        parent = place.parent or place
        if parent.type in ("return_statement", "variable_declarator"):
            return self.receives(parent) == "boolean"
        if parent.type == "assignment_expression":
            return self.type_of(parent.children[0]) == "boolean"
        return operator_of(parent) in ("!", "&&", "||")

    def negated(self, condition: Node) -> Node:
        """Takes a condition apart, and builds its opposite with each `!` as far inside as it can go."""
        top = made("block", condition, condition)
        waiting = [(top, 0)]
        while waiting:
            parent, position = waiting.pop()
            node = opposite = parent.children[position]
            operator = operator_of(node)
            if operator in ("&&", "||"):
                set_operator(node, DUALS[operator])
                waiting += (node, 0), (node, 2)
            elif operator in OPPOSITES and (not self.exact or self.has_opposite(node)):
                set_operator(node, OPPOSITES[operator])
            elif operator == "!":
                opposite = node.children[1]
            elif node.type in ("true", "false"):
                opposite = leaf("false" if node.type == "true" else "true", node)
            else:
                opposite = made("unary_expression", node, leaf("!", node), node)
            filled(parent, *parent.children[:position], opposite, *parent.children[position + 1 :])
        return top.children[0]


def is_negative(condition: Node) -> bool:
    """True of exactly one of a condition and its opposite."""
    denials = 0
    while (operator := operator_of(condition)) in ("&&", "||", "!"):
        denials += operator == "!"
        condition = condition.children[operator == "!"]
    return (denials + ((operator or condition.type) in _NEGATIVE)) % 2 == 1
