import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from java_programs import method_pairs
from realfix_model.java.snippets import diff_snippets


def diff(before, after):
    return diff_snippets(f"int m() {{ {before} }}", f"int m() {{ {after} }}")


def labels(nodes):
    return [node.label for node in nodes if node.label]


def test_a_changed_operator_is_one_update():
    found = diff("if (a < b) return 1; return 0;", "if (a <= b) return 1; return 0;")
    assert (labels(found.updated), found.inserted, found.deleted, found.moved) == (["<="], [], [], [])
    assert [root.type for root in found.changed_subtrees] == ["binary_expression"] * 2


def test_wrapped_code_moves_and_is_not_rewritten():
    found = diff("x(); use(a.size());", "x(); if (a != null) { use(a.size()); }")
    assert labels(found.inserted) == ["a", "!=", "null"]
    assert [node.type for node in found.moved] == ["expression_statement"]
    assert not found.deleted


def test_a_reordering_moves_the_fewest_statements():
    found = diff("a(); b(); c(); d();", "b(); c(); d(); a();")
    assert [labels(node.walk())[0] for node in found.moved] == ["a"]


def test_twins_are_told_apart_by_their_surroundings():
    guards = [f"if ({name}.isEmpty()) {{ log(); return {name}; }}" for name in "abc"]
    found = diff(" ".join(guards), " ".join([guards[0], guards[1].replace("log(); ", ""), guards[2]]))
    assert (labels(found.deleted), found.moved) == (["log", "()"], [])
    assert "b" in labels(found.changed_subtrees[0].walk())


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("i++;", "++i;"),
        ("for (; a(); ) {}", "for (a(); ; ) {}"),
        ("int[] a;", "int[][] a;"),
        ('s = "a b";', 's = "a  b";'),
        ("List<? extends T> a;", "List<? super T> a;"),
        ("break;", "continue;"),
        ("a = b;", "a += b;"),
        ("f(a, b);", "f(b, a);"),
        ("x = a < b;", "x = a > b;"),
    ],
)
def test_small_differences_are_changes(before, after):
    assert diff(before, after).edited


def test_indenting_a_text_block_is_layout():
    assert not diff('s = """\n  a\n   b\n  """;', 's = """\n      a\n       b\n      """;').edited
    assert diff('s = """\n  a\n   b\n  """;', 's = """\n  a\n  b\n  """;').edited


def test_deep_nesting_needs_no_recursion():
    chain = " + ".join(f"f({number})" for number in range(1500))
    found = diff(f"return {chain};", f"return {chain.replace('f(0)', 'f(-1)')};")
    assert len(found.edited) < 6


@given(method_pairs())
def test_the_edits_rebuild_the_new_tree(pair):
    found = diff_snippets(*pair)
    assert bool(found.edited) == (pair[0] != pair[1])
    assert all(found.partner[other] is node for node, other in found.partner.items())
    assert len(found.old_nodes) - len(found.deleted) == len(found.new_nodes) - len(found.inserted)
    for node in found.new_nodes:
        kept = [
            found.partner[child] for child in node.children if child not in {*found.inserted, *found.moved}
        ]
        assert all(old.parent is found.partner[node] for old in kept)
        assert [old.position for old in kept] == sorted(old.position for old in kept)
        if not node.children and node not in found.edited and not found.partner[node].children:
            assert found.partner[node].label == node.label


@given(method_pairs())
def test_trees_differ_exactly_where_there_is_an_edit(pair):
    for diff in (diff_snippets(*pair), diff_snippets(pair[0], pair[0]), diff_snippets("", pair[1])):
        assert diff.differs == bool(diff.edited)


@given(method_pairs())
def test_nothing_outside_the_changed_subtrees_differs(pair):
    found = diff_snippets(*pair)
    old, new = (
        [(node.type, node.label) for node in nodes if not root.holds(node)]
        for root, nodes in zip(found.changed_subtrees, (found.old_nodes, found.new_nodes), strict=True)
    )
    assert old == new


@given(method_pairs(), st.randoms(use_true_random=False))
def test_layout_and_comments_are_no_change(pair, random):
    gaps = [" ", "\n", "\r\n\t", " /* if (x) { */ ", " // }\n", "\f"]
    assert not diff_snippets(pair[0], re.sub(r' (?!y")', lambda _: random.choice(gaps), pair[0])).edited
