"""A cold `realfix check` of one edit, against Checkstyle on the same file.

    python bench/cold_check.py FILE.java [--checkstyle COMMAND]

Both start afresh each time, in turns, so that a busy machine slows them alike.
"""

import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser
from pathlib import Path

from git import Git

ROUNDS = 21


def stage_one_edit(original: Path, folder: Path) -> Path:
    file = folder / "src/main/java" / original.name
    file.parent.mkdir(parents=True)
    text = original.read_bytes()
    file.write_bytes(text)
    git = Git(folder)
    git.init()
    git.add("--all")
    git(c=["user.name=bench", "user.email=bench@realfix.invalid"]).commit(message="Original")
    conditions = list(re.finditer(rb"^\s*if \(", text, re.MULTILINE))
    middle = conditions[len(conditions) // 2].end()
    file.write_bytes(text[:middle] + b"isReady() && " + text[middle:])
    git.add("--all")
    return file


def measure(command: list[str], folder: Path) -> tuple[float, float, str]:
    """Seconds, peak memory in MB, and the output."""
    start = time.perf_counter()
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as process:
        assert process.stdout
        output = process.stdout.read()
        peak = os.wait4(process.pid, 0)[2].ru_maxrss
    return time.perf_counter() - start, peak / (2**20 if sys.platform == "darwin" else 2**10), output


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--checkstyle", default="checkstyle")
    options = parser.parse_args()
    realfix = shutil.which("realfix", path=Path(sys.executable).parent) or "realfix"
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        file = stage_one_edit(options.file, folder)
        commands = {
            "realfix": [realfix, "check", "--format", "json"],
            "Checkstyle, Sun's rules": [options.checkstyle, "-c", "/sun_checks.xml", str(file)],
            "Checkstyle, Google's rules": [options.checkstyle, "-c", "/google_checks.xml", str(file)],
        }
        rounds = [[measure(command, folder) for command in commands.values()] for _ in range(ROUNDS)]
    (_, _, report), *peers = rounds[0]
    if json.loads(report)["risk"] is None or not all("Audit done" in output for _, _, output in peers):
        sys.exit("A tool did not do its job, so there is nothing to compare.")
    ours = statistics.median(runs[0][0] for runs in rounds)
    for name, runs in zip(commands, zip(*rounds, strict=True), strict=True):
        seconds, megabytes = statistics.median(run[0] for run in runs), max(run[1] for run in runs)
        print(f"{name:<28}{1000 * seconds:6.0f} ms {megabytes:5.0f} MB {seconds / ours:5.1f}x")


if __name__ == "__main__":
    main()
