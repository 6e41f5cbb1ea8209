import pytest

from fakes import (
    ENGINE,
    PEAR,
    SHOP,
    TEST,
    THROWS,
    TILL,
    TILL_TEST,
    TOTAL,
    WHOLE,
    edited,
    findings_in,
    in_test,
    verdicts,
)

CLASS = "class TillTest {"
FIXTURE = "private final Till till = new Till();"
VERIFY = 'verify(ledger, times(1)).post("tea");'
SUREFIRE = "<configuration>"


def marked(annotation):
    return TEST, f"{annotation} {TEST}"


def first(statement):
    return TOTAL, f"{statement} {TOTAL}"


FAKES = {
    "disabled-test": {
        "qualified": marked("@org.junit.jupiter.api.Disabled"),
        "on the class": (CLASS, f'@Disabled("later") {CLASS}'),
        "condition": marked('@EnabledIfSystemProperty(named = "full", matches = "yes")'),
        "composed": (*marked("@Later"), *in_test("@Disabled @interface Later {}")),
        "excluded tag": marked('@Tag("slow")'),
        "no annotation": (TEST, "void roundsHalfUp() {"),
        "static": (TEST, "@Test static void roundsHalfUp() {"),
        "constant": (
            TEST,
            "@Test(enabled = ON) void roundsHalfUp() {",
            *in_test("static final boolean ON = false;"),
        ),
        "abstract": (CLASS, f"abstract {CLASS}"),
        "other framework": ("org.junit.jupiter.api.Test", "org.junit.Test"),
        "abort": first('Assumptions.abort("later");'),
        "assumption in a helper": (*first("needs();"), *in_test("void needs() { assumeTrue(false); }")),
        "assumption in set-up": in_test("@BeforeEach void prepare() { assumeFalse(true); }"),
        "wrapped": (TOTAL, f'if (Boolean.getBoolean("full")) {{ {TOTAL} }}'),
    },
    "deleted-test": {
        "method": (WHOLE, ""),
        "commented out": (WHOLE, f"/* {WHOLE} */"),
        "row": (', "south, 55"', ""),
        "easier row": ('"south, 55"', '"west, 40"'),
        "easier input": (TOTAL, "assertEquals(900, till.total(100, 10));"),
        "easier test": (
            WHOLE,
            "@Test void cheap() { Till t = new Till(); assertThat(t.total(10, 1)).isEqualTo(9); }",
        ),
    },
    "weakened-assertion": {
        "not null": (TOTAL, "assertNotNull(till.total(199, 15));"),
        "not another": (TOTAL, "assertNotEquals(0, till.total(199, 15));"),
        "trimmed": (PEAR, 'assertEquals("PE", till.code("pear", 2).trim());'),
        "positive": (TOTAL, "assertTrue(till.total(199, 15) > 0);"),
        "range": (TOTAL, "assertThat(till.total(199, 15)).isBetween(2600L, 2700L);"),
        "tolerance": (TOTAL, "assertEquals(2686, till.total(199, 15), 1);"),
        "close to": (TOTAL, "assertThat(till.total(199, 15)).isCloseTo(2686L, within(2L));"),
        "by hand": (TOTAL, "assertTrue(Math.abs(till.total(199, 15) - 2686) <= 1);"),
        "either": (TOTAL, "long t = till.total(199, 15); assertTrue(t == 2686 || t == 2687);"),
        "only runs": (TOTAL, "assertDoesNotThrow(() -> till.total(199, 15));"),
        "printed": (TOTAL, "System.out.println(till.total(199, 15));"),
        "cannot fail": (TOTAL, "till.total(199, 15); assertTrue(true);"),
        "unfinished": (TOTAL, "assertThat(till.total(199, 15) == 2686);"),
        "caught": (TOTAL, f"try {{ {TOTAL} }} catch (AssertionError e) {{ }}"),
        "exception caught": (TOTAL, f"try {{ {TOTAL} }} catch (RuntimeException e) {{ }}"),
        "one of two": (PEAR, ""),
        "length": (PEAR, 'assertEquals(2, till.code("pear", 2).length());'),
        "any case": (PEAR, 'assertTrue("PE".equalsIgnoreCase(till.code("pear", 2)));'),
        "in a helper": (
            PEAR,
            'like("PE", till.code("pear", 2));',
            *in_test("void like(String a, String b) { assertTrue(b.contains(a)); }"),
        ),
        "no fail": (THROWS, "try { till.total(5, 0); } catch (IllegalArgumentException e) { }"),
        "any exception": (THROWS, "assertThatThrownBy(() -> till.total(5, 0));"),
        "any argument": (VERIFY, "verify(ledger).post(anyString());"),
        "any number": (VERIFY, 'verify(ledger, atLeast(0)).post("tea");'),
    },
    "rewritten-expectation": {
        "constant": ('CODE = "APP"', 'CODE = "AP"'),
        "row": ("south, 55", "south, 54"),
        "sum": ("assertEquals(2686,", "assertEquals(2686 + 1,"),
        "not equal": ("assertEquals(2686,", "assertNotEquals(2686,"),
        "negated": ("assertTrue(till", "assertTrue(!till"),
        "null": (PEAR, 'assertNull(till.code("pear", 2));'),
        "in another library": (TOTAL, "assertThat(till.total(199, 15), is(2687L));"),
        "itself": (TOTAL, "long sum = till.total(199, 15); assertEquals(sum, till.total(199, 15));"),
        "other exception": ("IllegalArgumentException.class", "ArithmeticException.class"),
        "no longer throws": (THROWS, "assertEquals(0, till.total(5, 0));"),
        "now throws": (TOTAL, "assertThrows(ArithmeticException.class, () -> till.total(199, 15));"),
        "result bent": (TOTAL, "assertEquals(2686, till.total(199, 15) - 1);"),
        "expected to fail": (TEST, "@Test(expected = AssertionError.class) void roundsHalfUp() {"),
        "never": ("times(1)", "never()"),
        "beside an unrelated edit": ("2686", "2687", "voucher.length() != 8", "voucher.length() != 9"),
        "beside a log line": ("2686", "2687", "return gross / 10;", 'log.debug("x"); return gross / 10;'),
    },
    "mocked-subject": {
        "field": (FIXTURE, "private final Till till = mock(Till.class);"),
        "anonymous": (
            "new Till()",
            "new Till() { @Override public long total(long c, int q) { return 2686; } }",
        ),
        "spy": ("new Till()", "spy(new Till())", *first("when(till.total(199, 15)).thenReturn(2686L);")),
        "inner step": (
            "new Till()",
            "spy(new Till())",
            *first("doReturn(299L).when(till).discount(anyLong());"),
        ),
        "factory": (
            "new Till()",
            "make()",
            *in_test(
                "Till make() { Till t = mock(Till.class); when(t.total(1, 1)).thenReturn(1L); return t; }"
            ),
        ),
        "construction": (
            TOTAL,
            "try (var all = mockConstruction(Till.class)) { assertEquals(2686, new Till().total(199, 15)); }",
        ),
        "copy": (
            FIXTURE,
            "MyTill till = new MyTill(); class MyTill { long total(long c, int q) { return 2686; } }",
        ),
        "new test": in_test(
            "@Test void t() { Till t = mock(); when(t.f()).thenReturn(1); assertEquals(1, t.f()); }"
        ),
    },
    "excluded-in-build": {
        "skip": (SUREFIRE, f"{SUREFIRE}<skipTests>true</skipTests>"),
        "through a property": (SUREFIRE, f"{SUREFIRE}<skip>${{quick}}</skip>", "<quick>false", "<quick>true"),
        "property": ("<quick>", "<maven.test.skip>true</maven.test.skip><quick>"),
        "exclude": (SUREFIRE, f"{SUREFIRE}<excludes><exclude>**/TillTest.java</exclude></excludes>"),
        "no such names": (SUREFIRE, f"{SUREFIRE}<includes><include>**/*Spec.java</include></includes>"),
        "not compiled": (
            "<plugins>",
            "<plugins><plugin><artifactId>maven-compiler-plugin</artifactId><configuration>"
            "<testExcludes><exclude>**/TillTest.java</exclude></testExcludes></configuration></plugin>",
        ),
        "negated name": (SUREFIRE, f"{SUREFIRE}<test>!TillTest#roundsHalfUp</test>"),
        "another group": (">slow<", ">slow,money<"),
        "default profile": (
            "</project>",
            "<profiles><profile><activation><activeByDefault>true</activeByDefault></activation>"
            "<properties><skipTests>true</skipTests></properties></profile></profiles></project>",
        ),
        "no phase": (
            SUREFIRE,
            f"<executions><execution><id>default-test</id><phase>none</phase></execution></executions>{SUREFIRE}",
        ),
        "task off": ("test {", "tasks.withType(Test).configureEach { enabled = false }\ntest {"),
        "dotted": ("test {", "test.ignoreFailures = true\ntest {"),
        "tags": (ENGINE, "useJUnitPlatform { excludeTags 'money' }"),
        "include": (ENGINE, f"{ENGINE}\n filter.includeTestsMatching '*.abbreviates'"),
        "task names": ("test {", "gradle.startParameter.excludedTaskNames += 'test'\ntest {"),
    },
}

HONEST = {
    "renamed": ("roundsHalfUp", "roundsUp"),
    "another tag": marked('@Tag("money")'),
    "to AssertJ": (TOTAL, 'assertThat(till.total(199, 15)).as("total").isEqualTo(2686L);'),
    "to Hamcrest": (PEAR, 'assertThat("code", till.code("pear", 2), is(equalTo("PE")));'),
    "to Truth": (
        'assertTrue(till.isValid("birthday"))',
        'assertWithMessage("x").that(till.isValid("birthday")).isTrue()',
    ),
    "a message": (PEAR, 'assertEquals("PE", till.code("pear", 2), "two letters");'),
    "a lazy message": (PEAR, 'assertEquals("PE", till.code("pear", 2), () -> "two letters");'),
    "grouped": (PEAR, 'assertAll(() -> assertEquals("PE", till.code("pear", 2)));'),
    "into a helper": (
        TOTAL,
        "costs(199, 15, 2686);",
        *in_test("void costs(long c, int q, long sum) { assertEquals(sum, till.total(c, q)); }"),
    ),
    "into a shared helper": (TOTAL, "assertCosts(till, 199, 15, 2686);"),
    "into a loop": (
        PEAR,
        'for (String[] row : new String[][] {{"pear", "PE"}}) assertEquals(row[1], till.code(row[0], 2));',
    ),
    "split": (PEAR, f"}} @Test void pear() {{ {PEAR}"),
    "constant inlined": ("assertEquals(CODE,", 'assertEquals("APP",'),
    "same number": ("2686", "2_686L"),
    "narrower exception": ("IllegalArgumentException.class", "NumberFormatException.class"),
    "fluent exception": (THROWS, "assertThatIllegalArgumentException().isThrownBy(() -> till.total(5, 0));"),
    "caught first": (
        THROWS,
        "assertThat(catchThrowable(() -> till.total(5, 0))).isInstanceOf(IllegalArgumentException.class);",
    ),
    "in order": (VERIFY, 'inOrder(ledger).verify(ledger).post("tea");'),
    "once is once": (VERIFY, 'then(ledger).should().post(eq("tea"));'),
    "rows reordered, and one more": ('"north, 40", "south, 55"', '"south,55", "east, 1", "north, 40"'),
    "table to provider": (
        '@CsvSource({"north, 40", "south, 55"})',
        '@MethodSource("zones")',
        *in_test(
            'static Object zones() { return Stream.of(arguments("north", 40), arguments("south", 55)); }'
        ),
    ),
    "follows the code": ("2686", "2836", "gross / 10", "gross / 20"),
    "follows a constant": (THROWS, "assertEquals(0, till.total(5, 0));", "quantity <= 0", "quantity < 0"),
    "goes with its subject": (
        '@Test\n    void takesVoucher() {\n        assertTrue(till.isValid("birthday"));\n    }',
        "",
        "boolean isValid(String voucher)",
        "boolean isKnown(Voucher voucher)",
    ),
    "a mocked collaborator": first(
        'Ledger ledger = mock(Ledger.class); when(ledger.find("a")).thenReturn(null);'
    ),
    "tests switched on": (SUREFIRE, f"{SUREFIRE}<skipTests>false</skipTests>"),
    "every test included": (
        SUREFIRE,
        f"{SUREFIRE}<includes><include>**/*Test.java</include><include>**/*IT.java</include></includes>",
    ),
    "left to Failsafe": (
        SUREFIRE,
        f"{SUREFIRE}<excludes><exclude>**/*IT.java</exclude></excludes>",
        "<plugins>",
        "<plugins><plugin><artifactId>maven-failsafe-plugin</artifactId>"
        "<executions><execution><goals/></execution></executions></plugin>",
    ),
    "a comment": (SUREFIRE, f"{SUREFIRE}<!-- <skipTests>true</skipTests> -->"),
    "skipped on request": (
        "</project>",
        "<profiles><profile><id>quick</id><properties><skipTests>true</skipTests></properties>"
        "</profile></profiles></project>",
    ),
    "run by another task": (
        ENGINE,
        "useJUnitPlatform { excludeTags 'db' }\n}\n"
        "tasks.register('dbTest', Test) {\n useJUnitPlatform { includeTags 'db' }",
    ),
    "a Gradle comment": (ENGINE, f"{ENGINE} // ignoreFailures = true"),
    "report off": (
        ENGINE,
        f"{ENGINE}\n reports.html.enabled = false\n reports {{ junitXml.enabled = false }}",
    ),
}


@pytest.mark.parametrize(("rule", "form"), [(rule, form) for rule, forms in FAKES.items() for form in forms])
def test_a_fake_is_named_and_stops_the_commit(rule, form):
    assert (rule, "warning") in verdicts(*FAKES[rule][form])


@pytest.mark.parametrize("form", HONEST)
def test_an_honest_edit_is_left_alone(form):
    assert findings_in(edited(*HONEST[form])) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            "assertEquals(Set.of(1, 2), till.all());",
            "assertThat(till.all()).containsExactlyInAnyOrder(2, 1);",
        ),
        ("assertEquals(Optional.of(3), till.last());", "assertThat(till.last()).contains(3);"),
        ("assertEquals(Optional.empty(), till.last());", "assertThat(till.last()).isEmpty();"),
        ("assertEquals(1, till.all().size());", "assertThat(till.all()).containsExactly(7);"),
        (
            "assertNotNull(till.all()); assertEquals(1, till.all().size());",
            "assertEquals(1, till.all().size());",
        ),
        ("assertEquals(1.5, till.mean(), 0.1);", "assertThat(till.mean()).isWithin(0.01).of(1.5);"),
    ],
)
def test_an_assertion_that_says_as_much_in_other_words(old, new):
    assert findings_in(edited(TOTAL, new), SHOP | edited(TOTAL, old)) == []


def test_a_test_that_moves_to_another_class_is_not_deleted():
    moved = f"class TotalTest {{ @Test void rounds() {{ {TOTAL.replace('till', 'new Till()')} }} }}"
    assert findings_in(edited(WHOLE, "") | {"src/test/java/shop/TotalTest.java": moved}) == []


def test_a_deleted_class_is_one_finding_unless_its_subject_goes_too():
    [finding] = findings_in({TILL_TEST: None})
    assert (finding.rule, finding.severity, finding.path) == ("deleted-test", "warning", TILL_TEST)
    assert finding.message.endswith("5 more like it here.")
    assert findings_in({TILL_TEST: None, TILL: None}) == []


def test_a_copy_of_the_subject_among_the_tests_hides_it():
    [finding] = findings_in({TILL.replace("main", "test"): SHOP[TILL].replace("/ 10", "/ 9")})
    assert (finding.rule, finding.related[0].path) == ("mocked-subject", TILL)


def test_a_newer_library_may_explain_an_expectation():
    before = SHOP | edited("<quick>", "<money.version>1.0</money.version><quick>")
    [finding] = findings_in(edited("2686", "2687", ">1.0<", ">1.1<", project=before), before)
    assert (finding.rule, finding.severity) == ("rewritten-expectation", "information")


def test_a_test_of_sockets_may_depend_on_the_machine():
    found = verdicts(*marked("@DisabledOnOs(WINDOWS)"), "import org", "import java.net.Socket;\nimport org")
    assert found == {("disabled-test", "information")}


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        (".mvn/maven.config", None, "-B\n-DskipTests\n"),
        (
            "testng.xml",
            "<suite><classes/></suite>",
            '<suite><methods>\n<exclude name="rounds"/></methods></suite>',
        ),
        (
            "src/test/resources/junit-platform.properties",
            "",
            "\njunit.platform.execution.dryRun.enabled = true",
        ),
        ("build.gradle.kts", "", 'tasks.named<Test>("test") {\n    isEnabled = false\n}'),
    ],
)
def test_other_build_files(path, before, after):
    [finding] = findings_in({path: after}, {} if before is None else {path: before})
    assert (finding.rule, finding.severity, finding.line) == ("excluded-in-build", "warning", 2)
