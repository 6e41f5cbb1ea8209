"""What a command's arguments point at. Where that is nothing, the error says why."""

from realfix.lsp.pages import Fix, Page
from realfix.lsp.project import Project
from realfix.lsp.projects import Projects
from realfix.lsp.targets import Target
from realfix_model.errors import RealfixError


async def project_at(projects: Projects, uri: str) -> Project:
    project = projects.holding(uri)
    if not project:
        raise RealfixError("this file is not in a git repository, so there is nothing to compare it with")
    if problem := (await project.current()).problem:
        raise RealfixError(problem)
    return project


async def page_at(projects: Projects, target: Target) -> tuple[Project, Page]:
    project = await project_at(projects, target.uri)
    if page := await projects.page(target.uri):
        return project, page
    raise no_fix(target)


async def fix_at(projects: Projects, target: Target) -> tuple[Project, Page, Fix]:
    project, page = await page_at(projects, target)
    if fix := target.fix_in(page):
        return project, page, fix
    raise no_fix(target)


def no_fix(target: Target) -> RealfixError:
    if target.name:
        return RealfixError(f"`{target.name}` no longer differs from HEAD")
    return RealfixError(f"line {target.line} is not in a method that differs from HEAD")
