"""Real Gradle."""

from pathlib import Path

import pytest

from probe_projects import (
    BASKET,
    BASKET_TEST,
    BUGGY,
    FITS,
    FIXED,
    TOTAL,
    WRONG_TOTAL,
    case,
    eventually,
    fitting,
    has_ended,
    junit4,
    jupiter,
)
from programs import require

JARS = "'/usr/share/java/junit4.jar', '/usr/share/java/hamcrest.jar'"


@pytest.fixture(autouse=True)
def _gradle():
    require("gradle")


def test_two_modules_with_junit_4(probe):
    before = {
        "settings.gradle": "include 'core', 'app'\n",
        "core/build.gradle": "plugins { id 'java' }\n",
        "app/build.gradle": "plugins { id 'java' }\n"
        f"dependencies {{ implementation project(':core'); testImplementation files({JARS}) }}\n",
        f"core/{BASKET}": BUGGY,
        f"app/{BASKET_TEST}": junit4(FITS, TOTAL),
        "app/src/test/java/shop/OtherTest.java": junit4("@Test void no() { fail(); }", name="OtherTest"),
    }
    after = {f"core/{BASKET}": FIXED, f"app/{BASKET_TEST}": junit4(FITS, f"@Ignore {TOTAL}")}
    result = probe(before, after, mutants=1)
    assert not result.fallbacks
    assert result.rules == {"tests-pass", "red-to-green", "test-changed-to-pass", "surviving-mutant"}
    assert "`BasketTest.total` fails before" in result.of("test-changed-to-pass")[0].message


def test_jupiter_with_display_names_through_a_wrapper(probe, tmp_path):
    junit = (Path.home() / ".m2/repository/org").as_posix()
    marker = tmp_path / "wrapped"
    script = f"""\
plugins {{ id 'java' }}
dependencies {{
    testImplementation fileTree('{junit}') {{
        include 'junit/**/*-5.10.2.jar', 'junit/**/*-1.10.2.jar', 'opentest4j/**/*-1.3.0.jar'
    }}
}}
test {{ useJUnitPlatform() }}
"""
    rows = fitting("1, 2")
    before = {
        "gradlew": f"touch '{marker}'; exec gradle \"$@\"\n",
        "build.gradle": script,
        BASKET: BUGGY,
        BASKET_TEST: jupiter(rows, f'@DisplayName("adds up") {TOTAL}'),
    }
    after = {BASKET: FIXED, BASKET_TEST: jupiter(rows, f'@DisplayName("adds up") {WRONG_TOTAL}')}
    result = probe(before, after, mutants=0)
    assert (result.fallbacks, result.skipped, marker.exists()) == ([], [], True)
    assert result.of("red-to-green")[0].message.endswith(": `BasketTest.rows`.")
    assert [found.line for found in result.of("test-changed-to-pass")] == [6]


def test_a_changed_script_makes_gradle_do_every_run_and_its_daemon_is_ended(probe, tmp_path):
    pids = tmp_path / "pids"
    script = f"""\
plugins {{ id 'java' }}
dependencies {{ testImplementation files({JARS}) }}
new File('{pids.as_posix()}') << ProcessHandle.current().pid() + ' '
"""
    new_method = case("empty", "assertTrue(Basket.empty());")
    after = {
        "build.gradle": f"{script}test {{ filter {{ excludeTestsMatching '*.total' }} }}\n",
        BASKET: FIXED.replace("= 3;", "= 3; static boolean empty() { return true; }"),
        BASKET_TEST: junit4(FITS, TOTAL, new_method),
    }
    result = probe(
        {"build.gradle": script, BASKET: BUGGY, BASKET_TEST: junit4(FITS, TOTAL)}, after, mutants=0
    )
    assert result.of("red-to-green")[0].message.endswith(": `BasketTest.empty`, `BasketTest.fits`.")
    assert "left out of the build" in result.of("test-changed-to-pass")[0].message
    (daemon,) = set(pids.read_text().split())
    eventually(lambda: has_ended(int(daemon)))


def test_a_test_that_ends_its_jvm_is_no_pass(probe):
    tests = junit4(case("exits", "System.exit(Basket.LIMIT);"), FITS)
    script = f"plugins {{ id 'java' }}\ndependencies {{ testImplementation files({JARS}) }}\n"
    assert probe({"build.gradle": script, BASKET: BUGGY, BASKET_TEST: tests}, {BASKET: FIXED}).rules == {
        "broken-build"
    }
