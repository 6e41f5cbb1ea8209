import difflib
import re
from contextlib import closing

import pytest

from realfix.changes.patch import PatchError, read_patch
from realfix.changes.repository import Repository
from repos import BASKET, BUGGY, FIXED


def diff(old=BUGGY, new=FIXED, old_name=f"a/{BASKET}", new_name=f"b/{BASKET}", context=3):
    return "".join(
        difflib.unified_diff(old.splitlines(True), new.splitlines(True), old_name, new_name, n=context)
    )


def read(repo, text, folder=None):
    with closing(Repository(repo.root)) as repository:
        return read_patch(text, repository, folder)


def texts(patch):
    return [(file.old_path, file.path, file.before, file.after) for file in patch.change.files]


def ranges(text, header):
    return re.sub("@@.*@@", header, text)


TWICE = FIXED.replace("== 0", "< 1")
FORMS = {
    "plain": diff(),
    "no prefix": diff(old_name=BASKET, new_name=BASKET),
    "timestamps": diff(
        old_name=f"{BASKET}.orig\t2026-01-01 10:00:00", new_name=f"{BASKET}\t2026-01-02 10:00"
    ),
    "two trees": diff(old_name=f"old/{BASKET}", new_name=f"new/{BASKET}"),
    "a copy elsewhere": diff(old_name=BASKET, new_name="/elsewhere/Fixed.java"),
    "an original elsewhere": diff(old_name="/elsewhere/Basket.java", new_name=f"./{BASKET}"),
    "file name only": diff(old_name="Basket.java", new_name="Basket.java"),
    "backslashes": diff().replace("/", "\\"),
    "CRLF": diff().replace("\n", "\r\n"),
    "BOM": f"\ufeff{diff()}",
    "no final newline": diff().rstrip(),
    "colours": re.sub("(?m)^[-+].*", "\x1b[31m\\g<0>\x1b[m", diff()),
    "no context": diff(context=0),
    "shifted": ranges(diff(), "@@ -40,7 +40,7 @@"),
    "counts too small": ranges(diff(), "@@ -3,2 +3,2 @@"),
    "counts too large": ranges(diff(), "@@ -3,30 +3,31 @@"),
    "no numbers": ranges(diff(), "@@ ... @@"),
    "tabs for spaces": diff().replace("     public", " \tpublic"),
    "blank context stripped": diff(context=9).replace("\n \n", "\n\n"),
    "blank context lost": diff(context=9).replace("\n \n", "\n"),
    "a stray blank line": diff().replace("total = 0;\n", "total = 0;\n   \n"),
    "context without its space": diff(context=9).replace(" public class", "public class"),
    "fenced": f"The fix:\n\n```diff\n{ranges(diff(), '@@ -1,3 +1,4 @@')}```\n\n- It starts at 0.\n+ Done\n",
    "fenced in a list": "1. Apply:\n" + re.sub("(?m)^", "   ", f"```diff\n{diff()}```") + "\n2. Test.",
    "fenced with no hunk header": f"```\n{re.sub('@@.*@@.', '', diff(), flags=re.DOTALL)}```",
    "indented": "Apply:\n\n" + re.sub("(?m)^(?=.)", "    ", diff()) + "\nThen test.",
    "quoted in a reply": re.sub("(?m)^", "> ", f"```diff\n{diff(context=9)}```"),
    "in a heredoc": f"```sh\ngit apply <<'EOF'\n{diff()}EOF\nmvn test\n```\n",
    "shown twice": f"```diff\n{diff()}```\nTo apply:\n```\n{diff()}```\n",
    "code left out": "```diff\n" + ranges(diff(), "@@\n // ...") + "     // ... the rest\n```",
    "prose and bullets": f"Try this:\n{diff()}\n- It starts at 0.\n\nThat is all.\n",
    "prose straight after": f"{diff()}What changed:\n- It starts at 0.\n",
    "beside a file that is not Java": diff("a\n", "b\n", "a/notes.txt", "b/notes.txt") + diff(),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_change(shop, form):
    patch = read(shop, FORMS[form])
    assert texts(patch) == [(BASKET, BASKET, BUGGY, FIXED)]
    assert "i = 0" in FORMS[form].split("\n")[patch.line_of(BASKET, 6) - 1]
    assert not shop.git("status", "--porcelain").stdout


def test_counts_that_are_too_small_lose_no_edit(shop):
    text = ranges(diff(new=TWICE, context=9), "@@ -1,7 +1,7 @@")
    assert read(shop, text).change.files[0].after == TWICE


def test_a_patch_in_utf8_fits_a_file_in_latin1(shop):
    old, new = (text.replace("total = 0;", "total = 0; // déjà vu") for text in (BUGGY, FIXED))
    shop.commit({BASKET: old.encode("latin-1")})
    (file,) = read(shop, diff(old, new)).change.files
    assert file.after == file.before.replace("i = 1", "i = 0")


def test_lines_left_out_with_dots(shop):
    head, tail = diff(new=TWICE, context=1).rsplit("@@ -", 1)
    text = "```diff\n" + head + "...\n" + tail.split("\n", 1)[1] + "```"
    assert read(shop, text).change.files[0].after == TWICE


def test_the_change_knows_its_base(shop):
    change = read(shop, diff()).change
    assert (change.repository.root, change.base) == (shop.root, shop.git("rev-parse", "HEAD").stdout.strip())


def test_lines_that_no_hunk_shows(shop):
    patch = read(shop, f"Prose.\n{diff(context=0)}")
    assert [patch.line_of(BASKET, 1), patch.line_of(BASKET, 15), patch.line_of(BASKET)] == [6, 6, 2]


@pytest.mark.parametrize("new", [FIXED, BUGGY + "// end\n"])
@pytest.mark.parametrize("later_edit", ["", "// licence\n"])
def test_a_patch_that_is_already_applied_is_read_against_head(shop, new, later_edit):
    shop.write({BASKET: later_edit + new})
    assert texts(read(shop, diff(new=new))) == [(BASKET, BASKET, BUGGY, new)]


def test_a_patch_on_top_of_saved_edits(shop):
    shop.write({BASKET: FIXED})
    assert texts(read(shop, diff(FIXED, TWICE))) == [(BASKET, BASKET, FIXED, TWICE)]


def test_an_unstaged_diff_on_top_of_staged_edits(shop):
    shop.stage({BASKET: FIXED})
    shop.write({BASKET: FIXED.replace("i = 0", "i = 2")})
    assert read(shop, shop.git("diff").stdout).change.files[0].before == FIXED


def test_a_patch_that_is_already_committed_says_so(shop):
    shop.commit({BASKET: FIXED})
    with pytest.raises(PatchError, match="HEAD seems to have the patch already"):
        read(shop, diff())


def test_a_series_of_mails_is_one_change(shop):
    moved, extra = "src/main/java/Ávila shop/Basket.java", "src/main/java/Extra.java"
    shop.commit({BASKET: FIXED, extra: "class Extra {}\n"}, "Fix\n\n- start at 0\n--- and more")
    shop.commit({BASKET: None, moved: FIXED})
    shop.commit({moved: TWICE, extra: None})
    mails = shop.git("format-patch", "-3", "--stdout").stdout
    shop.git("switch", "--detach", "HEAD~3")
    patch = read(shop, mails)
    assert texts(patch) == [(BASKET, moved, BUGGY, TWICE)]
    lines = mails.split("\n")
    assert [lines[patch.line_of(moved, line) - 1] for line in (6, 13)] == [
        "+" + TWICE.split("\n")[line - 1] for line in (6, 13)
    ]


def test_paths_relative_to_a_subfolder(repo):
    repo.commit({f"{module}/{BASKET}": BUGGY for module in ("one", "two")})
    text = diff("", "class New {}\n", "/dev/null", "b/src/main/java/New.java") + diff()
    assert [file.path for file in read(repo, text, repo.root / "two" / "patches").change.files] == [
        "two/src/main/java/New.java",
        f"two/{BASKET}",
    ]
    with pytest.raises(PatchError, match=f"may be one/{BASKET} or two/{BASKET}"):
        read(repo, text)


@pytest.mark.parametrize("name", ["b/../Outside.java", "../Outside.java", "{outside}", "b/link/Outside.java"])
@pytest.mark.parametrize("is_new", [False, True])
def test_a_path_that_leads_outside_is_refused(shop, name, is_new):
    outside = shop.root.parent / "Outside.java"
    outside.write_text(BUGGY)
    (shop.root / "link").symlink_to(outside.parent)
    name = name.format(outside=outside)
    with pytest.raises(PatchError, match="leads outside the repository"):
        read(shop, diff("" if is_new else BUGGY, FIXED, "/dev/null" if is_new else name, name))


@pytest.mark.parametrize(
    ("text", "cause", "line"),
    [
        (diff(new=TWICE, context=1).replace("== 0", "== 9"), r"hunk 2 \(@@ -12,3 \+12,3 @@\).*== 9", 8),
        (diff().replace("Basket.java", "Trolley.java"), "there is no file .*Trolley.java", 1),
        (diff("", FIXED, "/dev/null"), "already exists", 1),
        (diff("package shop;\n", "", new_name="/dev/null"), "more lines than the patch deletes", 1),
        (f"--- {BASKET}\n+++ {BASKET}\n@@\n     }}\n+// here\n", "fits in 2 places", 3),
        ("@@ -1 +1 @@\n-a\n+b\n", "names no file", 1),
        (diff().replace("Basket", "x" * 300), "there is no file", 1),
        (diff()[: diff().index("\n-  ")], "adds and removes no line; it may be cut off", 1),
        ("diff --cc A.java\n", "combined diff", 1),
        (diff().encode("utf-16").decode(errors="replace"), "UTF-16", None),
        ("Just words.", "no unified diff", None),
    ],
)
def test_a_patch_that_does_not_apply_names_the_cause(shop, text, cause, line):
    with pytest.raises(PatchError, match=cause) as raised:
        read(shop, text)
    assert raised.value.line == line


def test_a_binary_diff_is_skipped(shop):
    shop.write({".gitattributes": "*.java binary\n", BASKET: FIXED})
    assert [skipped.path for skipped in read(shop, shop.git("diff").stdout).change.skipped] == [BASKET]
