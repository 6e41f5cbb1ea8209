import json
import subprocess
import sys

from repos import BASKET, BUGGY, FIXED, REALFIX, run


def verdicts(repo):
    return [json.loads(line) for line in (repo.root / ".git/realfix/verdicts.jsonl").read_text().splitlines()]


def test_a_verdict_is_a_corpus_record(shop):
    shop.stage({BASKET: FIXED.replace("== 0", "< 1")})
    shop.realfix("verdict", "wrong", "--member", "Basket.total", check=True)
    risk = next(member["risk"] for member in shop.check()["members"] if member["name"] == "Basket.total")
    shop.commit({BASKET: FIXED})
    shop.realfix("verdict", "right", "HEAD", check=True)
    first, second = verdicts(shop)
    assert (first["label"], second["label"], first["id"]) == ("overfitting", "correct", second["id"])
    assert (
        json.loads(shop.realfix("score", ".git/realfix/verdicts.jsonl").stdout.split("\n")[0])["risk"] == risk
    )
    assert "no changed production member" in shop.realfix("verdict", "right").stderr


def test_writers_at_once_lose_nothing(shop):
    commits = [shop.commit({BASKET: BUGGY.replace("i = 1", f"i = {start}")}) for start in range(2, 8)]
    writers = [subprocess.Popen([*REALFIX, "verdict", "wrong", commit], cwd=shop.root) for commit in commits]
    assert [writer.wait() for writer in writers] == [0] * 6
    assert len({verdict["id"] for verdict in verdicts(shop)}) == 6


def test_a_crash_while_writing_spoils_nothing(shop):
    shop.stage({BASKET: FIXED})
    shop.realfix("verdict", "right", check=True)
    crashing = "import os; os.fsync = lambda _: os._exit(9); from realfix.cli.main import run; run()"
    assert run([sys.executable, "-c", crashing, "verdict", "wrong"], shop.root).returncode == 9
    shop.realfix("verdict", "wrong", check=True)
    assert [verdict["label"] for verdict in verdicts(shop)] == ["correct", "overfitting"]
