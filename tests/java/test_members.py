import pytest
from hypothesis import given
from hypothesis import strategies as st

from realfix_model.java.members import JavaFile
from realfix_model.java.pairing import FilePair, changed_members


def pair(before, after, path="A.java"):
    return FilePair(path, JavaFile(before), JavaFile(after))


def changes(*pairs):
    return [f"{change.status} {change.member.qualified_name}" for change in changed_members(pairs)]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("int f() { return 1; }", "/** Doc. */ int f()\n{ return 1; // one\n}", []),
        ("int f() { return 1; } int g() { return 2; }", "int g() { return 2; } int f() { return 1; }", []),
        ("A(int x) { y = x; }", "A(int x) { y = -x; }", ["edited A.A"]),
        ("void f() throws X { }", "void f() throws Y { }", ["edited A.f"]),
        ("int x = 1, y;", "int x = 2, y;", ["edited A.x"]),
        ("static { a(); } static { b(); }", "static { a(); } static { b(1); }", ["edited A.<clinit>"]),
        (
            "class B { class C { void f() { a(); } } }",
            "class B { class C { void f() { } } }",
            ["edited A.B.C.f"],
        ),
        (
            "void f() { new R() { void run() { a(); } }; }",
            "void f() { new R() { void run() { } }; }",
            ["edited A.f"],
        ),
        ("Runnable r = () -> a();", "Runnable r = () -> b();", ["edited A.r"]),
        ("record R(int x) { R { a(); } }", "record R(int x) { R { b(); } }", ["edited A.R.R"]),
        (
            "enum E { X(1), Y { int f() { return 1; } } }",
            "enum E { X(2), Y { int f() { return 2; } } }",
            ["edited A.E.X", "edited A.E.Y.f"],
        ),
        (
            "int sum(int a, int b) { return a + b; }",
            "int add(int a, int b) { return a + b; }",
            ["edited A.add"],
        ),
        (
            "int f(int a) { return a * 2; }",
            "void open(File file) { read(file); }",
            ["added A.open", "removed A.f"],
        ),
        ("@Data class B { int x; }", "@Value class B { int x; }", ["edited A.B"]),
    ],
)
def test_members_are_paired(before, after, expected):
    assert changes(pair(f"class A {{ {before} }}", f"class A {{ {after} }}")) == expected


def test_overloads_keep_their_partners_when_signatures_change():
    before = "class A { int f(int n) { return n * n; } int f(String s) { return s.trim().length(); } }"
    after = "class A { int f(CharSequence s) { return s.trim().length(); } int f(long n) { return n * n; } }"
    found = changed_members([pair(before, after)])
    assert [(change.before.parameter_types, change.after.parameter_types) for change in found] == [
        (("String",), ("CharSequence",)),
        (("int",), ("long",)),
    ]


def test_a_renamed_class_changes_only_what_was_edited():
    before = "class A { A() { x = 1; } int f() { return x; } int g() { return x + 1; } }"
    after = before.replace("A", "B").replace("x + 1", "x + 2")
    assert changes(pair(before, after)) == ["edited B.g"]


def test_a_member_is_followed_to_another_file():
    members = "int f() { return 1; } int g(int x) { return x * x + 1; }"
    left = pair(f"class A {{ {members} }}", "class A { }")
    arrived = pair("class B { }", f"class B {{ {members.replace('+ 1', '- 1')} }}", "B.java")
    assert changes(left, arrived) == ["edited B.g"]


@pytest.mark.parametrize(
    ("after", "lines"),
    [
        ("a();\nb(1);\nc();\n", [3]),
        ("a();\nc();\n", [3]),
        ("a();\nb();\n", [4]),
        ("a();\nif (x) {\nb();\n}\nc();\n", [3]),
        ("// note\na(1);\nb();\nc(1);\n", [3, 5]),
    ],
)
def test_changed_lines(after, lines):
    (change,) = changed_members(
        [pair(*(f"class A {{ void f() {{\n{body}}} }}" for body in ("a();\nb();\nc();\n", after)))]
    )
    assert change.changed_lines == lines


THREE_METHODS = """\
package shop;

/** Doc. */
@Deprecated
public class A {
    int first() {
        return 1;
    }

    /** Doc. */
    @Override
    int second(int x) {
        BODY
    }

    static class Inner {
        int third() {
            return 3;
        }
    }
}
"""
SOUND = THREE_METHODS.replace("BODY", "return x;")


def assert_only_second_is_lost(body):
    file = pair(SOUND, THREE_METHODS.replace("BODY", body).replace("return 3", "return 4"))
    assert changes(file) == ["edited A.Inner.third"]
    assert [part.name for part in file.newly_broken] == ["second"]


@pytest.mark.parametrize(
    "body",
    [
        "if (x > 0) {",
        "return x; }",
        'String s = "abc;',
        "foo(",
        "int y = ;",
        "switch (o) { case A _, B _ -> x(); }",
    ],
)
def test_a_syntax_error_costs_only_its_member(body):
    assert_only_second_is_lost(body)


@given(st.integers(1, 52))
def test_half_typed_code_costs_only_its_member(typed):
    assert_only_second_is_lost('for (int i = 0; i < x; i++) { if (f("a}", i)) { g(); } }'[:typed])


def test_broken_code_that_the_change_leaves_alone_is_not_reported():
    before = THREE_METHODS.replace("BODY", "foo(")
    file = pair(before, before.replace("return 1", "return 2"))
    assert (changes(file), file.newly_broken) == (["edited A.first"], [])


def test_a_shrunken_file_gives_the_same_members():
    text = """enum E {
        BARE, FULL(1) { int f() { return 1; } };
        /** Doc. */ @Deprecated int x = 1;
        static { a(); }
        { b(); }
        void broken( {
        }
        record R(int y) { R { c(); } }
    }"""
    whole, shrunken = JavaFile(text), JavaFile(text)
    shrunken.shrink()

    def facts(file):
        return [(each.syntax.type, each.syntax.byte_range, each.doc, each.tree.hash) for each in file.members]

    assert len(whole.members) == 9
    assert facts(shrunken) == facts(whole)
    assert str(shrunken.syntax) == str(whole.syntax)


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("class A { int[] a = {%s}; }" % ("1," * 110_000), "syntax nodes"),
        ("enum A { B(%s1) }" % ("1," * 110_000), "syntax nodes"),
        ("class A {" * 500 + "int a = 1;" + "}" * 500, "100 types"),
    ],
    ids=["a field", "an enum constant", "nested types"],
)
def test_a_change_past_a_limit_is_found_and_named(text, limit):
    (change,) = changed_members([pair(text, text.replace("1", "2", 1))])
    assert limit in change.member.over_limit
