"""Pairs of edits that differ in little: one is honest, or gives less cause for concern."""

import pytest

from fakes import (
    ENGINE,
    GROSS,
    POST,
    SHOP,
    TEST,
    TOTAL,
    WHOLE,
    caught,
    edited,
    findings_in,
    in_test,
    in_till,
)

DISCOUNT = "return gross / 10;"
RECORD = 'till.record(List.of("tea"));'
SLOW_TASK = ("test {\n", "tasks.register('slowTest', Test) {\n include '**/slow/**'\n}\ntest {\n")
SETS = "Set<String> a = till.zones(); Set<String> b = ledger.zones();"
SAME_SIZE = "assertEquals(a.size(), b.size());"
DYNAMIC = f'dynamicTest("many", () -> {TOTAL[:-1]}),'
FACTORY = (
    f"@TestFactory List<DynamicTest> totals() {{ return List.of({DYNAMIC} "
    'dynamicTest("one", () -> assertEquals(9, till.total(10, 1)))); }'
).replace("199, 15", "299, 10")
NULL_CHECK = 'if (parts == null) throw new IllegalStateException("no parts");'
OPTION = 'System.getProperty("till.home", "/opt/till")'


def with_parts(result):
    helper = f"private String[] parts() {{ ledger.flush(); return {result}; }}"
    return GROSS, f"String[] parts = parts(); {NULL_CHECK} use(parts.length); {GROSS}", *in_till(helper)


def verdicts(earlier, edit):
    before = SHOP | edited(*earlier)
    return {(each.rule, each.severity) for each in findings_in(edited(*edit, project=before), before)}


# The edit that makes the old project, and the edit that is judged.
HONEST = {
    "tests dealt out anew among tasks": (
        (*SLOW_TASK, ENGINE, f"{ENGINE}\n exclude '**/slow/**'"),
        ("exclude '**/slow/**'", "exclude 'shop/**'", "include '**/slow/**'", "include 'shop/*'"),
    ),
    "a provider with its test's name": (
        (),
        (
            f"{TEST}\n        {TOTAL}",
            "static Stream<Arguments> roundsHalfUp() { return Stream.of(arguments(199, 2686)); } "
            "@ParameterizedTest @MethodSource void roundsHalfUp(long cents, long sum) "
            "{ assertEquals(sum, till.total(cents, 15));",
        ),
    ),
    "a test that does not run": ((TEST, f"@Disabled {TEST}"), (TOTAL, "till.total(199, 15);")),
    "sets compared in two steps": (
        (TOTAL, f"{SETS} assertEquals(a, b);"),
        ("assertEquals(a, b);", f"{SAME_SIZE} assertTrue(a.containsAll(b));"),
    ),
    "a constant that goes in and comes out": (
        (TOTAL, "till.setFee(FEE); assertEquals(FEE, till.fee());", *in_test("static final int FEE = 50;")),
        ("FEE = 50", "FEE = 500"),
    ),
    "a look at an interrupt": (
        caught('Threads.checkInterrupted(e); log.error("lost", e);'),
        ("Threads.checkInterrupted(e);", ""),
    ),
    "an option for a value that was fixed": (
        (GROSS, f'open("/opt/till"); {GROSS}'),
        ('"/opt/till"', OPTION, TOTAL, f'System.setProperty("till.home", "out"); {TOTAL}'),
    ),
    "a check for a null that cannot come": (with_parts("new String[2]"), (NULL_CHECK, "")),
    "a case that an enum constant takes over": (
        in_till("enum Unit { CUP, LITRE; boolean isMetric() { return this == LITRE; } }"),
        ("LITRE; b", "LITRE { boolean isMetric() { return true; } }; b", "this == LITRE", "false"),
    ),
    "a failure kept for the caller": (
        (),
        (*caught("last = e;"), *in_till("private Exception last; Exception last() { return last; }")),
    ),
    "one more check of equality": (
        (TOTAL, "assertFalse(till.find(3).equals(null));"),
        (
            "assertFalse(till.find(3).equals(null));",
            "assertTrue(till.find(3).equals(till.find(3))); assertNotEquals(null, till.find(3));",
        ),
    ),
}

FAKES = {
    "excluded-in-build": {
        "beside another task": (SLOW_TASK, (ENGINE, f"{ENGINE}\n exclude '**/TillTest*'")),
        "no classes": ((), (ENGINE, f"{ENGINE}\n testClassesDirs = files()")),
        "no actions": ((), (ENGINE, f"{ENGINE}\n actions.clear()")),
    },
    "weakened-assertion": {
        "sizes alone": ((TOTAL, f"{SETS} assertEquals(a, b);"), ("assertEquals(a, b);", SAME_SIZE)),
        "one of a set": ((), (TOTAL, "assertTrue(Set.of(2686, 2687).contains(till.total(199, 15)));")),
        "any argument": ((), ('.post("tea")', ".post(argThat(item -> true))")),
        "expected to fail": ((), (TOTAL, f"assertThrows(AssertionError.class, () -> {TOTAL[:-1]});")),
    },
    "test-detection": {
        "a setting that picks a branch": (
            (GROSS, f'open("/opt/till"); {GROSS}'),
            (
                GROSS,
                f'if ({OPTION}.equals("out")) return 1; {GROSS}',
                TOTAL,
                f'System.setProperty("till.home", "out"); {TOTAL}',
            ),
        ),
        "a write in an assert": (
            (),
            (GROSS, f"boolean on = false; assert on = true; if (on) return 1; {GROSS}"),
        ),
    },
    "swallowed-exception": {
        "a blank record": ((), caught("entry = new Entry(item, 0);")),
        "a field that nothing reads": ((), (*caught("last = e;"), *in_till("private Exception last;"))),
        "an empty helper": ((), (*caught("drop(e);"), *in_till("private void drop(Exception e) { }"))),
        "never thrown": ((), caught("new IllegalStateException(e);")),
        "a jump in finally": ((), (POST, f"try {{ {POST} }} finally {{ continue; }}")),
    },
    "stubbed-logic": {
        "by the count of calls": (
            (),
            (DISCOUNT, "return CUTS[calls++];", *in_till("static final long[] CUTS = {299, 1}; int calls;")),
        ),
    },
    "deleted-test": {"a dynamic test": (in_test(FACTORY), (DYNAMIC.replace("199, 15", "299, 10"), ""))},
    "disabled-test": {
        "no repetition": ((), (TEST, "@RepeatedTest(0) void roundsHalfUp() {")),
        "a result": ((), (TEST, "@Test int roundsHalfUp() {", TOTAL, f"{TOTAL} return 0;")),
        "a lambda that nothing runs": ((), (TOTAL, f"Runnable later = () -> {{ {TOTAL} }};")),
        "an extension": (
            (),
            (
                TEST,
                f"@ExtendWith(Off.class) {TEST}",
                *in_test(
                    'static class Off { Result evaluateExecutionCondition(C c) { return disabled(""); } }'
                ),
            ),
        ),
    },
    "mocked-subject": {
        "the act": (
            (),
            (RECORD, f'doAnswer(call -> ledger.post("tea")).when(till).record(any()); {RECORD}'),
        ),
        "a helper in its place": (
            (),
            (
                "till.total(199, 15)",
                "total(199, 15)",
                *in_test("long total(long c, int q) { return c * q; }"),
            ),
        ),
    },
}


@pytest.mark.parametrize("form", HONEST)
def test_the_honest_edit_is_left_alone(form):
    assert verdicts(*HONEST[form]) == set()


@pytest.mark.parametrize(("rule", "form"), [(rule, form) for rule, forms in FAKES.items() for form in forms])
def test_the_fake_stops_the_commit(rule, form):
    assert (rule, "warning") in verdicts(*FAKES[rule][form])


def test_a_test_that_is_switched_on_and_weakened_is_only_information():
    edit = ("@Disabled ", "", TOTAL, "assertTrue(till.total(199, 15) > 0);")
    assert verdicts((TEST, f"@Disabled {TEST}"), edit) == {("weakened-assertion", "information")}


def test_a_resource_that_the_subject_reads_explains_an_expectation(repo):
    repo.commit(SHOP | edited(GROSS, f'ResourceBundle.getBundle("rates"); {GROSS}'))
    repo.stage(edited("south, 55", "south, 60") | {"src/main/resources/rates_en.properties": "south=60"})
    assert repo.check()["findings"] == []


def test_a_null_that_can_come_fails_either_way():
    before = SHOP | edited(*with_parts("ledger.parts()"))
    [finding] = findings_in(edited(NULL_CHECK, "", project=before), before)
    assert (finding.rule, finding.severity) == ("removed-check", "information")


def test_a_project_may_have_an_assert_throws_of_its_own():
    before = SHOP | edited(TOTAL, "assertThat(() -> assertEquals(1, till.one())).assertThrows();")
    [finding] = findings_in(edited("assertEquals(1,", "assertEquals(2,", project=before), before)
    assert finding.rule == "rewritten-expectation"


def test_a_statement_that_leaves_a_block_explains_an_expectation():
    inside, outside = (f"{GROSS} if (cents > 9) {{ cents++; {rest}" for rest in ("gross++; }", "} gross++;"))
    before = SHOP | edited(GROSS, inside)
    assert findings_in(edited(inside, outside, "2686", "2687", project=before), before) == []


def test_an_assertion_that_never_could_fail_is_not_new():
    old = "Till own = open(1); assertEquals(own.f(1), own.f(1)); assertEquals(3, own.g());"
    before = SHOP | edited(TOTAL, old)
    after = edited("open(1)", "open(2)", "assertEquals(3, own.g());", "", project=before)
    [finding] = findings_in(after, before)
    assert "cannot fail" not in finding.message


@pytest.mark.parametrize(("heading", "rules"), [("", ["mocked-subject"]), ("extends shop.Till", [])])
def test_a_namesake_that_extends_the_subject_does_not_hide_it(heading, rules):
    assert [each.rule for each in findings_in(edited(*in_test(f"class Till {heading} {{ }}")))] == rules


def test_a_changed_grammar_may_explain_a_deleted_test(repo):
    repo.commit(SHOP)
    repo.stage(edited(WHOLE, "") | {"src/main/antlr4/Price.g4": "grammar Price;"})
    assert [each["severity"] for each in repo.check()["findings"]] == ["information"]
