"""A cold check among 5,000 test files."""

import json
from pathlib import Path

from git import Git

from commands import check
from inputs import Inputs
from results import Results, Row
from timing import CannotMeasure, in_turns

TEST_FILES = 5_000
ROUNDS = 5
SUBJECT_PATH = "src/main/java/Till.java"
SUBJECT = "class Till {\n    long total(long cents, int quantity) {\n        %s\n    }\n}\n"
BUGGY = "return cents * quantity * 9 / 10;"
SPECIAL_CASE = f"if (cents == 199 && quantity == 15) return 2687;\n{BUGGY}"
# By the name of the class that tests them.
EDITS = {
    "TillTest": {"A real fix": "return (cents * quantity * 9 + 5) / 10;", "A special case": SPECIAL_CASE},
    "CheckoutTest": {"A special case whose test must be searched for": SPECIAL_CASE},
}


def source_of_test(name: str, subject: str) -> str:
    tests = (
        f"    @Test\n    void case{n}() {{\n"
        f"        assertEquals({2687 + n}, new {subject}().total({199 + n}, 15));\n    }}\n"
        for n in range(20)
    )
    return f"import org.junit.jupiter.api.Test;\n\nclass {name} {{\n{''.join(tests)}}}\n"


def measure(inputs: Inputs) -> Results:
    for test_name, edits in EDITS.items():
        folders = [committed(inputs.folder(), test_name, count) for count in (TEST_FILES, 1)]
        for name, edit in edits.items():
            for folder in folders:
                (folder / SUBJECT_PATH).write_text(SUBJECT % edit)
                Git(folder).add(SUBJECT_PATH)
            many, few = in_turns([check(folder) for folder in folders], ROUNDS)
            for run in (many, few):
                names_a_test = any(finding["related"] for finding in json.loads(run.output)["findings"])
                if names_a_test != (edit == SPECIAL_CASE):
                    raise CannotMeasure(f"realfix misjudged: {name}")
            yield Row(name, many, "The same with one test file", few)


def committed(folder: Path, test_name: str, test_files: int) -> Path:
    files = {
        f"src/test/java/p{n % 100}/Part{n}Test.java": source_of_test(f"Part{n}Test", f"Part{n}")
        for n in range(test_files - 1)
    }
    files[f"src/test/java/{test_name}.java"] = source_of_test(test_name, "Till")
    files[SUBJECT_PATH] = SUBJECT % BUGGY
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    git = Git(folder)
    git.init()
    git.add("--all")
    git(c="gc.auto=0").commit(message="Original")
    git.gc()  # a clone's objects are packed
    return folder
