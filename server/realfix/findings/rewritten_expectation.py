"""rewritten-expectation: a test expects something else, with no change of behaviour to explain it."""

from collections.abc import Iterator

from realfix.findings.analysis.edits import Edit
from realfix.findings.analysis.losses import Comparison, Loss
from realfix.findings.analysis.reach import Cause, cause_of
from realfix.findings.analysis.strength import Verdict
from realfix.findings.analysis.terms import Term
from realfix.findings.analysis.wording import difference
from realfix.report import Finding

RULE = "rewritten-expectation"


def check(edit: Edit) -> Iterator[Finding]:
    before, test = edit.before, edit.after
    comparison = edit.once(Comparison)
    if not (before and test and comparison.was_test and comparison.is_test):
        return
    for loss in comparison.losses:
        if not loss.new:
            continue
        if _is_circular(loss):
            message = (
                f"{test.title} now takes the expected value from the code that it tests, so it cannot fail."
            )
            yield test.finding(RULE, True, loss.new.node, message)
        elif (
            _is_other_value(loss)
            and not comparison.is_rearranged
            and (cause := edit.once(cause_of)) is not Cause.LIKELY
        ):
            why = (
                "No code that it runs has changed"
                if cause is Cause.NONE
                else "No change to code that it runs was found"
            )
            message = f"In {test.title}, {difference(before, loss.old, test, loss.new)}. {why}."
            yield test.finding(RULE, cause is Cause.NONE, loss.new.node, message)


def _is_circular(loss: Loss) -> bool:
    assert loss.new
    old, new = loss.old.says, loss.new.says
    if not (old.expected.is_data and old.subject.kind == "call" and new.relation == "=="):
        return False
    return new.subject == new.expected or _call_of(new.subject) == _call_of(new.expected)


def _call_of(term: Term) -> object:
    """A call, whichever instance it is made on."""
    return (term.name, term.parts[1:]) if term.kind == "call" and term.parts[1:] else term


def _is_other_value(loss: Loss) -> bool:
    assert loss.new
    old, new = loss.old.says, loss.new.says
    adjusted = (
        old.relation == new.relation == "=="
        and new.expected.is_op("+", "-")
        and old.expected in new.expected.parts
    )
    return loss.verdict is Verdict.CONTRADICTS or adjusted
