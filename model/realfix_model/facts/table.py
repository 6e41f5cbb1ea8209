"""All of an edit's facts, and their places in a row of numbers."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from sys import intern

import numpy as np

from realfix_model.cache.runtime import Floats
from realfix_model.facts.actions import action_facts
from realfix_model.facts.conditions import condition_facts
from realfix_model.facts.echoes import echo_facts
from realfix_model.facts.edit import Edit
from realfix_model.facts.extent import extent_facts
from realfix_model.facts.flow import flow_facts
from realfix_model.facts.member import member_facts, word_facts

_KINDS = {
    "action": action_facts,
    "condition": condition_facts,
    "flow": flow_facts,
    "echo": echo_facts,
    "extent": extent_facts,
    "member": member_facts,
    "word": word_facts,
}


def facts_of(edit: Edit) -> dict[str, float]:
    facts: dict[str, float] = defaultdict(float)
    for kind, find in _KINDS.items():
        for name, value in find(edit):
            if value:
                facts[intern(f"{kind}: {name}")] += value
    return facts


class FactTable:
    def __init__(self, names: Sequence[str], absent: float = 0.0) -> None:
        self._absent = absent
        self._columns = {name: column for column, name in enumerate(names)}

    def rows(self, members: Sequence[Mapping[str, float]]) -> Floats:
        rows = np.full((len(members), len(self._columns)), self._absent, np.float32)
        for row, facts in zip(rows, members, strict=True):
            known = [name for name in facts if name in self._columns]
            row[[self._columns[name] for name in known]] = [facts[name] for name in known]
        return rows


def damped(rows: Floats) -> Floats:
    """Counts on a log scale, as the scorers take them, after any sum over members."""
    scaled: Floats = np.sign(rows) * np.log1p(np.abs(rows))
    return scaled
