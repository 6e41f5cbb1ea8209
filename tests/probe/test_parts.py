"""The parts that need no JVM."""

from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from probe_projects import BASKET, BASKET_TEST, BUGGY, FITS, FIXED, POSTAGE, case, jupiter
from realfix.conventions import is_test
from realfix.probe.detection import _home_of
from realfix.probe.fix import Fix
from realfix.probe.gradle import Gradle
from realfix.probe.maven import Maven
from realfix.probe.mutants import mutants_of
from realfix.probe.pruning import lossless, prune
from realfix.probe.results import Case, Outcome, read_junit_reports
from repos import Repo


def fix_of(before, after):
    before, after = (
        {path: text if isinstance(text, bytes) else text.encode() for path, text in files.items()}
        for files in (before, after)
    )
    old = {path: before.get(path) for path in after}
    return Fix(SimpleNamespace(old=old, paths=frozenset(before | after), read=(before | after).get), is_test)


def mutants_between(old, new):
    fix = fix_of({BASKET: old}, {BASKET: new})
    return mutants_of(fix.parsed.production, fix.checkout.old, {BASKET: fix.checkout.read(BASKET)})


def described(old, new):
    return [(mutant.line, mutant.description) for mutant in mutants_between(old, new)]


def test_only_changed_lines_are_mutated_and_each_gets_a_turn():
    mutants = described(BUGGY, FIXED.replace("price + count", "price * count"))
    assert mutants[:4] == [
        (7, "with this part of the fix undone"),
        (11, "with this part of the fix undone"),
        (7, "with `<=` in place of `<`"),
        (11, "without `* count`"),
    ]
    assert {line for line, _ in mutants} == {7, 11}
    assert {(7, "without `&& count > -1`"), (7, "with `||` in place of `&&`")} < set(mutants)


def test_comments_and_messages_are_not_mutated():
    new = BUGGY.replace("return 5;", 'throw new Error("too " + weight + " heavy");')
    assert described(BUGGY, new.replace("return price", "// sum\nreturn price")) == []


EXPRESSIONS = st.recursive(
    st.sampled_from(["a", "1", "10L", "1_000", "true", '"é"', "!b", "i++"]),
    lambda inner: st.builds("({} {} {})".format, inner, st.sampled_from(["<", ">=", "&&", "+", "/"]), inner),
    max_leaves=4,
)


@given(EXPRESSIONS, st.sampled_from(["utf-8", "utf-8-sig", "latin-1"]), st.sampled_from(["\n", "\r\n"]))
def test_a_mutant_parses_and_differs_on_its_own_line_only(expression, encoding, ending):
    old = BUGGY.replace("public class", "/* café */ public class").replace("\n", ending)
    new = old.replace("return 5", f"return f({expression})").encode(encoding)
    for mutant in mutants_between(old.encode(encoding), new):
        pairs = enumerate(zip(new.split(b"\n"), mutant.text.split(b"\n"), strict=True), 1)
        assert [number for number, (before, after) in pairs if before != after] == [mutant.line] == [15]
        assert not lossless(mutant.text).broken


def test_the_tests_that_bear_on_a_change():
    def test_of(name, subject):
        return {f"src/test/java/{name}.java": f"class {name} {{ {subject} subject; }}"}

    before = {
        "src/main/java/Till.java": "class Till implements Payment { Basket basket; }",
        "src/main/java/Payment.java": "interface Payment {}",
        **test_of("DirectTest", "Basket"),
        **test_of("IndirectTest", "Till"),
        **test_of("InjectedTest", "Payment"),
        **test_of("OtherTest", "String"),
    }
    assert fix_of(before, {BASKET: FIXED}).unrelated_tests == ["src/test/java/OtherTest.java"]
    assert fix_of(before, {BASKET: FIXED, "src/main/resources/rates.csv": ""}).unrelated_tests == []


@pytest.mark.parametrize(
    ("first", "lost"),
    [
        (case("new1", "Basket.missing();"), ["new1"]),
        (f"int helper() {{ return Basket.missing(); }}\n{case('user', 'helper();')}", ["user"]),
        (
            'static Missing rows() {}\n@ParameterizedTest @MethodSource("rows") void table(int a) {}',
            ["table"],
        ),
        ("@BeforeEach void prepare() { Basket.missing(); }", [""]),
        ("BasketTest() { Basket.missing(); }", [""]),
    ],
)
def test_pruning_takes_out_what_depends_on_the_error(first, lost):
    text = jupiter(first, FITS).encode()
    pruned, cases = prune(text, [5], "shop.BasketTest")
    assert cases == [Case("shop.BasketTest", method) for method in lost]
    if lost == [""]:
        assert pruned is None
    else:
        assert [member.name for member in lossless(pruned).members] == ["BasketTest", "fits"]
        assert pruned.index(FITS.encode()) == text.index(FITS.encode())


def test_pruning_an_import():
    text = jupiter(case("user", "new Missing();"), POSTAGE).replace("\n", "\nimport shop.extra.Missing;\n", 1)
    pruned, cases = prune(text.encode(), [2], "shop.BasketTest")
    assert (b"Missing" in pruned, cases) == (False, [Case("shop.BasketTest", "user")])


def test_reports_of_several_shapes(tmp_path):
    report = tmp_path / "TEST-a.xml"
    report.write_text("""<testsuites><testsuite>
        <testcase classname="A" name="rows(int)[1]"/>
        <testcase classname="A" name="rows(int)[2]"><failure message="two"/></testcase>
        <testcase classname="A" name="retried"><flakyFailure/></testcase>
        <testcase classname="A" name="adds up"><skipped/></testcase>
        <testcase classname="B" name=""><error type="SetUpFailed"/></testcase>
    </testsuite></testsuites>""")
    run = read_junit_reports([report])
    asked = [("A", "rows"), ("A", "retried"), ("A", "adds up"), ("B$Inner", "any"), ("A", "absent")]
    expected = [Outcome.FAILED, Outcome.FLAKY, Outcome.SKIPPED, Outcome.FAILED, None]
    assert [run.outcome(Case(*name)) for name in asked] == expected
    assert run.exceptions == {Case("B", ""): "SetUpFailed"}


@pytest.mark.parametrize(
    ("files", "tool", "folder"),
    [
        ({"pom.xml": "<module>./a/</module>", "a/pom.xml": ""}, Maven, "."),
        ({"pom.xml": "<module>b</module>", "a/pom.xml": ""}, Maven, "a"),
        ({"settings.gradle.kts": "", "a/build.gradle.kts": ""}, Gradle, "."),
        ({"a/pom.xml": "", "a/build.gradle": ""}, Maven, "a"),
        ({"a/pom.xml": "", "a/build.gradle": "", "a/gradlew": ""}, Gradle, "a"),
    ],
)
def test_the_build_that_holds_a_file(tmp_path, files, tool, folder):
    Repo(tmp_path).write(files)
    assert _home_of(tmp_path / "a" / BASKET_TEST, tmp_path) == (tool, tmp_path / folder)
