"""What a probe copies, what it leaves alone and how it ends, seen through a custom test command."""

import json
import os
import signal
import subprocess
import sys

import pytest

from probe_projects import BASKET, BUGGY, FIXED, eventually, has_ended
from realfix_model.errors import RealfixError
from repos import REALFIX, Repo

COMMAND = f'"{sys.executable}" -S run.py'
# Passes on the fixed basket, and writes down what it saw.
SUITE = """\
import json, os, pathlib
paths = [path for path in pathlib.Path().rglob("*") if path.is_file() and ".git" not in path.parts]
files = {path.as_posix(): path.read_text() for path in paths}
with open(os.environ["SEEN"], "a") as seen:
    print(json.dumps({"files": files, "variables": list(os.environ)}), file=seen)
failure = "" if "LIMIT &&" in files["src/main/java/shop/Basket.java"] else "<failure/>"
report = f'<testsuite><testcase classname="T" name="t">{failure}</testcase></testsuite>'
pathlib.Path("TEST-all.xml").write_text(report)
raise SystemExit(bool(failure))
"""
# Its child leaves the process group, as Gradle's does.
HANGS = """\
import os, subprocess, sys, time
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(300)"], start_new_session=True)
with open(os.environ["SEEN"], "a") as seen:
    print([os.getpid(), child.pid], file=seen)
time.sleep(300)
"""


@pytest.fixture
def seen(tmp_path, monkeypatch):
    """What each run of the command wrote down."""
    (tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temporary"))
    monkeypatch.setenv("SEEN", str(tmp_path / "seen"))
    (tmp_path / "seen").touch()
    return lambda: [json.loads(line) for line in (tmp_path / "seen").read_text().split("\n")[:-1]]


def contents(folder):
    return {
        file: (file.read_bytes(), file.stat().st_mtime_ns) for file in folder.rglob("*") if file.is_file()
    }


def test_the_command_probes_exactly_the_staged_state_and_touches_nothing(repo, seen, tmp_path):
    library = Repo(tmp_path / "library")
    library.commit({"Library.txt": "library"})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", str(library.root), "library")
    settings = f"[probe]\ncommand = '{COMMAND}'\nmutants = 0\n"
    repo.commit(
        {BASKET: BUGGY, "run.py": SUITE, "realfix.toml": settings, "gone.md": "", ".gitignore": "out"}
    )
    repo.stage({BASKET: FIXED, "gone.md": None})
    repo.write({BASKET: "unstaged", "untracked.txt": "", "announced.txt": "", "out/TEST-old.xml": ""})
    repo.git("add", "--intent-to-add", "announced.txt")
    untouched = contents(repo.root)
    in_a_hook = os.environ | {
        "GIT_INDEX_FILE": str(repo.root / ".git/index"),
        "GIT_DIR": str(repo.root / ".git"),
    }
    result = repo.realfix("probe", "--format=json", "--no-coverage", env=in_a_hook)
    assert result.returncode == 0, result.stderr
    report = json.loads(result.stdout)
    assert {"tests-pass", "red-to-green"} <= {finding["rule"] for finding in report["findings"]}
    assert contents(repo.root) == untouched
    assert report["risk"] == repo.check()["risk"]
    new, old, _ = seen()
    kept = {BASKET, "run.py", "realfix.toml", ".gitignore", ".gitmodules", "library/Library.txt"}
    assert new["files"].keys() == old["files"].keys() == kept
    assert (new["files"][BASKET], old["files"][BASKET]) == (FIXED, BUGGY)
    assert not [name for name in new["variables"] if name.startswith("GIT_")]
    assert not list((tmp_path / "temporary").iterdir())


def test_an_editor_probes_its_unsaved_text(probe, repo, seen):
    result = probe({BASKET: BUGGY, "run.py": SUITE}, {}, {BASKET: FIXED}, command=COMMAND, mutants=0)
    assert result.rules == {"tests-pass", "red-to-green"}
    assert (repo.root / BASKET).read_text() == BUGGY


@pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM", "SIGKILL"])
@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_nothing_is_left_however_the_probe_ends(repo, seen, tmp_path, ending):
    repo.commit({BASKET: BUGGY, "run.py": HANGS})
    repo.stage({BASKET: FIXED})
    untouched = contents(repo.root)
    command = [*REALFIX, "probe", "--command", COMMAND]
    default_interrupt = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(
        command, cwd=repo.root, stderr=subprocess.DEVNULL, preexec_fn=default_interrupt
    ) as process:
        eventually(seen)
        process.send_signal(getattr(signal, ending))
    eventually(lambda: all(map(has_ended, seen()[0])) and not list((tmp_path / "temporary").iterdir()))
    assert contents(repo.root) == untouched


@pytest.mark.parametrize(("limit", "cause"), [("timeout", "did not finish in 2"), ("budget", "budget of 2")])
def test_a_limit_ends_the_whole_process_tree(probe, seen, limit, cause):
    (error,) = probe(
        {BASKET: BUGGY, "run.py": HANGS}, {BASKET: FIXED}, command=COMMAND, **{limit: 2}
    ).findings
    assert (error.rule, cause in error.message) == ("broken-build", True)
    eventually(lambda: all(has_ended(pid) for pids in seen() for pid in pids))


@pytest.mark.parametrize(
    ("script", "rule"),
    [
        ("", "no-tests-ran"),
        ("raise SystemExit('no compiler')", "broken-build"),
        ("open('TEST-cut.xml', 'w').write('<testsuite><test')", "broken-build"),
    ],
)
def test_no_result_is_never_a_pass(probe, script, rule):
    committed_report = '<testsuite><testcase classname="T" name="t"/></testsuite>'
    before = {BASKET: BUGGY, "run.py": script, "TEST-committed.xml": committed_report}
    assert probe(before, {BASKET: FIXED}, command=COMMAND).rules == {rule}


def test_a_change_to_documents_alone_runs_nothing(probe, seen):
    assert not probe({"run.py": SUITE}, {"README.md": "new"}, command=COMMAND).findings
    assert not seen()


def test_no_build(probe):
    with pytest.raises(RealfixError, match="no Maven or Gradle build"):
        probe({BASKET: BUGGY}, {BASKET: FIXED})


@pytest.mark.parametrize(
    ("table", "cause"),
    [("comand = 'x'", "no key `comand`"), ("budget = '5m'", "whole number"), ("reports = '../*'", "inside")],
)
def test_bad_settings_name_the_cause(repo, table, cause):
    repo.commit({"realfix.toml": f"[probe]\n{table}\n"})
    result = repo.realfix("probe")
    assert (result.returncode, cause in result.stderr) == (2, True)


def test_a_command_that_arrives_with_the_change_is_named_and_strict_ignores_it(repo, seen):
    repo.commit({BASKET: BUGGY, "run.py": SUITE})
    repo.stage({BASKET: FIXED, "realfix.toml": f"[probe]\ncommand = '{COMMAND}'\nmutants = 0\n"})
    assert "run.py`" in repo.realfix("probe").stdout
    assert "no Maven or Gradle build" in repo.realfix("probe", "--strict").stderr
