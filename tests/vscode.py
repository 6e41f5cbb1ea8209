"""Real VS Code (conda-forge's code-server) with the packaged extension, driven in Chromium."""

import json
import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlencode

import psutil
from playwright.sync_api import expect, sync_playwright

from programs import require
from repos import run

CLIENT = Path(__file__).parents[1] / "vscode-client"
SCRIPTS = Path(sys.executable).parent
PATIENCE_MS = 120_000

_OFFLINE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
_SETTINGS = {
    "chat.disableAIFeatures": True,
    "editor.minimap.enabled": False,
    "editor.stickyScroll.enabled": False,
    "extensions.ignoreRecommendations": True,
    "files.autoSave": "off",
    "json.schemaDownload.enable": False,
    "security.workspace.trust.startupPrompt": "never",
    "telemetry.telemetryLevel": "off",  # the built-in extensions do not heed --disable-telemetry
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}


def install_extension(folder):
    """Builds the .vsix by the documented command, and installs it into an extensions folder."""
    code = _code_server()
    run([require("npm"), "run", "package"], CLIENT, check=True, env=os.environ | {"PYTHON": sys.executable})
    install = ["--extensions-dir", folder / "extensions", "--install-extension", CLIENT / "realfix.vsix"]
    run(
        [*code, *_private_options(folder), *install], folder, check=True, env=_environment(os.environ["PATH"])
    )
    return folder / "extensions"


@contextmanager
def vscode(workspace, home, extensions, path, settings=None, trusted=True, **browser_options):
    """A window on `workspace`. `path` is the PATH that the extension sees."""
    (home / "data/User").mkdir(parents=True)
    (home / "data/User/settings.json").write_text(json.dumps(_SETTINGS | (settings or {})), encoding="utf-8")
    options = ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--extensions-dir", extensions]
    options += ["--disable-telemetry", "--disable-update-check", "--disable-proxy"]
    options += ["--disable-workspace-trust"] if trusted else []
    command = [*_code_server(), *_private_options(home), *options]
    log = home / "log.txt"
    with log.open("wb") as output, sync_playwright() as playwright:
        server = psutil.Popen(command, env=_environment(path), stdout=output, stderr=subprocess.STDOUT)
        try:
            browser = playwright.chromium.launch(executable_path=require("chromium"), args=[_OFFLINE])
            browser_options.setdefault("viewport", {"width": 1400, "height": 900})
            page = browser.new_page(permissions=["clipboard-read", "clipboard-write"], **browser_options)
            page.set_default_timeout(PATIENCE_MS)
            expect.set_options(timeout=PATIENCE_MS)
            page.goto(f"{_address(server, log)}?{urlencode({'folder': workspace})}")
            try:
                yield Window(page)
            finally:
                page.screenshot(path=home / "last.png")  # for whoever looks into a failure
        finally:
            _end(server)


class Window:
    def __init__(self, page):
        self.page = page
        self.status = page.locator(".statusbar-item[id$='realfix.status']")
        self.code = page.locator(".editor-instance .view-lines").first
        self.lenses = page.locator(".codelens-decoration a")
        self.warnings = page.locator(".squiggly-warning")
        self.notifications = page.locator(".notification-toast")
        self.fixes = page.get_by_role("tree", name="Fixes by Risk").get_by_role("treeitem")
        self.choices = page.locator(".quick-input-list .monaco-list-row")
        self.preview = page.locator(".monaco-diff-editor .editor.modified .lines-content > .view-lines")
        self.report = page.frame_locator("iframe.webview").frame_locator("#active-frame").locator("body")

    def command(self, title):
        self._pick(f">{title}", title)

    def open(self, name):
        self._pick(name, name)
        expect(self.code).to_be_visible()

    def go_to(self, line, column=1):
        self._pick(f":{line}:{column}", f"line {line}")
        expect(self.page.locator("[id='status.editor.selection']")).to_contain_text(
            f"Ln {line}, Col {column}"
        )

    def act(self, title):
        """Chooses a code action at the cursor."""
        expect(self.page.locator(".lightBulbWidget, .codicon-gutter-lightbulb").first).to_be_visible()
        self.page.keyboard.press("Control+.")
        row = self.page.locator(".action-widget .monaco-list-row", has_text=title)
        row.hover(force=True)  # the menu takes no click until the pointer has moved
        row.click()

    def answer(self, question, text):
        box = self.page.locator(".quick-input-widget", has_text=question).locator(".quick-input-box input")
        box.fill(text)
        box.press("Enter")

    def copy(self, text):
        self.page.evaluate("text => navigator.clipboard.writeText(text)", text)

    def _pick(self, typed, shown):
        self.page.locator(".command-center-center").click()
        self.page.locator(".quick-input-box input").fill(typed)
        self.choices.filter(has_text=shown).first.click()


def _code_server():
    # The `code-server` wrapper would split arguments at spaces.
    prefix = Path(require("code-server")).resolve().parents[1]
    return [prefix / "bin/node", prefix / "share/code-server/out/node/entry.js"]


def _private_options(home):
    return ["--config", home / "config.yaml", "--user-data-dir", home / "data"]


def _environment(path):
    # VSCODE_CLI keeps VS Code from taking the PATH of a login shell.
    return os.environ | {"PATH": path, "EXTENSIONS_GALLERY": "{}", "VSCODE_CLI": "1"}


def _address(server, log):
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while not (found := re.search(r"listening on (http://\S+)", log.read_text(encoding="utf-8"))):
        assert server.poll() is None and time.monotonic() < deadline, log.read_text(encoding="utf-8")
        time.sleep(0.1)
    return found[1]


def _end(server):
    family = [*server.children(recursive=True), server]
    for process in family:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    server.wait()
