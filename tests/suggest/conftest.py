from contextlib import closing
from functools import partial

import pytest

from realfix.assess import assess
from realfix.changes.repository import Repository
from realfix.scoring import Scorer
from realfix.settings import ModelSettings
from realfix.suggest.candidates import candidates_of
from realfix.suggest.finder import Finder
from realfix.suggest.proposing import Proposal


@pytest.fixture
def finder(repo):
    """Call it once the files are written."""
    with closing(Repository(repo.root)) as repository:
        yield partial(Finder, repository)


@pytest.fixture(scope="session")
def candidates():
    """What becomes of these member texts, had the generator proposed them."""
    assessor = partial(assess, scorer=Scorer(ModelSettings()))
    return lambda spot, kind, *texts: list(
        candidates_of(spot, kind, [Proposal(text, 0.1) for text in texts], assessor)
    )
