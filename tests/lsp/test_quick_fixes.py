import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsp_client import FAKE, FAKE_LINE, applied
from realfix.lsp.documents import Document
from realfix.lsp.edits import revert_edits
from realfix_model.errors import RealfixError
from realfix_model.java.members import JavaFile
from realfix_model.java.pairing import FilePair, changed_members
from repos import BASKET, BUGGY


def revert(head, buffer, encoding="utf-16"):
    """The buffer after its first changed member is reverted."""
    document = Document("file:///A.java", buffer, encoding, 1)
    changes = changed_members([FilePair("A.java", JavaFile(head), JavaFile(document.text))])
    change = next(change for change in changes if change.member.kind != "type")
    return applied(buffer, revert_edits(document, change), encoding)


async def test_revert_keeps_line_ends_a_bom_and_other_edits(editor, shop):
    def as_saved(text):
        return "\ufeff" + text.replace("\n", "\r\n").replace("return total;", "return total; // café")

    shop.commit({BASKET: as_saved(BUGGY)[1:].encode("latin-1")})
    editor.open(as_saved(FAKE.replace("== 0", "< 1")))
    await editor.choose("Revert this method to HEAD", FAKE_LINE)
    assert editor.text() == as_saved(BUGGY.replace("== 0", "< 1"))
    assert (await editor.settled_marks(), set(await editor.lenses())) == (set(), {12})


async def test_revert_refuses_to_bring_back_text_that_it_cannot_read(editor, shop):
    shop.commit({BASKET: BUGGY.replace("i++) {", "i++) { // café").encode("latin-1")})
    editor.open(FAKE)
    await editor.choose("Revert this method", FAKE_LINE)
    assert editor.text() == FAKE
    assert "not UTF-8" in editor.messages[-1]


async def test_the_revert_command_finds_a_method_that_has_moved(editor):
    editor.open(FAKE)
    (target,) = (await editor.lenses())[4].arguments
    editor.type("\n" * 20 + FAKE)
    assert await editor.run("realfix.revert", target) is True
    assert editor.text() == "\n" * 20 + BUGGY


async def test_a_finding_is_accepted_only_once_the_reason_is_typed(editor):
    editor.open(FAKE)
    await editor.choose("Accept dead-condition", FAKE_LINE)
    assert editor.text().splitlines()[FAKE_LINE - 1] == "        // realfix: accept dead-condition "
    assert ("dead-condition", FAKE_LINE + 1) in await editor.settled_marks()
    editor.type(editor.text().replace("accept dead-condition ", "accept dead-condition totals are off"))
    assert await editor.settled_marks() == {("accepted-finding", FAKE_LINE)}
    assert not [action for action in await editor.actions(FAKE_LINE) if "Accept" in action.title]


@pytest.mark.parametrize(
    ("head", "buffer"),
    [
        ("class A { int f() { return 1; } int g; }", "class A { int f() { return 2; } int g; }"),
        ("class A {\n  int f(int a) { return a; }\n}", "class A {\n  int f(long a) { return a; }\n}"),
        ("class A {\n  int a; // a\n}\n", "class A {\n  int a; // a\n\n  /** New. */\n  void f() {}\n}\n"),
        ("class A {\n  int a; // a\n\n  /** Old. */\n  void f() {}\n}\n", "class A {\n  int a; // a\n}\n"),
        (
            "class A {\n  class B {\n    int b;\n  }\n  int f;\n}",
            "class A {\n  class B {\n    int b;\n  }\n}",
        ),
        ("enum E {\n  A, B;\n  void f() {}\n}\n", "enum E {\n  A, B;\n}\n"),
    ],
)
def test_a_member_that_was_edited_added_or_removed_goes_back(head, buffer):
    assert revert(head, buffer) == head


@pytest.mark.parametrize(
    ("head", "buffer"),
    [
        ("enum E { A, B }", "enum E { A }"),
        ("enum E { A; void f() {} }", "enum E { A }"),
        ("class A { A() { f(1); } }", "class B { B() { f(2); } }"),
    ],
)
def test_a_revert_that_would_break_the_file_is_refused(head, buffer):
    with pytest.raises(RealfixError, match="cannot be reverted alone"):
        revert(head, buffer)


bodies = st.lists(
    st.sampled_from(["a();", "b('é');", "// 😀\f\n", "\n", "\n  ", "{ c(); }"]), max_size=8
).map("".join)


@given(
    bodies, bodies, st.sampled_from(["\n", "\r\n", "\r"]), st.sampled_from(["", "\ufeff"]),
    st.sampled_from(["", "\n"]), st.sampled_from(["utf-8", "utf-16", "utf-32"]),
)  # fmt: skip
def test_any_edit_reverts_to_head_as_the_buffer_would_spell_it(old, new, line_end, bom, tail, encoding):
    head, edited = (f"class A {{ void f() {{{body}}} }}{tail}" for body in (old, new + "fresh();"))
    if "\n" not in edited:  # such a buffer does not show which line end it uses
        line_end = "\n"
    assert revert(head, bom + edited.replace("\n", line_end), encoding) == bom + head.replace("\n", line_end)
