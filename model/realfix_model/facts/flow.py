"""What the edit does to the reading and writing of variables."""

from collections import Counter

from realfix_model.facts.edit import Edit, Facts, Version
from realfix_model.java.syntax import WRITES, bare
from realfix_model.java.words import CONSTANTS, sort_of


class _Variables:
    def __init__(self, version: Version) -> None:
        self.parameters: set[str] = set()
        self.locals: set[str] = set()
        self.reads: Counter[str] = Counter()
        self.writes: Counter[str] = Counter()
        for leaf in version.leaves:
            if leaf.type != "identifier" or not leaf.parent or sort_of(leaf) not in ("variable", "field"):
                continue
            target = leaf.parent if leaf.field in ("field", "array") else leaf
            if leaf.field == "name":
                declared = self.parameters if leaf.parent.type == "formal_parameter" else self.locals
                if leaf.parent.parent:  # not the member's own name
                    declared.add(leaf.label)
            elif target.parent and target.parent.type in WRITES and target.field != "right":
                self.writes[leaf.label] += 1
            else:
                self.reads[leaf.label] += 1

    def scope_of(self, name: str) -> str:
        return "parameter" if name in self.parameters else "local" if name in self.locals else "field"

    @property
    def unread(self) -> set[str]:
        return (self.parameters | self.locals) - set(self.reads)


def flow_facts(edit: Edit) -> Facts:
    old, new = _Variables(edit.old), _Variables(edit.new)
    yield "unread before", len(old.unread)
    for name in new.unread - old.unread:
        yield f"now unread {new.scope_of(name)}", 1
    for name in old.unread & set(new.reads):
        yield f"now read {old.scope_of(name)}", 1
    for sign, mine, other in (("+", new, old), ("-", old, new)):
        yield f"{sign}locals", len(mine.locals - other.locals)
        for use, counts, others in (("read", mine.reads, other.reads), ("write", mine.writes, other.writes)):
            for name, count in (counts - others).items():
                yield f"{sign}{use} {mine.scope_of(name)}", count
                if name not in others:
                    yield f"{sign}only {use} {mine.scope_of(name)}", 1
    # A fix tends to use a variable that the bug neglected, in place of one that it overused.
    for sign, surplus in (("+", new.reads - old.reads), ("-", old.reads - new.reads)):
        if uses := [old.reads[name] for name in surplus]:
            yield f"{sign}read's earlier uses", sum(uses) / len(uses)
    for sign, version, _ in edit.sides:
        for node in version.own:
            if node.type == "assignment_expression" and len(node.children) == 3:
                target, value = node.children[0], bare(node.children[2])
                source = (
                    "itself"
                    if value.hash == target.hash
                    else "constant"
                    if value.type in CONSTANTS
                    else "value"
                )
                yield f"{sign}assigns {source}", 1
