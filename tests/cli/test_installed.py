"""The product as users install it: outside the checkout, and without torch."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from repos import BASKET, FIXED, Repo, run

CHECKOUT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """The checkout as it is now, committed in a repository of its own."""
    repo = Repo(tmp_path_factory.mktemp("source"))
    listed = run(
        ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"], CHECKOUT, check=True
    )
    names = [name for name in listed.stdout.split("\0") if (CHECKOUT / name).is_file()]
    return repo, repo.commit({name: (CHECKOUT / name).read_bytes() for name in names})


def test_the_wheel_and_the_git_url_each_run_the_demo(source, tmp_path):
    repo, _ = source
    run([sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, repo.root], tmp_path, check=True)
    run([sys.executable, "-m", "venv", "env"], tmp_path, check=True)
    scripts = tmp_path / "env" / Path(sys.executable).parent.name
    python = shutil.which("python", path=scripts)
    for origin in (*tmp_path.glob("*.whl"), f"git+{repo.root.as_uri()}"):
        run([python, "-m", "pip", "install", origin], tmp_path, check=True)
        realfix = shutil.which("realfix", path=scripts)
        report = json.loads(run([realfix, "demo", "--format", "json"], tmp_path, check=True).stdout)
        assert [member["name"] for member in report["members"]] == ["Basket.total"]
        for needs_torch in (["demo", "--device", "cuda"], ["train", "corpus"]):
            refused = run([realfix, *needs_torch], tmp_path)
            assert (refused.returncode, "needs the torch extra" in refused.stderr) == (2, True)
        run([python, "-m", "pip", "uninstall", "--yes", "realfix"], tmp_path, check=True)


def test_the_pre_commit_framework_runs_it(source, shop, tmp_path):
    repo, revision = source
    config = {"repos": [{"repo": str(repo.root), "rev": revision, "hooks": [{"id": "realfix"}]}]}
    shop.commit({".pre-commit-config.yaml": json.dumps(config)})
    environment = os.environ | {"PRE_COMMIT_HOME": str(tmp_path / "cache")}
    run([sys.executable, "-m", "pre_commit", "install"], shop.root, check=True, env=environment)
    shop.stage({BASKET: FIXED})
    assert (
        "Basket.total" in run(["git", "commit", "-m", "Fix"], shop.root, check=True, env=environment).stderr
    )
