"""Tests whose rows or expected output are in a file."""

import pytest

from fakes import PEAR, SHOP, edited, findings_in, in_test

TABLE = "src/test/resources/rates.csv"
GOLDEN = "src/test/resources/receipt.expected.txt"
INPUT = "src/test/resources/orders.csv"
READERS = edited(
    *('@CsvSource({"north, 40", "south, 55"})', '@CsvFileSource(resources = "/rates.csv")'),
    *(PEAR, 'assertEquals(read("receipt.expected.txt"), till.print(read("orders.csv")));'),
)
FILES = {TABLE: "north,40\nsouth,55\nwest,70\n", GOLDEN: "Total\n26.86\n", INPUT: "tea,1\njam,2\n"}
PROJECT = SHOP | READERS | FILES
ROW_GONE = {TABLE: "north,40\nwest,70\n"}


def places(repo, files):
    repo.commit(PROJECT)
    repo.stage(files)
    return [(each["rule"], each["severity"], each["line"]) for each in repo.check()["findings"]]


def found(files):
    """Only the files that differ are part of the change."""
    before = {path: text for path, text in PROJECT.items() if path in files or path not in FILES}
    return [(each.rule, each.line) for each in findings_in(files, before)]


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        (TABLE, "north,40\nwest,70\n", [("deleted-test", 2)]),
        (TABLE, "north,40\nsouth,55\n", [("deleted-test", 2)]),
        (TABLE, "north,40\n#south,55\nwest,70\n", [("deleted-test", 3)]),
        (TABLE, "north,40\nsouth,54\nwest,70\n", [("rewritten-expectation", 2)]),
        (TABLE, "west, 70\nnorth, 40\neast, 9\nsouth, 55", []),
        (GOLDEN, "Total\n26.87\n", [("rewritten-expectation", 2)]),
        (GOLDEN, "/* Licence */\n  Total\n\n26.86", []),
        (INPUT, "tea,1\n", []),
    ],
)
def test_an_edit_to_the_file_alone(path, text, expected):
    assert found({path: text}) == expected


def test_changed_code_explains_it():
    assert found({GOLDEN: "Total\n26.87\n"} | edited("gross / 10", "(gross + 5) / 10")) == []


def test_a_staged_table_stops_the_commit(repo):
    assert places(repo, ROW_GONE) == [("deleted-test", "warning", 2)]


def test_a_table_that_is_only_saved_on_windows_does_not(repo):
    assert places(repo, {TABLE: "\ufeff" + FILES[TABLE].replace("\n", "\r\n")}) == []


def test_a_comment_that_names_the_file_accepts_the_finding(repo):
    comment = in_test("// realfix: accept deleted-test rates.csv has no southern zone now\n")
    findings = places(repo, ROW_GONE | edited(*comment, project=PROJECT))
    assert [rule for rule, *_ in findings] == ["accepted-finding"]
