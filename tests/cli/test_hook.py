import sys

import pytest

from repos import BASKET, FIXED

SHELL_HOOK = '#!/bin/sh\necho "mine ran as $(basename "$0")"\nexit {}\n'
PYTHON_HOOK = f"#!{sys.executable}\nprint('mine ran')\nraise SystemExit({{}})\n"


def commit(repo, *arguments):
    result = repo.git("commit", "-m", "Fix", *arguments, check=False)
    return result.returncode, result.stdout + result.stderr


def write_hook(hook, script):
    hook.parent.mkdir(exist_ok=True)
    hook.write_text(script)
    hook.chmod(0o755)


def test_the_hook_imports_nothing_from_the_repository(shop):
    shop.realfix("hook", "install", check=True)
    shop.stage({BASKET: FIXED, "realfix.py": "raise SystemExit(9)"})
    status, output = commit(shop)
    assert (status, "Basket.total" in output) == (0, True)


def test_a_commit_without_java_hears_nothing(shop):
    shop.realfix("hook", "install", check=True)
    shop.stage({"notes.txt": ""})
    assert commit(shop, "--quiet") == (0, "")


@pytest.mark.parametrize("script", [SHELL_HOOK, PYTHON_HOOK], ids=["shell", "python"])
@pytest.mark.parametrize("status", [0, 1])
def test_an_existing_hook_keeps_running_and_comes_back_whole(shop, script, status):
    shop.git("config", "core.hooksPath", "my hooks")
    hook = shop.root / "my hooks/pre-commit"
    write_hook(hook, script.format(status))
    for _ in range(2):
        shop.realfix("-C", "src", "hook", "install", check=True)
    shop.stage({BASKET: FIXED})
    result, output = commit(shop)
    assert (result, output.count("Basket.total"), output.count("mine ran")) == (status, 1, 1)
    assert script is PYTHON_HOOK or "as pre-commit\n" in output
    shop.realfix("hook", "uninstall", check=True)
    assert (list(hook.parent.iterdir()), hook.read_text()) == ([hook], script.format(status))


def test_a_hook_that_was_switched_off_stays_off(shop):
    hook = shop.root / ".git/hooks/pre-commit"
    write_hook(hook, SHELL_HOOK.format(1))
    hook.chmod(0o644)
    shop.realfix("hook", "install", check=True)
    shop.stage({BASKET: FIXED})
    assert commit(shop)[0] == 0


def test_uninstall_leaves_no_hook_where_there_was_none(shop):
    shop.realfix("hook", "install", check=True)
    shop.realfix("hook", "uninstall", check=True)
    assert not (shop.root / ".git/hooks/pre-commit").exists()
    assert "was not in" in shop.realfix("hook", "uninstall", check=True).stdout
