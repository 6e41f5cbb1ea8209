import os

import pytest
from hypothesis import settings

from repos import BASKET, BUGGY, Repo

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def _no_personal_settings():
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("GIT_", "REALFIX_", "FORCE_COLOR", "NO_COLOR")):
                patch.delenv(name)
        patch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        patch.setenv("PYTHONUTF8", "1")
        for role in ("AUTHOR", "COMMITTER"):
            patch.setenv(f"GIT_{role}_NAME", "realfix tests")
            patch.setenv(f"GIT_{role}_EMAIL", "tests@realfix.invalid")
        yield


@pytest.fixture
def repo(tmp_path):
    """An empty repository."""
    return Repo(tmp_path / "repo")


@pytest.fixture
def shop(repo):
    """A repository whose one commit holds the buggy basket."""
    repo.commit({BASKET: BUGGY})
    return repo
