"""All changed methods at a glance, for a status bar and a list."""

from dataclasses import asdict
from typing import Any

from realfix.lsp.lenses import tally
from realfix.lsp.pages import is_concern
from realfix.lsp.project import Project
from realfix.lsp.targets import Target
from realfix_model.risk import band_of


def overview(projects: list[Project]) -> dict[str, Any]:
    pages = [page for project in projects for page in project.assessment.pages.values()]
    pages = [page for page in pages if not page.document.is_patch]
    fixes = [(page, fix) for page in pages for fix in page.share.fixes]
    fixes.sort(key=lambda placed: -placed[1].scored.risk if placed[1].scored else 1)
    return {
        "repositories": [project.root.spelled.as_uri() for project in projects],
        "problems": [project.assessment.problem for project in projects if project.assessment.problem],
        "fixes": [
            {
                "target": asdict(Target.of(page, fix)),
                "path": fix.path,
                "risk": fix.scored.risk if fix.scored else None,
                "band": band_of(fix.scored.risk) if fix.scored else None,
                "refactoring": bool(fix.scored and fix.scored.refactoring),
                "tally": tally(fix),
                "flagged": any(is_concern(finding) for finding in fix.findings),
            }
            for page, fix in fixes
        ],
        "findings": sum(is_concern(finding) for page in pages for finding in page.share.findings),
        "overlaid": [path for project in projects for path in project.assessment.overlaid],
        "skipped": [asdict(skipped) for page in pages for skipped in page.share.skipped],
    }
