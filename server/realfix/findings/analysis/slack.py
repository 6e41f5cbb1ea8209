"""Looser assertions that still pin the values down, as those that mend a brittle test do."""

import re

from realfix.findings.analysis.claims import Claim
from realfix.findings.analysis.terms import Term

_SLIGHT = 0.1


def gives_up_little(old: Claim, new: Claim, gained: list[Claim]) -> bool:
    """Whether all that goes is the order, the layout of a text, or a little of a bound's margin."""
    was, now = old.expected, new.expected
    if old.says.relation[0] in "<>" and was.kind == now.kind == "number":
        return bool(abs(now.name - was.name) <= _SLIGHT * abs(was.name))
    if new.says.relation == "permutes":
        return True
    pieces = [claim.expected for claim in gained if claim.subject == old.subject]
    is_text = was.kind == "string" and new.says.relation in ("contains", "startsWith", "endsWith")
    return (
        is_text
        and set() < _words(was) <= {word for piece in pieces for word in _words(piece)}
        and (len(pieces) > 1 or was.name != was.name.strip() == now.name)
    )


def _words(value: Term) -> set[str]:
    return {word for part in value.literals for word in re.findall(r"\w+", str(part.name))}
