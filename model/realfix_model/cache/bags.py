"""The three trees' paths in words, free of the trees themselves and of any vocabulary."""

from collections.abc import Sequence
from sys import intern
from typing import NamedTuple

from realfix_model.cache.manifest import Config
from realfix_model.cache.paths import Path, three_trees
from realfix_model.java.diff import TreeDiff
from realfix_model.java.tree import Node
from realfix_model.java.words import MAX_SUBTOKENS, sort_of, subtokens

_HOLE = "<hole>"
_HIDDEN_SORTS = frozenset({"variable", "field", "string", "constant", "type"})


class Bag(NamedTuple):
    """A tree's (leaf, path, leaf) triples, by column. Each text is sub-tokens or node types, with spaces.

    The texts are interned, so 50,000 patches share the few that are distinct.
    """

    firsts: Sequence[str]
    paths: Sequence[str]
    lasts: Sequence[str]


Bags = list[Bag]  # buggy, patched, context


def member_bags(diff: TreeDiff, config: Config) -> Bags:
    trees = three_trees(diff, config.paths_in_a_subtree, config.paths_in_the_context)
    return [bag_of(paths, diff, config) for paths in trees]


def bag_of(paths: list[Path], diff: TreeDiff, config: Config) -> Bag:
    def mark(node: Node) -> str:
        if not config.marks_edits or node not in diff.edited:
            return ""
        return "~" if node in diff.partner else "+"

    def leaf_words(leaf: Node) -> str:
        if leaf.children:
            return _HOLE
        if not config.marks_edits:
            return intern(" ".join(subtokens(leaf.label)))
        sort = sort_of(leaf)
        words = (sort,) if sort in _HIDDEN_SORTS else subtokens(leaf.label)
        return intern(" ".join((f"<{mark(leaf)}>", *words)[:MAX_SUBTOKENS]))

    def node_types(path: Path) -> str:
        types = [mark(node) + node.type for node in path.nodes]
        types[path.top] = f"^{types[path.top]}"
        for end in (0, -1):
            if path.nodes[end].children:
                types[end] = _HOLE
        return intern(" ".join(types))

    words = {leaf: leaf_words(leaf) for leaf in {path.nodes[end] for path in paths for end in (0, -1)}}
    firsts, lasts = (tuple(words[path.nodes[end]] for path in paths) for end in (0, -1))
    return Bag(firsts, tuple(map(node_types, paths)), lasts)
