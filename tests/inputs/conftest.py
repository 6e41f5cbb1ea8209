import pytest
import pytest_asyncio

from fronts import SharedServer, by_command, by_hook
from lsp_client import FAKE
from repos import BASKET, BUGGY, Repo


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def server(tmp_path_factory):
    server = SharedServer(Repo(tmp_path_factory.mktemp("none")))
    await server.begin()
    yield server
    await server.stop()


@pytest.fixture
def everywhere(server):
    """The result for a staged change, on which all front ends must agree, with the files closed or open."""

    async def everywhere(repo, opened=(BASKET,), commit=("commit",)):
        seen = by_command(repo)
        assert await server.visit(repo) == seen
        assert await server.visit(repo, opened) == seen
        assert not commit or by_hook(repo, commit) == seen
        return seen

    return everywhere


@pytest.fixture(scope="session")
def clean(tmp_path_factory):
    """The result for the plainest form of a fake fix."""
    repo = Repo(tmp_path_factory.mktemp("clean"))
    repo.commit({BASKET: BUGGY})
    repo.stage({BASKET: FAKE})
    seen = by_command(repo)
    assert (set(seen.risks), seen.findings) == (
        {(BASKET, "Basket.total", 4)},
        {(BASKET, "dead-condition", 6)},
    )
    return seen
