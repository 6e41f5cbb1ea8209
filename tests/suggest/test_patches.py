"""A suggestion reaches the file as people save it, and changes no byte besides."""

import subprocess

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from realfix.changes.splicing import Unwritable, spliced
from realfix.suggest.patches import patch
from realfix_model.java.source import decode

LINES = ["int a;", "", "// café", "// thé à 5", 'f("é", 1);', "/* \f */", "-- x", "\\ y", "}"]
PATHS = ["A.java", "Ávila shop/B.java", "-c/d e.java"]


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.sampled_from(LINES), max_size=6, unique=True),
    st.integers(0, 6),
    st.sampled_from(["utf-8", "utf-8-sig", "latin-1"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.booleans(),
    st.sampled_from(PATHS),
    st.sampled_from(["false", "true"]),
)
def test_git_applies_the_patch_from_any_folder(repo, lines, place, encoding, end, is_ended, path, autocrlf):
    def saved(*own):
        text = end.join(["class A {", *lines[:place], *own, *lines[place:]]) + end * is_ended
        return text.encode(encoding)

    old, new = saved('g("où", 1); // déjà'), saved("h();", 'g("où", 2); // déjà')
    assert spliced(old, decode(new)) == new
    repo.write({path: old})
    file = repo.root / path
    command = ["git", "-c", f"core.autocrlf={autocrlf}", "apply"]
    subprocess.run(command, input=patch(path, old, new), cwd=file.parent, check=True, capture_output=True)
    # With autocrlf, git itself writes CRLF for LF.
    assert file.read_bytes() in (new, *[new.replace(b"\n", b"\r\n")] * (autocrlf == "true" and end == "\n"))


def test_each_line_keeps_its_own_end():
    assert spliced(b"a\r\nb\nc\r\nd", "a\nB\nc\nd") == b"a\r\nB\nc\r\nd"


def test_an_editors_letters_stand_in_for_those_that_decoding_lost():
    assert spliced("f(1); // café\n".encode(), "f(2); // caf\ufffd\n") == "f(2); // café\n".encode()


@pytest.mark.parametrize("old", ["f(1);\n", 'f("é", "è");\n'])
def test_lost_letters_are_never_guessed(old):
    with pytest.raises(Unwritable):
        spliced(old.encode("latin-1"), 'g("\ufffd");\n')
