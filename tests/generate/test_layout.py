"""New tokens are written into a member without disturbing what stays."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from realfix_model.generate.layout import rewritten
from realfix_model.generate.tokens import member_tokens
from realfix_model.java.snippets import parse_member

METHOD = """\
@Override
int total(@Nullable int[] prices)
{
\tint total = 0; // in cents

\t// Skips nothing.
\tfor (int i = 1; i < prices.length; i++) {
\t\ttotal += prices[i]
\t\t\t\t* rate(/* net */ true);
\t}
\treturn total;
}"""


def words(text):
    return [token.text for token in member_tokens(parse_member(text))]


def written(old, new):
    member = parse_member(old)
    return rewritten(member, member_tokens(member), words(new))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("i = 1", "i = 0"),
        ("* rate", "/ rate"),
        ("true", "prices.length > (0)"),
        ("int total = 0", "long total = -1L"),
        ("prices)\n", "prices) throws Exception\n"),
        ("cents\n", "cents\n\tcheck(new int[] {1, 2});\n"),
        ("\treturn", "\tif (total < 0) {\n\t\treturn 0;\n\t}\n\treturn"),
        ("\n\t\t\t\t* rate(/* net */ true)", ""),
    ],
)
def test_an_edit_comes_out_as_a_person_would_write_it(old, new):
    assert written(METHOD, METHOD.replace(old, new)) == METHOD.replace(old, new)


def test_statements_that_are_wrapped_move_in_and_those_that_are_unwrapped_move_out():
    bare = "void f() {\n  a(1,\n      2);\n  b();\n}"
    wrapped = "void f() {\n  if (x) {\n    a(1,\n        2);\n    b();\n  }\n}"
    assert (written(bare, wrapped), written(wrapped, bare)) == (wrapped, bare)


STATEMENTS = st.sampled_from(
    [
        "a++; // one\n",
        "/* two */ b = - -a;",
        "b = a + +b;",
        "b = -a;",
        "if (a < b) { return; } else c();",
        "List<List<T>> c = new ArrayList<>();",
        'switch (a) { case 1: f("//"); default: break; }',
        "int[][] d = {{1}, {}};",
        "run(() -> { // three\n });",
        "\n\n",
    ]
)
BODIES = st.lists(STATEMENTS, max_size=4).map(lambda statements: f"void f() {{ {' '.join(statements)} }}")


@given(BODIES, BODIES)
def test_whatever_the_layout_the_tokens_are_the_new_ones(old, new):
    assert words(written(old, new)) == words(new)
    assert written(old, old) == old
