"""Retakes docs/images/editor-*.png in real VS Code: `python tests/screenshots.py`."""

import os
import shutil
import tempfile
from importlib.resources import files
from pathlib import Path

from playwright.sync_api import expect

from repos import BASKET, Repo
from vscode import CLIENT, SCRIPTS, install_extension, vscode

IMAGES = CLIENT.parent / "docs/images"
THEMES = {"light": "Light Modern", "dark": "Dark Modern"}


def main(scratch):
    extensions = install_extension(scratch)
    demo = files("realfix") / "demo"
    shop = Repo(shutil.copytree(demo / "before", scratch / "shop"))
    shop.git("config", "user.name", "realfix")
    shop.git("config", "user.email", "demo@realfix.invalid")
    shop.commit({})
    shop.stage({BASKET: (demo / "after" / BASKET).read_bytes()})
    path = os.pathsep.join([str(SCRIPTS), os.environ["PATH"]])
    IMAGES.mkdir(exist_ok=True)
    for name, theme in THEMES.items():
        settings = {"workbench.colorTheme": theme, "editor.fontSize": 12}
        size = {"width": 1600, "height": 860}
        with vscode(shop.root, scratch / name, extensions, path, settings, viewport=size) as window:
            expect(window.status).to_contain_text("1 changed")
            window.open("Basket.java")
            window.lenses.click()
            window.status.click()
            expect(window.report).to_contain_text("Before and after")
            window.page.wait_for_timeout(2000)  # for the animations
            window.page.mouse.move(0, 0)
            window.page.screenshot(path=IMAGES / f"editor-{name}.png")
    size = {"width": 1200, "height": 560}
    with vscode(shop.root, scratch / "suggestion", extensions, path, viewport=size) as window:
        window.open("Basket.java")
        window.go_to(14, 12)
        window.act("Suggest another fix")
        expect(window.page.get_by_placeholder("Guesses")).to_be_visible()
        window.choices.first.click()
        window.command("View: Toggle Primary Side Bar Visibility")
        window.page.get_by_role("button", name="Show the Other Suggestions").click()
        window.page.wait_for_timeout(2000)
        window.page.screenshot(path=IMAGES / "editor-suggestion.png")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
