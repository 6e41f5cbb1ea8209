"""The two code actions in a plain client, with the real generator, whatever it suggests."""

import asyncio

import psutil
import pytest
from lsprotocol import types

from generators import with_hit_rate
from lsp_client import FAKE, FAKE_LINE
from probe_projects import BASKET_TEST, case, eventually, has_ended, jupiter
from repos import BUGGY, FIXED

TESTS = jupiter(case("adds", "int total = new Basket().total(new int[] {2}); assertTrue(total > 0);"))
ASSERTION = "Suggest an assertion"


@pytest.fixture
def rate(monkeypatch, tmp_path):
    return lambda share: monkeypatch.setenv(
        "REALFIX_GENERATOR", str(with_hit_rate(tmp_path / "generator", share))
    )


async def suggestions(editor, line, *file):
    return [
        action.title for action in await editor.actions(line, *file) if action.title.startswith("Suggest")
    ]


def generators(editor):
    children = psutil.Process(editor.client._server.pid).children()
    return [
        child
        for child in children
        if not has_ended(child.pid) and "realfix.suggest.process" in child.cmdline()
    ]


@pytest.mark.parametrize("share", [0.14, 0.15])
async def test_only_what_is_often_right_is_offered_and_offering_loads_no_generator(start, shop, rate, share):
    rate(share)
    shop.commit({BASKET_TEST: TESTS})
    editor = await start(initialization_options={"trusted": False})
    editor.open(FIXED)
    editor.open(file=BASKET_TEST)
    offered = await suggestions(editor, 6) + await suggestions(editor, 13)
    offered += await suggestions(editor, 5, BASKET_TEST)
    assert offered == (["Suggest another fix", ASSERTION] if share == 0.15 else [])
    assert (
        await editor.run("realfix.suggestAssertion", {"uri": editor.uri(BASKET_TEST), "line": 5}, True)
        is None
    )
    assert "trusted workspace" in editor.messages[-1]
    assert not generators(editor)
    if psutil.LINUX:
        assert not [
            area for area in psutil.Process(editor.client._server.pid).memory_maps() if "torch" in area.path
        ]


async def test_a_method_beyond_the_models_length_gets_a_message(start, shop, rate):
    rate(0.5)
    long = BUGGY.replace("return total;", "total += 1; " * 200 + "return total;")
    shop.commit({"src/main/java/shop/Basket.java": long})
    editor = await start()
    editor.open(long.replace("i = 1", "i = 0"))
    assert await editor.choose("Suggest another fix", 6) is None
    assert "tokens" in editor.messages[-1] and not generators(editor)


async def test_a_suggestion_is_shown_and_applied_only_on_request_and_to_the_same_text(start, shop, rate):
    rate(0.5)
    shop.commit({BASKET_TEST: TESTS})
    editor, questions, answers = await start(), [], []

    def answer(params):
        questions.append(params.message)
        place = answers.pop(0)
        return None if place is None else params.actions[place]

    editor.client.protocol.fm.features[types.WINDOW_SHOW_MESSAGE_REQUEST] = answer
    editor.open(FIXED)
    editor.open(file=BASKET_TEST)

    # The user types on while the generator loads, and is served.
    answers += [0, 0]
    asking = asyncio.create_task(editor.choose("Suggest another fix", 6))
    await asyncio.to_thread(eventually, lambda: generators(editor))
    (generator,) = generators(editor)
    generator.suspend()
    editor.type(typed := FAKE.replace("\n", "\r\n"))
    assert await editor.settled_marks() == {("dead-condition", FAKE_LINE)}
    generator.resume()
    await asking
    assert (editor.text(), "has changed since" in editor.messages[-1]) == (typed, True)
    assert "in 50% of held-out cases" in questions[0] and "\n@@ -" in questions[1]

    answers += [0, 1, None]  # a look, back to the list, and none
    assert await editor.choose("Suggest another fix", 6)
    assert (editor.text(), answers) == (typed, [])

    answers += [0, 0]
    preview = await editor.choose("Suggest another fix", 6)
    assert editor.text() == preview["suggestions"][0]["file"].replace("\n", "\r\n") != typed

    answers += [0, 0]
    plain, probing = [action for action in await editor.actions(5, BASKET_TEST) if ASSERTION in action.title]
    preview = await editor.run(plain.command.command, *plain.command.arguments)
    assert editor.text(BASKET_TEST) == preview["suggestions"][0]["file"] != TESTS
    assert (generators(editor), probing.command.arguments[-1]) == ([generator], True)
