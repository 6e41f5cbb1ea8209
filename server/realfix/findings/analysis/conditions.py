"""Whether a condition can hold, and what is known where it stands."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from realfix.findings.analysis.evaluation import Evaluator
from realfix.findings.analysis.literals import INT_MAX, LONG_MAX
from realfix.findings.analysis.syntax import above, ends_in_jump
from realfix.findings.analysis.terms import COMPARISONS, FALSE, NULL, Term, negated
from realfix_model.java.tree import Node

_MOST_CLAUSES = 48
_GUARDS_SEARCHED = 16
_WHOLE = {"int": (-INT_MAX - 1, INT_MAX), "long": (-LONG_MAX - 1, LONG_MAX), "short": (-32768, 32767)}
_RESULTS = {"size": (0, LONG_MAX), "indexOf": (-1, INT_MAX), "abs": (0, math.inf), "random": (0, 1),
            "currentTimeMillis": (1, LONG_MAX)}  # fmt: skip
_ONLY_READS = (
    r"(?:is|has|get(?!Int|Long|Short|Char|Byte|And|Next))[A-Z]\w*|size|abs|contains\w*|(?:starts|ends)With|charAt"
    r"|indexOf|signum|compareTo|random|currentTimeMillis"
)


def truth(condition: Term, facts: Sequence[Term] = ()) -> bool | None:
    """The condition's one value where the facts hold, if it has only one."""
    can_hold, can_fail = (_is_possible([*facts, term]) for term in (condition, negated(condition)))
    return None if can_hold == can_fail else can_hold


def enclosing_conditions(node: Node, evaluate: Evaluator) -> Iterator[Term]:
    """The conditions of the branches that the node is in, innermost first."""
    for parent, child in above(node):
        if child.field in ("consequence", "alternative"):
            condition = evaluate(parent.child("condition"))
            yield condition if child.field == "consequence" else negated(condition)


def passed_guards(node: Node, evaluate: Evaluator) -> Iterator[Term]:
    """What must be so, since an earlier `if` would otherwise have left the block."""
    for parent, child in above(node):
        if parent.type in ("block", "constructor_body"):
            for guard in parent.children[max(0, child.position - _GUARDS_SEARCHED) : child.position]:
                if guard.type == "if_statement" and ends_in_jump(guard.child("consequence")):
                    yield negated(evaluate(guard.child("condition")))


def _is_possible(terms: list[Term]) -> bool:
    clauses = [clause for term in terms for clause in term.split("&&")]
    if FALSE in clauses:
        return False
    if len(clauses) > _MOST_CLAUSES:
        return True
    atoms = [clause for clause in clauses if not clause.is_op("||") and _is_repeatable(clause)]
    return _agree(atoms) and all(
        len(clause.parts) > _MOST_CLAUSES or any(_is_possible([*atoms, option]) for option in clause.parts)
        for clause in clauses
        if clause.is_op("||")
    )


def _is_repeatable(term: Term) -> bool:
    return not any(
        part.kind == "opaque" or (part.kind == "call" and not re.fullmatch(_ONLY_READS, part.name))
        for part in term.walk()
    )


def _agree(atoms: list[Term]) -> bool:
    stated = set(atoms)
    bounds: dict[Term, list[Term]] = {}
    orders: dict[frozenset[Term], set[int]] = {}
    for atom in atoms:
        if negated(atom) in stated:
            return False
        if atom.is_op("!") and atom.parts[0].is_op("equals") and len(set(atom.parts[0].parts)) == 1:
            return False
        if not atom.is_op(*COMPARISONS):
            continue
        left, right = atom.parts
        if right.kind == "number":
            bounds.setdefault(left, []).append(atom)
        elif right == NULL and atom.name == "==" and (left.kind in ("new", "string") or left.name == "this"):
            return False
        else:
            # `x != x` is how floating point asks for NaN.
            is_exact = left.is_call("size") or left.type not in ("", "double", "float")
            same = left == right and (is_exact or atom.name in ("<", ">"))
            allowed = orders.setdefault(frozenset(atom.parts), {0} if same else {-1, 0, 1})
            direction = 1 if left.key <= right.key else -1
            allowed &= {order for order in allowed if COMPARISONS[atom.name](order * direction, 0)}
            if not allowed:
                return False
    return all(_has_solution(subject, limits) for subject, limits in bounds.items())


def _has_solution(subject: Term, limits: list[Term]) -> bool:
    low, high = _WHOLE.get(subject.type, (-math.inf, math.inf))
    whole = subject.type in _WHOLE or subject.is_call("size", "indexOf")
    if subject.is_call(*_RESULTS):
        low, high = _RESULTS[subject.name]
    if subject.is_call("size") and subject.parts[0].type.endswith(("array", "String", "List", "Map", "Set")):
        high = INT_MAX
    # If any number satisfies the limits, one at or next to a limit does.
    marks = sorted({low, high, *(limit.parts[1].name for limit in limits)})
    finite = [mark for mark in marks if math.isfinite(mark)]
    samples = [math.floor(mark) + step for mark in finite for step in (-1, 0, 1)]
    between = [] if whole else marks + [(a + b) / 2 for a, b in pairwise(finite)]
    return any(
        low <= sample <= high
        and all(COMPARISONS[limit.name](sample, limit.parts[1].name) for limit in limits)
        for sample in (*samples, *between)
    )
