import json
import lzma

import pytest

from repos import BASKET, BUGGY, FIXED, REALFIX, Repo, run


def objects(result):
    assert result.returncode in (0, 1), result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def score(path):
    return run([*REALFIX, "score", path], path.parent)


def record(name, *edits):
    return {"id": name, "context": "member", "changes": [{"before": old, "after": new} for old, new in edits]}


def test_log_reports_each_commit_but_merges(shop):
    shop.git("switch", "--create", "side")
    fix = shop.commit({BASKET: FIXED}, "Count the first item")
    shop.git("switch", "main")
    notes = shop.commit({"notes.txt": ""})
    shop.git("merge", "side")
    reports = {report.pop("commit"): report for report in objects(shop.realfix("log", "--format", "json"))}
    assert (len(reports), reports[notes]["risk"]) == (3, None)
    assert reports[fix] == shop.check(f"{fix}~..{fix}")
    assert "Count the first item" in shop.realfix("log", "-n", "1", "side").stdout


def test_log_names_a_missing_parent(shop, tmp_path):
    shop.commit({BASKET: FIXED})
    shop.git("clone", "--depth=1", shop.root.as_uri(), tmp_path / "shallow")
    (report,) = objects(Repo(tmp_path / "shallow").realfix("log", "--format", "json"))
    assert report["members"] == []
    assert "shallow clone" in report["skipped"][0]["reason"]


def test_a_commit_scores_the_same_as_its_record(shop, tmp_path):
    enum = "enum Size { SMALL(1); Size(int n) { this.n = n; } static { load(); } int n = 0; }"
    shop.commit({BASKET: FIXED.replace("== 0", "< 1"), "Size.java": enum})
    shop.commit(
        {BASKET: BUGGY, "Size.java": enum.replace("1", "2").replace("= n", "= -n").replace("load", "init")}
    )
    records = tmp_path / "history.jsonl"
    records.write_text(shop.realfix("log", "--format", "records").stdout)
    logged = [
        {"id": row["commit"], "risk": row["risk"]} for row in objects(shop.realfix("log", "--format", "json"))
    ]
    assert objects(score(records)) == logged


def test_score_keeps_the_order_and_the_risks_across_processes(tmp_path):
    edits = [("int f() { return a; }", f"int f() {{ return a {sign} 1; }}") for sign in "+-*"]
    lines = [json.dumps(record(number, edits[number % 3])) for number in range(300)]
    (tmp_path / "many.jsonl.xz").write_bytes(lzma.compress("\n".join(lines).encode()))
    (tmp_path / "few.jsonl").write_bytes("\r\n\r\n".join(lines[:3]).encode("utf-8-sig"))
    few = objects(score(tmp_path / "few.jsonl"))
    assert objects(score(tmp_path / "many.jsonl.xz")) == [
        few[number % 3] | {"id": number} for number in range(300)
    ]


def test_score_takes_hunks_and_gives_no_risk_to_layout(tmp_path):
    rows = [
        record("hunk", ("if (a) {\n b(", "if (!a) {\n b(")),
        record("layout", ("int x=1;", "int x = 1; // one")),
    ]
    (tmp_path / "odd.jsonl").write_text("\n".join(map(json.dumps, rows)))
    hunk, layout = objects(score(tmp_path / "odd.jsonl"))
    assert 0 < hunk["risk"] < 1
    assert layout["risk"] is None


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", '{"id": 1, "changes": []}\n{"id": 2', "line 2 is not JSON"),
        ("a.jsonl", '{"changes": []}', "has no `id`"),
        ("a.jsonl", '{"id": 1, "changes": [{"before": 3}]}', "`changes` must be"),
        ("a.jsonl.xz", "plain text", "not a whole .xz file"),
    ],
)
def test_a_damaged_file_is_refused_before_any_output(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    result = score(tmp_path / name)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr
