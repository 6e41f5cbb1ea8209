"""Which changed members are only spelled another way."""

from collections import Counter, defaultdict

from realfix.members import ParsedChange
from realfix_model.java.members import Member
from realfix_model.java.pairing import FilePair, MemberChange
from realfix_model.java.syntax import names_in, parts
from realfix_model.java.tree import Node

_COUNTED = frozenset({"null_literal", "throw_statement", "array_access", "catch_clause"})


def refactorings(parsed: ParsedChange) -> set[MemberChange]:
    by_file: dict[FilePair, list[MemberChange]] = defaultdict(list)
    for change in parsed.members:
        by_file[change.file].append(change)
    return {
        change
        for file, changes in by_file.items()
        for change in _in_file(file, changes, parsed.is_test(file.path))
    }


def _in_file(file: FilePair, changes: list[MemberChange], is_test: bool) -> set[MemberChange]:
    """A member whose constants or test helpers may have changed is left to the rules."""
    suspects = [
        (change, change.before, change.after)
        for change in changes
        if change.before
        and change.after
        and change.before.source is file.before.source
        and change.before.owner == change.after.owner
        and _landmarks(change.before.tree) == _landmarks(change.after.tree)
    ]
    if not suspects:
        return set()
    from realfix_model.java.canonical.forms import exact_form

    fields = _field_types(file.after.members)
    same = {
        change
        for change, before, after in suspects
        if exact_form(before.tree, fields[after.owner]).hash
        == exact_form(after.tree, fields[after.owner]).hash
    }
    kinds = ("field", "method") if is_test else ("field",)
    if all(change in same for change in changes if change.member.kind in kinds):
        return same
    shared = {name for types in fields.values() for name in types}
    shared |= {member.name for side in file.sides for member in side.members if member.kind in kinds}
    return {change for change in same if names_in(change.member.tree) & shared <= {change.member.name}}


def _landmarks(tree: Node) -> Counter[str]:
    """What no respelling changes. Most edits do, which spares them the proof."""
    return Counter(
        node.label or node.type
        for node in tree.walk()
        if node.type in _COUNTED
        or node.type == "string_literal"
        or (node.field == "name" and node.parent and node.parent.type == "method_invocation")
    )


def _field_types(members: list[Member]) -> dict[str, dict[str, str]]:
    """By owner, then by name."""
    from realfix_model.java.semantics.static_types import declared_type

    types: dict[str, dict[str, str]] = defaultdict(dict)
    for member in members:
        if member.kind == "field" and not member.over_limit:
            for declarator in parts(member.tree, "declarator"):
                name = declarator.children[0]
                types[member.owner][name.label] = declared_type(member.tree, name)
    return types
