"""Gives locals names that say nothing, and the same one in both versions."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from realfix_model.java.canonical.draft import Draft
from realfix_model.java.semantics.scope import Local
from realfix_model.java.syntax import below

# Private-use characters: no Java name holds one, and none is a word or is like another.
_FIRST_NAME = 0xF0000
_MOST_COMPARISONS = 2_500
_LEAST_LIKENESS = 0.25


def name_exactly(draft: Draft) -> None:
    """By first appearance. A name that matters stays, marked off from a field's."""
    for number, local in enumerate(_in_order(draft)):
        _rename(local, chr(_FIRST_NAME + number) if local.is_renamable else f"#{local.name.label}")


def hide_names(draft: Draft) -> None:
    for local in draft.scope.locals:
        _rename(local, chr(_FIRST_NAME))


def name_alike(old: Draft | None, new: Draft | None) -> None:
    """Locals are paired by what they do, so a new one shifts no other. It takes hashes with names hidden."""
    olds, news = (_in_order(draft) if draft else [] for draft in (old, new))
    partner = _paired(olds, news)
    numbers = {local: number for number, local in enumerate(olds + news, 1)}
    for local in numbers:
        _rename(local, chr(_FIRST_NAME + numbers[partner.get(local, local)]))


def _in_order(draft: Draft) -> list[Local]:
    local_of = draft.scope.local_of
    return list(dict.fromkeys(local_of[node] for node in below(draft.root) if node in local_of))


def _rename(local: Local, name: str) -> None:
    for node in (local.name, *local.uses):
        node.label = name


def _paired(olds: list[Local], news: list[Local]) -> dict[Local, Local]:
    """From a new local to its old one."""
    partner = {}
    parameters = [[local for local in side if _is_input(local)] for side in (olds, news)]
    if len(parameters[0]) == len(parameters[1]):
        partner = dict(zip(parameters[1], parameters[0], strict=True))
    traits = {local: Counter(_traits(local)) for local in olds + news}
    twins = defaultdict(list)
    for local in reversed(_unpaired(olds, partner.values())):
        twins[frozenset(traits[local].items())].append(local)
    for local in _unpaired(news, partner):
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
    type = local.declaration.child("type")
    yield from [type.hash if type else local.declaration.type] * 2
    yield from [(local.name.parent or local.name).hash] * 2
    for use in local.uses:
        if parent := use.parent:
            yield parent.type, use.position
            yield parent.hash, use.position
            yield (parent.parent or parent).hash, parent.position, use.position
