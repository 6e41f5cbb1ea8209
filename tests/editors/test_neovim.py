"""Neovim as a second client, set up by the snippet in the manual."""

import json
import os
import re
import sys
from pathlib import Path

from generators import with_hit_rate
from programs import require
from repos import BASKET, BUGGY, run

HERE = Path(__file__).parent


def test_a_fake_is_marked_assessed_replaced_and_reverted(shop, tmp_path):
    manual = (HERE.parents[1] / "docs/editor.md").read_text(encoding="utf-8")
    (tmp_path / "init.lua").write_text(re.search(r"```lua\n(.*?)```", manual, re.DOTALL)[1], encoding="utf-8")
    shop.commit({BASKET: BUGGY.replace("for (", "/* 😀 */ for (").replace("\n", "\r\n")})
    environment = os.environ | {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        "REALFIX_GENERATOR": str(with_hit_rate(tmp_path / "generator", 0.5)),
        "XDG_STATE_HOME": str(tmp_path / "state"),
    }
    command = [
        require("nvim"),
        "--clean",
        "--headless",
        "-u",
        tmp_path / "init.lua",
        "-l",
        HERE / "walkthrough.lua",
    ]
    seen = json.loads(run([*command, BASKET], shop.root, check=True, env=environment).stdout)
    assert (seen["encoding"], seen["rule"]) == ("utf-8", "dead-condition")
    assert seen["marked"] == "/* 😀 */ for (int i = 1; i < prices.length && false; i++) {"
    assert re.fullmatch(r"realfix: risk \d\.\d\d \(\w+\), 1 finding", seen["lens"])
    assert re.match(r"realfix: Basket.total: risk \d\.\d\d.*\[dead-condition\]", seen["message"], re.DOTALL)
    assert ["Guesses" in seen["questions"][0], "\n@@ -" in seen["questions"][1]] == [True, True]
    assert "\r" not in seen["suggested"]
    assert shop.git("status", "--porcelain").stdout == ""
