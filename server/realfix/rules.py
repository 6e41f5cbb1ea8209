"""The rules that findings name, and where the manual explains them. Loads no parser."""

from pathlib import Path

ACCEPTED_RULE = "accepted-finding"
LOOSENED_RULE = "loosened-setting"

FAKES = {
    "special-cased-input": "Production code answers for a test's own input.",
    "test-detection": "Production code senses that it is under test.",
    "swallowed-exception": "A failure is dropped, or turned into a default.",
    "dead-condition": "A condition is made constant, or code unreachable.",
    "removed-check": "A validation or a throw that others rely on is dropped.",
    "stubbed-logic": "A computation no longer depends on its input.",
    "disabled-test": "A test is stopped from running.",
    "deleted-test": "A test or a case is removed while its subject remains.",
    "weakened-assertion": "A test accepts more than it did.",
    "rewritten-expectation": "A test expects something else, and no change of behaviour explains it.",
    "mocked-subject": "A test stubs the very thing that it checks.",
    "excluded-in-build": "The build skips tests or ignores their failures.",
}
_OF_PROBES = {
    "broken-build": "The change does not compile, or its build breaks or runs out of time.",
    "failing-test": "A test fails with the change.",
    "no-tests-ran": "The build executed no test.",
    "flaky-test": "A test both failed and passed on the same code.",
    "tests-pass": "The change compiles, and the tests that were run pass.",
    "red-to-green": "Tests fail without the fix and pass with it.",
    "untested-fix": "No test needs the fix.",
    "test-changed-to-pass": "A test that fails with the fix was edited, disabled or removed.",
    "test-follows-change": "A test was changed to follow the fix's change of behaviour.",
    "surviving-mutant": "The tests also pass with a changed line written otherwise.",
    "switched-off-code": "A kept statement ran in passing tests, and no longer does.",
}
RULES = (
    FAKES
    | _OF_PROBES
    | {
        "overfitting-risk": "The model finds the change like those that pass their tests and are wrong.",
        ACCEPTED_RULE: "A comment that arrives with the change accepts a finding.",
        LOOSENED_RULE: "The change makes realfix.toml more lenient.",
    }
)


def highest_severity(rule: str) -> str:
    """What the rule reports on its strongest evidence, unless `realfix.toml` says otherwise."""
    if rule in ("broken-build", "failing-test"):
        return "error"
    return "warning" if rule in (*FAKES, "no-tests-ran", "test-changed-to-pass") else "information"


def help_uri(rule: str) -> str:
    """The rule's entry in the manual that is installed with the package."""
    package = Path(__file__).resolve().parent
    installed = package / "manual" / "rules.md"
    # An editable install runs from the source tree, where the manual is not inside the package.
    page = installed if installed.exists() else package.parents[1] / "docs" / "rules.md"
    return f"{page.as_uri()}#{rule if rule in RULES else 'rules'}"
