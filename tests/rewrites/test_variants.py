from random import Random

import pytest

from realfix_model.java.rewrites.variants import REWRITES, spelling_of, variants
from realfix_model.java.snippets import parse_member

ABSTRACT = "public int METHOD_1 ( TYPE_1 VAR_1 ) { if ( VAR_1 == null ) return 0 ; else return VAR_2 ; }"


def test_variants_are_distinct_seeded_and_parse():
    found = variants(ABSTRACT, 10, Random(0))
    assert len({parse_member(text).tree.hash for text in (ABSTRACT, *found)}) == 11
    assert found == variants(ABSTRACT, 10, Random(0)) != variants(ABSTRACT, 10, Random(1))
    assert all("( TYPE_1 VAR_1 )" in text for text in variants(ABSTRACT, 10, Random(0), rename=False))


@pytest.mark.parametrize(
    "text",
    [
        "void m() { f(); }",
        "void m(int a) { if (a > ",
        "void m(int a) { if (a > 0); else f(); }",
        "int m(int a) { return a * (a) - a * a; }",
    ],
)
def test_there_are_none_where_nothing_applies_or_the_parser_is_unsure(text):
    assert variants(text, 10, Random(0), rename=False) == []


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("for and while exchange", "for (int i = 0; i < 3; i++) { if (p) continue; f(); }"),
        ("for and while exchange", "for (int i = 0; i < 3; i++) { return; }"),
        ("for and while exchange", "outer: for (int i = 0; ; ) { f(); }"),
        ("conditional to if", "Object o = p ? 1 : 2.0;"),
        ("conditional to if", "double d = p ? 16777217 : 2f;"),
        ("conditional to if", "cells[next()] = test() ? 1 : 2;"),
        ("conditional to if", "var v = p ? 1 : 2;"),
        ("if to conditional", "byte b; if (p) b = 1; else b = 2;"),
        ("divided infix", "f(g(), h() + 1);"),
        ("divided infix", "p = p && f() > 1;"),
        ("divided infix", "while (f() > 1) g();"),
        ("divided infix", "byte b = 1 + 2 + 3;"),
        ("boolean exchange", "boolean b = p; f(b = g());"),
        ("boolean exchange", "Boolean b = p; f(b);"),
        ("continue to else", "a: while (p) { while (p) { if (f()) continue a; g(); } }"),
    ],
)
def test_a_rewrite_declines(name, body):
    assert spelling_of(f"void m(boolean p) {{ {body} }}").places(REWRITES[name]) == []
