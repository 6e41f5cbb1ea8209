"""Whatever `git diff` writes, reading it gives the change that git's own plumbing gives."""

import subprocess
from contextlib import closing

from hypothesis import given, settings
from hypothesis import strategies as st

from realfix.changes import from_git
from realfix.changes.patch import PatchError, read_patch
from realfix.changes.patch_text import parse_patch
from realfix.changes.repository import Repository
from realfix_model.java.source import decode
from repos import Repo

LINES = ["", " ", "}", "int a;", "\tint b;", "- x", "-- y", "++i;", "@@ z", "```", "...", "diff x", "é\f😀"]
PATHS = ["A.java", "a/B.java", "b/B.java", "Ávila shop/C d.java", "-e.java", "notes.txt"]
TEXTS = st.builds(
    lambda lines, ending, last: ending.join(lines) + ending * last,
    st.lists(st.sampled_from(LINES), max_size=14),
    st.sampled_from(["\n", "\r\n"]),
    st.booleans(),
)
TREES = st.dictionaries(st.sampled_from(PATHS), TEXTS, max_size=4)
OPTIONS = [[], ["-U0"], ["-U1"], ["--no-prefix"], ["--src-prefix=i/", "--dst-prefix=w/"]]


@settings(max_examples=60)
@given(TREES, TREES, st.sampled_from(OPTIONS), st.booleans())
def test_git_diff_round_trips(tmp_path_factory, before, after, options, applied):
    repo = Repo(tmp_path_factory.mktemp("repo"))
    repo.commit(before)
    repo.stage(dict.fromkeys(before) | after)
    command = ["git", "diff", "--cached", "--find-renames", *options]
    text = decode(subprocess.run(command, cwd=repo.root, capture_output=True, check=True).stdout)
    with closing(Repository(repo.root)) as repository:
        expected = from_git.staged(repository).files
        if not applied:
            repo.git("reset", "--hard")
        patch = read_patch(text, repository) if text else None
    assert sorted(patch.change.files if patch else [], key=str) == sorted(expected, key=str)
    shown = text.split("\n")
    for file in (file for file in expected if file.old_path != "notes.txt"):
        lines = (file.after or "").split("\n")
        for number in (number for number, line in enumerate(lines, 1) if line not in (file.before or "")):
            assert shown[patch.line_of(file.path, number) - 1] == f"+{lines[number - 1]}"


PIECES = ["--- a/A.java", "+++ b/A.java", "diff --git a/A.java b/A.java", "@@ -1,2 +1 @@", "@@", "+a", "-b"]


@given(st.lists(st.sampled_from([*PIECES, *LINES, "\\ No newline", 'rename to "\\x"', "  ```"])))
def test_any_text_is_read_or_refused(lines):
    try:
        files = parse_patch("\n".join(lines))
    except PatchError as error:
        assert error.line is None or 1 <= error.line <= len(lines)
    else:
        rows = [row for file in files for hunk in file.hunks for row in hunk.rows]
        assert all(lines[row.line - 1].endswith(row.text) for row in rows)
