"""Changed members as a corpus record's `changes`."""

from collections.abc import Sequence
from typing import Any

from realfix.report import MemberRisk


def member_records(members: Sequence[MemberRisk]) -> dict[str, Any]:
    return {
        "context": "member",
        "changes": [_change(member) for member in members],
        "failing_tests": [test._asdict() for test in members[0].tests],
    }


def _change(scored: MemberRisk) -> dict[str, str]:
    before, after, member = scored.change.before, scored.change.after, scored.change.member
    return {
        "path": scored.path,
        "owner": member.owner,
        "kind": member.kind,
        "name": member.name,
        "doc": member.doc,
        "before": before.text if before else "",
        "after": after.text if after else "",
    }
