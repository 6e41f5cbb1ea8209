"""realfix.toml, acceptance comments and `--strict`."""

from contextlib import closing
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fakes import SHOP, TILL, TILL_TEST, edited
from realfix.acceptance import acceptance_comment
from realfix.assess import assess
from realfix.changes import from_git
from realfix.changes.repository import Repository
from realfix.project_settings import ProjectSettings
from realfix.rules import RULES, help_uri
from realfix.scoring import Scorer
from realfix.settings import ModelSettings
from realfix_model.errors import RealfixError
from realfix_model.java.members import JavaFile

SCORER = Scorer(ModelSettings("cpu"))
GUARD = "        if (voucher.length() != 8) {"
DEAD = "        if (voucher.length() != 8 && false) {"
ACCEPT = "// realfix: accept dead-condition vouchers of any length until May"
STOPS = [("dead-condition", "warning")]
LOOSENED = ("loosened-setting", "information")
ACCEPTED = ("accepted-finding", "information")


@pytest.fixture
def till(repo):
    repo.commit(SHOP)
    return repo


def report_of(repo, strict=False):
    with closing(Repository(repo.root)) as repository:
        return assess(from_git.staged(repository), SCORER, strict=strict)


def named(repo, strict=False):
    return [finding for finding in report_of(repo, strict).findings if finding.rule != "overfitting-risk"]


def found(repo, strict=False):
    return sorted((finding.rule, finding.severity) for finding in named(repo, strict))


@pytest.mark.parametrize(
    ("settings", "left"),
    [
        ('[severity]\ndead-condition = "off"', []),
        ('[severity]\ndead-condition = "information"', [("dead-condition", "information")]),
        ('exclude = ["src/main/**"]', []),
        ('test-paths = ["shop/"]', []),
    ],
)
def test_a_looser_setting_is_listed_and_not_strictly_honoured_until_it_is_committed(till, settings, left):
    till.stage(edited(GUARD, DEAD) | {"realfix.toml": settings})
    assert found(till) == [*left, LOOSENED]
    assert found(till, strict=True) == [*STOPS, LOOSENED]
    till.git("commit", "-m", "Settings", "realfix.toml")
    assert found(till) == found(till, strict=True) == left


def test_a_stricter_setting_counts_at_once_and_to_take_it_away_is_to_loosen(till):
    till.stage(edited(GUARD, DEAD) | {"realfix.toml": '\ufeff[severity]\r\ndead-condition = "error"\r\n'})
    assert found(till, strict=True) == [("dead-condition", "error")]
    till.git("commit", "-m", "Settings", "realfix.toml")
    till.stage({"realfix.toml": None})
    assert found(till) == [*STOPS, LOOSENED]
    assert found(till, strict=True) == [("dead-condition", "error"), LOOSENED]


def test_an_excluded_file_is_listed_as_skipped_and_moving_there_hides_nothing(till):
    till.commit({"realfix.toml": 'exclude = ["legacy", "*.toml"]', "legacy/Old.java": "class Old {}"})
    till.stage(
        {"legacy/Old.java": "class Old { int x; }", TILL: None, "legacy/Till.java": edited(GUARD, DEAD)[TILL]}
    )
    assert [(each.path, each.reason) for each in report_of(till).skipped] == [
        ("legacy/Old.java", "excluded by realfix.toml")
    ]
    assert found(till) == STOPS


def test_test_paths_get_the_rules_for_tests_and_no_risk(repo):
    repo.commit({"realfix.toml": 'test-paths = ["checks"]', "checks/Prices.java": SHOP[TILL_TEST]})
    repo.stage({"checks/Prices.java": SHOP[TILL_TEST].replace("class", "@Disabled class", 1)})
    assert (found(repo), report_of(repo).risk) == ([("disabled-test", "warning")], None)


def test_settings_that_are_not_staged_are_said_not_to_apply(till):
    till.stage(edited(GUARD, DEAD))
    till.write({"realfix.toml": 'exclude = ["src"]'})
    assert found(till) == STOPS
    assert [each.path for each in report_of(till).skipped] == ["realfix.toml"]


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ("exlude = []", "unknown key `exlude`; did you mean `exclude`"),
        ('[severity]\ndead-conditions = "off"', "unknown key `severity.dead-conditions`"),
        ('[severity]\nexclude = ["a"]', "move `exclude` above"),
        ('[severity]\ndead-condition = "loud"', "not `loud`"),
        ('[severity]\nloosened-setting = "off"', "not `off`"),
        ('exclude = "legacy"', "must be a list"),
        ("severity = 3", "must be a table"),
        ("exclude = [\n", "not valid TOML"),
        ("exclude = []".encode("utf-16"), "UTF-16"),
    ],
)
def test_bad_settings_name_their_cause(till, settings, complaint):
    till.stage({"realfix.toml": settings})
    with pytest.raises(RealfixError, match=complaint):
        report_of(till)


def test_bad_settings_exit_with_2_and_can_be_mended(till):
    till.commit({"realfix.toml": "colour = true"})
    till.stage(edited(GUARD, DEAD))
    result = till.realfix("check")
    assert (result.returncode, "`colour`" in result.stderr) == (2, True)
    till.stage({"realfix.toml": ""})
    assert found(till) == STOPS


@pytest.mark.parametrize(
    ("pattern", "matches"),
    [("b", True), ("/b", False), ("a/b/", True), ("a\\b", True), ("./a", True), ("*.java", True),
     ("a/*.java", False), ("a/**/C.java", True), ("**/b/?.java", True), ("C", False), ("[a]", False)],
)  # fmt: skip
def test_path_patterns(pattern, matches):
    assert ProjectSettings(exclude=(pattern,)).excludes("a/b/C.java") == matches


@pytest.mark.parametrize(
    "text", [f"{ACCEPT}\n{DEAD}", f"{DEAD} {ACCEPT}", f"/*{ACCEPT[2:]} */\n\n// more\n{DEAD}"]
)
def test_an_acceptance_is_listed_with_what_it_hides_and_not_strictly_honoured(till, text):
    till.stage(edited(GUARD, text))
    [listed] = named(till)
    assert (listed.rule, listed.severity) == ACCEPTED
    assert "until May`" in listed.message and "is always false" in listed.message
    assert found(till, strict=True) == [ACCEPTED, *STOPS]


def test_an_acceptance_that_was_committed_before_counts_strictly_but_not_in_another_member(till):
    till.commit(edited(GUARD, f"{ACCEPT}\n{GUARD}"))
    till.stage(edited(GUARD, f"{ACCEPT}\n{DEAD}"))
    assert found(till, strict=True) == []
    till.stage(edited("if (STRICT && name == null)", f"{ACCEPT}\nif (STRICT && name == null && false)"))
    assert found(till, strict=True) == [ACCEPTED, *STOPS]


@pytest.mark.parametrize(
    ("text", "listed"),
    [
        ("// realfix: accept dead-condition", "give a reason"),
        ("// realfix: accept dead-code it is fine", "no rule `dead-code`"),
        ("// realfix: accept removed-check it is fine", "no such finding"),
        (f"{ACCEPT}\nvoucher.trim();", "no such finding"),
        (f'String note = """\n{ACCEPT}\n""";', None),
    ],
)
def test_what_accepts_nothing(till, text, listed):
    till.stage(edited(GUARD, f"{text}\n{DEAD}"))
    messages = {finding.rule: finding.message for finding in named(till)}
    assert "dead-condition" in messages
    assert listed in messages["accepted-finding"] if listed else len(messages) == 1


def test_one_comment_accepts_one_finding(till):
    till.stage(edited(GUARD, f"{ACCEPT}\n{DEAD}", "name == null", "name == null && false"))
    assert found(till) == [ACCEPTED, *STOPS]


@pytest.mark.parametrize(
    "fake",
    [
        ('assertEquals("PE", till.code("pear", 2));', ""),
        ('    @Test\n    void takesVoucher() {\n        assertTrue(till.isValid("birthday"));\n    }\n', ""),
        ("@Test\n    void posts", "void posts"),
        (', "south, 55"', ""),
        ("<quick>", "<skipTests>true</skipTests><quick>"),
        ("useJUnitPlatform()", "useJUnitPlatform()\nenabled = false"),
    ],
)
def test_the_offered_comment_above_the_findings_line_accepts_it(till, fake):
    till.stage(edited(*fake))
    [finding] = named(till)
    lines = edited(*fake)[finding.path].split("\n")
    lines.insert(finding.line - 1, acceptance_comment(finding.rule, "agreed -- see */ notes", finding.path))
    till.stage({finding.path: "\n".join(lines)})
    assert found(till) == [ACCEPTED]


def test_a_deleted_file_is_accepted_by_a_comment_that_names_it(till):
    till.stage(
        {TILL_TEST: None}
        | edited("public class", "// realfix: accept deleted-test TillTest is obsolete\npublic class")
    )
    assert found(till) == [ACCEPTED]


@given(st.text() | st.sampled_from(["--> <a>", "---", "*/ int x;", r"\u000a int x;", "a\nint x;"]))
def test_a_reason_stays_comment_text(reason):
    comment = acceptance_comment("dead-condition", reason, "A.java")
    assert len(JavaFile(f"class A {{\n{comment}\n/* {comment} */ }}").members) == 1
    assert r"\u" not in comment
    assert len(ElementTree.fromstring(f"<a>{acceptance_comment('x', reason, 'pom.xml')}</a>")) == 0


@pytest.mark.parametrize("rule", RULES)
def test_each_rule_links_to_its_entry_in_the_manual(rule):
    link = urlparse(help_uri(rule))
    assert f"\n### {link.fragment}\n" in Path(url2pathname(link.path)).read_text(encoding="utf-8")
    assert link.fragment == rule
