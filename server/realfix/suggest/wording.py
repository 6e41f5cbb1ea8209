"""What every front end says of suggestions. In these messages, backticks mark code."""

from dataclasses import asdict
from typing import Any

from realfix.suggest.candidates import Candidate
from realfix.suggest.proposing import Kind
from realfix.suggest.spots import Spot
from realfix_model.risk import band_of, describe

_NOUNS: dict[Kind, str] = {"fix": "fixes", "mutant": "mutants", "assertion": "assertions"}
_RIGHT: dict[Kind, str] = {
    "fix": "the developer's own fix",
    "mutant": "the real bug",
    "assertion": "the developer's own assertion",
}


def title(spot: Spot, kind: Kind) -> str:
    is_other = kind == "fix" and spot.buggy is not spot.member
    return f"{'Other fixes' if is_other else _NOUNS[kind].capitalize()} for {spot.member.qualified_name}"


def record(kind: Kind, hit_rate: float | None) -> str:
    """How often a suggestion is right."""
    if hit_rate is None:
        return "Guesses: how often this generator is right has not been measured."
    # Those cases are from a benchmark, and everyday fixes are harder.
    caution = "" if kind == "assertion" else " Expect less on your code."
    return f"Guesses: in {hit_rate:.0%} of held-out cases, one of five was {_RIGHT[kind]}.{caution}"


def nothing(probed: bool) -> str:
    return f"the generator has no new suggestion{' that compiles' if probed else ''}"


def verdict(candidate: Candidate) -> str:
    """The assessment and the trial, on one line."""
    fakes = ", ".join(dict.fromkeys(finding.rule for finding in candidate.findings))
    # The risk tells of fixes that pass their tests, and of no others.
    result = candidate.trial.result if candidate.trial else None
    risk = None if result == "fails" else candidate.risk
    condition = "" if result == "passes" else ", if it passes the tests"
    parts = [
        f"Looks like a fake ({fakes})." if candidate.is_fake else "",
        f"Risk {describe(risk)}{condition}." if risk is not None else "",
        candidate.trial.message if candidate.trial else "",
    ]
    return " ".join(filter(None, parts))


def candidate_object(candidate: Candidate) -> dict[str, Any]:
    risk, trial = candidate.risk, candidate.trial
    return {
        "text": candidate.member.text,
        "probability": candidate.probability,
        "risk": risk,
        "band": None if risk is None else band_of(risk),
        "findings": [asdict(finding) for finding in candidate.findings],
        "fake": candidate.is_fake,
        "probe": trial and {"result": trial.result, "message": trial.message},
    }
