"""The packaged extension in real VS Code. A failure leaves last.png and the logs in the test's folder."""

import json
import os
import re
import shutil
import sys

import pytest
from playwright.sync_api import expect

import probe_projects as maven
from generators import with_hit_rate
from lsp_client import FAKE, FAKE_LINE
from programs import require
from repos import BASKET, FIXED
from vscode import PATIENCE_MS, SCRIPTS, install_extension, vscode

MARKUP = '<img src=x onerror="document.body.remove()">'


@pytest.fixture(scope="module")
def extensions(tmp_path_factory):
    return install_extension(tmp_path_factory.mktemp("vscode"))


def path_with(*folders):
    return os.pathsep.join([*map(str, folders), os.environ["PATH"]])


def test_a_fake_is_typed_marked_replaced_explained_and_reverted(shop, tmp_path, extensions, monkeypatch):
    monkeypatch.setenv("REALFIX_GENERATOR", str(with_hit_rate(tmp_path / "generator", 0.5)))
    with vscode(shop.root, tmp_path / "home", extensions, path_with(SCRIPTS)) as window:
        expect(window.status).to_contain_text("no changes")
        window.open("Basket.java")
        window.go_to(FAKE_LINE, FAKE.splitlines()[FAKE_LINE - 1].index(" && false") + 1)
        window.page.keyboard.insert_text(f" && false /* {MARKUP} */")
        expect(window.warnings).to_have_count(1)
        expect(window.lenses).to_have_text(re.compile(r"realfix: risk \d\.\d\d \(\w+\), 1 finding"))

        window.act("Suggest another fix")
        expect(window.page.get_by_placeholder("in 50% of held-out cases")).to_be_visible()
        window.choices.last.click()
        window.notifications.get_by_role("button", name="Show the Others").click()
        window.choices.first.click()
        expect(window.page.get_by_role("tab", name="Suggestion 1 of")).to_be_visible()
        expect(window.preview).to_contain_text("isEmpty")
        expect(window.preview).not_to_contain_text(MARKUP)
        expect(window.code).to_contain_text(MARKUP)
        window.page.get_by_role("button", name="Apply This Suggestion").click()
        expect(window.preview).to_be_hidden()
        expect(window.code).not_to_contain_text(MARKUP)
        window.page.keyboard.press("Control+z")
        expect(window.code).to_contain_text(MARKUP)
        expect(window.warnings).to_have_count(1)

        window.go_to(FAKE_LINE, 12)
        window.act("Assess this fix")
        expect(window.report.locator("h1")).to_have_text("Basket.total")
        expect(window.report.locator(".risk")).to_have_text(re.compile(r"Risk \d\.\d\d"))
        expect(window.report.locator(".finding")).to_contain_text("dead-condition")
        expect(window.report.locator(".before")).to_contain_text("i < prices.length; i++")
        expect(window.report.locator(".after")).to_contain_text(MARKUP)

        window.status.click()
        expect(window.fixes).to_contain_text(["Basket.total"])
        window.report.get_by_text("Revert to HEAD").click()
        expect(window.code).not_to_contain_text("false")
        expect(window.warnings).to_have_count(0)
        expect(window.status).to_contain_text("no changes")

        window.report.get_by_text("This fix was wrong").click()
        expect(window.notifications.filter(has_text="recorded as wrong")).to_be_visible()
        verdict = json.loads((shop.root / ".git/realfix/verdicts.jsonl").read_bytes())
        assert "&& false" in verdict["changes"][0]["after"]

        window.copy("public boolean isEmpty(int[] prices) { return true; }")
        window.command("realfix: Assess the Diff or Method on the Clipboard")
        expect(window.report.locator("h1")).to_have_text("Copied code")
        expect(window.report.locator(".after")).to_contain_text("return true;")

        window.copy("public boolean isEmpty(int[] prices) { return (prices.length == 0); }")
        window.command("realfix: Assess the Diff or Method on the Clipboard")
        expect(window.report).to_contain_text("only spelled another way")


def test_a_staged_fake_is_assessed_and_accepted_in_an_untrusted_workspace(shop, tmp_path, extensions):
    witness = tmp_path / "the workspace's program ran"
    programs = {f"tools/{name}": f'#!/bin/sh\ntouch "{witness}"\n' for name in ("realfix", "git")}
    settings = {"realfix.server": str(shop.root / "tools/realfix"), "realfix.model": "tools"}
    shop.commit(programs | {".vscode/settings.json": json.dumps(settings)})
    shop.stage({BASKET: FAKE})
    for program in programs:
        (shop.root / program).chmod(0o755)
    # The user's own PATH and settings lead into the workspace too.
    path, own = path_with(shop.root / "tools", SCRIPTS), {"realfix.model": "tools"}
    with vscode(shop.root, tmp_path / "home", extensions, path, own, trusted=False) as window:
        expect(window.status).to_contain_text("1 finding")
        window.command("realfix: Assess the Staged Changes")
        expect(window.report.locator("h1")).to_have_text("Staged changes")
        window.report.locator(".finding").get_by_text(f"Basket.java:{FAKE_LINE}").click()
        expect(window.warnings).to_have_count(1)

        window.go_to(FAKE_LINE, 12)
        window.act("Accept dead-condition")
        window.answer("Why is this finding acceptable", "Totals are switched off")
        expect(window.code).to_contain_text("// realfix: accept dead-condition Totals are switched off")
        expect(window.warnings).to_have_count(0)
        expect(window.status).to_contain_text("staged text differs")
    assert not witness.exists()


def test_one_click_sets_a_server_up_where_there_is_none(shop, tmp_path, extensions):
    shop.stage({BASKET: FIXED})
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/python3").symlink_to(sys.executable)
    folders = [folder for folder in os.get_exec_path() if not shutil.which("realfix", path=folder)]
    path = os.pathsep.join([str(tmp_path / "bin"), *folders])
    with vscode(shop.root, tmp_path / "home", extensions, path) as window:
        window.notifications.get_by_role("button", name="Set Up").click()
        expect(window.status).to_contain_text("1 changed", timeout=5 * PATIENCE_MS)
        window.open("Basket.java")
        window.go_to(6)
        window.command("realfix: Assess the Fix at the Cursor")
        expect(window.report.locator(".risk")).to_have_text(re.compile(r"Risk \d\.\d\d"))
    assert list((tmp_path / "home").glob("data/User/globalStorage/realfix.realfix/server/wheel.sha256"))


def test_an_unsaved_fix_is_probed_with_maven(repo, tmp_path, extensions):
    require("mvn")
    (wait := tmp_path / "wait").touch()
    waits = maven.case("waits", f'while (new java.io.File("{wait.as_posix()}").exists()) Thread.sleep(50);')
    tests = maven.jupiter(maven.FITS, waits)
    repo.commit({"pom.xml": maven.pom(), BASKET: maven.BUGGY, maven.BASKET_TEST: tests})
    with vscode(repo.root, tmp_path / "home", extensions, path_with(SCRIPTS)) as window:
        window.open("Basket.java")
        window.go_to(7, maven.BUGGY.splitlines()[6].index(";") + 1)
        window.page.keyboard.insert_text(" + 1")
        expect(window.lenses).to_contain_text("risk")
        window.act("Probe this fix")
        progress = window.page.locator("[id='status.progress']", has_text="Running the new tests")
        progress.click()
        window.page.get_by_role("button", name="Cancel", exact=True).click()
        expect(progress).to_be_hidden()
        wait.unlink()

        window.go_to(7, 12)
        window.act("Probe this fix")
        expect(window.report.locator("h1")).to_have_text("Probe")
        expect(window.report).to_contain_text("1 test went from red to green")
        expect(window.report).to_contain_text("Your tests also pass with <= in place of <")
        expect(window.page.locator(".squiggly-info").first).to_be_visible()
    assert not repo.git("status", "--porcelain").stdout
