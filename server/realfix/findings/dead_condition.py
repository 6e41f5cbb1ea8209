"""dead-condition: the change makes a condition constant, or code unreachable."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from realfix.findings.analysis.conditions import enclosing_conditions, passed_guards, truth
from realfix.findings.analysis.edits import Context, Edit, blatant
from realfix.findings.analysis.evaluation import is_fixed
from realfix.findings.analysis.memory import remembered
from realfix.findings.analysis.scope import Scope
from realfix.findings.analysis.syntax import (
    above,
    bare,
    ends_in_jump,
    find,
    is_logging,
    keywords,
    label,
    names_in,
    operands,
    own,
    statements,
    work_in,
)
from realfix.findings.analysis.terms import COMPARISONS, NULL, Term, binary
from realfix.report import Finding
from realfix_model.java.syntax import LOOPS
from realfix_model.java.tree import Node

RULE = "dead-condition"
_MOST_JUDGED = 50
_NEAREST_FACTS = 6
_DEBUGGING = r"(?i:debug|trace|verbose)"
_BRANCHES = ("if_statement", "ternary_expression", "while_statement", "for_statement")


class _Constant(NamedTuple):
    node: Node
    value: bool
    needs_facts: bool  # constant only because of the conditions that lead to it


def check(edit: Edit) -> Iterator[Finding]:
    scope = edit.after
    if not scope:
        return
    for constant in islice(_new_constants(edit, scope), _MOST_JUDGED):
        yield from _judge(edit, scope, constant)
    if edit.before and not edit.indirect:
        yield from _loops_cut_short(edit, scope)


def _new_constants(edit: Edit, scope: Scope) -> Iterator[_Constant]:
    known = None
    names = _touched_names(edit, scope)

    def may_differ(node: Node) -> bool:
        if not node.children:  # a lone name or literal may well occur in the old code too
            return not (node.parent and _is_junction(node.parent)) or may_differ(node.parent)
        return node.hash not in edit.old_code or bool(names_in(node) & names)

    for constant in _constants(scope, may_differ):
        if known is None:
            old = _constants(edit.before, lambda node: True) if edit.before else ()
            known = Counter((each.node.hash, each.value) for each in old)
        known[constant.node.hash, constant.value] -= 1
        if known[constant.node.hash, constant.value] < 0:
            yield constant


def _touched_names(edit: Edit, scope: Scope) -> set[str]:
    """What the change declares, assigns or asks about. Other old conditions are as they were."""
    names = _changed_names(edit.context)[edit.path] & names_in(scope.tree)
    if edit.before and not edit.indirect:
        names |= {node.label for node in edit.change.diff.deleted if node.type == "identifier"}
        added = (node for node in edit.change.diff.inserted if node.type == "if_statement")
        names |= {name for guard in added for name in names_in(guard.children[0])}
    for node in find(scope.tree, "variable_declarator", "assignment_expression"):
        if node.hash not in edit.old_code or (node.height < 20 and names_in(node) & names):
            names |= names_in(node.children[0])
    return names


@remembered
def _changed_names(context: Context) -> dict[str, set[str]]:
    """By path."""
    names = defaultdict(set)
    for edit in context.production:
        names[edit.path].add(edit.change.member.name)
    return names


def _constants(scope: Scope, is_wanted: Callable[[Node], bool]) -> Iterator[_Constant]:
    """The outermost conditions, and operands of `&&` and `||`, that have only one value."""
    candidates: set[Node] = set()
    found = None
    for node in scope.tree.walk():
        if found and found.holds(node):
            continue
        if node.type in _BRANCHES and (condition := node.child("condition")):
            if node.type not in LOOPS or bare(condition).type != "true":
                candidates.add(bare(condition))
        elif _is_junction(node) and not _continues_chain(node):
            candidates.update((node, *operands(node)))
        elif node.type == "binary_expression" and label(node, "operator") in COMPARISONS:
            candidates.add(node)
        if node in candidates and is_wanted(node) and (constant := _constant(scope, node)):
            found = node
            yield constant


def _is_junction(node: Node) -> bool:
    return node.type == "binary_expression" and label(node, "operator") in ("&&", "||")


def _continues_chain(node: Node) -> bool:
    return bool(node.parent and label(node.parent, "operator") == label(node, "operator"))


def _constant(scope: Scope, node: Node) -> _Constant | None:
    evaluate = scope.steady_term
    term = evaluate(node)
    if (value := truth(term)) is not None:
        return _Constant(node, value, False)
    loop = node.parent
    if loop and loop.type == "for_statement" and _never_starts(scope, loop, node):
        return _Constant(node, False, False)
    if not is_fixed(term):
        return None
    known = [
        fact
        for facts in (enclosing_conditions(node, evaluate), passed_guards(node, evaluate))
        for fact in islice(facts, _NEAREST_FACTS)
    ]
    facts = [
        fact
        for each in known
        for fact in each.split("&&")
        if is_fixed(fact) and fact.variables & term.variables
    ]
    value = truth(term, facts) if facts else None
    return None if value is None else _Constant(node, value, True)


def _never_starts(scope: Scope, loop: Node, condition: Node) -> bool:
    starts = [
        binary("==", Term("variable", label(counter, "name")), scope.steady_term(counter.child("value")))
        for counter in find(loop.child("init"), "variable_declarator")
    ]
    return truth(scope.steady_term(condition), starts) is False


def _judge(edit: Edit, scope: Scope, constant: _Constant) -> Iterator[Finding]:
    node, value = constant.node, constant.value
    owner = next((parent for parent, child in above(node) if child.field == "condition"), None)
    if _only_switches_logging(edit, scope, node, owner):
        return
    term = scope.steady_term(node)
    if constant.needs_facts and ((value and not _always_leaves(edit, owner)) or term.holds(NULL)):
        return  # a last `else if` that spells out its case, or one null check too many
    if constant.needs_facts and not value and _repeats_a_guard(owner):
        return
    named = _deciding_field(scope, node)
    if named and edit.indirect and _is_newly_final(edit, named):
        return
    if named and _is_established_switch(edit, named, node):
        return
    strands = bool(edit.before) and _touches_old_code(edit, owner or node.parent or node, node)
    if not strands and (named or constant.needs_facts or not edit.before):
        return
    whole = owner and bare(owner.child("condition") or node) is node
    effect = "so it decides nothing"
    if owner and whole:
        effect = "so the code that it guards never runs" if not value else "so the other path is never taken"
    is_spelled_out = any(find(node, "true", "false"))
    links = [named.link(f"{named.title} never changes")] if named and not is_spelled_out else []
    message = f"{scope.quote(node)} is always {str(value).lower()}, {effect}."
    has_two_ways = whole and owner and owner.child("alternative")
    is_option = links and has_two_ways and not (edit.indirect and any(own(owner, "throw_statement")))
    yield blatant(
        scope.finding(RULE, strands and not is_option, node, message, *links), is_spelled_out and not named
    )


def _only_switches_logging(edit: Edit, scope: Scope, node: Node, owner: Node | None) -> bool:
    if re.fullmatch(rf"`[\w.]*{_DEBUGGING}\w*`", scope.quote(node)):
        return True
    was = edit.change.diff.partner.get(node) if edit.before and not edit.indirect else None
    if all(re.search(_DEBUGGING, " ".join(names_in(each))) for each in (was, node)):
        return True
    return bool(
        owner
        and owner.type == "if_statement"
        and any(map(is_logging, find(owner, "expression_statement")))
        and not work_in(owner)
    )


def _is_newly_final(edit: Edit, field: Scope) -> bool:
    """Whether the change only declares constant a field that starts with the same value as before."""
    other = edit.context.edit_of.get(field.member)
    old = other and other.before and other.before.tree.child("declarator")
    return bool(old and old.hash == field.tree.children[-1].hash)


def _is_established_switch(edit: Edit, field: Scope, node: Node) -> bool:
    """Whether it only asks an option that the class went by already, or that a new class comes with."""
    if any(find(node, "true", "false")):
        return False
    old = edit.change.file.before
    was_asked = re.search(rf"\bif ?\(!?{re.escape(field.member.name)}\)", old.source.text)
    is_as_it_was = field.member not in edit.context.edit_of and "final" in keywords(field.member)
    return not old.members or bool(was_asked and is_as_it_was)


def _repeats_a_guard(branch: Node | None) -> bool:
    """Whether an earlier `if` does all that this one would, so that nothing is lost."""
    if not (branch and branch.parent and branch.type == "if_statement"):
        return False
    earlier = (step for step in branch.parent.children[: branch.position] if step.type == "if_statement")
    return any(step.children[1].hash == branch.children[1].hash for step in earlier)


def _always_leaves(edit: Edit, branch: Node | None) -> bool:
    """Whether it is a new `if` that jumps past the statements after it."""
    if not (branch and branch.parent and edit.before) or branch.hash in edit.old_code:
        return False
    rest = branch.parent.children[branch.position + 1 :] if branch.parent.type == "block" else []
    return ends_in_jump(branch.child("consequence")) and any(
        step.hash in edit.old_code and step.type != "throw_statement" for step in rest
    )


def _deciding_field(scope: Scope, node: Node) -> Scope | None:
    for name in find(node, "identifier"):
        field = None if scope.bindings.variable(name) else scope.field(name.label)
        if field and scope.steady_term(name).kind == "bool":
            return scope.beside(field)
    return None


def _touches_old_code(edit: Edit, owner: Node, node: Node) -> bool:
    """Whether the condition takes an old one's place, or stands in the way of code that was there."""
    if edit.indirect or owner in edit.change.diff.partner:
        return True
    steps = work_in(owner)
    is_mostly_new = 2 * sum(step.hash in edit.old_code for step in steps) < len(steps) > 2
    reached = [] if is_mostly_new else [inner for inner in owner.walk() if inner.height > 2]
    if owner.parent and any(
        own(owner, "return_statement", "continue_statement", "break_statement", "throw_statement")
    ):
        reached += owner.parent.children[owner.position + 1 :]
    return any(inner.hash in edit.old_code or inner in edit.change.diff.partner for inner in reached)


def _loops_cut_short(edit: Edit, scope: Scope) -> Iterator[Finding]:
    for loop in find(scope.tree, *LOOPS):
        steps = statements(loop.child("body"))
        if (
            len(steps) > 1
            and steps[-1].type == "break_statement"
            and not any(own(loop, "continue_statement"))
        ):
            partner = edit.change.diff.partner
            if loop in partner and not ends_in_jump(partner[loop].child("body")):
                yield scope.finding(
                    RULE, True, steps[-1], "This `break` always runs, so the loop ends after one round."
                )
