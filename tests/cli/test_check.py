"""`realfix check` on repositories in every state."""

import os
import subprocess
import sys

import pytest

from repos import BASKET, BUGGY, FIXED, REALFIX, Repo


def members(report):
    return [(member["name"], member["line"], member["risk"]) for member in report["members"]]


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    """The members of the plainest form of the fix."""
    repo = Repo(tmp_path_factory.mktemp("clean"))
    repo.commit({BASKET: BUGGY})
    repo.stage({BASKET: FIXED})
    return members(repo.check())


def test_a_staged_fix_gets_its_risk(shop):
    shop.stage({BASKET: FIXED})
    report = shop.check()
    (member,) = report["members"]
    assert (member["path"], member["name"], member["line"]) == (BASKET, "Basket.total", 4)
    assert 0 < member["risk"] == report["risk"] < 1
    assert report["skipped"] == []


def test_the_staged_text_counts_and_worktree_takes_the_saved_one(shop, clean):
    shop.stage({BASKET: FIXED})
    shop.write({BASKET: BUGGY.replace("== 0", "< 1"), "src/main/java/New.java": "class New { void f() {} }"})
    shop.root /= "src/main"
    assert members(shop.check()) == clean
    assert [name for name, *_ in members(shop.check("--worktree"))] == ["New.f", "Basket.isEmpty"]


def test_ranges(shop, clean):
    shop.diverge({BASKET: FIXED}, {BASKET: BUGGY.replace("== 0", "< 1")})
    assert members(shop.check("main...side")) == clean
    assert len(shop.check("main..side")["members"]) == 2


def test_test_code_gets_no_risk(repo):
    paths = ["a/src/test/java/A.java", "src/integrationTest/java/B.java", "test/C.java", "DTest.java"]
    production = ["src/main/java/test/LoadTest.java", "src/latest/Contest.java"]
    repo.stage(
        {path: f"class C{number} {{ int x = {number}; }}" for number, path in enumerate(paths + production)}
    )
    assert {member["path"] for member in repo.check()["members"]} == set(production)


def assert_refused(result, cause):
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert cause in result.stderr


def test_bad_input_gets_one_line(shop):
    shop.commit({BASKET: FIXED})
    assert_refused(shop.realfix("check", "nowhere..HEAD"), "no commit `nowhere`")
    assert_refused(shop.realfix("check", "HEAD~..HEAD", "--model", "missing"), "model folder")
    assert_refused(shop.realfix("check", "--format", "xml"), "invalid choice")
    assert_refused(shop.realfix("check", env=os.environ | {"REALFIX_DEVICE": "tpu"}), "device must be")
    assert_refused(shop.realfix("check", env=os.environ | {"PATH": ""}), "git is not installed")


def test_it_writes_nothing_and_runs_none_of_the_repositorys_commands(shop, tmp_path):
    shop.stage({BASKET: FIXED, ".gitattributes": "*.java filter=a=b diff=spy\n"})
    shop.write({BASKET: FIXED.replace("== 0", "<= 0"), "git.py": "raise SystemExit(9)"})
    # A file as new as the index makes git compare contents, through the filter.
    os.utime(shop.root / BASKET, ns=((shop.root / ".git/index").stat().st_mtime_ns,) * 2)
    for key in ("core.fsmonitor", "filter.a=b.clean", "diff.spy.textconv", "diff.external"):
        shop.git("config", key, f"echo ran > '{(tmp_path / 'ran').as_posix()}'; cat")

    def snapshot():
        return {
            path: (path.read_bytes(), path.stat().st_mtime_ns)
            for path in tmp_path.rglob("*")
            if path.is_file()
        }

    before = snapshot()
    assert shop.check()["members"]
    assert shop.check("--worktree")["members"]
    assert snapshot() == before


def imported_by_check(repo):
    command = [sys.executable, "-X", "importtime", *REALFIX[1:], "check"]
    lines = subprocess.run(
        command, cwd=repo.root, capture_output=True, text=True, check=True
    ).stderr.splitlines()
    return {line.rpartition("|")[2].strip() for line in lines}


def test_a_check_loads_only_what_it_needs(shop):
    shop.stage({"notes.txt": "no Java"})
    assert not imported_by_check(shop) & {"onnxruntime", "numpy", "tree_sitter"}
    shop.stage({BASKET: FIXED})
    assert imported_by_check(shop) & {"onnxruntime", "torch", "pygls"} == {"onnxruntime"}
