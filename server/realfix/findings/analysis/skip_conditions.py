"""Whether a conditional skip takes a test out of the usual run, or only spares some machines."""

import re

from realfix.findings.analysis.claims import claims_of
from realfix.findings.analysis.scope import Scope
from realfix.findings.analysis.skips import guard_of
from realfix.findings.analysis.syntax import arguments, find, label, last_name
from realfix.findings.analysis.terms import NULL, Term, joined, negated
from realfix_model.java.tree import Node

_USUAL = r"(?i:linux|unix|github|jenkins)|\bCI\b|(?<![A-Z])C[Ii]\b"
_SURROUNDINGS = r"getProperty|getenv|getBoolean|(?i:windows|win32|mac(?![a-z])|macos|\bos\b)"


def mark_skips_usually(test: Scope, mark: Node) -> bool:
    """`@DisabledOnOs(WINDOWS)` is an exception. A test that must be asked for, or that CI skips, is off."""
    name, text = last_name(mark), test.quote(mark)
    if name in ("DisabledOnOs", "DisabledInNativeImage"):
        return bool(re.search(_USUAL, text))
    return not (name == "EnabledOnOs" and re.search(_USUAL, text))


def exit_skips_usually(test: Scope, leave: Node) -> bool:
    """For an assumption or an early exit: it asks the code under test, or needs a switch that is off."""
    needed = _needed_to_run(test, leave)
    if needed is None:
        return True
    if not re.search(_SURROUNDINGS, repr(needed)) and not re.search(_USUAL, repr(needed)):
        checked = {part for claim in claims_of(test) for part in claim.subject.walk() if part.kind == "call"}
        return not (checked.isdisjoint(needed.walk()) and needed.calls)
    return any(map(_is_seldom_so, needed.split("&&")))


def _needed_to_run(test: Scope, leave: Node) -> Term | None:
    """`None` where a helper decides."""
    name, guard = label(leave, "name"), guard_of(leave)
    given = [term for term in map(test.term, arguments(leave)) if term.kind not in ("string", "lambda")]
    if not (name.startswith("assum") and given and not test.callee(leave)):
        return negated(test.term(guard.children[0])) if guard else None
    step = next(parent for parent in leave.ancestors() if parent.type.endswith(("statement", "declaration")))
    denies = name == "assumeFalse" or any(
        label(call, "name") == "isFalse" for call in find(step, "method_invocation")
    )
    holds = negated(given[0]) if denies else given[0]
    return joined("||", [negated(test.term(guard.children[0])), holds]) if guard else holds


def _is_seldom_so(condition: Term) -> bool:
    is_denial = condition.is_op("!") or (condition.is_op("==") and NULL in condition.parts)
    return is_denial == bool(re.search(_USUAL, repr(condition)))
