"""Whether one predicate accepts more than another."""

from enum import Enum

from realfix.findings.analysis.failures import is_broader
from realfix.findings.analysis.predicates import Predicate
from realfix.findings.analysis.syntax import words
from realfix.findings.analysis.terms import COMPARISONS, NULL, TRUE, Term, constant

_BOUNDS = ("<", "<=", ">", ">=")
_PARTIAL = ("contains", "startsWith", "endsWith")
_LOOSE = (
    "!=",
    "instanceof",
    "matches",
    "resembles",
    "permutes",
    "either",
    "!contains",
    "!throws",
    *_BOUNDS,
    *_PARTIAL,
)
# What is left of a value after one of these says less than the value did.
_SUMMARIES = words(
    "size toLowerCase toUpperCase trim strip round abs signum floor ceil substring isBlank "
    "getClass charAt replace replaceAll intValue keySet sorted count ignoringFields "
    "ignoringCollectionOrder ignoringCase comparingOnlyFields"
)


class Verdict(Enum):
    """How a new predicate stands to an old one."""

    IMPLIES = 1
    CONTRADICTS = 2
    WEAKER = 3


def verdict(old: Predicate, new: Predicate) -> Verdict | None:
    """`None` where they are about different things, or there is no telling."""
    if old == new:
        return Verdict.IMPLIES
    if old.relation == new.relation == "==" and (old.subject, old.expected) == (new.expected, new.subject):
        new = new._replace(subject=old.subject, expected=old.expected)
    wraps = is_part_of(old.subject, new.subject) or is_part_of(new.subject, old.subject)
    if old.subject == new.subject or (wraps and old.relation == new.relation == "throws"):
        return _of_same_subject(old, new)
    if is_part_of(old.subject, new.subject) and (
        new.relation in ("==", "permutes") or new.relation[0] == "?"
    ):
        return Verdict.IMPLIES if new.expected != NULL else None
    if old.expected == NULL and old.relation == "!=" and is_part_of(new.subject, old.subject):
        return Verdict.IMPLIES
    if new.subject.is_op("+", "-", "*") and old.subject in new.subject.parts and new[1:] == old[1:]:
        return Verdict.CONTRADICTS  # the result is bent to fit
    summary = (
        new.subject.is_call(*_SUMMARIES)
        or new.subject.is_op("(int)", "(long)", "/")
        or new.subject.kind == "new"
    )
    if summary and is_part_of(new.subject, old.subject) and old.relation in ("==", "permutes", "contains"):
        if new.subject.is_call("size") and (new.relation, new.expected) == ("==", constant(0)):
            return Verdict.CONTRADICTS if old.expected.literals else None  # "empty" is an exact value
        is_conversion = new.subject.kind in ("op", "new") and old.expected == new.expected
        return None if old.expected == NULL or is_conversion else Verdict.WEAKER
    return (
        Verdict.WEAKER
        if is_part_of(old.subject, new.subject) and new.relation in _LOOSE and old.relation == "=="
        else None
    )


def is_part_of(part: Term, whole: Term) -> bool:
    return part.size > whole.size and not whole.is_constant and part.holds(whole)


def _of_same_subject(old: Predicate, new: Predicate) -> Verdict | None:
    if old.relation == new.relation:
        return _of_same_relation(old, new)
    if new == old.negated() or {old.relation, new.relation} in ({"throws", "=="}, {"throws", "!throws"}):
        return Verdict.IMPLIES if old.relation == "!throws" and new.relation == "==" else Verdict.CONTRADICTS
    if old.relation == "!=" and old.expected == NULL:
        return Verdict.IMPLIES
    if (
        old.relation in _BOUNDS
        and new.relation in (*_BOUNDS, "==")
        and old.expected.kind == new.expected.kind == "number"
    ):
        return _of_bounds(old, new)
    if {old.relation, new.relation} == {"==", "permutes"} and _have_other_items(old.expected, new.expected):
        return Verdict.CONTRADICTS
    if new.relation == "==" and new.expected != NULL:
        return Verdict.IMPLIES
    if (
        old.expected.kind in ("call", "new")
        and set(old.expected.literals) == set(new.expected.literals) != set()
    ):
        return Verdict.IMPLIES  # `Set.of(1, 2)` in any order, or what an `Optional` contains
    if old.relation == "throws":
        return Verdict.CONTRADICTS if new.relation[0] != "?" else None
    if (old.relation == "==" and new.relation in _LOOSE) or (new.relation == "!=" and new.expected == NULL):
        return Verdict.WEAKER if old.expected != NULL else None
    return (
        Verdict.WEAKER
        if new.relation == "either" or (old.relation, new.relation) == ("permutes", "contains")
        else None
    )


def _have_other_items(was: Term, now: Term) -> bool:
    return was.kind == now.kind == "list" and are_other_values(was, now) and set(was.parts) != set(now.parts)


def _of_same_relation(old: Predicate, new: Predicate) -> Verdict | None:
    was, now = old.expected, new.expected
    if old.relation == "called":
        return _of_calls(old, new)
    if old.relation == "==":
        shift = abs(was.name - now.name) if was.kind == now.kind == "number" else None
        if new.tolerance > max(old.tolerance, 1e-6) and (was == now or shift is not None):
            return Verdict.WEAKER
        if was == now or (shift is not None and shift <= max(old.tolerance, new.tolerance)):
            return Verdict.IMPLIES
    elif was == now:
        return Verdict.IMPLIES
    if was.kind == "class" and old.relation in ("throws", "instanceof"):
        kinds = [kind.name for kind in now.walk() if kind.kind == "class"]
        if any(is_broader(kind, was.name) for kind in kinds) or (len(kinds) > 1 and was.name in kinds):
            return Verdict.WEAKER
        return Verdict.IMPLIES if not kinds or is_broader(was.name, kinds[0]) else Verdict.CONTRADICTS
    if old.relation in _BOUNDS and was.kind == now.kind == "number":
        return _of_bounds(old, new)
    if (
        old.relation in _PARTIAL
        and was.kind == now.kind == "string"
        and (was.name in now.name or now.name in was.name)
    ):
        return Verdict.IMPLIES if was.name in now.name else Verdict.WEAKER
    return (
        Verdict.CONTRADICTS
        if old.relation in ("==", "permutes", *_PARTIAL) and are_other_values(was, now)
        else None
    )


def _of_bounds(old: Predicate, new: Predicate) -> Verdict | None:
    within = COMPARISONS[old.relation](new.expected.name, old.expected.name)
    if new.relation == "==":
        return Verdict.IMPLIES if within else Verdict.CONTRADICTS
    if new.relation[0] != old.relation[0]:
        return None if within else Verdict.CONTRADICTS
    is_strict = len(new.relation) == 1
    return Verdict.IMPLIES if within or (is_strict and old.expected == new.expected) else Verdict.WEAKER


def _of_calls(old: Predicate, new: Predicate) -> Verdict | None:
    (least, most), (new_least, new_most) = old.times, new.times
    if new_most < least or new_least > most:
        return Verdict.CONTRADICTS
    if new_least < least or new_most > most:
        return Verdict.WEAKER
    if len(old.expected.parts) != len(new.expected.parts):
        return None
    pairs = [
        (was, now) for was, now in zip(old.expected.parts, new.expected.parts, strict=True) if was != now
    ]
    if most and any(_matches_anything(now) and not _matches_anything(was) for was, now in pairs):
        return Verdict.WEAKER
    return Verdict.CONTRADICTS if any(are_other_values(*pair) for pair in pairs) else Verdict.IMPLIES


def _matches_anything(argument: Term) -> bool:
    if argument.kind == "call" and argument.name.endswith("That"):
        return argument.parts[-1] == Term("lambda", "", (TRUE,))
    return argument.kind == "call" and argument.name.startswith(
        ("any", "isA", "nullable", "notNull", "isNotNull")
    )


def are_other_values(was: Term, now: Term) -> bool:
    """Whether both are written out, and in the same way, so that a difference is one of value."""
    if was == now or not (was.is_data and now.is_data):
        return False
    if NULL in (was, now):
        return True
    if was.kind == now.kind == "string":  # `%n` is the portable spelling of a line break
        return bool(was.name.replace("%n", "\n") != now.name.replace("%n", "\n"))
    if was.kind == now.kind == "name":
        return True
    old, new = (
        [part for part in term.walk() if part.is_constant or part.kind == "name"] for term in (was, now)
    )
    same_form = was.kind == now.kind and was.calls == now.calls
    return (
        same_form
        and old != new
        and (was.kind == "list" or [part.kind for part in old] == [part.kind for part in new])
    )
