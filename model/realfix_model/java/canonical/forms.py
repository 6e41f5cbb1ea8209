"""The two canonical forms: a loose one that the model reads, and an exact one that proves a refactoring."""

from collections.abc import Container, Iterator, Mapping

from realfix_model.java.canonical.choices import Orientation, Precedents, spread_conditionals
from realfix_model.java.canonical.draft import Draft
from realfix_model.java.canonical.expressions import lean_left, orient_flags, tidy_expressions
from realfix_model.java.canonical.names import named_alike, named_exactly
from realfix_model.java.canonical.statements import tidy_statements
from realfix_model.java.canonical.temporaries import Definition, inline_temporaries
from realfix_model.java.diff import TreeDiff
from realfix_model.java.semantics.static_types import NO_FIELDS, PRIMITIVE
from realfix_model.java.tree import Node


class _Version:
    """One side of a change, as far as it can be taken without the other."""

    def __init__(
        self, tree: Node, exact: bool, fields: Mapping[str, str] = NO_FIELDS, kept: Container[int] = ()
    ) -> None:
        self.tree = tree
        self.draft = Draft(tree, exact, fields)
        self.definitions: list[Definition] = []
        if self.draft.is_workable:
            tidy_statements(self.draft)
            self.definitions = inline_temporaries(self.draft, kept)

    def settle(self, precedents: Precedents) -> Precedents:
        if not self.draft.is_workable:
            return {}
        spread_conditionals(self.draft)
        tidy_expressions(self.draft)
        orient_flags(self.draft)
        precedents = Orientation(self.draft, precedents).apply()
        lean_left(self.draft)
        return precedents

    def roles(self) -> dict[int, tuple[tuple[str, ...], str, bool]]:
        """For each local's index: its value's words, its type if primitive, and whether it was inlined."""
        draft = self.draft
        return {
            local.name.index: (tuple(sorted(draft.words(value))), type if type in PRIMITIVE else "", inlined)
            for local, value, inlined in self.definitions
            for type in [draft.type_of(local.name)]
        }


def exact_form(tree: Node, fields: Mapping[str, str] = NO_FIELDS) -> Node:
    """Members with the same exact form do the same."""
    version = _Version(tree, True, fields)
    version.settle({})
    return named_exactly(version.draft)


def canonical_diff(before: Node | None, after: Node | None) -> TreeDiff:
    """The edit that is left once spelling is set aside. Each node keeps its place in the source."""
    old, new = (_Version(tree, False) if tree else None for tree in (before, after))
    if old and new:
        old, new = _with_edited_locals(old, new)
    precedents: Precedents = {}
    for version in filter(None, (old, new)):
        precedents = version.settle(precedents)
    return TreeDiff(*named_alike(*(version.draft if version else None for version in (old, new))))


def _with_edited_locals(*versions: _Version) -> Iterator[_Version]:
    """A temporary stays if the edit is to it: it gains a second use, say, or a wider type."""
    if not any(definition.inlined for version in versions for definition in version.definitions):
        yield from versions
        return
    roles = [version.roles() for version in versions]
    for version, mine, theirs in zip(versions, roles, roles[::-1], strict=True):
        own = set(mine.values()) - set(theirs.values())
        edited = {role[0] for role in set(theirs.values()) - set(mine.values())}
        kept = {index for index, role in mine.items() if role[2] and role in own and role[0] in edited}
        yield _Version(version.tree, False, kept=kept) if kept else version
