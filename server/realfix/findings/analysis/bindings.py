"""A member's parameters and local variables, and which value reaches each use."""

from bisect import bisect_left

from realfix.findings.analysis.memory import remembered
from realfix.findings.analysis.syntax import above, find, label, last_name
from realfix_model.java.members import Member
from realfix_model.java.semantics.scope import Local, Scope, write_of
from realfix_model.java.syntax import LOOPS
from realfix_model.java.tree import Node


class Variable:
    def __init__(self, local: Local) -> None:
        kind = local.declaration.child("type")
        holder = local.declaration.parent
        self.name = local.name.label
        self.type = "array" if kind and kind.type == "array_type" else last_name(kind)
        self.declaration = local.name.parent or local.name
        # The member's own, and not a lambda's.
        self.is_parameter = local.is_parameter and not (holder and holder.parent and holder.parent.parent)
        self.writes = sorted(local.writes, key=lambda write: write.index)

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
        scope = Scope(tree)
        variables = {local: Variable(local) for local in scope.locals}
        self._tree = tree
        self._variables = {name: variables[local] for name, local in scope.local_of.items()}

    def variable(self, use: Node) -> Variable | None:
        return self._variables.get(use)

    @property
    def written_fields(self) -> set[str]:
        names = find(self._tree, "identifier", "field_access")
        return {last_name(name) for name in names if write_of(name) and not self.variable(name)}


@remembered
def bindings_of(member: Member) -> Bindings:
    return Bindings(member.tree)
