"""Places where code singles out particular values of its input, and what it answers for them."""

from collections.abc import Container, Iterator
from itertools import islice, permutations
from typing import NamedTuple

from realfix.findings.analysis.conditions import enclosing_conditions
from realfix.findings.analysis.scope import Scope
from realfix.findings.analysis.syntax import above, arguments, ends_in_jump, find, label, own
from realfix.findings.analysis.terms import FALSE, TRUE, Term, negated
from realfix_model.java.tree import Node

_WHOLE_TESTS = ("equalsIgnoreCase", "contentEquals", "isEqual")
_PART_TESTS = ("startsWith", "endsWith", "contains", "matches", "containsKey", "containsAll")
_LOOKUPS = ("get", "getOrDefault", "containsKey", "contains", "indexOf")
_MOST_ALTERNATIVES = 64
_MOST_OUTER_CONDITIONS = 8


class Pin(NamedTuple):
    """`subject`, which comes from the input, is held against the literals in `value`."""

    subject: Term
    value: Term
    partly: bool = False  # a prefix or the like


class Case(NamedTuple):
    node: Node
    pins: tuple[Pin, ...]  # all must hold
    answers: frozenset[Term]
    group: Node  # the `if`, `switch` or table that has this case among others


def cases_of(scope: Scope, known: Container[int] = (), root: Node | None = None) -> Iterator[Case]:
    """Leaves out code whose hash is `known`."""
    for node in (root or scope.tree).walk():
        if node.hash in known:
            continue
        if node.type == "enhanced_for_statement" and not root:
            yield from _row_cases(scope, node)
        elif node.type in ("if_statement", "ternary_expression"):
            yield from _branch_cases(scope, node)
        elif node.type == "switch_expression":
            yield from _switch_cases(scope, node)
        elif node.type == "return_statement" and node.children:
            yield from _result_cases(scope, node)
        elif node.type == "method_invocation" and label(node, "name") in _LOOKUPS and arguments(node):
            yield from _table_cases(scope, node)
        elif node.type == "method_invocation" and label(node, "name") == "replace":
            texts = [term for term in map(scope.term, arguments(node)) if term.kind == "string"]
            if len(texts) == 2:
                pin = Pin(scope.term(node.child("object")), texts[0], partly=True)
                yield Case(node, (pin,), frozenset(texts[1:]), node)


def _row_cases(scope: Scope, loop: Node) -> Iterator[Case]:
    """A loop that searches a table which the code spells out."""
    table = scope.term(loop.child("value"))
    for row in table.parts[:_MOST_ALTERNATIVES] if table.kind == "list" and table.is_data else ():
        yield from cases_of(scope.given({label(loop, "name"): row}), root=loop.child("body"))


def _result_cases(scope: Scope, result: Node) -> Iterator[Case]:
    """`return valid || text.equals("x")` answers `true` for `"x"`."""
    term = scope.term(result.children[0])
    if term.is_op("||", "&&"):
        yield from _alternatives(result, term, [], frozenset([TRUE]))
    if term.is_op("&&"):
        yield from _alternatives(result, negated(term), [], frozenset([FALSE]))


def _branch_cases(scope: Scope, branch: Node) -> Iterator[Case]:
    condition = scope.term(branch.child("condition"))
    sides = [(condition, branch.child("consequence")), (negated(condition), branch.child("alternative"))]
    for term, taken in sides:
        if any(_pins(option) for option in term.split("||")[:_MOST_ALTERNATIVES]):
            outer = _outer_pins(scope, branch)
            if not taken and ends_in_jump(branch.child("consequence")) and branch.parent:
                taken = next(iter(branch.parent.children[branch.position + 1 :]), None)
            yield from _alternatives(branch, term, outer, _answers(scope, taken))


def _outer_pins(scope: Scope, node: Node) -> list[Pin]:
    nearest = islice(enclosing_conditions(node, scope.term), _MOST_OUTER_CONDITIONS)
    return [pin for condition in nearest for pin in _pins(condition)]


def _alternatives(node: Node, term: Term, outer: list[Pin], answers: frozenset[Term]) -> Iterator[Case]:
    for option in term.split("||")[:_MOST_ALTERNATIVES]:
        pins = _pins(option)
        inner = [
            each
            for clause in option.split("&&")
            if clause.is_op("||")
            for each in clause.parts[:_MOST_ALTERNATIVES]
        ]
        for more in [found for each in inner if (found := _pins(each))] or [[]]:
            if pins or more:
                yield Case(node, (*outer, *pins, *more), answers, node)


def _switch_cases(scope: Scope, switch: Node) -> Iterator[Case]:
    subject = scope.term(switch.child("condition"))
    outer = _outer_pins(scope, switch)
    for arm in switch.children[-1].children:
        for labels in (part for part in arm.children if part.type == "switch_label"):
            for value in map(scope.term, labels.children):
                if value.kind in ("number", "string"):
                    answers = frozenset(
                        answer for step in arm.children[1:] for answer in _answers(scope, step)
                    )
                    yield Case(arm, (*outer, Pin(subject, value)), answers, switch)


def _table_cases(scope: Scope, lookup: Node) -> Iterator[Case]:
    key, holder = scope.term(arguments(lookup)[0]), lookup.child("object")
    if not holder or not key.variables:
        return
    table = scope.term(holder)
    entries: list[tuple[Term, ...]] = []
    if table.is_call("of") and table.parts[0].name in ("Map", "ImmutableMap"):
        entries = list(zip(table.parts[1::2], table.parts[2::2], strict=False))
    elif table.is_call("ofEntries"):
        entries = [entry.parts[1:] for entry in table.parts[1:]]
    elif label(lookup, "name") != "get" and (table.kind == "list" or table.is_call("of")):
        entries = [(part,) for part in table.parts if part.literals]
    elif table.kind in ("field", "new") and holder.type == "identifier":
        entries = list(_entries_put(scope, holder.label))
    branch = next((parent for parent, child in above(lookup) if child.field == "condition"), None)
    for given, *results in filter(None, entries[:_MOST_ALTERNATIVES]):
        if given.is_data and given.literals:
            answers = frozenset(part for result in results for part in result.walk() if part.is_constant)
            otherwise = _answers(scope, branch.child("consequence")) if branch else frozenset([TRUE])
            yield Case(lookup, (Pin(key, given),), answers or otherwise, lookup)


def _entries_put(scope: Scope, name: str) -> Iterator[tuple[Term, ...]]:
    for member in scope.unit.file.members:
        fills = member.kind != "method" or member is scope.member
        if fills and (f"{name}.put(" in member.text or (member.name == name and "put(" in member.text)):
            filler = scope.beside(member)
            for call in find(filler.tree, "method_invocation"):
                if label(call, "name") == "put" and label(call, "object") in (name, ""):
                    yield tuple(map(filler.term, arguments(call)))


def _answers(scope: Scope, taken: Node | None) -> frozenset[Term]:
    if not taken:
        return frozenset()
    kinds = ("return_statement", "yield_statement", "expression_statement")
    values = [step.children[0] for step in own(taken, *kinds) if step.children] if taken.height < 12 else []
    values = [value.children[-1] if value.type == "assignment_expression" else value for value in values] or [
        taken
    ]
    terms = [scope.term(value) for value in values]
    return frozenset(part for term in terms for part in ([term] if term.is_constant else term.literals))


def _pins(conjunction: Term) -> list[Pin]:
    clauses = conjunction.split("&&")[:_MOST_ALTERNATIVES]
    pins = [pin for clause in clauses if (pin := _pin(clause))]
    bounds = [
        clause
        for clause in clauses
        if clause.is_op("<", "<=", ">", ">=") and clause.parts[1].kind == "number"
    ]
    for low in bounds:
        for high in bounds:
            if low.name[0] == ">" and high.name[0] == "<" and low.parts[0] == high.parts[0]:
                pins += _narrow_range(low, high)
    return pins


def _narrow_range(low: Term, high: Term) -> list[Pin]:
    """`x > 198 && x < 200` is another way to write `x == 199`."""
    first, last = low.parts[1].name, high.parts[1].name
    if 0 <= last - first <= max(2, abs(last) / 100) and not low.parts[0].is_op("%", "&"):
        return [Pin(low.parts[0], Term("op", "between", (low.parts[1], high.parts[1])))]
    return []


def _pin(clause: Term) -> Pin | None:
    sides = clause.parts
    if clause.is_op("<", "<=") and sides[0].is_call("abs") and sides[0].parts[-1].is_op("-"):
        is_close = sides[1].kind == "number" and sides[1].name <= 1
        return _either_way(sides[0].parts[-1].parts) if is_close else None
    if clause.is_op("==") and sides[0].is_call("compare", "compareTo") and sides[1].name == 0:
        return _either_way(sides[0].parts[-2:])
    if clause.is_op("==", "equals") or clause.is_call(*_WHOLE_TESTS):
        return _either_way(sides)
    if clause.is_call(*_PART_TESTS) and (sides[0].kind == "string" or not sides[0].is_data):
        return _either_way(sides, partly=True)
    return None


def _either_way(sides: tuple[Term, ...], partly: bool = False) -> Pin | None:
    for subject, value in permutations(sides) if len(sides) == 2 else ():
        if value.is_data and value.literals and subject.variables and not subject.is_op("%", "&"):
            return Pin(subject, value, partly)
    return None
