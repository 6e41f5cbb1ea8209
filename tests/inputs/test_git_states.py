"""Indexes, settings and operations under way, through the command, the hook and the server."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from fronts import Seen, by_command, by_hook, install_hook
from lsp_client import FAKE
from repos import BASKET, BUGGY, FIXED, REALFIX, Repo, run

pytestmark = pytest.mark.asyncio(loop_scope="session")

NOTHING = Seen({}, set(), set())
OTHER_EDIT = BUGGY.replace("== 0", "< 1")
USERS_SETTINGS = """\
[color]
    ui = always
[core]
    autocrlf = true
    safecrlf = false
    abbrev = 4
    quotePath = false
    untrackedCache = true
[diff]
    noprefix = true
    mnemonicPrefix = true
    relative = true
    renames = false
    external = false
[grep]
    patternType = perl
    lineNumber = true
[log]
    showSignature = true
[status]
    showUntrackedFiles = no
"""


@pytest.mark.parametrize(
    "command",
    [
        ["update-index", "--index-version", "4"],
        ["update-index", "--split-index"],
        ["sparse-checkout", "set", "--sparse-index", "src"],
        ["add", "--intent-to-add", "Later.java"],
        ["config", "include.path", "../../settings"],
    ],
    ids=" ".join,
)
async def test_the_index_and_gits_settings_change_nothing(shop, everywhere, clean, command):
    shop.commit({"far/Away.java": "class Away { int x; }"})
    shop.stage({BASKET: FAKE})
    shop.write({"Later.java": "class Later { int x; }", "../settings": USERS_SETTINGS})
    shop.git(*command)
    assert await everywhere(shop) == clean


async def test_a_git_client_that_takes_paths_literally(shop, everywhere, clean):
    shop.commit({"Old.java": "// gone"})
    shop.stage({BASKET: FAKE, "Old.java": None, "package-info.java": "package shop;"})
    assert await everywhere(shop, commit=["--literal-pathspecs", "commit"]) == clean


async def test_of_a_partly_staged_file_the_staged_text_counts(shop, everywhere, clean):
    shop.stage({BASKET: FAKE})
    shop.write({BASKET: FAKE.replace("== 0", "< 1")})
    assert await everywhere(shop, opened=()) == clean


@pytest.mark.parametrize("commit", [["commit", "--all"], ["commit", BASKET]], ids=" ".join)
async def test_what_is_saved_counts_where_that_is_what_gets_committed(shop, server, clean, commit):
    shop.stage({BASKET: OTHER_EDIT})
    shop.write({BASKET: FAKE})
    assert by_command(shop, "--worktree") == await server.visit(shop, [BASKET]) == clean
    assert by_hook(shop, commit) == clean


@pytest.mark.parametrize("telling", [["add", "--intent-to-add"], ["add", "--all"]], ids=" ".join)
async def test_a_file_that_was_moved_and_then_edited(shop, server, telling):
    shop.write({BASKET: None, "Basket.java": BUGGY})
    shop.git(*telling, ".")
    shop.write({"Basket.java": FAKE})
    seen = by_command(shop, "--worktree")
    assert (set(seen.risks), seen.skipped) == ({("Basket.java", "Basket.total", 4)}, set())
    assert await server.visit(shop, ["Basket.java"]) == by_hook(shop, ["commit", "--all"]) == seen


def linked_worktree(repo, name):
    repo.git("worktree", "add", repo.root.parent / name)
    return Repo(repo.root.parent / name)


async def test_a_linked_worktree_of_a_sha256_repository(tmp_path, everywhere, clean):
    main = Repo(tmp_path / "main", "--object-format=sha256")
    main.commit({BASKET: BUGGY})
    linked = linked_worktree(main, "linked")
    linked.stage({BASKET: FAKE})
    assert await everywhere(linked) == clean


async def test_commits_in_two_worktrees_at_once(shop, clean):
    linked = linked_worktree(shop, "linked")
    install_hook(shop)
    # Each hook waits until the other has started.
    hook = shop.root / ".git/hooks/pre-commit"
    meeting = "touch .here; until [ -e ../repo/.here ] && [ -e ../linked/.here ]; do sleep 0.01; done"
    hook.write_text(hook.read_text().replace("\n", f"\n{meeting}\n", 1))
    shop.write({BASKET: FAKE})
    linked.write({BASKET: OTHER_EDIT})
    with ThreadPoolExecutor() as pool:
        fake, honest = pool.map(lambda repo: repo.git("commit", "-am", "Fix", check=False), [shop, linked])
    assert (fake.returncode, "Basket.total" in fake.stderr, "isEmpty" in fake.stderr) == (1, True, False)
    assert (honest.returncode, "Basket.total" in honest.stderr, "isEmpty" in honest.stderr) == (
        0,
        False,
        True,
    )
    assert [shop.git("show", f"{name}:{BASKET}").stdout for name in ("main", "linked")] == [BUGGY, OTHER_EDIT]


async def test_no_commit_yet(repo, everywhere):
    repo.stage({BASKET: BUGGY})
    seen = await everywhere(repo)
    assert set(seen.risks) == {(BASKET, "Basket.total", 4), (BASKET, "Basket.isEmpty", 12)}


@pytest.mark.parametrize("is_faked", [False, True])
async def test_in_a_merge_only_what_is_new_against_both_parents_counts(shop, everywhere, clean, is_faked):
    theirs = BUGGY.replace("== 0", "== 0 || true")
    shop.diverge({BASKET: theirs, "B.java": "class B { int x; }"}, {BASKET: BUGGY.replace("shop", "mall")})
    shop.git("merge", "--no-commit", "side")
    if is_faked:
        shop.stage({BASKET: FAKE.replace("== 0", "== 0 || true")})
    assert await everywhere(shop) == (clean if is_faked else NOTHING)


async def test_a_merge_is_not_blamed_for_the_other_sides_edit_of_the_same_member(shop, everywhere):
    shop.diverge({BASKET: FAKE}, {BASKET: BUGGY.replace("return total", "return -total")})
    shop.git("merge", "--no-commit", "side")
    assert not (await everywhere(shop)).findings


async def test_settings_that_a_merge_brings_apply_to_it(shop, everywhere, clean):
    shop.diverge({"realfix.toml": "[severity]\ndead-condition = 'off'"}, {"notes.txt": ""})
    shop.git("merge", "--no-commit", "side")
    shop.stage({BASKET: FAKE})
    assert by_command(shop, "--strict") == await everywhere(shop) == clean._replace(findings=set())


@pytest.mark.parametrize("command", ["merge", "rebase"])
async def test_a_conflict_is_skipped_until_it_is_resolved(shop, everywhere, command):
    ours = BUGGY.replace("i = 1", "i = 2")
    shop.diverge({BASKET: FIXED}, {BASKET: ours})
    shop.git(command, "side", check=False)
    conflict = Seen({}, set(), {(BASKET, "has an unresolved merge conflict")})
    assert await everywhere(shop, commit=None) == by_command(shop, "--worktree") == conflict
    shop.stage({BASKET: ours})
    assert await everywhere(shop, commit=None) == NOTHING
    shop.stage({BASKET: FAKE})
    assert (await everywhere(shop)).findings == {(BASKET, "dead-condition", 6)}


async def test_a_shallow_clone_serves_until_the_base_is_missing(shop, tmp_path, everywhere, clean):
    shop.commit({"notes.txt": ""})
    shop.git("clone", "--depth=1", shop.root.as_uri(), tmp_path / "shallow")
    shallow = Repo(tmp_path / "shallow")
    shallow.stage({BASKET: FAKE})
    assert await everywhere(shallow) == clean
    refused = shallow.realfix("check", "HEAD~..HEAD")
    assert (refused.returncode, "shallow clone" in refused.stderr) == (2, True)


async def test_no_repository_is_named_as_the_cause(tmp_path, server):
    for command in (["check"], ["hook", "install"]):
        refused = run([*REALFIX, *command], tmp_path)
        assert (refused.returncode, refused.stderr) == (
            2,
            f"realfix: {tmp_path} is not in a git repository\n",
        )
    server.open(FAKE, tmp_path / "Basket.java")
    assert await server.lenses(tmp_path / "Basket.java") == {}
    told = server.panel_messages + [log.message for log in server.client.log_messages]
    assert any(f"{tmp_path / 'Basket.java'} is not in a git repository" in message for message in told)
