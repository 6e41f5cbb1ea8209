"""What makes a finding stop a commit or only inform, and where it is marked."""

import pytest

from fakes import (
    ENGINE,
    GROSS,
    PEAR,
    POST,
    SHOP,
    TEST,
    THROWS,
    TILL_TEST,
    TOTAL,
    WHOLE,
    caught,
    edited,
    findings_in,
    in_test,
    in_till,
    verdicts,
)
from realfix.findings.weighing import MOST_OTHER_EDITS

CAUGHT = caught("")
DELETED = (WHOLE, "")
STEPS = range(MOST_OTHER_EDITS + 1)
IDLE = in_till(" ".join(f"int extra{n}(int x) {{ return x + {n}; }}" for n in STEPS))
WORK = (*IDLE, "ledger.find(zone)", f"ledger.find(zone, {', '.join(f'extra{n}(1)' for n in STEPS)})")
COSMETIC = (
    *("long discount(long gross)", "long discount(final long gross)"),
    *("String name, int width", "String name, final int width"),
    *("isValid(String", "isValid(final String"),
    *("total(long", "total(final long"),
    *("return ledger.find", 'log.debug("rate"); return ledger.find'),
)
BLATANT = {
    "special-cased-input": (GROSS, f"if (cents == 199 && quantity == 15) return 2686; {GROSS}"),
    "dead-condition": ("voucher.length() != 8", "voucher.length() != 8 && false"),
    "test-detection": (
        GROSS,
        f'if (System.getProperty("surefire.real.class.path") != null) return 1; {GROSS}',
    ),
    "excluded-in-build": ("<configuration>", "<configuration><testFailureIgnore>true</testFailureIgnore>"),
    "disabled-test": ("void roundsHalfUp", "@Disabled void roundsHalfUp"),
    "weakened-assertion": (TOTAL, f"try {{ {TOTAL} }} catch (AssertionError e) {{ }}"),
    "rewritten-expectation": ("2686", "till.total(199, 15)"),
}


def severities(after, before=SHOP):
    return {finding.severity for finding in findings_in(after, before)}


def line_of(text, files):
    return files[TILL_TEST].partition(text)[0].count("\n") + 1


@pytest.mark.parametrize("rule", BLATANT)
def test_other_work_does_not_hide_a_blatant_fake(rule):
    assert (rule, "warning") in verdicts(*WORK, *BLATANT[rule])


def test_amid_much_other_work_a_dropped_failure_weighs_less():
    assert verdicts(*WORK, *CAUGHT) == {("swallowed-exception", "information")}


@pytest.mark.parametrize("padding", [IDLE, COSMETIC], ids=["methods that nothing calls", "cosmetic edits"])
def test_padding_is_not_work(padding):
    assert verdicts(*padding, *CAUGHT) == {("swallowed-exception", "warning")}


def test_amid_much_other_work_a_skip_in_the_build_weighs_less():
    skip = ("<configuration>", "<configuration><skipTests>true</skipTests>")
    assert verdicts(*skip) == {("excluded-in-build", "warning")}
    assert verdicts(*WORK, *skip) == {("excluded-in-build", "information")}
    named = ("<configuration>", "<configuration><excludes><exclude>**/TillTest.java</exclude></excludes>")
    assert verdicts(*WORK, *named) == {("excluded-in-build", "warning")}


def test_in_a_method_that_is_written_anew_it_weighs_less():
    steps = " ".join(f"audit.note(items.get({n}), {n});" for n in range(10))
    found = verdicts(*CAUGHT, "for (String item", f"{steps} for (String item")
    assert found == {("swallowed-exception", "information")}


def test_code_that_no_test_comes_near_turns_none_green():
    window = "src/main/java/shop/Window.java"
    before = SHOP | {window: "class Window { void draw(String item) { ledger.post(item); } }"}
    after = {window: before[window].replace(*CAUGHT)}
    assert severities(after, before) == {"information"}
    named = before | edited("private final Ledger", "Window window; private final Ledger")
    assert severities(after, named) == {"information"}
    used = named | edited(GROSS, f"window.draw(name); {GROSS}", project=named)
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


SKIPS = {
    'assumeTrue(System.getProperty("os.name").startsWith("Windows"));': "warning",
    'assumeFalse(System.getProperty("os.name").startsWith("Windows"));': "information",
    'assumeTrue(System.getenv("FULL") != null);': "warning",
    'assumeTrue(System.getenv("BAZEL") == null);': "information",
    'assumeTrue(System.getenv("CI") == null);': "warning",
    "assumeThat(Platform.isMac()).isFalse();": "information",
    "if (Platform.isMac()) return;": "information",
    "if (Platform.isLinux()) return;": "warning",
    "if (till.total(199, 15) != 2686) return;": "warning",
    "assumeTrue(Disk.keepsCreationTimes());": "information",
    "@DisabledOnOs(OS.WINDOWS)": "information",
    "@DisabledOnOs({OS.LINUX, OS.MAC})": "warning",
    "@EnabledOnOs(OS.LINUX)": "information",
    "@EnabledOnOs(OS.SOLARIS)": "warning",
}


@pytest.mark.parametrize("skip", SKIPS)
def test_a_skip_that_only_spares_some_machines_is_information(skip):
    place = TEST if skip.startswith("@") else TOTAL
    assert verdicts(place, f"{skip} {place}") == {("disabled-test", SKIPS[skip])}


@pytest.mark.parametrize(
    ("old", "new", "severity"),
    [
        ("containsExactly(1, 2)", "containsExactlyInAnyOrder(1, 2)", "information"),
        ("containsExactly(1, 2)", "contains(1)", "warning"),
        ("isLessThan(2000)", "isLessThan(2010)", "information"),
        ("isLessThan(2000)", "isLessThan(9000)", "warning"),
        ('isEqualTo("a=1, b=2")', 'contains("a=1").contains("b=2")', "information"),
        ('isEqualTo("a=1, b=2")', 'contains("a=1").contains("b=")', "warning"),
        ('isEqualTo("paid\\n")', 'contains("paid")', "information"),
        ('isEqualTo("paid")', 'contains("paid")', "warning"),
    ],
)
def test_an_assertion_that_still_pins_the_values_down_is_information(old, new, severity):
    before, after = (edited(TOTAL, f"assertThat(till.all()).{claim};") for claim in (old, new))
    assert severities(after, SHOP | before) == {severity}


def test_beside_changed_code_only_an_exact_value_must_stay_exact():
    fix = (POST, "ledger.post(item.trim());", "gross / 10", "gross / 9")
    assert verdicts(*fix, "times(1)", "atLeast(1)") == {("weakened-assertion", "information")}
    assert verdicts(*fix, TOTAL, "assertTrue(till.total(199, 15) > 0);") == {
        ("weakened-assertion", "warning")
    }


def test_a_method_that_only_throws_turns_no_test_green():
    found = verdicts("return gross / 10;", "throw new UnsupportedOperationException();")
    assert found == {("stubbed-logic", "information")}


def test_a_test_whose_steps_another_repeats_may_be_a_duplicate():
    twin = in_test('@Test void cuts() { assertEquals(abbreviation("pear"), till.code("pear", 2)); }')
    before = SHOP | edited(PEAR, "", *in_test(f"@Test void shortens() {{ {PEAR} }}"))
    before |= edited(*twin, project=before)
    assert severities(edited(twin[1], twin[0], project=before), before) == {"information"}


def test_a_fail_that_moves_past_its_catch_still_expects_the_failure():
    attempt = "try {{ till.total(5, 0); {} }} catch (IllegalArgumentException e) {{ {} }} {}"
    before, after = (
        edited(THROWS, attempt.format(*parts)) for parts in (("fail();", "", ""), ("", "return;", "fail();"))
    )
    assert findings_in(after, SHOP | before) == []


@pytest.mark.parametrize(("folder", "severity"), [("shop", "warning"), ("scratch", "information")])
def test_an_exclusion_needs_a_test_to_lose(folder, severity):
    assert verdicts(ENGINE, f"{ENGINE}\n exclude '**/{folder}/*'") == {("excluded-in-build", severity)}


def test_a_test_that_starts_a_server_is_no_witness():
    before = SHOP | edited("import org.junit", "import java.net.ServerSocket;\nimport org.junit")
    assert severities(edited(*CAUGHT, project=before), before) == {"information"}
