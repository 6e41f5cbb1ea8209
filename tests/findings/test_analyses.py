import operator
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fakes import SHOP, TILL, TILL_TEST, edited, findings_in
from realfix.changes.change import Change, FileChange
from realfix.findings import dead_condition
from realfix.findings.run import find_fakes, findings_for_members
from realfix.members import parse_change
from realfix_model.progress import silent

SIGNS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, "==": operator.eq, "!=": operator.ne}
comparisons = st.tuples(
    st.sampled_from(list(SIGNS)), st.sampled_from("xy"), st.sampled_from(["x", "y", -1, 0, 2])
)
conditions = st.recursive(
    comparisons,
    lambda inner: st.tuples(st.just("!"), inner) | st.tuples(st.sampled_from(["&&", "||"]), inner, inner),
    max_leaves=6,
)


def java(condition):
    sign, *parts = condition
    written = [java(part) if isinstance(part, tuple) else str(part) for part in parts]
    return f"!({written[0]})" if sign == "!" else f"({f' {sign} '.join(written)})"


def value(condition, inputs):
    sign, *parts = condition
    if sign in SIGNS:
        return SIGNS[sign](*(inputs.get(part, part) for part in parts))
    values = [value(part, inputs) for part in parts]
    return not values[0] if sign == "!" else all(values) if sign == "&&" else any(values)


@given(conditions)
def test_a_condition_said_to_be_constant_is(condition):
    before, after = (
        f"void f(int x, int y) {{ if ({text}) run(); }}" for text in ("ready()", java(condition))
    )
    outcomes = {value(condition, {"x": x, "y": y}) for x, y in product(range(-4, 6), repeat=2)}
    for finding in findings_for_members(before, after):
        if "decides nothing" not in finding.message:
            assert outcomes == {"always true" in finding.message}


@given(st.sampled_from([TILL, TILL_TEST]), st.data())
def test_no_rearrangement_of_the_words_defeats_a_rule(path, data):
    words = SHOP[path].split(" ")
    places = st.sampled_from([place for place, word in enumerate(words) if word.strip()])
    for place, other in data.draw(st.lists(st.tuples(places, places | st.none()), min_size=1, max_size=2)):
        words[place] = "" if other is None else words[other]
    text = " ".join(words)
    assert all(1 <= finding.line <= text.count("\n") + 1 for finding in findings_in({path: text}))


@pytest.mark.parametrize(
    "deep",
    [
        "(" * 1900 + "cents > 0" + ")" * 1900,
        " || ".join(f"cents == {n}000" for n in range(1900)),
        "".join(f"cents > {n} ? quantity > {n} : " for n in range(1900)) + "cents < 0",
        "f(" * 900 + "cents" + ")" * 900,
        "ledger" + ".next()" * 1900,
    ],
    ids=["brackets", "chain", "ternaries", "calls", "fluent"],
)
def test_a_fake_is_found_beside_an_expression_that_nests_deep(deep):
    after = edited("long gross =", f"boolean odd = {deep};\nlong gross =", "STRICT = true", "STRICT = false")
    after |= edited("assertEquals(2686", f"assertTrue({deep}); assertEquals(2686")
    assert "dead-condition" in [finding.rule for finding in findings_in(after)]


def test_a_member_that_defeats_a_rule_is_skipped_and_the_others_go_on(monkeypatch):
    monkeypatch.setattr(dead_condition, "check", lambda edit: [1 / 0])
    change = Change([FileChange(TILL, TILL, SHOP[TILL], edited("gross / 10", "299")[TILL])])
    findings, skipped = find_fakes(change, parse_change(change, silent), silent)
    assert [finding.rule for finding in findings] == ["stubbed-logic"]
    assert [each.reason for each in skipped] == [
        "`Till.discount` could not be checked for dead-condition: division by zero"
    ]
