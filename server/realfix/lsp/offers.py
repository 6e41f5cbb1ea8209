"""The method that an editor asks about, and what may be suggested for it. Nothing here loads torch."""

from functools import cache

from realfix.lsp.lookup import project_at
from realfix.lsp.projects import Projects
from realfix.lsp.targets import Target
from realfix.suggest.proposing import Kind, Proposer
from realfix.suggest.spots import Spot, UserFile
from realfix_model.generate.tasks import TooLong, fix_task

_resolved = cache(Proposer.resolve)  # so that its card is read once


def proposer_of(projects: Projects) -> Proposer:
    return _resolved(None, projects.scorer.settings.device)


async def spot_at(projects: Projects, target: Target) -> Spot | None:
    """In the editor's text as it now is."""
    project = await project_at(projects, target.uri)
    path = projects.path_in_repository(target.uri)
    if not (path and path.endswith(".java")):
        return None
    data, texts = projects.documents[target.uri].raw.encode(errors="replace"), projects.texts(project)
    return await projects.work(
        lambda: UserFile(project.assessor.baseline.with_texts(texts), path, data).spot_at(target.line)
    )


async def kind_to_offer(projects: Projects, target: Target) -> Kind | None:
    """Only what was right often enough on held-out cases."""
    spot, proposer = await spot_at(projects, target), proposer_of(projects)
    return await projects.work(lambda: _kind_to_offer(spot, proposer)) if spot else None


def _kind_to_offer(spot: Spot, proposer: Proposer) -> Kind | None:
    is_worth_offering = proposer.card.is_worth_offering
    if spot.file.unit.is_test:
        return "assertion" if is_worth_offering("assertion") and spot.is_test else None
    if spot.buggy is spot.member:
        return None
    try:
        return "fix" if is_worth_offering(fix_task(spot.buggy)) else None
    except TooLong:  # the command says so
        return "fix" if is_worth_offering("medium") else None
