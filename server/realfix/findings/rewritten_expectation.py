"""rewritten-expectation: a test expects something else, with no change of behaviour to explain it."""

from collections.abc import Iterator

from realfix.findings.analysis.claims import Claim
from realfix.findings.analysis.edits import Edit, blatant
from realfix.findings.analysis.losses import Comparison, comparison_of
from realfix.findings.analysis.reach import Cause, cause_of
from realfix.findings.analysis.scope import Scope
from realfix.findings.analysis.strength import Verdict
from realfix.findings.analysis.suites import arrangement_of, is_self_contained
from realfix.findings.analysis.syntax import caught_types, find
from realfix.findings.analysis.terms import Term
from realfix.findings.analysis.wording import difference
from realfix.report import Finding

RULE = "rewritten-expectation"


def check(edit: Edit) -> Iterator[Finding]:
    before, test = edit.before, edit.after
    comparison = comparison_of(edit)
    if not (before and test and comparison.was_test and comparison.is_test):
        return
    rewritten: dict[Claim, str] = {}
    for old, new, verdict in comparison.losses:
        if new and _is_circular(old, new):
            message = f"{test.title} now takes the expected value from the code that it tests."
            yield blatant(test.finding(RULE, True, new.node, message))
        elif (
            new
            and (verdict is Verdict.CONTRADICTS or _is_adjusted(old, new))
            and not comparison.is_rearranged
        ):
            rewritten[new] = f"In {test.title}, {difference(before, old, test, new)}."
    for new, message in _outcome_changes(before, test, comparison):
        rewritten.setdefault(new, message)
    if rewritten and (cause := cause_of(edit)) is not Cause.LIKELY:
        why = (
            "No code that it runs has changed."
            if cause is Cause.NONE
            else "No change was found that explains it."
        )
        asked, places = {claim.subject for claim in comparison.old}, {claim.node for claim in rewritten}
        # Assertions that are added, or ask something else, may have effects that explain the later ones.
        asks_the_same = len(comparison.new) <= len(comparison.old) + 1 and all(
            claim.node in places or claim.subject in asked for claim in comparison.unmatched
        )
        strong = cause is Cause.NONE and is_self_contained(test) and asks_the_same
        for new, message in rewritten.items():
            yield edit.at_the_change(test.finding(RULE, strong, new.node, f"{message} {why}"))


def _is_circular(old: Claim, new: Claim) -> bool:
    is_equality = old.says.relation == new.says.relation == "=="
    if not (old.expected.is_data and new.subject.kind == "call" and is_equality):
        return False
    return new.is_vacuous or (bool(new.subject.parts[1:]) and _call_of(new.subject) == _call_of(new.expected))


def _call_of(term: Term) -> object:
    """A call, whichever instance it is made on."""
    return term.kind, term.name, term.parts[1:]


def _is_adjusted(old: Claim, new: Claim) -> bool:
    return new.expected.is_op("+", "-") and old.expected in new.expected.parts and old.says.relation == "=="


def _outcome_changes(before: Scope, test: Scope, comparison: Comparison) -> Iterator[tuple[Claim, str]]:
    """A call that had to succeed and now must throw, or the other way round."""
    if not comparison.gained:
        return
    threw = {claim.subject for claim in comparison.old if claim.says.relation == "throws"}
    throws = {claim.subject for claim in comparison.new if claim.says.relation == "throws"}
    terms = [*arrangement_of(before), *(claim.subject for claim in comparison.old)]
    succeeded = {part for term in terms for part in term.walk()} - threw
    for new in comparison.gained:
        if new.says.relation == "throws":
            # Doing a thing once more, to see the second time refused, is a new check.
            is_repeat = list(arrangement_of(test)).count(new.subject) > terms.count(new.subject)
            wraps_claim = new.subject.kind == "call" and any(
                old.subject in new.subject.parts for old in comparison.old
            )
            if (
                (new.subject in succeeded or wraps_claim)
                and not threw
                and not is_repeat
                and not any(
                    new.expected.name in caught_types(old) for old in find(before.body, "catch_clause")
                )
                and (comparison.losses or not comparison.old)
            ):
                yield new, f"{test.title} now expects a call to throw that had to succeed."
        elif (
            not throws
            and threw & set(new.subject.walk())
            and not any(part.kind == "lambda" for part in new.subject.walk())
        ):
            yield new, f"{test.title} now expects a result from a call that had to throw."
