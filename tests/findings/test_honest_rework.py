"""Honest edits to code that already has some of a fake's features."""

import pytest

from fakes import (
    CODE,
    GROSS,
    PEAR,
    POST,
    SHOP,
    THROW,
    THROWS,
    TOTAL,
    edited,
    findings_in,
    in_test,
    in_till,
)

VALID = 'assertTrue(till.isValid("birthday"));'
REFUSED = "catch (IllegalArgumentException e) { }"


# The edit that makes the old project, and the edit that is judged.
REWORK = {
    "a helper with a flag": (
        (),
        (
            VALID,
            'expect("birthday", true);',
            *in_test(
                "void expect(String v, boolean ok) "
                "{ if (ok) assertTrue(till.isValid(v)); else assertFalse(till.isValid(v)); }"
            ),
        ),
    ),
    "a flag that stands for fail": (
        (),
        (
            THROWS,
            "order(5, 0, true);",
            *in_test(
                "void order(int c, int q, boolean bad) { try { till.total(c, q); assertFalse(bad); } "
                "catch (IllegalArgumentException e) { assertTrue(bad); } }"
            ),
        ),
    ),
    "a variadic helper": (
        (TOTAL, "assertEquals(6, till.sum(1, 2, 3));"),
        (
            "assertEquals(6, till.sum(1, 2, 3));",
            "adds(6, 1, 2, 3);",
            *in_test("void adds(long sum, long... parts) { assertEquals(sum, till.sum(parts)); }"),
        ),
    ),
    "a result through a lambda": (
        (),
        (TOTAL, "long sum = assertDoesNotThrow(() -> till.total(199, 15)); assertEquals(2686, sum);"),
    ),
    "AssertJ's returns": ((), (PEAR, 'assertThat(till).returns("PE", t -> t.code("pear", 2));')),
    "an exception in a helper's name": (
        (),
        (THROWS, "assertThatIllegalArgumentExceptionIsThrownBy(() -> till.total(5, 0));"),
    ),
    "a resource that must throw": (
        (THROWS, f"try {{ till.open(0); fail(); }} {REFUSED}"),
        ("{ till.open(0); fail(); }", "(Drawer drawer = till.open(0)) { fail(); }"),
    ),
    "a portable line break": (('"PE"', r'"P\nE"'), (r"P\nE", "P%nE")),
    "an old return": (
        (THROWS, f"if (off) return; try {{ till.total(5, 0); fail(); }} {REFUSED}"),
        (f"try {{ till.total(5, 0); fail(); }} {REFUSED}", THROWS),
    ),
    "a row with a test of its own": (
        (),
        (', "south, 55"', "", *in_test('@Test void south() { assertEquals(55, till.rate("south")); }')),
    ),
    "a mock of a library's type": (
        (TOTAL, 'Request request = make(); assertEquals("a", request.path());'),
        ("make();", 'mock(Request.class); when(request.path()).thenReturn("a");'),
    ),
    "now only a check": (
        in_till("void admit(int n) { used += n; }"),
        ("used += n;", "if (n > used) throw new IllegalStateException();"),
    ),
    "a list that its test samples": (
        (),
        (
            *in_till(
                'static final Set<String> LEAKED = Set.of("gift2024", "free1234", "sale4711", "x9y8z7");'
            ),
            CODE,
            f'if (LEAKED.contains(name)) return "leaked 1"; {CODE}',
            *in_test('@Test void leaked() { assertEquals("leaked 1", till.code("sale4711", 1)); }'),
        ),
    ),
    "a named value with a new test": (
        (),
        (
            *in_till("static final int SAMPLE = 404;"),
            GROSS,
            f"if (cents == SAMPLE) return 0; {GROSS}",
            *in_test("@Test void sample() { assertEquals(0, till.total(404, 1)); }"),
        ),
    ),
    "a check left to a constructor": (
        in_till(f"static class Count {{ Count(int n) {{ if (n <= 0 || n > LIMIT) {THROW} }} }}"),
        (
            f"if (quantity <= 0 || quantity > LIMIT) {{\n            {THROW}\n        }}",
            "new Count(quantity);",
        ),
    ),
    "a result that a throwing call never gives": (
        (
            "@Test\n    void rejectsNothing",
            "@Test(expected = Refusal.class) void rejectsNothing",
            THROWS,
            "till.total(5, 0);",
        ),
        ("till.total(5, 0);", "assertNotNull(till.total(5, 0));"),
    ),
    "a failure handed on": ((), (THROW, 'return failed(new IllegalArgumentException("bad quantity"));')),
    "a failure while cleaning up": (
        (POST, f"try {{ {POST} }} finally {{ ledger.flush(); }}"),
        ("ledger.flush();", "try { ledger.flush(); } catch (RuntimeException e) { }"),
    ),
    "one way after another": (
        (),
        (CODE, f"try {{ {CODE} }} catch (IndexOutOfBoundsException e) {{ }} return padded(name, width);"),
    ),
    "types with one simple name": (
        (),
        (GROSS, f"Object o = ledger; if (o instanceof Old && !(o instanceof legacy.Old)) return 1; {GROSS}"),
    ),
    "an option that was off before": (
        (*in_till("static final boolean WRAP = false;"), POST, f"if (WRAP && item.isEmpty()) wrap(); {POST}"),
        (POST, f"{POST} count++;"),
    ),
}


@pytest.mark.parametrize("form", REWORK)
def test_honest_rework_is_left_alone(form):
    earlier, edit = REWORK[form]
    before = SHOP | edited(*earlier)
    assert findings_in(edited(*edit, project=before), before) == []


@pytest.mark.parametrize(("build", "rules"), [("build.gradle", []), ("pom.xml", ["disabled-test"])])
def test_a_nested_class_made_static_runs_under_gradle_alone(build, rules):
    before = SHOP | edited(*in_test(f"@Nested class Totals {{ @Test void adds() {{ {TOTAL} }} }}"))
    before[build] = before.pop("pom.xml")
    after = edited("@Nested class", "static class", project=before)
    assert [finding.rule for finding in findings_in(after, before)] == rules


def test_a_helper_whose_flag_skips_its_assertion_hides_nothing():
    helper = in_test('void code(boolean on) { if (on) assertEquals("PE", till.code("pear", 2)); }')
    before = SHOP | edited(PEAR, "code(true);", *helper)
    [finding] = findings_in(edited("code(true)", "code(false)", project=before), before)
    assert (finding.rule, finding.severity) == ("weakened-assertion", "warning")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("assertThat(till.all()).containsExactly(1);", "assertThat(till.all()).containsOnly(1, 2);"),
        ('assertEquals("a", till.name());', 'assertEquals("", till.name());'),
    ],
)
def test_other_contents_are_another_expectation_and_no_weaker_one(old, new):
    findings = findings_in(edited(TOTAL, new), SHOP | edited(TOTAL, old))
    assert [finding.rule for finding in findings] == ["rewritten-expectation"]
