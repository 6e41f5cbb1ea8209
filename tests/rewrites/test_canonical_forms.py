from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from java_programs import method_pairs
from realfix_model.java.canonical.forms import canonical_diff, exact_form
from realfix_model.java.rewrites.variants import variants
from realfix_model.java.snippets import diff_snippets


def trees(before, after):
    head = "Object m(int a, int b, double x, double y, Integer box, Boolean maybe, boolean p)"
    diff = diff_snippets(*(f"{head} {{ {body} }}" for body in (before, after)))
    assert diff.differs
    assert diff.before.type == "method_declaration"
    return diff.before, diff.after


@pytest.mark.parametrize(
    "bodies",
    [
        ("if (a < b) f(); else g();", "if (a >= b) { g(); } else { f(); }"),
        ("if (x < y) f(); else g();", "if (!(x < y)) g(); else f();"),
        ("if (!(a < b && p)) f();", "if (b <= a || p == false) f();"),
        ("if (p) if (a > 0) f();", "if (p && 0 < a) f();"),
        ("if (p) return null; f(); return box;", "if (!p) { f(); return box; } else { return null; }"),
        ("a++; --b;", "a = a + 1; b -= 1;"),
        ("f(++a);", "f(a += 1);"),
        ("this.f(this.count);", "f((count));"),
        ("f(a * (cells.length) - b * 2);", "f(a * cells.length - b * 2);"),
        ("f(b - (a) - 1, -(a) + b * 2);", "f(b - a - 1, -a + b * 2);"),
        ("int i = 0, j = 1; f(i, j, i, j);", "int j = 0; int i; i = 1; f(j, i, j, i);"),
        ("int count = f(); this.count = count; g(count);", "int n = f(); count = n; g(n);"),
        (
            "for (int i = 0; i < a; i++) { if (p) continue; f(i); }",
            "int i = 0; while (i < a) { if (!p) f(i); i++; }",
        ),
        ("int n = p ? a : b; f(n, n);", "int n; if (p) n = a; else n = b; f(n, n);"),
        ("f(a * b + g());", "final int product = a * b; f(product + g());"),
        ("boolean on = true; if (p) on = f(); g(on);", "boolean off = false; if (p) off = !f(); g(!off);"),
        ("f(p && (g() && (h() && i()) && (j() && k())));", "f(p && g() && h() && i() && j() && k());"),
        ("f((cells.length) - a++ + b / 2);", "f(cells.length - (a++) + b / 2);"),
        ("if (p) a = b;", "a = p ? b : a;"),
        ("f(1.0, 1000L);", "f(1d, 1_000l);"),
    ],
)
def test_a_respelling_has_the_same_forms(bodies):
    before, after = trees(*bodies)
    assert exact_form(before).hash == exact_form(after).hash
    assert not canonical_diff(before, after).differs


@pytest.mark.parametrize(
    "bodies",
    [
        ("if (x < y) f();", "if (!(x >= y)) f();"),
        ("if (size() < limit) f();", "if (!(size() >= limit)) f();"),
        ("if (p) f(); else g();", "if (p) g(); else f();"),
        ("if (p && f()) g();", "if (f() && p) g();"),
        ("if (f() < g()) h();", "if (g() > f()) h();"),
        ("int n = f(); g(n, count);", "int count = f(); g(count, count);"),
        ("int count = f(); g(count, this.count);", "int count = f(); g(count, count);"),
        ("int n = f(); g(n, new T() { int z = n; });", "int k = f(); g(k, new T() { int z = k; });"),
        ("f(a++);", "f(++a);"),
        ("f(switch (b) { default -> a++; });", "f(switch (b) { default -> ++a; });"),
        ("cells[f()] = cells[f()] + 1;", "cells[f()]++;"),
        ("return p ? a : x;", "if (p) return a; return x;"),
        ("return p ? box : 0;", "if (p) return box; return 0;"),
        ("return maybe == true;", "return maybe;"),
        ("return !!maybe;", "return maybe;"),
        (
            "for (; a < b; a++) { try { continue; } finally { } }",
            "while (a < b) { try { continue; } finally { } a++; }",
        ),
        ("while (p) { if (f()) break; g(); }", "while (p) { if (!f()) g(); }"),
        ("long n = a * b; return n * 2;", "return a * b * 2;"),
        ("int n = f() + 1; g(h(), n);", "g(h(), f() + 1);"),
        ("int n = f() + 1; g(box + n);", "g(box + (f() + 1));"),
        ("int n = a / b; g(p && n > 0);", "g(p && a / b > 0);"),
        ("int n = a + 1; while (n > b) a--;", "while (a + 1 > b) a--;"),
        ("f(1 + name);", "f(name + 1);"),
        ("f(a - (b - 1));", "f(a - b - 1);"),
        ("f(1.0);", "f(1f);"),
        ("if (f()); else g();", "if (f()) g();"),
        ("if (size() == 0) f();", "if (isEmpty()) f();"),
    ],
)
def test_a_near_miss_has_another_exact_form(bodies):
    before, after = map(exact_form, trees(*bodies))
    assert before.hash != after.hash


@pytest.mark.parametrize(
    "bodies",
    [
        ("cells[a++] = cells[--b];", "b--; cells[a] = cells[b]; a += 1;"),
        ("cells[a] += p ? 1 : x;", "if (!p) cells[a] += x; else cells[a]++;"),
        ("if (list.size() > 0) f();", "if (!list.isEmpty()) f();"),
        ("f(new java.util.ArrayList<String>(), (v) -> { return v; });", "f(new ArrayList<>(), w -> w);"),
        ("T t = f(); g(h(), t);", "g(h(), f());"),
    ],
)
def test_the_model_also_ignores_what_only_usually_keeps_the_meaning(bodies):
    assert not canonical_diff(*trees(*bodies)).differs


def edited_leaves(before, after):
    diff = canonical_diff(*trees(before, after))
    return [
        [node.type for node in nodes if not node.children]
        for nodes in (diff.deleted, diff.inserted, diff.updated)
    ]


def test_a_new_local_renames_no_other():
    rest = "int i = f(); int j = g(); h(i, j); h(j, i);"
    assert edited_leaves(rest, f"int k = 0; {rest}") == [
        [],
        ["int", "identifier", "decimal_integer_literal"],
        [],
    ]


def test_using_another_local_is_an_edit():
    start = "int i = f(); int j = g(); h(i, j);"
    assert edited_leaves(f"{start} h(i, j);", f"{start} h(j, j);") == [[], [], ["identifier"]]


def test_a_temporary_stays_where_the_edit_is_to_it():
    assert edited_leaves("int n = f(); g(n);", "long n = f(); g(n);")[0] == ["int"]
    assert edited_leaves("T t = f(); t.g();", "T t = f(); if (t == null) return null; t.g();")[0] == []


def test_a_branch_that_grows_keeps_its_place():
    diff = canonical_diff(*trees("if (p) f(); else g(1, 2);", "if (p) { f(); h(3, 4, 5); } else g(1, 2);"))
    assert (diff.deleted, diff.moved, diff.updated) == ([], [], [])


@given(method_pairs(), st.integers(0, 99))
def test_the_canonical_edit_ignores_rewrites_of_either_side(pair, seed):
    def edit(*texts):
        raw = diff_snippets(*texts)
        diff = canonical_diff(raw.before, raw.after)
        assert all(raw.after.start <= node.start <= raw.after.end for node in diff.new_nodes)
        return diff.before.hash, diff.after.hash

    before, after = (next(iter(variants(text, 1, Random(seed))), text) for text in pair)
    assert edit(*pair) == edit(pair[0], after) == edit(before, after)
