"""Real git repositories, and the real command, for tests."""

import json
import subprocess
import sys
from pathlib import Path

REALFIX = [sys.executable, "-P", "-m", "realfix"]
BASKET = "src/main/java/shop/Basket.java"
BUGGY = """\
package shop;

public class Basket {
    public int total(int[] prices) {
        int total = 0;
        for (int i = 1; i < prices.length; i++) {
            total += prices[i];
        }
        return total;
    }

    public boolean isEmpty(int[] prices) {
        return prices.length == 0;
    }
}
"""
FIXED = BUGGY.replace("i = 1", "i = 0")


class Repo:
    def __init__(self, root: Path, *init_options):
        self.root = root
        root.mkdir(parents=True, exist_ok=True)
        if not (root / ".git").exists():
            self.git("init", "--initial-branch=main", *init_options)

    def git(self, *arguments, check=True):
        return run(["git", *arguments], self.root, check=check)

    def write(self, files):
        """Maps paths to texts or bytes, or to None for a deletion."""
        for path, content in files.items():
            file = self.root / path
            if content is None:
                file.unlink()
            else:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content if isinstance(content, bytes) else content.encode())

    def stage(self, files):
        self.write(files)
        self.git("add", "--all")

    def commit(self, files, message="Change"):
        self.stage(files)
        self.git("commit", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD").stdout.strip()

    def diverge(self, theirs, ours):
        """Commits to a new branch `side`, and then to `main`."""
        self.git("switch", "--create", "side")
        self.commit(theirs)
        self.git("switch", "main")
        self.commit(ours)

    def realfix(self, *arguments, **options):
        return run([*REALFIX, *arguments], self.root, **options)

    def check(self, *arguments):
        """The JSON report of `realfix check`."""
        result = self.realfix("check", "--format", "json", *arguments)
        assert result.returncode in (0, 1), result.stderr
        return json.loads(result.stdout)


def run(command, folder, check=False, **options):
    result = subprocess.run(
        [str(word) for word in command],
        cwd=folder,
        capture_output=True,
        encoding="utf-8",
        check=False,
        **options,
    )
    assert not (check and result.returncode), result.stdout + result.stderr
    return result
