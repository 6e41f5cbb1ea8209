"""The server follows the index and HEAD."""

import json
import os
import subprocess

from lsprotocol import types

from lsp_client import until
from repos import BASKET, BUGGY, FIXED, REALFIX, Repo

RISKY = {("overfitting-risk", 6)}


async def test_staging_and_committing_move_the_marks_of_a_closed_file(start, shop, alarmed_model):
    editor = await start(alarmed_model)
    assert await editor.settled_marks() == set()
    shop.stage({BASKET: FIXED})
    await until(lambda: editor.marks() == RISKY)
    assert editor.diagnostics()[0].severity == types.DiagnosticSeverity.Information
    shop.git("commit", "-m", "Fix")
    await until(lambda: not editor.marks())


async def test_a_ref_update_in_a_linked_worktree_counts(start, shop, alarmed_model, tmp_path):
    shop.git("worktree", "add", "-b", "topic/fix", tmp_path / "linked")
    linked = Repo(tmp_path / "linked")
    linked.commit({BASKET: FIXED})
    shop.git("pack-refs", "--all")  # which leaves no folder for the branch
    editor = await start(alarmed_model, root_uri=linked.root.as_uri())
    assert await editor.settled_marks(linked.root / BASKET) == set()
    shop.git("update-ref", "refs/heads/topic/fix", "main")
    await until(lambda: editor.marks(linked.root / BASKET) == RISKY)


async def test_a_staged_fix_just_opened_is_assessed_as_check_assesses_it(start, shop):
    shop.stage({BASKET: FIXED})
    index = (shop.root / ".git/index").read_bytes()
    editor = await start(model=None)
    editor.open()
    report = await editor.choose("Assess this fix", 6)
    checked = shop.check()
    assert {key: report[key] for key in checked} == checked
    assert f"Basket.total: risk {checked['risk']:.2f}" in editor.messages[-1]
    assert "no evidence either way" in editor.messages[-1]
    assert (shop.root / ".git/index").read_bytes() == index


async def test_staged_marks_follow_the_saved_text_and_then_the_buffer(start, shop, alarmed_model):
    shop.stage({BASKET: FIXED})
    shop.write({BASKET: "// one\n// two\n" + FIXED})
    editor = await start(alarmed_model)
    assert await editor.settled_marks() == {("overfitting-risk", 8)}
    editor.open("// one\n" + FIXED)
    assert await editor.settled_marks() == {("overfitting-risk", 7)}
    editor.type(BUGGY)
    assert await editor.settled_marks() == set()
    editor.close()
    assert await editor.settled_marks() == {("overfitting-risk", 8)}


async def test_folders_come_and_go_with_their_nested_repositories(start, shop, alarmed_model, tmp_path):
    nested, other = Repo(shop.root / "vendor/Ávila shop"), Repo(tmp_path / "other")
    for repo in (nested, other):
        repo.commit({BASKET: BUGGY})
        repo.stage({BASKET: FIXED})
    (shop.root / "src/.git").mkdir()  # no repository, though it has the name
    folders = [types.WorkspaceFolder(repo.root.as_uri(), repo.root.name) for repo in (shop, other)]
    # As in an editor that git itself started.
    environment = os.environ | {"GIT_INDEX_FILE": str(shop.root / ".git/index")}
    editor = await start(alarmed_model, workspace_folders=folders[:1], env=environment)
    await until(lambda: editor.marks(nested.root / BASKET) == RISKY)
    editor.open(FIXED)
    assert await editor.settled_marks() == RISKY

    event = types.WorkspaceFoldersChangeEvent(added=folders[1:], removed=folders[:1])
    editor.client.workspace_did_change_workspace_folders(types.DidChangeWorkspaceFoldersParams(event))
    await until(lambda: editor.marks(other.root / BASKET) == RISKY)
    assert editor.marks(nested.root / BASKET) == set()


async def test_a_folder_behind_a_link_keeps_its_spelling(start, shop, alarmed_model, tmp_path):
    (tmp_path / "link").symlink_to(shop.root, target_is_directory=True)
    shop.stage({BASKET: FIXED})
    editor = await start(alarmed_model, root_uri=(tmp_path / "link").as_uri())
    await until(lambda: editor.marks(tmp_path / "link" / BASKET) == RISKY)


async def test_without_a_folder_each_file_finds_its_own_repository(start, alarmed_model, tmp_path):
    editor = await start(alarmed_model, root_uri=None)
    loose = tmp_path / "loose/Basket.java"
    editor.open(FIXED, loose)
    assert await editor.actions(6, loose) == []
    assert editor.messages == [f"realfix: {loose} is not in a git repository, so it is not assessed"]
    editor.open(FIXED)
    assert await editor.settled_marks() == RISKY

    Repo(loose.parent)
    editor.type(FIXED, loose)
    assert set(await editor.lenses(loose)) == {4, 12}


async def test_a_large_staged_change_still_follows_the_buffer(start, shop, alarmed_model):
    names = [f"src/main/java/shop{number}/Basket.java" for number in range(45)]
    shop.commit(dict.fromkeys(names, BUGGY))
    shop.stage(dict.fromkeys(names, FIXED))
    editor = await start(alarmed_model)
    editor.open(file=names[0])
    editor.open(BUGGY, names[1])
    editor.open("\n" + FIXED)
    assert await editor.settled_marks() == {("overfitting-risk", 7)}
    assert [editor.marks(name) for name in names[:3]] == [RISKY, set(), RISKY]


async def test_a_damaged_index_is_named_and_the_server_outlives_it(editor, shop):
    editor.open(FIXED)
    assert set(await editor.lenses()) == {4}
    shop.write({".git/index": "damaged"})
    await until(lambda: editor.messages)
    assert "index" in editor.messages[0]
    shop.write({".git/index": None})
    shop.git("reset")
    assert set(await editor.lenses()) == {4}


def test_the_server_ends_quietly_when_its_editor_vanishes(shop):
    messages = [
        {"id": 1, "method": "initialize", "params": {"capabilities": {}, "rootUri": shop.root.as_uri()}},
        {"method": "initialized", "params": {}},
    ]
    bodies = [json.dumps({"jsonrpc": "2.0"} | message).encode() for message in messages]
    talk = b"".join(b"Content-Length: %d\r\n\r\n%b" % (len(body), body) for body in bodies)
    ended = subprocess.run([*REALFIX, "serve"], input=talk, capture_output=True, timeout=120, check=False)
    assert (ended.returncode, ended.stderr) == (1, b"")
    assert b'"codeLensProvider"' in ended.stdout
