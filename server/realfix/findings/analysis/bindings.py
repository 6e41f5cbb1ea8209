"""A member's parameters and local variables, and which value reaches each use."""

from bisect import bisect_left
from collections import defaultdict

from realfix.findings.analysis.memory import remembered
from realfix.findings.analysis.syntax import above, bare, label, last_name
from realfix_model.java.members import Member
from realfix_model.java.syntax import LOOPS
from realfix_model.java.tree import Node

_MOST_NAMESAKES = 64


class Variable:
    def __init__(self, name: str, type: str, declaration: Node, visible_in: Node) -> None:
        self.name = name
        self.type = type
        self.declaration = declaration
        self.visible_in = visible_in
        self.writes: list[Node] = []  # after the declaration, in source order

    @property
    def is_parameter(self) -> bool:
        return self.visible_in.parent is None

    def value_at(self, use: Node) -> Node | None:
        """The expression that was last assigned on every path to the use, if one was."""
        earlier = bisect_left(self.writes, use.index, key=lambda write: write.index + write.size - 1)
        write = self.writes[earlier - 1] if earlier else self.declaration
        statement = write.parent
        if earlier and not (
            label(write, "operator") == "="
            and statement
            and statement.type == "expression_statement"
            and statement.parent
            and statement.parent.holds(use)
        ):
            return None
        for later in self.writes[earlier : earlier + 1]:
            for loop, _ in above(use):
                starts_afresh = loop.holds(write) and not (
                    statement and statement.field == "init" and statement.parent is loop
                )
                if loop.type in LOOPS and loop.holds(later) and not starts_afresh:
                    return None
        return (
            None if write.type == "enhanced_for_statement" else write.child("right" if earlier else "value")
        )


class Bindings:
    def __init__(self, tree: Node) -> None:
        self._variables: dict[str, list[Variable]] = defaultdict(list)
        self.field_writes: dict[str, list[Node]] = defaultdict(list)
        for node in tree.walk():
            if node.type in ("assignment_expression", "update_expression"):
                self._note_write(node)
            elif declared := _declared(node):
                self._variables[declared.name].append(declared)

    def variable(self, use: Node) -> Variable | None:
        namesakes = self._variables.get(use.label, [])
        earlier = bisect_left(namesakes, use.index + 1, key=lambda variable: variable.declaration.index)
        for variable in reversed(namesakes[max(0, earlier - _MOST_NAMESAKES) : earlier]):
            if variable.visible_in.holds(use):
                return variable
        return None

    def _note_write(self, write: Node) -> None:
        target = bare(next(child for child in write.children if child.type not in ("++", "--")))
        if variable := self.variable(target):
            variable.writes.append(write)
        elif target.type in ("identifier", "field_access"):
            self.field_writes[last_name(target)].append(write)


@remembered
def bindings_of(member: Member) -> Bindings:
    return Bindings(member.tree)


def _declared(node: Node) -> Variable | None:
    parent = node.parent
    outer = parent.parent if parent else None
    if not parent:
        return None
    if node.type == "enhanced_for_statement":
        return Variable(label(node, "name"), _type_of(node), node, node)
    if node.type == "catch_formal_parameter":
        return Variable(label(node, "name"), "", node, parent)
    if node.type == "identifier" and node.field == "parameters":
        return Variable(node.label, "", node, parent)
    if not outer:
        return None
    if node.type in ("formal_parameter", "resource", "spread_parameter"):
        return Variable(last_name(node), _type_of(node), node, outer)
    if node.type == "variable_declarator" and parent.type == "local_variable_declaration":
        return Variable(label(node, "name"), _type_of(parent), node, outer)
    if parent.type == "inferred_parameters":
        return Variable(node.label, "", node, outer)
    return None


def _type_of(declaration: Node) -> str:
    kind = declaration.child("type")
    return "array" if kind and kind.type == "array_type" else last_name(kind)
