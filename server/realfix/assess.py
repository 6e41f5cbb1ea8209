"""Change -> Report: the only road, for every front end."""

from collections.abc import Sequence
from dataclasses import replace

from realfix.acceptance import apply_acceptances
from realfix.changes.change import Change, Skipped
from realfix.conventions import SETTINGS_FILE
from realfix.project_settings import ProjectSettings, settings_for
from realfix.report import RISK_RULE, Finding, MemberRisk, Report
from realfix.scoring import Scorer
from realfix_model.progress import Progress, silent
from realfix_model.risk import describe, meaning_of


def assess(
    change: Change,
    scorer: Scorer,
    progress: Progress = silent,
    strict: bool = False,
    observed: Sequence[Finding] = (),
    spread: bool = False,
) -> Report:
    """`observed` is what running the tests showed.

    With `strict`, acceptances and looser settings that arrive with the change do not count.
    With `spread`, other processes score a large change while the rules run.
    """
    if not (change.files or observed):
        return Report(skipped=change.skipped)
    # A commit with nothing to assess loads no parser.
    from realfix.failing_tests import failing_tests
    from realfix.findings.run import find_fakes
    from realfix.members import parse_change
    from realfix.merges import new_against_every_parent
    from realfix.refactorings import refactorings

    settings, loosened = settings_for(change, strict)
    change = _without_excluded(change, settings)
    parsed = parse_change(change, progress, settings.is_test)
    production = parsed.production
    tests = failing_tests(change, parsed) if production else ()
    with scorer.working_ahead(production if spread else [], tests):
        respelled = refactorings(parsed)
        edited = [member for member in parsed.members if member not in respelled]
        findings, defeated = find_fakes(change, parsed._replace(members=edited), progress)
        findings = new_against_every_parent(findings, change, settings.is_test)
        risk, scores = scorer.score(production, progress, tests) if production else (None, [])
    members = []
    for member, score in zip(production, scores, strict=True):
        members.append(MemberRisk(member, score.risk, tests, member in respelled))
        if score.marked and member not in respelled:
            findings.append(_risk_finding(members[-1]))
    findings = settings.graded(apply_acceptances([*findings, *observed], change, strict) + loosened)
    findings.sort(key=lambda finding: (finding.path, finding.line, finding.rule))
    files = [file.path for file in parsed.files] + [file.path for file in parsed.other_files]
    return Report(risk, members, findings, parsed.skipped + defeated, files, parsed.tests)


def _without_excluded(change: Change, settings: ProjectSettings) -> Change:
    # Moving a file into an excluded folder does not hide what else the change does to it.
    paths = {
        file.path
        for file in change.files
        if settings.excludes(file.path) and settings.excludes(file.old_path)
    }
    return replace(
        change,
        files=[file for file in change.files if file.path not in paths],
        skipped=change.skipped + [Skipped(path, f"excluded by {SETTINGS_FILE}") for path in sorted(paths)],
        other_paths=change.other_paths + sorted(paths),
    )


def _risk_finding(member: MemberRisk) -> Finding:
    lines = member.change.changed_lines
    message = f"The change to `{member.name}` has an overfitting risk of {describe(member.risk)}."
    return Finding(
        RISK_RULE, "information", member.path, lines[0], lines[-1], f"{message} {meaning_of(member.risk)}"
    )
