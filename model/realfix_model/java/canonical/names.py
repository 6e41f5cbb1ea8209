"""Gives locals names that say nothing, and the same one in both versions."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from realfix_model.java.canonical.draft import Draft
from realfix_model.java.canonical.editing import finished
from realfix_model.java.semantics.scope import Local
from realfix_model.java.syntax import below, in_order
from realfix_model.java.tree import Node

# Private-use characters: no Java name holds one, and none is a word or is like another.
_FIRST_NAME = 0xF0000
_MOST_COMPARISONS = 2_500
_LEAST_LIKENESS = 0.25


def named_exactly(draft: Draft) -> Node:
    """By first appearance. A name that matters stays, marked off from a field's."""
    nodes = in_order(draft.root)
    for number, local in enumerate(_locals_among(nodes, draft)):
        _rename(local, chr(_FIRST_NAME + number) if local.is_renamable else f"#{local.name.label}")
    return finished(nodes)


def named_alike(old: Draft | None, new: Draft | None) -> list[Node | None]:
    """Locals are paired by what they do, so that a new one shifts no other."""
    trees = [in_order(draft.root) if draft else [] for draft in (old, new)]
    olds, news = (
        _locals_among(nodes, draft) if draft else [] for nodes, draft in zip(trees, (old, new), strict=True)
    )
    for local in olds + news:
        _rename(local, "")
    partner = _paired(olds, news)
    numbers = {local: number for number, local in enumerate(olds + news)}
    for local in numbers:
        _rename(local, chr(_FIRST_NAME + numbers[partner.get(local, local)]))
    return [finished(nodes) if nodes else None for nodes in trees]


def _locals_among(nodes: list[Node], draft: Draft) -> list[Local]:
    return list(dict.fromkeys(filter(None, map(draft.scope.local_of.get, nodes))))


def _rename(local: Local, name: str) -> None:
    for node in (local.name, *local.uses):
        node.label = name


def _paired(olds: list[Local], news: list[Local]) -> dict[Local, Local]:
    """From a new local to its old one."""
    partner = {}
    parameters = [[local for local in side if _is_input(local)] for side in (olds, news)]
    if len(parameters[0]) == len(parameters[1]):
        partner = dict(zip(parameters[1], parameters[0], strict=True))
    olds, news = _unpaired(olds, partner.values()), _unpaired(news, partner)
    if not (olds and news):
        return partner
    traits = {local: Counter(_traits(local)) for local in olds + news}
    twins = defaultdict(list)
    for local in reversed(olds):
        twins[frozenset(traits[local].items())].append(local)
    for local in news:
        if same := twins[frozenset(traits[local].items())]:
            partner[local] = same.pop()
    olds, news = _unpaired(olds, partner.values()), _unpaired(news, partner)
    if len(olds) * len(news) > _MOST_COMPARISONS:
        return partner | dict(zip(news, olds, strict=False))
    likeness = {
        (new, old): 2 * (traits[new] & traits[old]).total() / (traits[new].total() + traits[old].total())
        for new in news
        for old in olds
    }
    for new, old in sorted(likeness, key=likeness.__getitem__, reverse=True):
        if likeness[new, old] >= _LEAST_LIKENESS and new not in partner and old not in partner.values():
            partner[new] = old
    return partner


def _unpaired(locals: list[Local], paired: Iterable[Local]) -> list[Local]:
    taken = set(paired)
    return [local for local in locals if local not in taken]


def _is_input(local: Local) -> bool:
    return local.is_parameter and sum(1 for _ in local.declaration.ancestors()) == 2


def _traits(local: Local) -> Iterable[object]:
    """Its type, its declaration, and the code round each use."""
    type, holder = local.declaration.child("type"), local.name.parent or local.name
    value = holder.child("value")
    for part in (type, value):
        yield from [tuple(node.label for node in below(part)) if part else holder.type] * 2
    for use in local.uses:
        parent = use.parent or use
        yield parent.type, use.position
        yield (near := _glance(parent, use))
        yield near, _glance(parent.parent or parent, parent)


def _glance(parent: Node, child: Node) -> tuple[object, ...]:
    neighbours = parent.children[max(0, child.position - 2) : child.position + 3]
    return child.field, *(node.label or node.type for node in neighbours)
