"""`realfix check` on patch files."""

import json
import sys
from argparse import Namespace
from contextlib import nullcontext
from pathlib import Path

from realfix.changes.change import Change
from realfix.changes.patch import PatchError, read_patch
from realfix.changes.patch_text import MAX_PATCH_BYTES, require_small_patch
from realfix.changes.repository import Repository
from realfix.cli.options import assessor
from realfix.cli.terminal import show_progress, text_format
from realfix.formats.as_json import report_object
from realfix.formats.text import printable, summary
from realfix.report import Report
from realfix_model.errors import RealfixError
from realfix_model.java.source import decode


def patch_change(repository: Repository, source: str) -> Change:
    if source != "-" and not Path(source).exists():
        raise RealfixError(f"`{source}` is neither a patch file nor a range of commits, such as A..B")
    with nullcontext(sys.stdin.buffer) if source == "-" else Path(source).open("rb") as file:
        data = file.read(MAX_PATCH_BYTES + 1)
    # A diff of CRLF files that was then saved with CRLF has two CRs a line.
    text = decode(data.replace(b"\r\r\n", b"\n"))
    # The user's own folder says more than the patch's, unless it is only the root.
    folder = Path(source).absolute().parent if Path.cwd().samefile(repository.root) else Path.cwd()
    try:
        require_small_patch(len(data))
        return read_patch(text, repository, folder).change
    except PatchError as error:
        raise RealfixError(f"{'standard input' if source == '-' else source}: {error}") from error


def compare(repository: Repository, options: Namespace) -> int:
    """Several candidates for one bug, safest first. One that cannot be read does not hide the others."""
    if options.format not in ("text", "json"):
        raise RealfixError(f"--format {options.format} takes one patch at a time")
    assess = assessor(options)
    reports, complaints = {}, []
    for source in show_progress(dict.fromkeys(options.sources), "Patches"):
        try:
            change = patch_change(repository, source)
        except (RealfixError, OSError) as error:
            complaints.append(str(error))
        else:
            reports[source] = assess(change)
    ranked = sorted(reports.items(), key=lambda candidate: _danger(candidate[1]))
    if options.format == "json":
        for source, report in ranked:
            print(json.dumps({"patch": source} | report_object(report)))
    elif ranked:
        _print_text(ranked)
    if complaints:
        raise RealfixError("; ".join(complaints))
    return int(any(report.fails(options.fail_on) for report in reports.values()))


def _danger(report: Report) -> tuple[float, ...]:
    """Named evidence outweighs the model, and what was not assessed cannot count as safe."""
    errors, warnings = (
        sum(finding.severity == severity for finding in report.findings) for severity in ("error", "warning")
    )
    return errors, warnings, bool(report.skipped), report.risk is None, report.risk or 0


def _print_text(ranked: list[tuple[str, Report]]) -> None:
    text = text_format()
    for source, report in ranked:
        print(text.heading(f"patch {source}"), *text.lines(report), "", sep="\n")
    print(text.heading("Safest first:"))
    for place, (source, report) in enumerate(ranked, 1):
        print(printable(f"{place:>3}. {source}  {summary(report)}"))
