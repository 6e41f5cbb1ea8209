"""weakened-assertion: the change makes a test accept more than it did."""

from collections.abc import Iterator

from realfix.findings.analysis.claims import Claim, is_silent
from realfix.findings.analysis.edits import Edit
from realfix.findings.analysis.losses import Comparison, Loss
from realfix.findings.analysis.reach import Cause, cause_of, uses_removed_code
from realfix.findings.analysis.scope import Scope
from realfix.findings.analysis.strength import Verdict
from realfix.findings.analysis.syntax import above, called_names, catches_round, caught_types, names_in
from realfix.findings.analysis.wording import claimed, difference
from realfix.report import Finding, code
from realfix_model.java.tree import Node

RULE = "weakened-assertion"


def check(edit: Edit) -> Iterator[Finding]:
    before, test = edit.before, edit.after
    comparison = edit.once(Comparison)
    if not (before and test and comparison.was_test and comparison.is_test):
        return
    yield from _defused(edit, before, test, comparison)
    weaker = [loss for loss in comparison.losses if loss.verdict is Verdict.WEAKER]
    for loss in weaker:
        assert loss.new
        if not uses_removed_code(edit, names_in(loss.old.node)):
            message = (
                f"{test.title} accepts more than it did: {difference(before, loss.old, test, loss.new)}."
            )
            strong = edit.once(cause_of) is not Cause.LIKELY or not comparison.unmatched
            yield test.finding(RULE, strong, loss.new.node, message)
    if before.member.name == test.member.name or not any(claim.row for claim in comparison.new):
        yield from _removed(
            edit, before, test, [loss for loss in comparison.losses if _is_removal(loss, comparison)]
        )


def _is_removal(loss: Loss, comparison: Comparison) -> bool:
    # A row that leaves a table is a deleted case.
    row_left = loss.old.row and all(claim.row != loss.old.row for claim in comparison.new) and comparison.new
    return (
        not loss.verdict
        and not row_left
        and (not loss.new or (loss.new.is_vacuous and len(comparison.gained) and not _is_circular(loss.new)))
    )


def _is_circular(claim: Claim) -> bool:
    return claim.subject == claim.expected and not claim.subject.is_constant


def _removed(edit: Edit, before: Scope, test: Scope, losses: list[Loss]) -> Iterator[Finding]:
    comparison = edit.once(Comparison)
    losses = [
        loss
        for loss in losses
        if not uses_removed_code(edit, names_in(loss.old.node) | loss.old.subject.calls)
    ]
    if not losses or comparison.unmatched or _delegates(before, test):
        return
    cause = edit.once(cause_of)
    if (
        cause is Cause.LIKELY
        and any(not claim.is_vacuous for claim in comparison.new)
        and comparison.is_rearranged
    ):
        return
    first = losses[0].old
    more = f", nor {len(losses) - 1} more" if losses[1:] else ""
    message = f"{test.title} no longer checks {claimed(before, first)}{more}."
    strong = cause is not Cause.LIKELY or len(losses) == len(comparison.old)
    if vacuous := next((claim for claim in comparison.gained if claim.is_vacuous), None):
        yield test.finding(RULE, True, vacuous.node, f"{message} {test.quote(vacuous.node)} cannot fail.")
    else:
        yield edit.finding_at_gap(RULE, strong, first.node, message)


def _delegates(before: Scope, test: Scope) -> bool:
    """Whether the test begins to call a helper that is out of sight, which may do the asserting."""
    fresh = called_names(test.body) - called_names(before.body)
    return any(
        name.startswith(("assert", "check", "verify", "expect", "test", "run", "await", "should", "validate"))
        and name not in _KNOWN
        and not test.unit.named(name, "method")
        for name in fresh
    )


_KNOWN = (
    "assertThat",
    "assertTrue",
    "assertFalse",
    "assertNotNull",
    "assertEquals",
    "assertDoesNotThrow",
    "assertThatCode",
)


def _defused(edit: Edit, before: Scope, test: Scope, comparison: Comparison) -> Iterator[Finding]:
    """Assertions that are still there, but can no longer fail the test."""
    old = {claim.says: claim for claim in comparison.old}
    for claim in comparison.new:
        if not (was := old.get(claim.says)):
            continue
        if claim.muffled_by:
            message = f"This `catch` keeps {test.quote(claim.node)} from failing {test.title}."
            yield test.finding(RULE, True, claim.muffled_by, message)
            return
        if (
            (clause := _silent_catch(test, claim.node))
            and not _silent_catch(before, was.node)
            and claim.says.relation != "throws"
            and not any(other.says.relation == "throws" for other in comparison.gained)
        ):
            message = (
                f"{test.title} now passes when {code(' | '.join(sorted(caught_types(clause))))} is thrown."
            )
            yield test.finding(RULE, True, clause, message)
            return
    if (
        "assertAll()" in before.member.text
        and "assertAll" not in called_names(test.body)
        and "Soft" in test.member.text
        and not {"assertSoftly", "close"} & called_names(test.body)
        and "AutoCloseable" not in test.member.text
    ):
        yield edit.finding_at_gap(
            RULE, True, None, f"Without `assertAll()`, the soft assertions of {test.title} cannot fail."
        )


def _silent_catch(test: Scope, node: Node) -> Node | None:
    if any(parent.type in ("lambda_expression", "class_body") for parent, _ in above(node)):
        return None
    return next(
        (
            clause
            for clause in catches_round(node)
            if caught_types(clause) != {"InterruptedException"} and is_silent(test, clause)
        ),
        None,
    )
