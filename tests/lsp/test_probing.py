"""**Probe this fix**, with a test command that needs no JVM."""

import asyncio
import sys

import pytest
from lsprotocol import types

from lsp_client import Editor, until
from probe_projects import has_ended
from repos import BASKET, BUGGY, FIXED

# Its one test needs the fix. It leaves its process id outside, and waits while told to.
SUITE = """\
import os, pathlib, time
outside = pathlib.Path({outside!r})
with open(outside / "runs", "a") as runs:
    print(os.getpid(), file=runs)
while (outside / "wait").exists():
    time.sleep(0.05)
failure = "" if "i = 0" in pathlib.Path({basket!r}).read_text() else "<failure/>"
pathlib.Path("TEST-a.xml").write_text(f'<testcase classname="T" name="t">{{failure}}</testcase>')
"""
PROBED = {("tests-pass", 6), ("red-to-green", 6)}


@pytest.fixture(autouse=True)
def runs(shop, tmp_path):
    settings = f"[probe]\ncommand = '\"{sys.executable}\" -S run.py'\nmutants = 0\n"
    shop.commit({"realfix.toml": settings, "run.py": SUITE.format(outside=str(tmp_path), basket=BASKET)})
    (tmp_path / "runs").touch()
    return lambda: [*map(int, (tmp_path / "runs").read_text().split())]


async def test_unsaved_text_is_probed_on_request_and_the_marks_last_while_it_does(editor, runs):
    editor.open(FIXED)
    assert (await editor.settled_marks(), runs()) == (set(), [])
    report = await editor.choose("Probe this fix", 6)
    assert {(finding["rule"], finding["line"]) for finding in report["findings"]} == PROBED == editor.marks()
    assert "went from red to green" in editor.messages[-1]
    assert (await editor.lenses())[4].title.endswith("0 findings")
    editor.type(FIXED.replace("== 0", "< 1"))
    assert await editor.settled_marks() == set()
    editor.type(FIXED)
    assert await editor.settled_marks() == PROBED
    assert (editor.repo.root / BASKET).read_text() == BUGGY


async def test_a_saved_file_that_is_neither_open_nor_staged_is_probed_too(editor, shop):
    shop.write({BASKET: FIXED})
    report = await editor.run("realfix.probe", shop.root.as_uri())
    assert [member["name"] for member in report["members"]] == ["Basket.total"]
    assert editor.marks() == PROBED
    shop.commit({})
    await until(lambda: not editor.marks())


async def test_an_untrusted_workspace_is_not_probed(start, runs):
    editor = await start(initialization_options={"trusted": False})
    editor.open(FIXED)
    assert "Probe this fix" not in [action.title for action in await editor.actions(6)]
    assert await editor.run("realfix.probe", editor.uri()) is None
    assert ("trusted workspace" in editor.messages[-1], runs()) == (True, [])


async def test_progress_is_shown_the_editor_stays_served_and_cancel_ends_the_tests(start, runs, tmp_path):
    (tmp_path / "wait").touch()
    window = types.WindowClientCapabilities(work_done_progress=True)
    editor = await start(capabilities=types.ClientCapabilities(window=window))
    editor.open(FIXED)
    probing = asyncio.create_task(editor.choose("Probe this fix", 6))
    await until(runs)
    assert await editor.lenses()
    assert await editor.run("realfix.probe", editor.uri()) is None
    assert "already running" in editor.messages[-1]
    ((token, steps),) = editor.client.progress_reports.items()
    assert (steps[0].cancellable, steps[-1].message) == (True, "Running the new tests on the new code")
    editor.client.window_work_done_progress_cancel(types.WorkDoneProgressCancelParams(token))
    assert await probing is None
    assert (has_ended(runs()[0]), steps[-1].kind, editor.marks()) == (True, "end", set())


async def test_ending_the_server_ends_the_tests(shop, runs, tmp_path):
    (tmp_path / "wait").touch()
    editor = Editor(shop)
    await editor.start()
    editor.open(FIXED)
    probing = asyncio.create_task(editor.run("realfix.probe", editor.uri()))
    await until(runs)
    await asyncio.wait_for(editor.stop(), 60)
    await asyncio.gather(probing, return_exceptions=True)
    await until(lambda: has_ended(runs()[0]))
