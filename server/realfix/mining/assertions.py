"""The tests of a commit that end with an assertion, without it and with it."""

import random
from collections.abc import Iterator

from realfix.changes.repository import Repository
from realfix.changes.snapshot import Snapshot
from realfix.conventions import is_test
from realfix.findings.analysis.suites import subject_of
from realfix_model.generate.assertions import asserting_methods, context_of
from realfix_model.generate.tasks import MOST_TOKENS_IN_A_TEST
from realfix_model.generate.tokens import member_tokens
from realfix_model.java.members import JavaFile
from realfix_model.java.snippets import parse_member
from realfix_model.progress import Progress
from realfix_model.records import Record

# So that no one project's or file's habits weigh too much.
_MOST_FILES = 900
_MOST_FROM_A_FILE = 20


def asserting_tests(repository: Repository, head: str, progress: Progress) -> Iterator[Record]:
    paths = repository.names("ls-tree", "-r", "-z", "--name-only", "--full-tree", head)
    tests = [path for path in paths if path.endswith(".java") and is_test(path)]
    snapshot, draw = Snapshot(repository, head), random.Random(0)
    for path in progress(draw.sample(tests, min(len(tests), _MOST_FILES)), "Tests"):
        methods = asserting_methods(JavaFile(snapshot.text(path) or ""))
        named = snapshot.files_named(f"{subject_of(path)}.java") if methods else []
        subject = next((JavaFile(snapshot.text(other) or "") for other in named if other != path), None)
        for method in draw.sample(methods, min(len(methods), _MOST_FROM_A_FILE)):
            test = parse_member(method.without)
            if test and len(member_tokens(test)) <= MOST_TOKENS_IN_A_TEST:
                context = context_of(test, [other for other in methods if other is not method], subject)
                yield {
                    "changes": [{"before": method.without, "after": method.member.text}],
                    "tested": context,
                }
