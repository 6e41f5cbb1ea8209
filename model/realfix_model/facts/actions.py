"""What was inserted, deleted, updated and moved, where, and how much of it."""

from difflib import SequenceMatcher
from itertools import islice

from realfix_model.facts.edit import ENCLOSING_LEVELS, Edit, Facts, is_statement, kind_of, share
from realfix_model.java.tree import Node
from realfix_model.java.words import sort_of

_MOST_PLACES = 50


def action_facts(edit: Edit) -> Facts:
    diff = edit.diff
    for sign, version, other in edit.sides:
        yield f"{sign}nodes", len(version.own)
        yield f"{sign}subtrees", len(version.own_roots)
        yield f"{sign}statements", sum(map(is_statement, version.own))
        yield f"{sign}share", share(len(version.own), len(version.nodes))
        for node in version.own_roots:
            yield f"{sign}subtree {kind_of(node)}", 1
            yield f"{sign}subtree in {_role(node)}", 1
        for name, count in (version.types - other.types).items():
            yield f"{sign}net {name}", count
        surplus = edit.surplus[sign]
        yield f"{sign}words", surplus.total()
        yield f"{sign}unshared words", sum(word not in other.words for word in surplus)
        for (sort, label), count in surplus.items():
            yield f"{sign}{sort}", count
            if (sort, label) not in other.words:
                yield f"{sign}unshared {sort}", 1
            if sort == "number":
                yield f"{sign}number {label if label in ('0', '1', '2') else 'other'}", count
    gained, lost = (surplus.total() for surplus in edit.surplus.values())
    yield "growth", gained - lost
    yield "gained share", share(gained + 0.5, gained + lost + 1)
    yield "updates", len(diff.updated)
    for node in diff.updated:
        yield from _update_facts(diff.partner[node], node)
    yield "moves", len(diff.moved)
    for node in diff.moved:
        kept_parent = diff.partner[node].parent in diff.partner
        how = "wrapped" if node.parent not in diff.partner else "moved" if kept_parent else "unwrapped"
        yield f"{how} {'statement' if is_statement(node) or node.type == 'block' else 'expression'}", 1
    yield from _place_facts(edit)


def _role(node: Node) -> str:
    return f"{node.parent.type}.{node.field or ''}" if node.parent else "nothing"


def _update_facts(old: Node, new: Node) -> Facts:
    sort = sort_of(new)
    yield f"update {sort}", 1
    if sort in ("operator", "primitive"):
        yield f"update {old.label} to {new.label}", 1
    elif sort != "other":
        likeness = SequenceMatcher(None, old.label[:60].lower(), new.label[:60].lower()).ratio()
        yield f"update {sort} {'alike' if likeness > 0.6 else 'unlike'}", 1


def _place_facts(edit: Edit) -> Facts:
    diff = edit.diff
    places = [*edit.new.own_roots, *diff.updated, *diff.moved]
    places += [diff.partner[node.parent] for node in edit.old.own_roots if node.parent]
    places = places[:_MOST_PLACES]
    statements = set()
    within: set[str] = set()
    depth = 0
    for place in places:
        chain = [place, *islice(place.ancestors(), ENCLOSING_LEVELS)]
        statements.add(next((node for node in chain if is_statement(node) or node.type == "block"), place))
        within.update(
            _role(node) for node in chain if node.parent and (is_statement(node.parent) or node is place)
        )
        within.update(
            node.type for node in chain if node.type in ("catch_clause", "formal_parameters", "switch_block")
        )
        depth = max(depth, sum(map(is_statement, chain)))
    yield "places", len(statements)
    yield "depth", depth
    yield from ((f"within {role}", 1) for role in within)
    if places:
        first, last = (pick(place.index for place in places) for pick in (min, max))
        yield "first place", first / len(edit.new.nodes)
        yield "spread", (last - first) / len(edit.new.nodes)
    if root := diff.changed_subtrees[1]:
        yield f"root {root.type}", 1
        yield "root size", root.size
