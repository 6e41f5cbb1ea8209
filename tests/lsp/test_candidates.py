"""Fixes that are not in the code yet: patch files, and copied text."""

import pytest

from lsp_client import FAKE
from repos import BASKET, BUGGY


@pytest.fixture
def diff(shop):
    shop.write({BASKET: FAKE})
    text = shop.git("diff").stdout
    shop.write({BASKET: BUGGY})
    return text


def line_with(text, piece):
    return text[: text.index(piece)].count("\n") + 1


async def test_a_patch_is_marked_on_its_own_lines_and_not_applied(editor, shop, diff, tmp_path):
    line = line_with(diff, "&& false")
    for file in ("fix.patch", tmp_path / "downloads/fix.diff"):
        editor.open(diff.replace("\n", "\r\n"), file)
        assert await editor.settled_marks(file) == {("dead-condition", line)}
        report = await editor.choose("Assess this fix", line, file)
        assert [member["name"] for member in report["members"]] == ["Basket.total"]
        assert not [action for action in await editor.actions(line, file) if action.edit]
    assert editor.marks() == set()
    assert shop.git("status", "--porcelain").stdout == ""


async def test_a_patch_that_does_not_apply_is_marked_at_the_hunk(editor, diff):
    editor.open(diff.replace("i = 1", "j = 7"), "fix.patch")
    assert await editor.settled_marks("fix.patch") == {("unreadable-patch", line_with(diff, "@@"))}
    editor.type("", "fix.patch")
    assert await editor.settled_marks("fix.patch") == set()


async def test_copied_text_is_assessed_as_the_same_edit_would_be(start, shop, diff):
    editor = await start(model=None)
    editor.open(BUGGY.replace("== 0", "< 1"))
    cursor = {"uri": editor.uri(), "line": 1}
    method = "\n".join(FAKE.splitlines()[3:10])
    copies = [f"Try:\n```diff\n{diff}```\n", method, f"Try:\r\n```java\r\n{method}\r\n```\r\nDone.", FAKE]
    reports = [await editor.run("realfix.assessText", cursor, text) for text in copies]
    shop.stage({BASKET: FAKE})
    reports.append(await editor.run("realfix.assessStaged", shop.root.as_uri()))
    checked = shop.check()
    assert [{key: report[key] for key in checked} for report in reports] == [checked] * 5

    for text, complaint in [("Hello.", "neither a diff nor"), ("void other() {}", "has no `other`")]:
        assert await editor.run("realfix.assessText", cursor, text) is None
        assert complaint in editor.messages[-1]
