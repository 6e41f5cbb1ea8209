"""Each changed Java file that git lists is looked at or skipped."""

import pytest

from repos import BASKET, BUGGY


def test_a_change_of_line_ends_alone_is_looked_at(shop):
    shop.stage({BASKET: BUGGY.replace("\n", "\r\n")})
    report = shop.check()
    assert (report["files"], report["members"]) == ([BASKET], [])


def test_a_saved_file_that_was_only_touched_is_no_change(shop):
    shop.write({BASKET: None})
    shop.write({BASKET: BUGGY})
    assert shop.check("--worktree")["files"] == []


@pytest.mark.parametrize("path", ["Link.java", BASKET])
def test_a_symbolic_link_is_skipped(shop, path):
    blob = shop.git("rev-parse", f"HEAD:{BASKET}").stdout.strip()
    shop.git("update-index", "--add", "--cacheinfo", f"120000,{blob},{path}")
    assert shop.check()["skipped"] == [{"path": path, "reason": "is a symbolic link"}]


def test_a_file_that_is_only_meant_to_be_added_is_not_staged(shop):
    shop.write({"Later.java": "class Later { }"})
    shop.git("add", "--intent-to-add", "Later.java")
    assert shop.check()["files"] == []
