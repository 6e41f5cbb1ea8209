"""Open buffers are assessed as they change."""

import json

import pytest
from lsprotocol import types

from lsp_client import FAKE, FAKE_LINE, until
from realfix.scoring import Scorer
from realfix.settings import ModelSettings
from realfix_model.java.members import JavaFile
from realfix_model.java.pairing import FilePair, changed_members
from repos import BASKET, BUGGY, FIXED

MARKED = {("dead-condition", FAKE_LINE)}
BASKET_TEST = "src/test/java/shop/BasketTest.java"
TEST = """\
class BasketTest {
    @Test
    void totals() {
        assertEquals(3, new Basket().total(new int[] {1, 2}));
    }
}
"""
MARKDOWN = types.ClientCapabilities(
    text_document=types.TextDocumentClientCapabilities(
        hover=types.HoverClientCapabilities(content_format=[types.MarkupKind.Markdown])
    )
)


async def test_an_unsaved_fake_is_marked_and_explained_until_it_is_undone(start, shop):
    editor = await start(capabilities=MARKDOWN)
    editor.open()
    editor.type(FAKE)
    await until(lambda: editor.marks() == MARKED)
    assert editor.diagnostics()[0].code_description.href.endswith("rules.md#dead-condition")
    ((line, lens),) = (await editor.lenses()).items()
    assert (line, lens.title) == (4, "realfix: risk 0.00 (low), 1 finding")
    for line in (4, FAKE_LINE):
        assert "`dead-condition` at line 6" in await editor.hover(line)
        assert "no evidence either way" in await editor.hover(line)
    assert await editor.hover(9) is None

    report = await editor.run(lens.command, *lens.arguments)
    assert [finding["rule"] for finding in report["findings"]] == ["dead-condition"]
    changed = [row for row in report["comparisons"][0]["rows"] if row["changed"]]
    assert [(row["before"]["text"], row["after"]["text"]) for row in changed] == [
        (BUGGY.splitlines()[5], FAKE.splitlines()[5])
    ]

    editor.type(BUGGY)
    await until(lambda: not editor.marks())
    assert (await editor.lenses(), await editor.actions(FAKE_LINE)) == ({}, [])
    assert shop.git("status", "--porcelain").stdout == ""


async def test_a_burst_of_edits_is_assessed_once_at_its_last_version(start):
    editor = await start(initialization_options={"debounceMs": 3_600_000})
    editor.open()
    await editor.lenses()
    for blank_lines in range(30):
        editor.type("\n" * blank_lines + FAKE)
    assert await editor.settled_marks() == {("dead-condition", FAKE_LINE + 29)}
    assert [params.version for params in editor.published] == [1, 31]


@pytest.mark.parametrize(("encoding", "emoji_units"), [("utf-8", 4), ("utf-16", 2), ("utf-32", 1)])
async def test_positions_count_the_units_that_were_agreed(start, shop, encoding, emoji_units):
    def dressed(text):
        return text.replace("package", "/* \f \u2028 */ package").replace("for (", "/* 😀 */ for (")

    shop.commit({BASKET: dressed(BUGGY)})
    editor = await start(encoding=encoding)
    editor.open()
    line = dressed(FAKE).split("\n")[FAKE_LINE - 1]
    cursor = types.Position(FAKE_LINE - 1, line.index(" && false") - 1 + emoji_units)
    edit = types.TextEdit(types.Range(cursor, cursor), " && false")
    editor.apply(types.WorkspaceEdit(changes={editor.uri(): [edit]}))
    assert await editor.settled_marks() == MARKED
    span = editor.diagnostics()[0].range
    assert (span.start.character, span.end.character) == (8, len(line) - 1 + emoji_units)


async def test_code_that_cannot_be_assessed_says_why_and_costs_nothing_else(editor):
    editor.open(FAKE.replace("return prices.length == 0;", "return prices.("))
    assert await editor.settled_marks() == MARKED
    assert any("`isEmpty` at line 12 does not parse" in log.message for log in editor.client.log_messages)
    await editor.choose("Assess this fix", 13)
    assert "does not parse" in editor.messages[-1]

    editor.type(FAKE + " " * 6_000_000)
    assert "not assessed: over the size limit" in (await editor.lenses())[1].title


async def test_only_what_would_be_a_change_to_git_is_one(editor, shop):
    latin = BUGGY.replace("int total = 0;", 'int total = "é".length();')
    shop.commit({BASKET: latin.encode("latin-1"), ".gitignore": "out/\n"})
    editor.open("\ufeff" + latin.replace("\n", "\r\n"))
    editor.open(FAKE, "out/Basket.java")
    assert (await editor.lenses(), await editor.lenses("out/Basket.java")) == ({}, {})


async def test_a_file_renamed_without_git_keeps_its_history(editor, shop):
    moved = "src/main/java/store/Basket.java"
    shop.write({BASKET: None, moved: FIXED})
    editor.open(file=moved)
    assert set(await editor.lenses(moved)) == {4}


async def test_what_a_merge_brings_is_no_change(editor, shop):
    shop.git("switch", "--create", "topic")
    shop.commit({BASKET: FAKE})
    shop.git("switch", "main")
    shop.git("merge", "--no-ff", "--no-commit", "topic")
    editor.open(FAKE.replace("== 0", "< 1"))
    assert set(await editor.lenses()) == {12}


async def test_a_test_method_has_a_lens_and_a_revert_but_no_risk(editor, shop):
    shop.commit({BASKET_TEST: TEST})
    editor.open(TEST.replace("@Test", "@Test @Disabled"), BASKET_TEST)
    assert (await editor.lenses(BASKET_TEST))[3].title == "realfix: test code, 1 finding"
    report = await editor.choose("Assess this fix", 2, BASKET_TEST)
    assert (report["risk"], report["findings"][0]["rule"]) == (None, "disabled-test")
    await editor.choose("Revert this method", 2, BASKET_TEST)
    assert editor.text(BASKET_TEST) == TEST


async def test_a_verdict_records_the_method_on_show(editor, shop):
    editor.open(FAKE)
    await editor.choose("This fix was wrong", FAKE_LINE)
    editor.type(FIXED)
    await editor.choose("This fix was right", FAKE_LINE)
    wrong, right = map(json.loads, (shop.root / ".git/realfix/verdicts.jsonl").read_bytes().splitlines())
    assert (wrong["label"], "&& false" in wrong["changes"][0]["after"]) == ("overfitting", True)
    assert (right["label"], "i = 0" in right["changes"][0]["after"]) == ("correct", True)


async def test_the_report_gives_the_models_record_and_its_highlights(start):
    editor = await start(model=None)
    editor.open(FAKE)
    report = await editor.choose("Assess this fix", FAKE_LINE)
    scorer = Scorer(ModelSettings())
    row = max(row for row in scorer.reliability if row.low <= round(report["risk"], 2))
    assert f"{row.patches:,} patches" in report["scale"]["record"]
    assert f"{row.wrong:.0%} of them proved wrong" in editor.messages[-1]
    (change,) = changed_members([FilePair(BASKET, JavaFile(BUGGY), JavaFile(FAKE))])
    assert report["comparisons"][0]["highlights"] == [mark._asdict() for mark in scorer.highlights(change)]
