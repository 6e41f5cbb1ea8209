"""A cold `realfix check` among 5,000 test files, against the same edit with one.

    python bench/many_tests.py

Both start afresh each time, in turns, so that a busy machine slows them alike.
"""

import json
import statistics
import sys
import tempfile
from pathlib import Path

from git import Git

from cold_check import ROUNDS, measure

TEST_FILES = 5_000
SUBJECT = "class Till {\n    long total(long cents, int quantity) {\n        %s\n    }\n}\n"
BUGGY = "return cents * quantity * 9 / 10;"
SPECIAL_CASE = f"if (cents == 199 && quantity == 15) return 2687;\n{BUGGY}"
# The edit, the name of the class that tests it, and whether it is a fake.
SCENES = {
    "a real fix": ("return (cents * quantity * 9 + 5) / 10;", "TillTest", False),
    "a special case, tested by TillTest": (SPECIAL_CASE, "TillTest", True),
    "a special case, test found by search": (SPECIAL_CASE, "CheckoutTest", True),
}


def source_of_test(name: str, subject: str) -> str:
    tests = (
        f"    @Test\n    void case{n}() {{\n"
        f"        assertEquals({2687 + n}, new {subject}().total({199 + n}, 15));\n    }}\n"
        for n in range(20)
    )
    return f"import org.junit.jupiter.api.Test;\n\nclass {name} {{\n{''.join(tests)}}}\n"


def stage(folder: Path, edit: str, test_name: str, test_files: int) -> Path:
    files = {
        f"src/test/java/p{n % 100}/Part{n}Test.java": source_of_test(f"Part{n}Test", f"Part{n}")
        for n in range(test_files - 1)
    }
    files[f"src/test/java/{test_name}.java"] = source_of_test(test_name, "Till")
    files["src/main/java/Till.java"] = SUBJECT % BUGGY
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    git = Git(folder)
    git.init()
    git.add("--all")
    git(c=["user.name=bench", "user.email=bench@realfix.invalid", "gc.auto=0"]).commit(message="Original")
    git.gc()  # a clone's objects are packed
    (folder / "src/main/java/Till.java").write_text(SUBJECT % edit)
    git.add("--all")
    return folder


def main() -> None:
    command = [sys.executable, "-P", "-m", "realfix", "check", "--format", "json"]
    for scene, (edit, test_name, is_fake) in SCENES.items():
        with tempfile.TemporaryDirectory() as scratch:
            folders = [stage(Path(scratch, str(count)), edit, test_name, count) for count in (1, TEST_FILES)]
            rounds = [[measure(command, folder) for folder in folders] for _ in range(ROUNDS)]
        for _, _, output in rounds[0]:
            if any(finding["related"] for finding in json.loads(output)["findings"]) != is_fake:
                sys.exit(f"realfix misjudged {scene}, so its time means nothing.")
        few, many = (statistics.median(run[0] for run in runs) for runs in zip(*rounds, strict=True))
        print(f"{scene:<40}{1000 * few:5.0f} ms, among many {1000 * many:5.0f} ms: {many / few:.2f}x")


if __name__ == "__main__":
    main()
