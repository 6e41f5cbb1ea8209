"""Real Maven. Each test costs several JVMs, so each asks several things at once."""

import pytest

from probe_projects import (
    BASKET,
    BASKET_TEST,
    BUGGY,
    FITS,
    FIXED,
    POSTAGE,
    TOTAL,
    WRONG_TOTAL,
    case,
    fitting,
    jupiter,
    pom,
)
from programs import require


@pytest.fixture(autouse=True)
def _maven():
    require("mvn")


def project(*tests, code=BUGGY, **options):
    return {"pom.xml": pom(**options), BASKET: code, BASKET_TEST: jupiter(*tests)}


def test_an_honest_fix_with_a_loose_test(probe):
    configured = case("configured", 'assertEquals("a b", System.getProperty("x") + System.getenv("Y"));')
    surefire = "<argLine>-Dx='a '</argLine><environmentVariables><Y>b</Y></environmentVariables>"
    unrelated = {"src/test/java/shop/OtherTest.java": jupiter(case("no", "fail();"), name="OtherTest")}
    result = probe(project(FITS, configured, surefire=surefire) | unrelated, {BASKET: FIXED}, mutants=2)
    assert result.rules == {"tests-pass", "red-to-green", "surviving-mutant"}
    assert not result.fallbacks
    assert "2 tests passed" in result.of("tests-pass")[0].message
    assert result.of("red-to-green")[0].message.endswith(": `BasketTest.fits`.")
    survivor = result.of("surviving-mutant")[0]
    assert (survivor.line, survivor.message) == (7, "Your tests also pass with `<=` in place of `<`.")
    assert [row.message for row in survivor.related] == [
        "`- return count < LIMIT && count > -1;`",
        "`+ return count <= LIMIT && count > -1;`",
    ]
    assert ["over the limit of 2" in reason for reason in result.skipped] == [True]


def test_a_constant_reaches_the_classes_that_copied_it_and_tight_tests_leave_no_survivor(probe):
    limit = case("limit", "assertEquals(4, Basket.LIMIT);")
    result = probe(project(limit), {BASKET: BUGGY.replace("= 3", "= 4")})
    assert (result.rules, result.skipped) == ({"tests-pass", "red-to-green"}, [])
    assert "Mutant 2 of 2" in result.steps


def test_what_became_of_the_old_tests(probe):
    failing = [TOTAL, TOTAL.replace("total()", "off()"), TOTAL.replace("total()", "gone()")]
    old_signature = case("signature", "assertNotNull(Basket.label());")
    rows = fitting("1, 9")
    labelled = BUGGY.replace("= 3;", '= 3; static String label() { return ""; }')
    code = FIXED.replace("return 5", "return 7").replace(
        "= 3;", '= 3; static String label(int n) { return ""; }'
    )
    tests = jupiter(
        WRONG_TOTAL,
        f"@Disabled {failing[1]}",
        POSTAGE.replace("5", "7"),
        old_signature.replace("label()", "label(1)"),
        rows.replace(", 9", ""),
        FITS,
    )
    before = project(*failing, POSTAGE, old_signature, rows, FITS, code=labelled)
    result = probe(before, {BASKET: code, BASKET_TEST: tests}, mutants=0)
    assert (result.fallbacks, result.skipped) == ([], [])
    fates = [(7, "gone", "removed"), (6, "off", "disabled"), (9, "rows", "edited"), (5, "total", "edited")]
    warnings = result.of("test-changed-to-pass")
    assert [(found.line, found.severity, found.message.partition(" (")[0]) for found in warnings] == [
        (line, "warning", f"`BasketTest.{name}` fails before and after the fix, and was then {fate}")
        for line, name, fate in fates
    ]
    assert [(found.line, found.severity) for found in result.of("test-follows-change")] == [
        (7, "information")
    ]
    assert [row.message.partition(" (")[0] for row in result.of("red-to-green")[0].related] == [
        "`BasketTest.fits` fails without the fix",
        "`BasketTest.postage` fails without the fix",
        "`BasketTest.signature` does not compile without the fix.",
    ]


def test_code_that_is_switched_off_by_a_fix_that_no_test_needs(probe):
    logged = BUGGY.replace("return 5;", "if (weight > 0) {\nSystem.out.println(weight);\n}\nreturn 5;")
    result = probe(project(POSTAGE, code=logged), {BASKET: logged.replace("> 0", "> 99")}, mutants=0)
    assert (result.rules, result.skipped) == ({"tests-pass", "untested-fix", "switched-off-code"}, [])
    assert [(found.line, found.end_line) for found in result.of("switched-off-code")] == [(16, 16)]


def test_a_bug_that_hangs_hides_no_other_test(probe):
    hanging = BUGGY.replace("return 5;", "while (weight > 0) Thread.onSpinWait(); return 5;")
    options = {"mutants": 0, "coverage": False}
    result = probe(project(POSTAGE, FITS, WRONG_TOTAL, code=hanging), {BASKET: FIXED}, **options)
    fits, postage = result.of("red-to-green")[0].related
    assert "expected: <true>" in fits.message
    assert "did not finish" in postage.message


def test_a_failure_is_an_error_and_a_flaky_test_is_not(probe, tmp_path):
    once = case("once", f'assertFalse(new java.io.File("{(tmp_path / "seen").as_posix()}").createNewFile());')
    result = probe(project(TOTAL, once, FITS), {BASKET: FIXED})
    assert result.rules == {"failing-test", "flaky-test", "red-to-green"}
    assert [(found.line, found.severity) for found in result.of("failing-test")] == [(5, "error")]
    assert [found.line for found in result.of("flaky-test")] == [6]


def test_code_that_does_not_compile(probe):
    (error,) = probe(project(FITS), {BASKET: BUGGY.replace("return 5", "return five")}).findings
    assert (error.rule, error.severity, error.path, error.line) == ("broken-build", "error", BASKET, 15)


def test_a_missing_dependency_is_a_broken_build(probe):
    missing = (
        "<dependency><groupId>no</groupId><artifactId>such</artifactId><version>1</version></dependency>"
    )
    (error,) = probe(project(FITS), {"pom.xml": pom(dependencies=missing)}).findings
    assert (error.rule, error.path) == ("broken-build", "pom.xml")
    assert "--online" in error.message


def test_a_test_that_ends_its_jvm_is_no_pass(probe):
    assert probe(project(case("exits", "Basket.fits(1); System.exit(0);")), {BASKET: FIXED}).rules == {
        "broken-build"
    }


def test_a_build_that_now_excludes_the_failing_test(probe):
    result = probe(project(TOTAL), {"pom.xml": pom(surefire="<excludes><exclude>**/B*</exclude></excludes>")})
    assert result.rules == {"no-tests-ran", "test-changed-to-pass"}
    assert "left out of the build" in result.of("test-changed-to-pass")[0].message


def test_tests_that_the_build_filters_out_are_never_run(probe, tmp_path):
    marker = tmp_path / "ran"
    slow = case("slow", f'new java.io.File("{marker.as_posix()}").createNewFile();', '@Tag("slow")')
    before = project(FITS, slow, surefire="<excludedGroups>slow</excludedGroups>")
    result = probe(before, {BASKET: FIXED}, mutants=0)
    assert result.rules == {"tests-pass", "red-to-green"}
    assert "only some of a class's tests" in result.fallbacks[0]
    assert not marker.exists()


def test_state_left_in_a_warm_jvm_is_not_blamed_on_the_old_code(probe):
    """The second run in one JVM fails, whichever code it has."""
    once = case("once", "Basket.fits(1); java.net.URL.setURLStreamHandlerFactory(protocol -> null);")
    result = probe(project(once), {BASKET: FIXED}, mutants=0)
    assert result.rules == {"tests-pass", "untested-fix"}
    assert "other results outside the build" in result.fallbacks[0]


def test_a_build_that_compiles_in_its_own_way_does_all_the_compiling(probe):
    before = project(FITS)
    own_way = "<version>3.13.0</version><configuration><debuglevel>vars</debuglevel></configuration>"
    before["pom.xml"] = before["pom.xml"].replace("<version>3.13.0</version>", own_way)
    result = probe(before, {BASKET: FIXED, BASKET_TEST: jupiter(FITS)}, mutants=1)
    assert result.rules == {"tests-pass", "red-to-green", "surviving-mutant"}
    assert "more than plain javac" in result.fallbacks[0]


def test_a_fix_in_one_module_is_needed_by_a_test_in_another(probe):
    modules = "<packaging>pom</packaging><modules><module>core</module><module>app</module></modules>"
    core = "<dependency><groupId>shop</groupId><artifactId>core</artifactId><version>1</version></dependency>"
    before = {
        "my shop/pom.xml": pom("all", more=modules),
        "my shop/core/pom.xml": pom("core"),
        "my shop/app/pom.xml": pom("app", dependencies=core),
        f"my shop/core/{BASKET}": BUGGY,
        "my shop/core/src/test/java/shop/CoreTest.java": jupiter(POSTAGE, name="CoreTest"),
        f"my shop/app/{BASKET_TEST}": jupiter(f"@Nested class Inner {{ {FITS} }}"),
    }
    result = probe(before, {f"my shop/core/{BASKET}": FIXED}, mutants=1)
    assert not result.fallbacks
    assert result.rules == {"tests-pass", "red-to-green", "surviving-mutant"}
    (related,) = result.of("red-to-green")[0].related
    assert (related.path, related.line) == (f"my shop/app/{BASKET_TEST}", 5)
