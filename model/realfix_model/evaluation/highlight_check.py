"""Whether highlights mean something: a statement is cut from the source text, and the risk taken again."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from realfix_model.evaluation.metrics import table
from realfix_model.highlights import highlights
from realfix_model.java.members import JavaFile
from realfix_model.java.pairing import FilePair, MemberChange, changed_members
from realfix_model.model import Model
from realfix_model.records import Record

_PATCHES_A_FOLD = 80
_LONGEST_MEMBER = 40


class Deletion(NamedTuple):
    changed: bool
    highlighted: bool
    movement: float


def deletions(model: Model, records: Sequence[Record]) -> Iterator[Deletion]:
    changes = [record["changes"][0] for record in records if record["context"] == "member"]
    short = [change for change in changes if change["after"].count("\n") <= _LONGEST_MEMBER]
    for texts in random.Random(0).sample(short, min(len(short), _PATCHES_A_FOLD)):
        old, new = (["class C {", *texts[side].split("\n"), "}"] for side in ("before", "after"))
        if not (change := _change(old, new)):
            continue
        risk = model.patch_risk(model.embed([change.diff]))
        shown = {highlight.line for highlight in highlights(model, change) if highlight.side == "after"}
        for number, line in enumerate(new, 1):
            changed = number in change.changed_lines
            # Of twin lines, it is unclear which to take from the old text.
            if not line.rstrip().endswith(";") or not (changed or old.count(line) == new.count(line) == 1):
                continue
            rest = _change(
                [other for other in old if changed or other != line], new[: number - 1] + new[number:]
            )
            if rest:
                yield Deletion(
                    changed, number in shown, abs(model.patch_risk(model.embed([rest.diff])) - risk)
                )


def summary(found: Sequence[Deletion]) -> str:
    def cell(changed: bool, highlighted: bool) -> str:
        movements = [one.movement for one in found if one[:2] == (changed, highlighted)]
        return f"{np.mean(movements):.3f} ({len(movements):,})" if movements else "none"

    rows = [
        [name, cell(changed, True), cell(changed, False)]
        for name, changed in (("Changed", True), ("Kept", False))
    ]
    return table(
        "Mean movement of the risk when a statement is deleted", ["Statement", "Highlighted", "Other"], rows
    )


def _change(old: list[str], new: list[str]) -> MemberChange | None:
    pair = FilePair("", JavaFile("\n".join(old)), JavaFile("\n".join(new)))
    changes = changed_members([pair])
    return changes[0] if len(changes) == 1 and not (pair.before.broken or pair.after.broken) else None
