"""No command opens a network connection, or leaves a file that was not asked for.

strace watches the system calls of the whole process tree, so native code and git are seen too.
"""

import os
import re
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from lsp_client import FAKE, FAKE_LINE, Editor
from patch_records import patches, write_corpus, write_records
from programs import require
from repos import BASKET, REALFIX, run

CALLS = "connect,listen,sendto,sendmsg,sendmmsg,?open,openat,?creat,?mkdir,mkdirat,?rename,renameat,renameat2"
NETWORK = re.compile(r"^(?:connect|send\w+)\(.*sa_family=AF_INET.*|^listen\(.*", re.MULTILINE)
CREATED = re.compile(
    r'(?:O_CREAT|^creat\().* = \d+<(.*)>$|^(?:mkdir|rename)\w*\(.*"(/[^"]*)"[^"]* = 0$', re.MULTILINE
)
REPORT = '<testsuite><testcase classname="BasketTest" name="totals"/></testsuite>'
BUILD = f"open('TEST-all.xml', 'w').write('{REPORT}')"

# Each command line, and what it is asked to write.
COMMANDS = [
    (["check", "--format=sarif"], []),
    (["log"], []),
    (["score", "../records.jsonl"], []),
    (["demo"], []),
    (["probe", "--mutants=1", "--command", f'"{sys.executable}" build.py'], []),
    (["hook", "install"], [".git/hooks/pre-commit"]),
    (["verdict", "wrong"], [".git/realfix"]),
    (["suggest", "-n", "1"], []),
    (["mine", ".", "--out", "mined.jsonl.xz"], ["mined.jsonl.xz"]),
    (["train", "../corpus", "--steps=1", "--out=model"], ["model"]),
    (["evaluate", "../corpus", "--steps=1", "--only=paper"], ["realfix-plots"]),
]


class Watched:
    """Runs programs with an empty home and temporary folder, and none of this process's settings."""

    def __init__(self, folder, may_connect=False):
        self._folder = folder
        self._calls = folder / "calls"
        for name in ("calls", "home", "temporary"):
            (folder / name).mkdir()
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder / "home"),
            "TMPDIR": str(folder / "temporary"),
            "PYTHONDONTWRITEBYTECODE": "1",
            "OMP_NUM_THREADS": "1",
        }
        self.prefix = [require("strace"), "-ff", "-y", "--seccomp-bpf", f"-o{self._calls}/of", f"-e{CALLS}"]
        if not may_connect:  # so that nothing leaves even when a test fails
            self.prefix.append("-einject=connect:error=ENETUNREACH")

    def assert_discreet(self, asked_for=()):
        calls = "".join(file.read_text(errors="replace") for file in self._calls.iterdir())
        assert "openat(" in calls
        assert not NETWORK.findall(calls), "it used the network"
        created = {Path("".join(groups)) for groups in CREATED.findall(calls)}
        created |= {*self._folder.glob("home/*"), *self._folder.glob("temporary/*")}
        left = {path for path in created if path.is_file() or path.is_dir()}
        assert not {path for path in left if not any(map(path.is_relative_to, asked_for))}, "it left files"


@pytest.fixture
def watched(shop, tmp_path):
    shop.commit({"build.py": BUILD})
    shop.stage({BASKET: FAKE})
    return Watched(tmp_path)


@pytest.mark.parametrize(("arguments", "writes"), COMMANDS, ids=[line[0] for line, _ in COMMANDS])
def test_a_command(watched, shop, tmp_path, arguments, writes):
    write_corpus(tmp_path / "corpus")
    write_records(tmp_path / "records.jsonl", patches(range(3)))
    result = run([*watched.prefix, *REALFIX, *arguments], shop.root, env=watched.env)
    assert result.returncode in (0, 1) and "Traceback" not in result.stderr, result.stderr
    watched.assert_discreet([shop.root / path for path in writes])


async def test_the_server(watched, shop):
    editor = Editor(shop)
    await editor.start(command=[*watched.prefix, *REALFIX], env=watched.env)
    editor.open()
    assert (await editor.choose("Assess this fix", FAKE_LINE))["risk"]
    await editor.stop()
    watched.assert_discreet()


def test_every_command_is_watched(tmp_path):
    listed = run([*REALFIX, "--help"], tmp_path, check=True).stdout.partition("commands:")[2]
    assert set(re.findall(r"^  (\w+)", listed, re.MULTILINE)) == {"serve", *(line[0] for line, _ in COMMANDS)}


def test_a_connection_by_a_childs_native_code_would_be_seen(tmp_path):
    watched = Watched(tmp_path, may_connect=True)
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor() as pool:
        listener.settimeout(60)
        accepted = pool.submit(lambda: listener.accept()[0].close())
        address = f"git://127.0.0.1:{listener.getsockname()[1]}/nothing"
        script = f"import subprocess; subprocess.run(['git', 'ls-remote', '{address}'])"
        run([*watched.prefix, sys.executable, "-c", script], tmp_path, env=watched.env)
        accepted.result()
    with pytest.raises(AssertionError, match="it used the network"):
        watched.assert_discreet()


def test_a_file_left_anywhere_would_be_seen(tmp_path):
    watched = Watched(tmp_path)
    run([*watched.prefix, sys.executable, "-c", "open('usage.log', 'w')"], tmp_path, env=watched.env)
    with pytest.raises(AssertionError, match="it left files"):
        watched.assert_discreet()
