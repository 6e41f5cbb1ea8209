"""Edits, line maps and Markdown, on any text."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lsprotocol import types

from realfix.lsp.documents import Document
from realfix.lsp.hover import as_markdown
from realfix.lsp.pages import following

texts = st.lists(st.sampled_from(["a", "é", "😀", "\f", "\u2028", "\n", "\r\n"]), max_size=8).map("".join)
units = {"utf-8": lambda c: len(c.encode()), "utf-16": lambda c: 1 + (c > "\uffff"), "utf-32": lambda c: 1}


@given(texts, texts, texts, texts, st.sampled_from(list(units)))
def test_an_edit_replaces_exactly_its_range(head, old, new, tail, encoding):
    def position(text):
        return types.Position(text.count("\n"), sum(map(units[encoding], text.split("\n")[-1])))

    edit = types.TextDocumentContentChangePartial(types.Range(position(head), position(head + old)), new)
    assert (
        Document("file:///A.java", head + old + tail, encoding).with_changes([edit], 2).raw
        == head + new + tail
    )


@given(
    st.lists(st.integers(0, 20), unique=True).map(sorted),
    st.lists(st.integers(0, 20), unique=True).map(sorted),
)
def test_a_line_that_is_still_there_is_found(old, new):
    place = following("\n".join(map(str, old)), "\n".join(map(str, new)))
    for line, content in enumerate(old, 1):
        assert 1 <= place("", line) <= max(1, len(new))
        assert content not in new or new[place("", line) - 1] == content


@pytest.mark.parametrize(
    ("message", "markdown"),
    [
        ("`a[0] < b_c` is false", "`a[0] < b_c` is false"),
        ("![x](ftp://host) <b> *a*", r"!\[x\](ftp\://host) \<b\> \*a\*"),
        ('`"`[x](y)`"` and ` alone', r'`"`\[x\](y)`"` and \` alone'),
        ("`a\n\n# b`", r"`a\n\n# b`"),
    ],
)
def test_source_text_stays_text_in_markdown(message, markdown):
    assert as_markdown(message) == markdown
