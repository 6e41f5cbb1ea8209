"""How much the edit does in sum, and how much code it governs."""

from bisect import bisect_left
from collections import defaultdict
from difflib import SequenceMatcher
from itertools import islice
from os.path import commonprefix

from realfix_model.facts.edit import ENCLOSING_LEVELS, Edit, Facts, is_statement, share
from realfix_model.java.syntax import EXITS, WRITES
from realfix_model.java.tree import Node
from realfix_model.java.words import NUMBERS, sort_of

_NAMES = frozenset({"variable", "field", "call", "constant", "type"})
_LITERALS = frozenset({"number", "string", "character", "boolean", "null"})
_GAINS = {
    "exits": EXITS,
    "branches": ("if_statement", "ternary_expression", "&&", "||"),
    "calls": ("method_invocation",),
    "writes": WRITES,
}
_MOST_TOKENS_ALIGNED = 600
_MOST_PLACES = 20
_SIMPLE_STATEMENT_HEIGHT = 6
_SOON = 25


def extent_facts(edit: Edit) -> Facts:
    for name, types in _GAINS.items():
        yield f"net {name}", sum(edit.new.types[type] - edit.old.types[type] for type in types)
    old, new = (
        {node.hash for node in side.nodes if node.height <= _SIMPLE_STATEMENT_HEIGHT and is_statement(node)}
        for side in (edit.old, edit.new)
    )
    yield "lost statements", len(old - new)
    yield "new statements", len(new - old)
    yield "lost statements' share", share(len(old - new), len(old) + 1)
    for find in (_hunks, _word_balance, _new_leaves, _reach):
        yield from find(edit)


def _hunks(edit: Edit) -> Facts:
    old, new = ([leaf.label for leaf in side.leaves] for side in (edit.old, edit.new))
    for _ in ("start", "end"):
        same = len(commonprefix([old, new]))  # noqa: RUF071
        old, new = old[same:][::-1], new[same:][::-1]
    hunks = [(len(old), len(new))]
    if len(old) + len(new) <= _MOST_TOKENS_ALIGNED:
        steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
        hunks = [(step[2] - step[1], step[4] - step[3]) for step in steps if step[0] != "equal"]
    taken, put = (sum(hunk[side] for hunk in hunks) for side in (0, 1))
    yield "hunks", len(hunks)
    yield "-tokens", taken
    yield "+tokens", put
    yield "only inserts", not taken
    yield "only deletes", not put
    yield "one token", len(hunks) == 1 and max(taken, put) == 1


def _word_balance(edit: Edit) -> Facts:
    sorts = {}
    for sign, _, other in edit.sides:
        surplus = edit.surplus[sign]
        sorts[sign] = {sort for sort, _ in surplus}
        yield f"{sign}nothing", not surplus
        yield f"{sign}no name", not sorts[sign] & _NAMES
        yield f"{sign}names", sum(count for (sort, _), count in surplus.items() if sort in _NAMES)
        yield f"{sign}literals", sum(count for (sort, _), count in surplus.items() if sort in _LITERALS)
        yield f"{sign}unshared names", sum(word[0] in _NAMES and word not in other.words for word in surplus)
    for sign, opposite in (("+", "-"), ("-", "+")):
        swapped = sorts[opposite] & _NAMES and sorts[sign] & _LITERALS and not sorts[sign] & _NAMES
        yield f"{sign}literal for a name", bool(swapped)
    yield "same words", not sorts["+"] | sorts["-"]
    yield "same names", not (sorts["+"] | sorts["-"]) & _NAMES


def _new_leaves(edit: Edit) -> Facts:
    """An edit that belongs uses the variables of the code round it."""
    changed = {*edit.new.own, *edit.diff.updated}
    kept_at = defaultdict(list)
    variables = []
    for place, leaf in enumerate(edit.new.leaves):
        if leaf not in changed:
            kept_at[leaf.label].append(place)
        elif sort_of(leaf) in ("variable", "field"):
            variables.append((place, leaf.label))
        elif leaf.type in NUMBERS:
            yield (
                "magic numbers",
                leaf.label not in ("0", "1") and ("number", leaf.label) not in edit.old.words,
            )
            yield "widenings", leaf.label[-1] in "Lld"
        else:
            yield "widenings", leaf.label in ("long", "double")
    yield "variables", len({name for _, name in variables})
    distances, used_soon = [], 0
    for place, name in variables:
        if uses := kept_at.get(name):
            after = bisect_left(uses, place)
            distances.append(min(abs(use - place) for use in uses[max(0, after - 1) : after + 1]))
            used_soon += after < len(uses) and uses[after] - place < _SOON
    if distances:
        yield "nearest use", 10 / (1 + min(distances))
        yield "farthest use", max(distances) / 10
        yield "used soon after", used_soon / len(distances)


def _reach(edit: Edit) -> Facts:
    governed = skipped = statement_size = 0
    for place in [*edit.new.own_roots, *edit.diff.updated][:_MOST_PLACES]:
        for node in (place, *islice(place.ancestors(), ENCLOSING_LEVELS)):
            if node.field == "condition" and node.parent:
                governed = max(governed, node.parent.size - node.size)
            if is_statement(node):
                statement_size = max(statement_size, node.size)
                break
        if place.parent and is_statement(place) and _leaves_quietly(place):
            skipped = max(skipped, place.parent.index + place.parent.size - place.index - place.size)
    for name, nodes in (("governs", governed), ("skips", skipped)):
        yield name, nodes
        yield f"{name}, as a share", share(nodes, len(edit.new.nodes))
    yield "statement size", statement_size
    wrapped = (node for node in edit.diff.moved if node.parent not in edit.diff.partner)
    yield "wraps", sum(node.size for node in wrapped if is_statement(node) or node.type == "block")


def _leaves_quietly(statement: Node) -> bool:
    return any(node.type in EXITS and node.type != "throw_statement" for node in statement.walk())
