"""What became of each thing that a test used to assert."""

from collections import Counter, defaultdict
from functools import cached_property
from typing import NamedTuple

from realfix.findings.analysis.claims import Claim, claims_of
from realfix.findings.analysis.edits import Context, Edit
from realfix.findings.analysis.memory import remembered
from realfix.findings.analysis.scope import Scope
from realfix.findings.analysis.strength import Verdict, is_part_of, verdict
from realfix.findings.analysis.suites import arrangement_of, calls_given, is_test_method
from realfix.findings.analysis.syntax import find, last_name
from realfix.findings.analysis.terms import NULL, TRUE, Term

_MOST_PAIRS = 40_000


class Loss(NamedTuple):
    """An old claim that the change does not uphold, with the new claim in its place, if there is one."""

    old: Claim
    new: Claim | None
    verdict: Verdict | None


class Comparison:
    def __init__(self, edit: Edit) -> None:
        self._edit = edit
        self.was_test = bool(edit.before and is_test_method(edit.before))
        self.is_test = bool(edit.after and is_test_method(edit.after))

    @cached_property
    def old(self) -> list[Claim]:
        claims = claims_of(self._edit.before) if self._edit.before and self.was_test else []
        return [claim for claim in claims if not (claim.is_vacuous or claim.muffled_by)]

    @cached_property
    def new(self) -> list[Claim]:
        return claims_of(self._edit.after) if self._edit.after else []

    @cached_property
    def gained(self) -> list[Claim]:
        return _without(self.new, self.old)

    @cached_property
    def losses(self) -> list[Loss]:
        lost = _without(self.old, self.new)
        if len(lost) * len(self.new) > _MOST_PAIRS:
            about: dict[Term, list[Claim]] = defaultdict(list)
            for claim in self.gained:
                about[claim.subject].append(claim)
            losses = [self._loss(claim, about[claim.subject][:8], []) for claim in lost]
        else:
            losses = [self._loss(claim, self.gained, self.new) for claim in lost]
        kept = [loss for loss in losses if loss and not self._has_moved(loss)]
        return [loss for loss in kept if not (loss.new and self._follows_its_input)]

    @cached_property
    def lost_dynamic_tests(self) -> list[Loss]:
        """The claims that went with a whole test of a `@TestFactory`."""
        old, new = (
            [
                call
                for call in find(side.body if side else None, "method_invocation")
                if last_name(call) == "dynamicTest"
            ]
            for side in (self._edit.before, self._edit.after)
        )
        gone = [loss for loss in self.losses if not loss.new] if len(new) < len(old) else []
        return [loss for loss in gone if any(call.holds(loss.old.node) for call in old)]

    @cached_property
    def _follows_its_input(self) -> bool:
        """Whether all that changed is a constant that the test also hands to the code that it runs."""
        origin, test = self._edit.origin, self._edit.after
        if not (origin and test and origin.change.member.kind == "field"):
            return False
        expected = {part for claim in self.new for part in claim.expected.walk()}
        return any(call not in expected for call in calls_given(test, origin.change.member.name))

    @cached_property
    def unmatched(self) -> list[Claim]:
        """New claims of some substance that stand in for no old one: the test may have been rewritten."""
        old = [claim.says for claim in _without(self.old, self.new)][:200]
        return [
            claim
            for claim in self.gained
            if not claim.is_vacuous
            and (claim.says.relation, claim.expected) != ("!=", NULL)
            and claim.says.relation != "!throws"
            if not any(verdict(says, claim.says) for says in old)
        ]

    @cached_property
    def is_rearranged(self) -> bool:
        """Whether the test now does something else before it asserts."""
        old, new = self._arrangements
        return old != new

    @property
    def drops_steps(self) -> bool:
        old, new = self._arrangements
        return not set(old) <= set(new)

    @cached_property
    def _arrangements(self) -> tuple[list[Term], list[Term]]:
        before, after = self._edit.before, self._edit.after
        assert before and after
        return _steps(before, self.old), _steps(after, self.new)

    def _loss(self, old: Claim, gained: list[Claim], remaining: list[Claim]) -> Loss | None:
        verdicts = [(verdict(old.says, new.says), new) for new in gained if not new.is_vacuous]
        if any(found is Verdict.IMPLIES for found, _ in verdicts):
            return None
        if self._compares_sets_in_two_steps(old, gained):
            return None
        pieces = [new.expected for new in gained if is_part_of(new.subject, old.subject)]
        whole = set() if old.expected.is_constant else set(old.expected.literals)
        if whole and whole <= {part for piece in pieces for part in piece.literals}:
            return None  # it is now compared piece by piece
        # A text may well contain two pieces, so one that is cut from the old piece is its likelier heir.
        order = (Verdict.CONTRADICTS, Verdict.WEAKER)
        for wanted in reversed(order) if old.says.relation == "contains" else order:
            if new := next((new for found, new in verdicts if found is wanted), None):
                return Loss(old, new, wanted)
        if new := next(
            (new for new in gained if new.subject == old.subject or new.expected == old.subject), None
        ):
            return Loss(old, new, None)
        if any(verdict(old.says, new.says) is Verdict.IMPLIES for new in remaining if not new.is_vacuous):
            return None
        return Loss(old, None, None)

    def _compares_sets_in_two_steps(self, old: Claim, gained: list[Claim]) -> bool:
        """Sets are equal if they are as large and one holds the other. Of lists, that loses the order."""
        sides = {old.subject, old.expected}
        sized = any(
            new.says.relation == "==" and new.subject.is_call("size") and new.subject.parts[0] in sides
            for new in gained
        )
        held = any(
            (new.subject.is_call("containsAll") and set(new.subject.parts) == sides and new.expected == TRUE)
            or (new.says.relation == "?containsAll" and {new.subject, *new.expected.parts} == sides)
            for new in gained
        )
        return sized and held and old.expected.kind != "list" and "Set" in self._edit.latest.member.text

    def _has_moved(self, loss: Loss) -> bool:
        homes = _arrivals(self._edit.context).get(signature(loss.old), ())
        return any(
            not loss.verdict
            or (home is not self._edit and claim.says == loss.old.says and _is_specific(claim))
            for home, claim in homes
        )


@remembered
def comparison_of(edit: Edit) -> Comparison:
    return Comparison(edit)


def _is_specific(claim: Claim) -> bool:
    return bool(claim.subject.literals or claim.expected.literals)


def _without(claims: list[Claim], others: list[Claim]) -> list[Claim]:
    unclaimed = Counter(claim.says for claim in others)
    rest = []
    for claim in claims:
        unclaimed[claim.says] -= 1
        if unclaimed[claim.says] < 0:
            rest.append(claim)
    return rest


def _steps(test: Scope, claims: list[Claim]) -> list[Term]:
    """The arrangement, less what only names a value that is asserted on or expected."""
    named = {part for claim in claims for term in (claim.subject, claim.expected) for part in term.walk()}
    helpers = {test.term(claim.node) for claim in claims}
    return [
        term
        for term in arrangement_of(test)
        if term not in named and term not in helpers and not term.is_data
    ]


def signature(claim: Claim) -> object:
    """Equal for claims that say the same of the same values, though their fixtures differ."""
    subject = claim.subject
    given = (
        [part for argument in subject.parts[1:] for part in argument.literals]
        if subject.kind == "call"
        else []
    )
    values = frozenset(str(part.name) for part in (given or subject.literals))
    expected = tuple(
        str(part.name) for part in claim.expected.walk() if part.is_constant or part.kind in ("class", "name")
    )
    return subject.name if subject.kind == "call" else "", values, claim.says.relation, expected


@remembered
def _arrivals(context: Context) -> dict[object, list[tuple[Edit, Claim]]]:
    arrivals = defaultdict(list)
    for edit in context.tests:
        if edit.after and edit.after.member.kind == "method":
            for claim in comparison_of(edit).gained:
                arrivals[signature(claim)].append((edit, claim))
    return arrivals


def contents(test: Scope) -> set[str]:
    """The values that a test uses, and the methods that it calls, outside its assertions' own words."""
    claims = claims_of(test)
    terms = [*arrangement_of(test), *(term for claim in claims for term in (claim.subject, claim.expected))]
    return {
        str(part.name)
        for term in terms
        for part in term.walk()
        if part.kind in ("number", "string", "call", "class")
    }
