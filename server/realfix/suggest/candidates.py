"""From the generator's proposals to candidates: parsed, new, written into the file, and assessed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from realfix.changes.change import Change
from realfix.changes.splicing import Unwritable, spliced, with_member
from realfix.members import parse_file
from realfix.report import RISK_RULE, Finding, Report
from realfix.rules import FAKES
from realfix.suggest.imports import with_imports
from realfix.suggest.proposing import Kind, Proposal, Request
from realfix.suggest.spots import Spot
from realfix_model.generate.tasks import Task, fix_task
from realfix_model.java.canonical.forms import exact_form
from realfix_model.java.members import Member
from realfix_model.java.source import decode

# The generator cannot tell what compiles, so a probe takes its pick from this many times as many.
_MORE_TO_PROBE = 4
_SPARE = 2  # for those that are left out, such as the fix that is there


class Trial(NamedTuple):
    """What the project's tests showed of a candidate."""

    rank: int  # the lowest is offered first
    result: str
    message: str


@dataclass(frozen=True)
class Candidate:
    member: Member  # in the new text
    data: bytes  # the new file
    probability: float
    risk: float | None = None
    findings: Sequence[Finding] = ()
    trial: Trial | None = None

    @property
    def is_fake(self) -> bool:
        return any(finding.rule in FAKES for finding in self.findings)


def request_for(spot: Spot, kind: Kind, count: int, probing: bool) -> Request:
    """Raises `TooLong` where that can be told without the generator."""
    member = spot.start_of(kind)
    task: Task = fix_task(member) if kind == "fix" else kind
    subject = spot.file.subject if kind == "assertion" else None
    subject_text = subject.source.text if subject else None
    wanted = count * _MORE_TO_PROBE if probing else count + _SPARE
    return Request(kind, task, member.source.text, member.start, subject_text, wanted)


def candidates_of(
    spot: Spot, kind: Kind, proposals: Iterable[Proposal], assess: Callable[[Change], Report]
) -> Iterator[Candidate]:
    """In the generator's order, without the code that is there or was, however it is spelled."""
    versions = (spot.member, spot.staged, spot.start_of(kind))
    seen = {exact_form(member.tree).hash for member in versions if member}
    for proposal in proposals:
        candidate = _written(spot, kind, proposal)
        if candidate and (form := exact_form(candidate.member.tree).hash) not in seen:
            seen.add(form)
            yield _assessed(spot, candidate, assess) if kind == "fix" else candidate


def best(candidates: Iterable[Candidate], count: int) -> list[Candidate]:
    """Fakes go last, and otherwise what the tests showed comes before the generator's order."""
    return sorted(candidates, key=lambda each: (each.is_fake, each.trial.rank if each.trial else 0))[:count]


def _written(spot: Spot, kind: Kind, proposal: Proposal) -> Candidate | None:
    before, text = spot.file.java, with_member(spot.member, proposal.text)
    after = parse_file(text)
    if (len(after.members), len(after.broken)) != (len(before.members), len(before.broken)):
        return None
    if kind == "mutant" and _statements(after.members[spot.place]) == _statements(spot.member):
        return None  # no test can tell `public` from `private`
    if kind == "assertion":
        if _ends_with_a_repeat(after.members[spot.place]):
            return None
        text = with_imports(text, after.members[spot.place], before)
    try:
        data = spliced(spot.file.data, text)
    except Unwritable:
        return None
    return Candidate(parse_file(decode(data)).members[spot.place], data, proposal.probability)


def _ends_with_a_repeat(test: Member) -> bool:
    last = _statements(test)[-2:]
    return len(set(last)) < len(last)


def _statements(member: Member) -> list[int]:
    body = member.tree.child("body")
    return [statement.hash for statement in body.children] if body else []


def _assessed(spot: Spot, candidate: Candidate, assess: Callable[[Change], Report]) -> Candidate:
    path, member = spot.file.path, candidate.member
    report = assess(spot.change_to(member.source.text))
    risks = (
        scored.risk
        for scored in report.members
        if (scored.path, scored.line, scored.name) == (path, member.line, member.qualified_name)
    )
    findings = [
        finding
        for finding in report.findings
        if finding.path == path and member.first_line <= finding.line <= member.end_line
        if finding.rule != RISK_RULE
    ]
    return replace(candidate, risk=next(risks, None), findings=findings)
