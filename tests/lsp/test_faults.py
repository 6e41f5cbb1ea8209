"""Whatever git or a client does, the server goes on, and is right afterwards."""

import json
import shutil
import subprocess

import pytest
from lsprotocol import types

from lsp_client import FAKE, FAKE_LINE, until
from repos import BASKET, BUGGY, FIXED, REALFIX, Repo

MARKED = {("dead-condition", FAKE_LINE)}


async def test_a_locked_index_a_branch_switch_and_a_rebase(editor, shop):
    shop.git("switch", "--create", "topic")
    shop.commit({BASKET: FAKE})
    shop.git("switch", "main")
    shop.write({".git/index.lock": ""})
    editor.open(FAKE)
    assert await editor.settled_marks() == MARKED
    shop.write({".git/index.lock": None})
    shop.commit({BASKET: FIXED})

    shop.git("switch", "topic")
    await until(lambda: not editor.marks())
    shop.git("rebase", "main", check=False)
    await until(lambda: any("merge conflict" in log.message for log in editor.client.log_messages))
    shop.stage({BASKET: FAKE})
    assert await editor.lenses() == {}  # as the commit that is being picked has it
    shop.git("rebase", "--quit")
    await until(lambda: editor.marks() == MARKED)
    shop.git("commit", "--message=Picked")
    await until(lambda: not editor.marks())
    assert editor.messages == []


@pytest.mark.parametrize("gone", [".git", "."])
async def test_a_repository_is_deleted_and_made_again(start, shop, gone):
    editor = await start(cwd=shop.root)
    editor.open(FAKE)
    assert await editor.settled_marks() == MARKED
    shutil.rmtree(shop.root / gone)
    await until(lambda: editor.messages and not editor.marks())
    assert await editor.lenses() == {}

    Repo(shop.root).commit({BASKET: f"{BUGGY}// again\n"})
    await until(lambda: editor.marks() == MARKED)
    shop.commit({BASKET: FAKE})
    await until(lambda: not editor.marks())
    assert not [message for message in editor.messages if "internal error" in message]


async def test_a_repository_is_swapped_for_another_at_once(editor, shop, tmp_path):
    other = Repo(tmp_path / "other")
    other.commit({BASKET: FAKE})
    editor.open(FAKE)
    assert await editor.settled_marks() == MARKED
    shop.root.rename(tmp_path / "old")
    other.root.rename(shop.root)
    await until(lambda: not editor.marks())
    shop.commit({BASKET: FIXED})
    await until(lambda: editor.marks() == MARKED)


async def test_broken_git_settings_are_named_and_can_be_mended(start, shop):
    settings = (shop.root / ".git/config").read_bytes()
    shop.write({".git/config": "[broken"})
    editor = await start()
    editor.open(FAKE)
    assert await editor.settled_marks() == set()
    assert "bad config" in editor.messages[0]
    shop.write({".git/config": settings})
    assert await editor.settled_marks() == MARKED


def framed(body, header="Content-Length: {}"):
    body = body if isinstance(body, bytes) else json.dumps({"jsonrpc": "2.0"} | body).encode()
    return header.format(len(body)).encode() + b"\r\n\r\n" + body


def opening(uri, text=FAKE):
    item = {"uri": uri, "languageId": "java", "version": 1, "text": text}
    return framed({"method": types.TEXT_DOCUMENT_DID_OPEN, "params": {"textDocument": item}})


def hover(params):
    return framed({"id": "bad", "method": types.TEXT_DOCUMENT_HOVER, "params": params})


NOT_JSON, NO_REQUEST, NO_METHOD, BAD_PARAMETERS = -32700, -32600, -32601, -32602
NOTHING = {"method": "$/nothing", "params": {}}
MALFORMED = [
    (framed(b"{not json"), (None, NOT_JSON)),
    (framed(b'"\xff"'), (None, NOT_JSON)),
    (framed(b"[" * 100_000), (None, NOT_JSON)),
    (framed(b"[]"), (None, NO_REQUEST)),
    (framed(b"null"), (None, NO_REQUEST)),
    (framed(b'{"id": "bad", "method": "shutdown"}'), ("bad", NO_REQUEST)),
    (framed({"id": "bad", "method": "shutdown", "jsonrpc": "1.0"}), ("bad", NO_REQUEST)),
    (framed({"id": "bad", "method": "no/such", "params": {}}), ("bad", NO_METHOD)),
    (framed({"id": "bad", "method": "no/such"}), ("bad", NO_METHOD)),
    (hover(None), ("bad", BAD_PARAMETERS)),
    (hover({"textDocument": 7}), ("bad", BAD_PARAMETERS)),
    (hover({"textDocument": {"uri": ""}, "position": {"line": -1, "character": 0}}), ("bad", BAD_PARAMETERS)),
    (framed({"method": types.TEXT_DOCUMENT_DID_CHANGE, "params": {"contentChanges": 1}}), None),
    (framed({"method": types.CANCEL_REQUEST, "params": {"id": "never sent"}}), None),
    (framed({"id": "never sent", "result": None}), None),
    (opening("file:///no%00where/A.java") + opening("file://[/A.java") + opening("\ud800"), None),
    (framed(NOTHING, "Content-Length: 9"), (None, NOT_JSON)),
    (framed(NOTHING, "Content-Length: 70") + framed(NOTHING), (None, NOT_JSON)),
    (framed(NOTHING, "Content-Length: many"), None),
    (framed(NOTHING, "Content-Length: 999999999999999"), None),
    (framed({"id": "bad", "method": "no/such", "params": {}}, "content-length:{}"), ("bad", NO_METHOD)),
    (b"stray bytes", None),
]


def test_each_malformed_message_gets_its_error_and_costs_nothing_else(shop):
    server = subprocess.Popen([*REALFIX, "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def exchange(data, method, params):
        """The errors that come before the answer to a sound request, and that answer."""
        server.stdin.write(data + framed({"id": "sound", "method": method, "params": params}))
        server.stdin.flush()
        errors = []
        while True:
            length, _content_type, _blank = (server.stdout.readline() for _ in range(3))
            message = json.loads(server.stdout.read(int(length.split()[1])))
            if message.get("id") == "sound":
                return errors, message["result"]
            if "error" in message:
                errors.append((message["id"], message["error"]["code"]))

    uri = (shop.root / BASKET).as_uri()
    with server:
        exchange(framed(NOTHING), types.INITIALIZE, {"capabilities": {}, "rootUri": shop.root.as_uri()})
        ask = (types.TEXT_DOCUMENT_CODE_LENS, {"textDocument": {"uri": uri}})
        _, lenses = exchange(opening(uri), *ask)
        assert "1 finding" in lenses[0]["command"]["title"]
        for data, error in MALFORMED:
            assert exchange(data, *ask) == ([error] if error else [], lenses), data[:200]
