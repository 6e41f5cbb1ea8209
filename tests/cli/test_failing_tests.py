"""The risk takes the tests into account that a user has: failing in the last report, or staged."""

import json
import os
import time

import pytest

from repos import BASKET, FIXED

TEST = "src/test/java/shop/BasketTest.java"
TEST_CLASS = """\
package shop;
class BasketTest {
    @Test void countsTheFirstItem() { assertEquals(5, new Basket().total(new int[] {5})); }
    int helper() { return 1; }
}
"""
REPORT = """\
<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="shop.BasketTest" tests="2" errors="0" failures="1">
  <testcase name="passes" classname="shop.BasketTest"/>
  <testcase name="countsTheFirstItem()" classname="shop.BasketTest">
    <failure message="expected: &lt;5&gt; but was: &lt;0&gt;" type="org.opentest4j.AssertionFailedError"/>
  </testcase>
</testsuite>
"""


def test_a_staged_test_counts_in_the_report_and_in_the_record(shop, tmp_path):
    shop.stage({BASKET: FIXED})
    bare = shop.check()
    shop.stage({TEST: TEST_CLASS})
    informed = shop.check()
    assert (bare["tests"], informed["tests"]) == ([], ["BasketTest::countsTheFirstItem"])
    assert bare["risk"] != informed["risk"]
    shop.commit({})
    (tmp_path / "fix.jsonl").write_text(shop.realfix("log", "-n", "1", "--format", "records").stdout)
    assert json.loads(shop.realfix("score", tmp_path / "fix.jsonl").stdout)["risk"] == informed["risk"]


@pytest.mark.parametrize("folder", ["target/surefire-reports", "build/test-results/test"])
def test_a_reported_failure_counts_until_head_moves_past_it(shop, folder):
    shop.commit({TEST: TEST_CLASS, ".gitignore": "target\nbuild\n"})
    shop.stage({BASKET: FIXED})
    bare = shop.check()
    report = f"{folder}/TEST-shop.BasketTest.xml"
    shop.write({report: REPORT, f"{folder}/TEST-Torn.xml": REPORT[:150]})
    informed = shop.check()
    assert informed["tests"] == ["shop.BasketTest::countsTheFirstItem"]
    assert informed["risk"] != bare["risk"]
    os.utime(shop.root / report, (time.time() - 600,) * 2)
    assert shop.check() == bare
