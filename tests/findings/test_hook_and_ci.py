"""Runs the commands that the manual gives for a pull request's CI and for an assistant's stop hook."""

import json
import re
import shlex
from pathlib import Path

import pytest

from fakes import SHOP, TILL, edited
from repos import REALFIX, Repo, run

MANUAL = (Path(__file__).parents[2] / "docs/hook-and-ci.md").read_text(encoding="utf-8")
FAKE = edited("STRICT = true", "STRICT = false")
SILENCED = FAKE | {"realfix.toml": 'exclude = ["src"]'}


def documented(pattern):
    return shlex.split(re.search(pattern, MANUAL)[1].replace("$GITHUB_BASE_REF", "main"))


def checkout_of_pull_request(upstream, folder, files, *clone_options):
    """As CI has it: the branch merged into a main that has moved on."""
    upstream.commit(SHOP)
    upstream.git("switch", "-c", "fix")
    upstream.commit(files)
    upstream.git("switch", "main")
    upstream.commit({"src/main/java/shop/Other.java": "class Other {}"})
    upstream.git("switch", "-c", "merge")
    upstream.git("merge", "--no-edit", "fix")
    run(["git", "clone", *clone_options, upstream.root.as_uri(), folder], upstream.root, check=True)
    return Repo(folder).realfix(*documented(r"run: realfix (check .*)"))


def stop(repo, **event):
    result = repo.realfix(*documented(r'"command": "realfix (.*?)"'), input=json.dumps(event))
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout or "{}")


def test_ci_fails_a_pull_request_that_silences_its_own_fake(repo, tmp_path):
    result = checkout_of_pull_request(repo, tmp_path / "ci", SILENCED)
    assert result.returncode == 1
    assert f"::warning file={TILL},line=26,endLine=26,title=realfix dead-condition::" in result.stdout
    assert "::notice file=realfix.toml,line=1" in result.stdout
    assert "Other.java" not in result.stdout


def test_ci_passes_a_real_fix(repo, tmp_path):
    assert (
        checkout_of_pull_request(repo, tmp_path / "ci", edited("gross / 10", "(gross + 5) / 10")).returncode
        == 0
    )


def test_ci_with_a_shallow_clone_says_what_to_fetch(repo, tmp_path):
    result = checkout_of_pull_request(repo, tmp_path / "ci", FAKE, "--depth=1")
    assert (result.returncode, "fetch-depth: 0" in result.stderr) == (2, True)


@pytest.fixture
def till(repo):
    repo.commit(SHOP)
    return repo


def test_the_assistant_is_sent_back_once_and_then_the_user_is_told(till):
    till.write(SILENCED)
    first, second = stop(till, stop_hook_active=False), stop(till, stop_hook_active=True)
    assert first["decision"] == "block"
    assert f"{TILL}:26: warning [dead-condition]" in first["reason"]
    assert list(second) == ["systemMessage"] and "[dead-condition]" in second["systemMessage"]


def test_the_assistant_may_stop_after_a_real_fix(till):
    till.write(edited("gross / 10", "(gross + 5) / 10"))
    assert stop(till) == {}


def test_an_error_does_not_keep_the_assistant_working(tmp_path):
    result = run([*REALFIX, "check", "--stop-hook"], tmp_path, input="{}")
    assert (result.returncode, list(json.loads(result.stdout))) == (0, ["systemMessage"])


def test_the_git_hook_stops_a_fake_and_says_how_to_accept_it(till):
    till.realfix("hook", "install", check=True)
    till.stage(edited("<quick>", "<skipTests>true</skipTests><quick>"))
    refused = till.git("commit", "-m", "Green", check=False)
    assert (
        refused.returncode and "[excluded-in-build]" in refused.stderr and "realfix: accept" in refused.stderr
    )
    till.stage(edited("<quick>false", "<quick>no"))
    assert till.git("commit", "-m", "Harmless").stderr == ""
