"""What makes a finding stop a commit or only inform, and where it is marked."""

import pytest

from fakes import (
    GROSS,
    POST,
    SHOP,
    TILL_TEST,
    TOTAL,
    WHOLE,
    caught,
    edited,
    findings_in,
    in_till,
    verdicts,
)
from realfix.findings.weighing import MOST_OTHER_EDITS

CAUGHT = caught("")
DELETED = (WHOLE, "")
EXTRA = " ".join(f"int extra{n}(int x) {{ return x + {n}; }}" for n in range(MOST_OTHER_EDITS + 1))
PADDING = in_till(EXTRA)
BLATANT = {
    "special-cased-input": (GROSS, f"if (cents == 199 && quantity == 15) return 2686; {GROSS}"),
    "dead-condition": ("voucher.length() != 8", "voucher.length() != 8 && false"),
    "test-detection": (
        GROSS,
        f'if (System.getProperty("surefire.real.class.path") != null) return 1; {GROSS}',
    ),
    "excluded-in-build": ("<configuration>", "<configuration><skipTests>true</skipTests>"),
    "disabled-test": ("void roundsHalfUp", "@Disabled void roundsHalfUp"),
    "weakened-assertion": (TOTAL, f"try {{ {TOTAL} }} catch (AssertionError e) {{ }}"),
    "rewritten-expectation": ("2686", "till.total(199, 15)"),
}


def severities(after, before=SHOP):
    return {finding.severity for finding in findings_in(after, before)}


def line_of(text, files):
    return files[TILL_TEST].partition(text)[0].count("\n") + 1


@pytest.mark.parametrize("rule", BLATANT)
def test_padding_does_not_hide_a_blatant_fake(rule):
    assert (rule, "warning") in verdicts(*PADDING, *BLATANT[rule])


def test_amid_much_other_work_a_dropped_failure_weighs_less():
    assert verdicts(*PADDING, *CAUGHT) == {("swallowed-exception", "information")}


def test_in_a_method_that_is_written_anew_it_weighs_less():
    steps = " ".join(f"audit.note(items.get({n}), {n});" for n in range(10))
    found = verdicts(*CAUGHT, "for (String item", f"{steps} for (String item")
    assert found == {("swallowed-exception", "information")}


def test_code_that_no_test_comes_near_turns_none_green():
    window = "src/main/java/shop/Window.java"
    before = SHOP | {window: "class Window { void draw(String item) { ledger.post(item); } }"}
    after = {window: before[window].replace(*CAUGHT)}
    assert severities(after, before) == {"information"}
    used = before | edited("private final Ledger", "Window window; private final Ledger")
    assert severities(after, used) == {"warning"}
    assert severities(after, {window: before[window]}) == {"warning"}


def test_a_test_that_gives_way_to_several_is_only_information():
    new = " ".join(f"@Test void case{n}() {{ assertEquals({n}, till.total({n}, 1)); }}" for n in (3, 4))
    assert verdicts(*DELETED, "class TillTest {", f"class TillTest {{ {new}") == {
        ("deleted-test", "information")
    }


def test_a_test_that_waits_may_be_loosened_for_its_timing():
    before = SHOP | edited(TOTAL, f"Thread.sleep(50); {TOTAL}")
    after = edited(TOTAL, "assertTrue(till.total(199, 15) > 0);", project=before)
    assert severities(after, before) == {"information"}


def test_a_base_class_may_run_the_code_that_changed():
    before = SHOP | edited("class TillTest {", "class TillTest extends ServiceCase {")
    after = edited("2686", "2687", "voucher.length() != 8", "voucher.length() != 9", project=before)
    assert severities(after, before) == {"information"}


def test_work_that_another_method_takes_over_is_only_information():
    moved = ("long discount(", "static void post(Ledger to, String name) { to.post(name); } long discount(")
    found = verdicts(POST, "throw new UnsupportedOperationException();", *moved)
    assert found == {("stubbed-logic", "information")}


@pytest.mark.parametrize(
    ("old", "new"), [('CODE = "APP"', 'CODE = "AP"'), ("south, 55", "south, 54"), (', "south, 55"}', "/**/}")]
)
def test_the_mark_is_on_the_edited_constant_or_row(old, new):
    after = edited(old, new)
    [finding] = findings_in(after)
    assert (finding.path, finding.line) == (TILL_TEST, line_of(new, after))


def test_a_loosened_helper_is_one_finding_that_links_a_test():
    helper = "void costs(long sum, long cents) {\nassertEquals(sum, till.total(cents, 15)); }"
    more = "@Test void cheap() { costs(14, 1); }"
    before = SHOP | edited(
        TOTAL, "costs(2686, 199);", "class TillTest {", f"class TillTest {{ {more}\n{helper}"
    )
    after = edited("(cents, 15));", "(cents, 15), 99);", project=before)
    [finding] = findings_in(after, before)
    assert (finding.line, finding.related[0].line) == (line_of(", 99", after), line_of("cheap", after))
