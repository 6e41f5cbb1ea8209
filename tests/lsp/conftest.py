import json
import shutil

import pytest

from lsp_client import Editor
from realfix_model.cache.manifest import MANIFEST, SHIPPED


def _biased(folder, intercept):
    shutil.copytree(SHIPPED, folder)
    manifest = json.loads((folder / MANIFEST).read_bytes())
    manifest["calibration"] |= {"intercept": intercept, "unusual_from": -1e9}
    (folder / MANIFEST).write_text(json.dumps(manifest), encoding="utf-8")
    return str(folder)


@pytest.fixture(scope="session")
def alarmed_model(tmp_path_factory):
    """Finds every change risky."""
    return _biased(tmp_path_factory.mktemp("models") / "alarmed", 50)


@pytest.fixture(scope="session")
def calm_model(tmp_path_factory):
    """Finds none risky."""
    return _biased(tmp_path_factory.mktemp("models") / "calm", -50)


@pytest.fixture
async def start(shop, calm_model):
    """Starts a server on the shop. Its model is calm, so that only findings are marked."""
    editors = []

    async def start(model=calm_model, encoding="utf-16", **options):
        editors.append(Editor(shop, encoding))
        await editors[-1].start("--stdio", *(["--model", model] if model else []), **options)
        return editors[-1]

    yield start
    for editor in editors:
        await editor.stop()


@pytest.fixture
async def editor(start):
    return await start()
