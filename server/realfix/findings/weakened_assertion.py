"""weakened-assertion: the change makes a test accept more than it did."""

import re
from collections.abc import Iterator

from realfix.findings.analysis.claims import Claim, claims_of, is_silent
from realfix.findings.analysis.edits import Edit, blatant
from realfix.findings.analysis.losses import Comparison, Loss, comparison_of
from realfix.findings.analysis.reach import Cause, cause_of, may_follow_code, uses_removed_code
from realfix.findings.analysis.scope import Scope
from realfix.findings.analysis.skips import guard_of
from realfix.findings.analysis.slack import gives_up_little
from realfix.findings.analysis.strength import Verdict
from realfix.findings.analysis.suites import is_self_contained
from realfix.findings.analysis.syntax import (
    above,
    called_names,
    catches_round,
    caught_types,
    find,
    label,
    names_in,
)
from realfix.findings.analysis.terms import NULL
from realfix.findings.analysis.wording import claimed, difference
from realfix.report import Finding, code
from realfix_model.java.tree import Node

RULE = "weakened-assertion"
_MAY_ASSERT = (
    r"assert(?!That|True|False|(?:Not)?(?:Null|Equals|Same)|ArrayEquals|DoesNotThrow|Throws|InstanceOf|All)"
    r"|check|verify(?!No).|expect|test|run|await|should|validate"
)


def check(edit: Edit) -> Iterator[Finding]:
    before, test = edit.before, edit.after
    comparison = comparison_of(edit)
    if not (before and test and comparison.was_test and comparison.is_test):
        return
    yield from [*_defused(before, test, comparison), *_unchecked_softly(edit, before, test)][:1]
    losses = [loss for loss in comparison.losses if not uses_removed_code(edit, names_in(loss.old.node))]
    if _delegates(before, test):
        return
    for loss in losses:
        if loss.new and loss.verdict is Verdict.WEAKER:
            message = (
                f"{test.title} accepts more than it did: {difference(before, loss.old, test, loss.new)}."
            )
            strong = is_self_contained(test) and not (
                _follows_the_code(edit, loss) or gives_up_little(loss.old, loss.new, comparison.gained)
            )
            yield edit.at_the_change(test.finding(RULE, strong, loss.new.node, message))
    # A case that leaves a table, or does not make it into one, is a deleted test.
    rows = {claim.row for claim in comparison.new}
    removed = [
        loss
        for loss in losses
        if _is_dropped(loss) and (loss.old.row in rows or not rows)
        if loss not in comparison.lost_dynamic_tests
    ]
    if removed and not comparison.unmatched:
        yield from _removed(edit, before, test, removed)


def _follows_the_code(edit: Edit, loss: Loss) -> bool:
    """Where code changes, an exact value gets another in its place. Other claims are honestly reworded."""
    if cause_of(edit) is Cause.NONE:
        return False
    is_exact = loss.old.says.relation in ("==", "permutes", "throws")
    return bool(comparison_of(edit).unmatched) or not is_exact or _follows_a_new_exception(edit, loss)


def _follows_a_new_exception(edit: Edit, loss: Loss) -> bool:
    """Whether the change's own code stops throwing the type that the test expected."""
    return loss.old.says.relation == "throws" and any(
        loss.old.expected.name in names_in(other.before.tree) - names_in(other.after.tree)
        for other in edit.context.production
        if other.before and other.after
    )


def _is_dropped(loss: Loss) -> bool:
    # Of two branches, only one ever ran, and a test may come to know which.
    is_one_of_two = any(
        parent.type == "if_statement" and parent.child("alternative") for parent, _ in above(loss.old.node)
    )
    return not (loss.verdict or is_one_of_two) and (
        not loss.new or loss.new.subject.is_constant or loss.new.says.relation == "either"
    )


def _delegates(before: Scope, test: Scope) -> bool:
    """Whether the test begins to call a helper that is out of sight, which may do the asserting."""
    fresh = called_names(test.body) - called_names(before.body)
    if test.member.name in fresh:
        return True  # its base class's version
    calls = (call for call in find(test.body, "method_invocation") if label(call, "name") in fresh)
    unread = {label(call, "name") for call in calls if not test.callee(call)}
    # Of overloads with as many parameters, names alone cannot tell which one runs.
    return any(
        test.unit.named(name, "method")[1:]
        or (re.match(_MAY_ASSERT, name) and not test.unit.named(name, "method"))
        for name in unread
    )


def _removed(edit: Edit, before: Scope, test: Scope, losses: list[Loss]) -> Iterator[Finding]:
    comparison = comparison_of(edit)
    checks_more = len(losses) < len(comparison.old) or "fail" in called_names(test.body) - called_names(
        before.body
    )
    follows_code = checks_more and may_follow_code(edit)
    if follows_code and comparison.is_rearranged:
        return
    if any(claim.is_vacuous and not claim.always_holds for claim in comparison.gained):
        return  # an assertion that always fails, as `fail` does, checks that it is not reached
    more = f", nor {len(losses) - 1} more" if losses[1:] else ""
    message = f"{test.title} no longer checks {claimed(before, losses[0].old)}{more}."
    # A helper that is given a constant may well check other things besides.
    written = (claim for claim in comparison.gained if _is_new(edit, before, claim))
    hollow = (claim.node for claim in written if claim.always_holds)
    if vacuous := next((node for node in hollow if _only_hollow(node, comparison)), None):
        yield blatant(test.finding(RULE, True, vacuous, f"{message} {test.quote(vacuous)} cannot fail."))
    else:
        # With its scenario, or for one of its own kind, it goes as a test is reworked.
        is_reworked = (checks_more and comparison.drops_steps) or _are_replaced(losses, comparison)
        strong = is_self_contained(test) and not (follows_code or is_reworked)
        yield edit.finding_at_gap(RULE, strong, losses[0].old.node, message)


def _is_new(edit: Edit, before: Scope, claim: Claim) -> bool:
    """One that stood there before, and could not fail then either, hides nothing."""
    return claim.node.hash not in edit.old_code or not any(
        old.node.hash == claim.node.hash and old.always_holds for old in claims_of(before)
    )


def _are_replaced(losses: list[Loss], comparison: Comparison) -> bool:
    """Whether claims that only asked if a value is there give way to as many new ones."""
    return len(comparison.gained) >= len(losses) and all(loss.old.expected == NULL for loss in losses)


def _only_hollow(node: Node, comparison: Comparison) -> bool:
    return all(claim.always_holds for claim in comparison.new if claim.node is node)


def _defused(before: Scope, test: Scope, comparison: Comparison) -> Iterator[Finding]:
    """Assertions that are still there, but need no longer hold for the test to pass."""
    old = {claim.says: claim for claim in comparison.old}
    was_muffled = {claim.says for claim in claims_of(before) if claim.muffled_by}
    expects_failure = any(claim.says.relation == "throws" for claim in comparison.new)
    for claim in comparison.new:
        if not (was := old.get(claim.says)):
            continue
        if claim.muffled_by and claim.says not in was_muffled:
            what = "`catch`" if claim.muffled_by.type == "catch_clause" else "call"
            message = f"This {what} keeps {test.quote(claim.node)} from failing {test.title}."
            yield blatant(test.finding(RULE, True, claim.muffled_by, message))
        clause = None if expects_failure or comparison.unmatched else _silent_catch(test, claim.node)
        if clause and not _silent_catch(before, was.node):
            types = code(" | ".join(sorted(caught_types(clause))))
            yield test.finding(
                RULE, is_self_contained(test), clause, f"{test.title} now passes when {types} is thrown."
            )
        guard = None if guard_of(was.node) else guard_of(claim.node)
        if guard and claim.subject.kind == "call" and test.term(guard.children[0]).holds(claim.subject):
            message = f"{test.quote(claim.node)} now runs only if its own subject passes this condition."
            yield test.finding(RULE, True, guard, message)


def _silent_catch(test: Scope, node: Node) -> Node | None:
    if any(parent.type in ("lambda_expression", "class_body") for parent, _ in above(node)):
        return None
    clauses = (clause for clause in catches_round(node) if caught_types(clause) != {"InterruptedException"})
    return next((clause for clause in clauses if is_silent(test, clause)), None)


def _unchecked_softly(edit: Edit, before: Scope, test: Scope) -> Iterator[Finding]:
    if _never_reports(test) and not _never_reports(before):
        message = f"Without `assertAll()`, the soft assertions of {test.title} cannot fail."
        yield edit.finding_at_gap(RULE, True, None, message)


def _never_reports(test: Scope) -> bool:
    is_soft = re.search(r"= new (?:SoftAssertions|SoftAssert)\(", test.member.text)
    return bool(is_soft) and "assertAll" not in called_names(test.body)
