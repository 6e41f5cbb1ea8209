"""Change -> Report: the only road, for every front end."""

from realfix.changes.change import Change
from realfix.report import RISK_RULE, Finding, MemberRisk, Report
from realfix.scoring import Scorer
from realfix_model.progress import Progress, silent
from realfix_model.risk import describe, meaning_of


def assess(change: Change, scorer: Scorer, progress: Progress = silent) -> Report:
    if not change.files:
        return Report(skipped=change.skipped)
    # A commit with no Java in it loads no parser.
    from realfix.members import parse_change

    parsed = parse_change(change, progress)
    risk, members, findings = None, [], []
    if production := parsed.production:
        whole, scores = scorer.score(production, progress)
        risk = whole.risk
        members = [MemberRisk(member, score.risk) for member, score in zip(production, scores, strict=True)]
        findings = [
            _risk_finding(member) for member, score in zip(members, scores, strict=True) if score.marked
        ]
    return Report(risk, members, findings, parsed.skipped, [file.path for file in parsed.files])


def _risk_finding(member: MemberRisk) -> Finding:
    lines = member.change.changed_lines
    message = f"The change to `{member.name}` has an overfitting risk of {describe(member.risk)}."
    return Finding(
        RISK_RULE, "information", member.path, lines[0], lines[-1], f"{message} {meaning_of(member.risk)}"
    )
