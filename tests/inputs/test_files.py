"""Files as people save and name them, through the command, the hook and the server."""

import pytest

from fronts import Seen
from lsp_client import FAKE
from repos import BASKET, BUGGY, Repo

pytestmark = pytest.mark.asyncio(loop_scope="session")

SAVED = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "mixed line ends": lambda text: text.replace("{\n", "{\r\n").encode(),
    "no final newline": lambda text: text.rstrip().encode(),
    "DOS end of file": lambda text: f"{text}\x1a".encode(),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "Latin-1": lambda text: text.replace("= 0;", "= 0; // déjà vu \x85", 1).encode("latin-1"),
    "emoji": lambda text: text.replace("for (", "/* 🙂 */ for (").encode(),
    "form feed": lambda text: text.replace("shop;", "shop; /* \f \v \u2028 */ \f").encode(),
    "tabs": lambda text: text.replace("    ", "\t").encode(),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
}
PATHS = [
    "Ávila shop/Basket.java",
    "A\N{COMBINING ACUTE ACCENT}vila/Basket.java",
    "-dash/Basket.java",
    "100% #1 [a]+b&c/Basket.java",
    "\x1b[2J <b>*x*/Basket.java",
]


def at(paths, clean):
    """The clean result, in each of these files."""
    return Seen(
        {(path, *rest): risk for path in paths for (_, *rest), risk in clean.risks.items()},
        {(path, *rest) for path in paths for _, *rest in clean.findings},
        set(),
    )


def saved(text):
    return {f"{form}/Basket.java": save(text) for form, save in SAVED.items()}


@pytest.mark.parametrize("before", [saved(BUGGY), dict.fromkeys(saved(""), BUGGY)], ids=["so", "clean"])
async def test_how_a_file_is_and_was_saved_changes_nothing(repo, everywhere, clean, before):
    repo.commit(before)
    repo.stage(saved(FAKE))
    assert await everywhere(repo, before) == at(before, clean)


async def test_line_ends_layout_and_comments_alone_are_no_change(repo, everywhere):
    files = saved(BUGGY) | {"Basket.java": "/** A basket. */\n" + BUGGY.replace(" {", "\n{ // so\n")}
    repo.commit(dict.fromkeys(files, BUGGY))
    repo.stage(files)
    assert set(repo.check()["files"]) == set(files)
    assert await everywhere(repo, files) == Seen({}, set(), set())


async def test_a_files_name_changes_nothing(repo, everywhere, clean):
    repo.commit(dict.fromkeys(PATHS, BUGGY))
    repo.stage(dict.fromkeys(PATHS, FAKE))
    assert await everywhere(repo, PATHS) == at(PATHS, clean)


@pytest.mark.parametrize("text", [BUGGY, FAKE], ids=["unchanged", "edited"])
async def test_a_moved_file_is_followed(shop, everywhere, clean, text):
    shop.stage({BASKET: None, PATHS[0]: text})
    assert await everywhere(shop, PATHS[:1]) == at(PATHS[:1] if text == FAKE else [], clean)


async def test_a_root_with_a_drive_letter_and_an_escaped_colon(tmp_path, server, clean):
    shop = Repo(tmp_path / "c:" / "shop")
    assert "/c%3A/" in shop.root.as_uri()
    shop.commit({BASKET: BUGGY})
    shop.stage({BASKET: FAKE})
    assert await server.visit(shop, [BASKET]) == clean


async def test_settings_apply_as_a_windows_editor_saves_them(shop, everywhere, clean):
    settings = (
        b"\xef\xbb\xbf# caf\xe9\r\nexclude = ['old\\code\\'] \r\n[severity]\r\n\tdead-condition = 'off'"
    )
    shop.commit({"realfix.toml": settings, "old/code/Basket.java": BUGGY})
    shop.stage({BASKET: FAKE, "old/code/Basket.java": FAKE})
    excluded = {("old/code/Basket.java", "excluded by realfix.toml")}
    assert await everywhere(shop) == Seen(clean.risks, set(), excluded)
