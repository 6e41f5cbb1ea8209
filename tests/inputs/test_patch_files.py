"""Patches as tools and assistants write them, through the command and the server. No hook sees one."""

import re

import pytest

from fronts import by_command
from lsp_client import FAKE
from programs import require
from repos import BASKET, BUGGY, run

pytestmark = pytest.mark.asyncio(loop_scope="session")


def git_diff(shop):
    return shop.git("diff", "HEAD~").stdout


def plain_diff(shop):
    shop.write({f"{BASKET}.orig": BUGGY})
    return run([require("diff"), "-u", f"{BASKET}.orig", BASKET], shop.root).stdout


def answer(shop):
    hunk = re.sub("@@.*@@", "@@ -1,3 +1,4 @@", git_diff(shop))
    return f"The loop is at fault:\n\n```diff\n{hunk}```\n\n- Now the test passes.\n"


FORMS = {
    "git diff": git_diff,
    "git format-patch": lambda shop: shop.git("format-patch", "-1", "--stdout").stdout,
    "diff -u": plain_diff,
    "CRLF and a BOM": lambda shop: "\ufeff" + git_diff(shop).replace("\n", "\r\n"),
    "shifted": lambda shop: re.sub("@@.*@@", "@@ -90,7 +90,7 @@", git_diff(shop)),
    "an assistant's answer": answer,
}


def save_patch(shop, form):
    shop.commit({BASKET: FAKE})
    text = form(shop)
    shop.git("reset", "--hard", "HEAD~")
    shop.write({"fix.patch": text})
    return text


def line_with(text, piece):
    return text[: text.index(piece)].count("\n") + 1


@pytest.mark.parametrize("form", FORMS)
async def test_a_patch_gives_the_result_of_its_change(shop, server, clean, form):
    text = save_patch(shop, FORMS[form])
    assert by_command(shop, "fix.patch") == clean
    line = line_with(text, "&& false")
    assert (await server.visit(shop, ["fix.patch"])).findings == {("fix.patch", "dead-condition", line)}
    (lens,) = (await server.lenses("fix.patch")).values()
    assert f"risk {clean.risks[BASKET, 'Basket.total', 4]}" in lens.title


async def test_a_patch_that_does_not_apply_names_the_hunk(shop, server):
    text = save_patch(shop, lambda shop: git_diff(shop).replace("total = 0", "sum = 0"))
    cause = (
        f"line 5: hunk 1 (@@ -3,7 +3,7 @@) of {BASKET} does not apply: the file has no line `int sum = 0;`"
    )
    refused = shop.realfix("check", "fix.patch")
    assert (refused.returncode, refused.stdout, refused.stderr) == (2, "", f"realfix: fix.patch: {cause}\n")
    seen = await server.visit(shop, ["fix.patch"])
    assert seen.findings == {("fix.patch", "unreadable-patch", line_with(text, "@@"))}
    assert server.diagnostics("fix.patch")[0].message == cause
