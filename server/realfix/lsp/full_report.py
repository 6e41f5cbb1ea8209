"""The answer to "Assess this fix": as data for a panel, and as a message for any other client."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import zip_longest
from pathlib import Path
from typing import Any

from realfix.formats.as_json import report_object
from realfix.formats.text import printable
from realfix.lsp.pages import Share
from realfix.report import MEANING_OF_A_REFACTORING, RISK_RULE, MemberRisk, Report
from realfix.scoring import Scorer
from realfix_model.java.pairing import MemberChange
from realfix_model.progress import silent
from realfix_model.risk import HIGH_FROM, LOW_BELOW, band_of, describe, meaning_of

_MOST_COMPARISONS = 20


def full_report(title: str, share: Share, root: Path, scorer: Scorer) -> dict[str, Any]:
    """The keys of `realfix check --format json`, and more. Runs the model, so it is the worker's job."""
    members = [fix.scored for fix in share.fixes if fix.scored]
    risk = _risk(members, scorer)
    riskiest = sorted(share.fixes, key=lambda fix: (not fix.findings, -fix.scored.risk if fix.scored else 0))
    files = sorted({fix.path for fix in share.fixes})
    return report_object(Report(risk, members, share.findings, share.skipped, files)) | {
        "title": title,
        "root": root.as_uri(),
        "scale": None if risk is None else _scale(risk, scorer),
        "comparisons": [
            {
                "path": fix.path,
                "name": fix.name,
                "line": fix.line,
                "risk": fix.scored.risk if fix.scored else None,
                "refactoring": bool(fix.scored and fix.scored.refactoring),
                "rows": list(_side_by_side(fix.change)),
                "highlights": [mark._asdict() for mark in scorer.highlights(fix.change)]
                if fix.scored and not fix.scored.refactoring
                else [],
            }
            for fix in riskiest[:_MOST_COMPARISONS]
        ],
        "not_compared": max(0, len(riskiest) - _MOST_COMPARISONS),
    }


def as_message(report: dict[str, Any]) -> str:
    lines = [f"{report['title']}: no production member changed, so there is no risk to give."]
    if report["refactoring"]:
        lines = [f"{report['title']}: a refactoring. {MEANING_OF_A_REFACTORING}"]
    elif scale := report["scale"]:
        lines = [f"{report['title']}: risk {describe(report['risk'])}. {scale['meaning']}"]
        lines += filter(None, [scale["record"]])
    lines += [
        f"{finding['severity']} [{finding['rule']}] at line {finding['line']}: {finding['message']}"
        for finding in report["findings"]
        if finding["rule"] != RISK_RULE
    ]
    lines += [f"Not assessed: {skipped['path']}: {skipped['reason']}." for skipped in report["skipped"]]
    for comparison in report["comparisons"][:1]:
        lines += [
            f"Line {mark['line']} of the {'old' if mark['side'] == 'before' else 'new'} text moves the risk "
            f"by {mark['shift']:+.2f}."
            for mark in comparison["highlights"]
        ]
    return "\n".join(map(printable, lines))


def _risk(members: list[MemberRisk], scorer: Scorer) -> float | None:
    if len(members) > 1:
        return scorer.score([member.change for member in members], silent, members[0].tests)[0]
    return members[0].risk if members else None


def _scale(risk: float, scorer: Scorer) -> dict[str, Any]:
    bins = [row for row in scorer.reliability if row.patches]
    record = (
        f"On bugs that the model never saw, {row.patches:,} patches scored {row.low:.2f} to {row.high:.2f}; "
        f"at even odds, {row.wrong:.0%} of them proved wrong."
        for row in reversed(bins)
        if row.low <= round(risk, 2) <= row.high  # the figure as it is shown
    )
    return {
        "band": band_of(risk),
        "low_below": LOW_BELOW,
        "high_from": HIGH_FROM,
        "meaning": meaning_of(risk),
        "record": next(record, None),
        "reliability": [row._asdict() for row in bins],
    }


def _side_by_side(change: MemberChange) -> Iterator[dict[str, Any]]:
    old, new = (
        [
            {"line": line, "text": side.source.lines[line - 1]}
            for line in range(side.first_line, side.end_line + 1)
        ]
        if side
        else []
        for side in (change.before, change.after)
    )
    old_code, new_code = ([str(row["text"]).strip() for row in side] for side in (old, new))
    for kind, start, stop, new_start, new_stop in SequenceMatcher(None, old_code, new_code).get_opcodes():
        for before, after in zip_longest(old[start:stop], new[new_start:new_stop]):
            yield {"before": before, "after": after, "changed": kind != "equal"}
