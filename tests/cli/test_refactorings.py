from repos import BASKET, BUGGY, FIXED

AS_WHILE = BUGGY.replace(
    "for (int i = 1; i < prices.length; i++) {", "int at = 1;\nwhile (prices.length > at) {"
).replace("total += prices[i];", "total = total + prices[at];\n++at;")
GATE = """\
class Gate {
    static final boolean STRICT = true;
    int limit;
    double load;

    void pass(int n) {
        if (n < 0) { throw new IllegalArgumentException(); }
        if (STRICT && n > limit) { refuse(); } else { admit(n); }
    }
}
"""
REVERSED = GATE.replace(
    "(STRICT && n > limit) { refuse(); } else { admit(n); }",
    "(!STRICT || n <= limit) admit(n); else refuse();",
)


def labels(report):
    return {member["name"]: member["refactoring"] for member in report["members"]}


def test_a_refactoring_is_called_one(shop):
    shop.stage({BASKET: AS_WHILE})
    report = shop.check()
    assert (report["refactoring"], labels(report), report["findings"]) == (True, {"Basket.total": True}, [])
    text = shop.realfix("check").stdout
    assert "Basket.total  refactoring" in text
    assert "A refactoring of 1 changed member; 0 findings." in text


def test_a_fix_beside_a_refactoring_keeps_its_own_risk(shop):
    shop.stage({BASKET: FIXED})
    alone = shop.check()["risk"]
    shop.stage({BASKET: FIXED.replace("prices.length == 0", "(0 == prices.length)")})
    report = shop.check()
    assert labels(report) == {"Basket.total": False, "Basket.isEmpty": True}
    assert (report["refactoring"], report["risk"]) == (False, alone)


def test_a_fields_type_decides_whether_a_comparison_may_be_turned_round(repo):
    for field, is_refactoring in (("limit", True), ("load", False)):
        repo.commit({"Gate.java": GATE.replace("> limit", f"> {field}")})
        repo.stage({"Gate.java": REVERSED.replace("<= limit", f"<= {field}")})
        assert labels(repo.check()) == {"Gate.pass": is_refactoring}


def test_a_respelling_does_not_hide_a_changed_constant(repo):
    repo.commit({"Gate.java": GATE})
    repo.stage({"Gate.java": REVERSED.replace("STRICT = true", "STRICT = false")})
    assert labels(repo.check()) == {"Gate.STRICT": False, "Gate.pass": False}
