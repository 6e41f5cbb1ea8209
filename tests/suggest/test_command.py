"""`realfix suggest` with the shipped generator, whatever it suggests."""

import json
import subprocess
import sys

from realfix_model.java.members import JavaFile
from realfix_model.java.source import decode
from repos import BASKET, BUGGY, FIXED, run


def as_saved(text):
    return text.replace("i++) {", "i++) { // café").replace("\n", "\r\n").encode("latin-1")


def test_other_fixes_for_what_is_staged_apply_to_the_file_as_it_is_saved(repo):
    repo.commit({BASKET: as_saved(BUGGY)})
    repo.stage({BASKET: as_saved(FIXED)})
    result = repo.realfix("suggest", "--format", "json", "-n", "3")
    assert (result.returncode, result.stderr) == (0, "")
    assert repo.git("status", "--porcelain").stdout == f"M  {BASKET}\n"
    (member,) = json.loads(result.stdout)["members"]
    assert (member["name"], member["kind"], 0 <= member["hit_rate"] < 1) == ("Basket.total", "fix", True)
    assert 1 <= len(member["suggestions"]) <= 3
    for suggestion in member["suggestions"]:
        repo.write({BASKET: as_saved(FIXED)})
        diff = suggestion["diff"].encode(errors="surrogateescape")
        subprocess.run(["git", "apply"], input=diff, cwd=repo.root, check=True)
        saved = (repo.root / BASKET).read_bytes()
        assert saved not in (as_saved(BUGGY), as_saved(FIXED))
        assert (saved.count(b"\n"), saved.count(b"\xef\xbf\xbd")) == (saved.count(b"\r\n"), 0)
        assert JavaFile(decode(saved)).members[1].text == suggestion["text"]
        assert 0 < suggestion["risk"] < 1


def test_a_method_beyond_the_models_length_gets_a_message(repo):
    repo.commit({BASKET: BUGGY.replace("return total;", "total += 1; " * 200 + "return total;")})
    result = repo.realfix("suggest", "Basket.total")
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert "`total`" in result.stderr and "tokens" in result.stderr


def test_without_the_extra_one_line_says_how_to_get_it(shop):
    program = "import sys; sys.modules['transformers'] = None; from realfix.cli.main import run; run()"
    result = run([sys.executable, "-c", program, "suggest", "Basket.total"], shop.root)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert 'pip install ".[suggest]"' in result.stderr


def test_a_check_loads_none_of_it(shop):
    shop.stage({BASKET: FIXED})
    imports = run([sys.executable, "-X", "importtime", "-m", "realfix", "check"], shop.root).stderr
    assert "realfix.assess" in imports
    for name in ("realfix.suggest", "realfix_model.generate", " torch", " transformers"):
        assert name not in imports
