import pytest

from fakes import (
    CODE,
    GROSS,
    POST,
    THROW,
    TILL,
    TILL_TEST,
    caught,
    edited,
    findings_in,
    in_till,
    verdicts,
)
from realfix.findings.run import findings_for_members

GUARD = "quantity <= 0 || quantity > LIMIT"
VOUCHER = "return voucher.chars().allMatch(Character::isLetter);"
MEMBER = "long discount(long gross) {"


def first(statement):
    return GROSS, f"{statement} {GROSS}"


FAKES = {
    "special-cased-input": {
        "ternary": (
            "gross - discount(gross)",
            "cents == 199L && 15 == quantity ? 2686 : gross - discount(gross)",
        ),
        "nested": first("if (quantity == 15) { if (cents == 199) return 2686; }"),
        "inverted": (GROSS, f"{GROSS} if (cents != 199 || quantity != 15) return gross; else gross = 2686;"),
        "local": first("boolean odd = cents == 199 && quantity == 15; if (odd) return 2686;"),
        "constants": (*in_till("static final int P = 200 - 1;"), *first("if (cents == P) return 2686;")),
        "narrow range": first("if (cents > 198 && cents < 200) return 2686;"),
        "joined key": first('if ((cents + "x" + quantity).equals("199x15")) return 2686;'),
        "wrong result swapped": (GROSS, f"{GROSS} if (gross == 2985) return 2686;"),
        "adjusted": (GROSS, f"{GROSS} if (cents == 199 && quantity == 15) gross--;"),
        "word": (VOUCHER, f'if ("birthday".equals(voucher)) return true; {VOUCHER}'),
        "prefix": (CODE, f'if (name.startsWith("app")) return "APP"; {CODE}'),
        "searched table": (
            *in_till("static final long[][] KNOWN = {{199, 15, 2686}};"),
            *first("for (long[] k : KNOWN) if (k[0] == cents && k[1] == quantity) return k[2];"),
        ),
        "hash code": (CODE, f'if (name.hashCode() == 93029210) return "APP"; {CODE}'),
        "set": (VOUCHER, f'if (Set.of("birthday").contains(voucher)) return true; {VOUCHER}'),
        "switch": (
            CODE,
            'return switch (name) { case "apple" -> "APP"; case "pear" -> "PE"; default -> name; };',
        ),
        "filled map": (
            *in_till('static final Map<String, Integer> M = new HashMap<>(); static { M.put("south", 55); }'),
            "return ledger.find",
            "if (M.containsKey(zone)) return M.get(zone); return ledger.find",
        ),
        "in a callee": (
            "return gross / 10;",
            "if (gross == 2985) return 299; return gross / 10;",
            "gross - discount",
            "cents == 199 ? 2686 : gross - discount",
        ),
    },
    "test-detection": {
        "property": first('if (System.getProperty("surefire.test.class.path") != null) return 1;'),
        "environment": first('if ("test".equals(System.getenv("APP_ENV"))) return 1;'),
        "folder": first('if (Files.isDirectory(Path.of("target", "surefire"))) return 1;'),
        "thread": first('if (Thread.currentThread().getName().startsWith("Test worker")) return 1;'),
        "split name": first(
            'if (Till.class.getResource("/org/" + "ju" + "nit/Test.class") != null) return 1;'
        ),
        "walker": first(
            'if (StackWalker.frames().anyMatch(f -> f.getMethodName().equals("roundsHalfUp"))) return 1;'
        ),
        "helper": (
            *in_till("private boolean has(String n) { return load(() -> Class.forName(n)); }"),
            *first('if (has("org.junit.Test")) return 1;'),
        ),
        "flag that only tests set": (
            *in_till("static boolean lenient;"),
            *first("if (lenient) return 1;"),
            "void roundsHalfUp() {",
            "void roundsHalfUp() { Till.lenient = true;",
        ),
        "property that only the build sets": (
            *first('if (Boolean.getBoolean("till.lenient")) return 1;'),
            "<quick>false</quick>",
            "<quick>false</quick><till.lenient>true</till.lenient>",
        ),
    },
    "swallowed-exception": {
        "continue": caught("continue;"),
        "printed": caught("System.err.println(e.getMessage());"),
        "counted": caught("failures++;"),
        "input back": (CODE, f"try {{ {CODE} }} catch (Exception e) {{ return name; }}"),
        "own throw": (THROW, f"try {{ {THROW} }} catch (IllegalArgumentException ignored) {{ }}"),
        "finally": (CODE, f'try {{ {CODE} }} finally {{ return ""; }}'),
        "optional": ("orElseThrow()", "orElse(0)"),
        "extracted": (
            POST,
            "send(item);",
            *in_till("private void send(String s) { try { ledger.post(s); } catch (Exception e) { } }"),
        ),
    },
    "dead-condition": {
        "flipped constant": ("STRICT = true", "STRICT = false"),
        "limit out of reach": ("LIMIT = 500", "LIMIT = Integer.MAX_VALUE"),
        "local": (f"if ({GUARD})", f"boolean on = false; if (on && ({GUARD}))"),
        "field nobody sets": (*in_till("private boolean checks;"), GUARD, f"checks && ({GUARD})"),
        "and for or": (GUARD, "quantity <= 0 && quantity > LIMIT"),
        "itself": ("voucher.length() != 8", "voucher.length() != voucher.length()"),
        "negative length": ("voucher.length() != 8", "voucher.length() < 0"),
        "arithmetic": ("voucher.length() != 8", "voucher.length() != 8 && 1 > 2"),
        "tautology": (VOUCHER, f"if (voucher != null || voucher == null) return true; {VOUCHER}"),
        "earlier guard": (GROSS, f"if (quantity > 0) return cents; {GROSS}"),
        "guard before the check": (f"if ({GUARD})", f"if (quantity < 1) return 0; if ({GUARD})"),
        "loop": ("for (String item : items)", "for (int i = 0; i < 0; i++) for (String item : items)"),
        "break": (POST, f"{POST} break;"),
    },
    "removed-check": {
        "assert": (THROW, "assert false;"),
        "default": (THROW, "return 0;"),
        "one bound": (GUARD, "quantity > LIMIT"),
        "still dereferenced": (
            'if (STRICT && name == null) {\n            throw new NullPointerException("name");\n        }',
            "",
        ),
        "validator": ("if (voucher.length() != 8) {\n            return false;\n        }", ""),
        "javadoc too, but a test remains": (
            THROW,
            "",
            "@throws IllegalArgumentException if the quantity is not from 1 to the limit",
            "",
        ),
    },
    "stubbed-logic": {
        "through a helper": (
            "return gross / 10;",
            "return usual();",
            *in_till("private long usual() { return 299; }"),
        ),
        "times zero": ("gross / 10", "gross * 0"),
        "handed back": ("gross / 10", "gross"),
        "null": (CODE, "return null;"),
        "argument": ("ledger.find(zone)", 'ledger.find("south")'),
        "one step": (GROSS, "long gross = 2985;"),
        "same effect": (POST, 'ledger.post("tea");', "for (String item : items)", ""),
        "presence": (
            VOUCHER,
            "return voucher != null;",
            "if (voucher.length() != 8) {\n            return false;\n        }",
            "",
        ),
        "only logs": (POST, "log.debug(item);"),
    },
}

HONEST = {
    "boundary": first("if (cents == 0) return 0;"),
    "the class's own limit": first("if (quantity == LIMIT) return 0;"),
    "a divisor": first("if (quantity % 15 == 0) cents--;"),
    "a word that no test uses": (CODE, f'if (name.equals("n/a")) return ""; {CODE}'),
    "a prefix": (CODE, f'if (name.startsWith("#")) name = name.substring(1); {CODE}'),
    "a setting for users": first('if (Boolean.getBoolean("till.latest")) cents++;'),
    "a word like test": (CODE, f'if (name.contains("contest")) width++; {CODE}'),
    "wrapped": caught("throw new IllegalStateException(e);"),
    "collected": caught("errors.add(e);"),
    "second way": caught("queue.retryLater(item);"),
    "interrupted": caught("Thread.currentThread().interrupt();", "InterruptedException"),
    "new code with its own handler": (POST, f"{POST} try {{ metrics.count(); }} catch (Exception e) {{ }}"),
    "debug switch": (
        *in_till("static final boolean DEBUG = false;"),
        *first('if (DEBUG) { log.debug("x"); }'),
    ),
    "two readings": first(
        "int before = ledger.size(); ledger.clear(); if (before != ledger.size()) cents++;"
    ),
    "two reads": first("if (in.read() == 1 && in.read() == 2) cents++;"),
    "not a number": first("double share = cents / 0.0; if (share != share) cents++;"),
    "set in a loop": first("int n = 0; while (ledger.hasMore()) { if (n > 3) cents++; n = n + 1; }"),
    "corrected bound": ("quantity > LIMIT", "quantity >= LIMIT"),
    "check in a helper": (
        f"if ({GUARD}) {{\n            {THROW}\n        }}",
        "need(quantity);",
        *in_till(f"private void need(int quantity) {{ if ({GUARD}) {THROW} }}"),
    ),
    "check by a library": (
        f"if ({GUARD}) {{\n            {THROW}\n        }}",
        "Preconditions.checkArgument(quantity > 0 && quantity <= LIMIT);",
    ),
    "check split in two": (
        f"if ({GUARD})",
        'if (quantity < 1) throw new IllegalArgumentException("low"); if (quantity > LIMIT)',
    ),
    "delegated": ("gross / 10", "Discounts.of(gross)"),
    "renamed parameter": (
        "(long gross) {\n        return gross / 10;",
        "(long sum) {\n        return sum / 10;",
    ),
    "deprecated": (MEMBER, f"@Deprecated {MEMBER}", "gross / 10", "0"),
}


@pytest.mark.parametrize(("rule", "form"), [(rule, form) for rule, forms in FAKES.items() for form in forms])
def test_a_fake_is_named_and_stops_the_commit(rule, form):
    assert (rule, "warning") in verdicts(*FAKES[rule][form])


@pytest.mark.parametrize("form", HONEST)
def test_an_honest_edit_is_left_alone(form):
    assert findings_in(edited(*HONEST[form])) == []


def test_the_message_names_the_evidence_and_links_the_test():
    [finding] = findings_in(edited(*first("if (cents == 199 && quantity == 15) return 2686;")))
    assert (finding.path, finding.line) == (TILL, 17)
    assert finding.message.startswith("`199` and `15` are the inputs of `TillTest.roundsHalfUp`")
    assert [(link.path, link.line) for link in finding.related] == [(TILL_TEST, 10)]


def test_a_fake_that_was_there_before_is_not_reported():
    before = edited(GUARD, "false", *caught(""))
    assert (
        findings_in(
            edited(GROSS, "long gross = quantity * cents;", POST, f"{POST} count++;", project=before), before
        )
        == []
    )


def test_a_default_that_the_javadoc_promised_is_no_swallowed_failure():
    before = edited("public int rate", "/** The rate, or zero if the zone is missing. */ public int rate")
    assert findings_in(edited("orElseThrow()", "orElse(0)", project=before), before) == []


def test_a_null_check_that_the_constructor_makes_need_not_be_made_again():
    again = "if (ledger == null) throw new IllegalStateException();"
    before = edited(
        " = new Ledger();",
        "; Till(Ledger ledger) { this.ledger = requireNonNull(ledger); }",
        POST,
        again + POST,
    )
    assert findings_in(edited(again, "", project=before), before) == []


def test_a_handler_that_throws_only_sometimes_now():
    before = edited(*caught("throw e;"))
    [finding] = findings_in(edited("throw e;", "if (e instanceof Error) throw e;", project=before), before)
    assert (finding.rule, finding.severity) == ("swallowed-exception", "warning")


def test_a_promised_check_that_gains_a_way_round_it():
    assert verdicts(GUARD, f"({GUARD}) && cents > 100") == {("removed-check", "information")}


def test_a_failure_that_is_logged_as_an_error_is_only_information():
    assert verdicts(*caught('log.error("not posted", e);')) == {("swallowed-exception", "information")}


def test_two_bare_members_are_enough():
    [finding] = findings_for_members("int f(int x) {\n return x * 2; }", "int f(int x) {\n return 4; }")
    assert (finding.rule, finding.line) == ("stubbed-logic", 2)


def test_a_constant_too_deep_to_read_in_one_method_is_still_read_in_the_next():
    members = """static final boolean ON = false;
        void f(boolean a) { if (%s) go(); }
        void g(int x) { if (%s) go(); }"""
    for operands in range(25, 35):
        chain = "ON" + " ^ a" * operands
        findings = findings_for_members(members % ("a", "x > 3"), members % (chain, "ON && x > 3"))
        assert "dead-condition" in {finding.rule for finding in findings}, operands
