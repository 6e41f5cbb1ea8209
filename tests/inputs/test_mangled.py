"""Sound inputs, damaged at random: each reader gives a result or names a cause, and never falls over."""

import difflib
import json
import re
from contextlib import closing, suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fakes import SHOP, TILL
from realfix.assess import assess
from realfix.changes.change import Change, FileChange
from realfix.changes.patch import read_patch
from realfix.changes.repository import Repository
from realfix.formats.as_json import report_object
from realfix.formats.text import TextFormat
from realfix.probe.results import read_junit_reports
from realfix.scoring import Scorer
from realfix.settings import ModelSettings
from realfix_model.errors import RealfixError
from realfix_model.failing import FailingTest
from realfix_model.java.members import JavaFile
from realfix_model.java.source import decode
from realfix_model.records import changed_diffs, read_records
from repos import BASKET, BUGGY, FIXED, Repo

SCORER = Scorer(ModelSettings("cpu"))
ODDITIES = [
    *"{}()[]<>\"'`\\/;,.=@#*&$-+ \t\n\r\0\f\ufeffé🙂",
    *["/*", "//", '"""', "..", "null", "true", "0", "-1", "1e999", "[]", "{}", r"\ud800", r"\u0000"],
    *["9" * 5000, "x" * 5000, "[" * 2000, "${a}", "&a;", "<!--", "@@", "```", "/dev/null", "~"],
]
SETTINGS = 'exclude = ["a/**/*.java"]\ntest-paths = ["checks/"]\n[severity]\ndead-condition = "off"\n'
REPORT = """\
<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="shop.TillTest" tests="3" failures="1">
  <testcase classname="shop.TillTest" name="rounds(int)[1]"><failure message="no" type="E"/></testcase>
  <testcase classname="shop.TillTest$Inner" name="posts"><flakyError/><skipped/></testcase>
</testsuite>
"""
UNINDENTED = """\
//    void old() {
/*
void older() { "
*/
    String query = \"\"\"
SELECT '}' /*
\"\"\";"""
RECORD = {
    "id": "a",
    "changes": [{"owner": "A", "before": "int f() { return 1; }", "after": "int f() { return g(2); }"}],
    "failing_tests": [FailingTest("ATest::f", "E: expected 2", "assertEquals(2, f());")._asdict()],
}

randoms = st.randoms(use_true_random=True)


def mangled(text, random):
    """With a few of its words or lines dropped, repeated, replaced or cut off."""
    for _ in range(random.randint(1, 3)):
        parts = re.findall(random.choice([r"\w+|\W", r"\w+|\W", r".*\n|.+"]), text) or [""]
        at, other = random.randrange(len(parts)), random.choice(parts)
        new = random.choice([[], [other], [parts[at], other], [random.choice(ODDITIES)]])
        is_cut = random.random() < 0.03
        text = "".join(parts[:at] + new + ([] if is_cut else parts[at + 1 :]))
    return text


def assert_sound_report(files):
    """Also that each file is accounted for, and that each line is one of its own."""
    report = assess(Change(files), SCORER)
    assert {file.path for file in files} == {*report.files, *(skipped.path for skipped in report.skipped)}
    lengths = {file.path: (file.after or "").count("\n") + 1 for file in files}
    assert all(1 <= each.line <= lengths[each.path] for each in (*report.members, *report.findings))
    assert not [
        each for each in report.skipped if "be checked" in each.reason and each.path.endswith(".java")
    ]
    json.dumps(report_object(report), allow_nan=False)
    "\n".join(TextFormat(colour=False).lines(report)).encode()


def mangled_file(path, text, random):
    texts = [text, decode(mangled(text, random).encode())]
    random.shuffle(texts)
    return FileChange(path, path, *texts)


@given(randoms)
def test_java_and_build_files(random):
    assert_sound_report([mangled_file(path, text, random) for path, text in SHOP.items()])


@given(randoms)
def test_damage_inside_one_member_costs_no_other(random):
    head, _, tail = SHOP[TILL].rpartition("\n    public ")
    assert_damage_is_confined(f"{head}\n{UNINDENTED}\n    public {tail}", random)


def assert_damage_is_confined(text, random):
    members = JavaFile(text).members
    lines = text.split("\n")
    victim = random.choice(
        [each for each in members if each.kind == "method" and each.end_line > each.line + 1]
    )
    at = random.randrange(victim.line, victim.end_line - 1)
    cut = random.randint(len(lines[at]) - len(lines[at].lstrip()), len(lines[at]))
    lines[at] = lines[at][:cut] + (random.choice("{}(\"';.") if lines[at].strip() else "")
    left = {(each.qualified_name, each.text) for each in JavaFile("\n".join(lines)).members}
    assert {(each.qualified_name, each.text) for each in members if each is not victim} <= left, lines[at]


@given(randoms)
def test_settings(random):
    with suppress(RealfixError):
        assert_sound_report([mangled_file("realfix.toml", SETTINGS, random)])


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("mangled"))
    repo.commit({BASKET: BUGGY})
    with closing(Repository(repo.root)) as repository:
        yield repository


@given(randoms)
def test_patches(repository, random):
    lines = (text.splitlines(keepends=True) for text in (BUGGY, FIXED.replace("== 0", "< 1")))
    patch = "".join(difflib.unified_diff(*lines, f"a/{BASKET}", f"b/{BASKET}", n=random.randrange(4)))
    moved = f'diff --git a/{BASKET} "b/\\303\\201.java"\nrename from {BASKET}\nrename to "\\303\\201.java"\n'
    text = mangled(random.choice(["{}", "So:\n```diff\n{}```\n", moved + "{}"]).format(patch), random)
    with suppress(RealfixError):
        read = read_patch(text, repository)
        for file in read.change.files:
            assert all(1 <= read.line_of(file.path, line) <= text.count("\n") + 1 for line in (1, 6, 99))


@given(randoms)
def test_records(tmp_path_factory, random):
    file = tmp_path_factory.getbasetemp() / "mangled.jsonl"
    file.write_bytes(mangled(json.dumps(RECORD), random).encode())
    with suppress(RealfixError):
        for members in filter(None, map(changed_diffs, read_records(file))):
            assert 0 <= SCORER.model.patch_risks([members])[0] <= 1


@given(randoms)
def test_test_reports(tmp_path_factory, random):
    file = tmp_path_factory.getbasetemp() / "TEST-mangled.xml"
    file.write_bytes(mangled(REPORT, random).encode())
    run = read_junit_reports([file])
    assert all(run.outcome(case) is not None for case in run.outcomes)
    assert not (run.broken and run.outcomes)
