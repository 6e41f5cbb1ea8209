"""A team's own labels: corpus records in a file inside `.git`, so that no commit takes them along."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock

from realfix.changes.repository import Repository
from realfix.files import replace_file
from realfix.formats.records import member_records
from realfix.report import MemberRisk


def verdicts_file(repository: Repository) -> Path:
    """One file serves all of a repository's worktrees."""
    return repository.common_dir / "realfix" / "verdicts.jsonl"


def record_verdict(repository: Repository, members: Sequence[MemberRisk], *, right: bool) -> Path:
    """Appends one record for the members as one patch. Of two with one `id`, training takes the later."""
    patch = member_records(members)
    befores, afters = (
        [[change["path"], change[side]] for change in patch["changes"]] for side in ("before", "after")
    )
    record = {
        "id": f"verdict/{_digest(befores, afters)}",
        "source": "verdicts",
        "project": repository.root.name,
        # Candidates for one bug start from the same text, and must stay in one fold.
        "bug": _digest(befores),
        "label": "correct" if right else "overfitting",
        "label_basis": "human",
    }
    file = verdicts_file(repository)
    _append(file, json.dumps(record | patch))
    return file


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


def _append(file: Path, line: str) -> None:
    file.parent.mkdir(exist_ok=True)
    with FileLock(file.with_suffix(".lock")):
        kept = file.read_bytes() if file.exists() else b""
        line_end = b"\n" if kept and not kept.endswith(b"\n") else b""
        replace_file(file, kept + line_end + line.encode() + b"\n")
