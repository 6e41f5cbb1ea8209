"""Past each limit that the manual states comes a refusal, within a cap on memory and processor time."""

import json
import lzma
import sys

import pytest

from fronts import Seen
from lsp_client import FAKE
from repos import BASKET

MEMORY_CAP, SECONDS_CAP = 2 << 30, 20
MEGABYTE = 1 << 20
FAR_PAST = {
    "Large.java": (f"class A {{ /* {'x' * 5 * MEGABYTE} */ }}", "over the size limit of 5 MB"),
    "Array.java": (f"class A {{ int[] a = {{{'1,' * 400_000}}}; }}", "limit of 200,000 syntax nodes"),
    "Dense.java": (f"class A {{ int x = {'(' * 4_000_000}1; }}", "limit of 1,000,000 punctuation marks"),
    "Enum.java": (f"enum A {{ B({'1,' * 150_000}1) }}", "limit of 200,000 syntax nodes"),
    "Deep.java": (f"class A {{ int x = {'(' * 30_000}1{')' * 30_000}; }}", "limit of 10,000 levels"),
    "Types.java": ("class A {" * 20_000 + "}" * 20_000, "limit of 100 types"),
    "Page.java": ("<td class='a'>it's 1</td>\n" * 10_000, "does not parse"),
}
JUST_PAST = {
    "Large.java": FAR_PAST["Large.java"],
    "Deep.java": (f"class A {{ int x = {'(' * 10_000}1{')' * 10_000}; }}", "limit of 10,000 levels"),
    "Wide.java": ("class A { int x; }".encode("utf-16"), "UTF-16"),
}

needs_caps = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")


def capped(repo, *arguments):
    def cap():
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS_CAP, SECONDS_CAP))

    return repo.realfix(*arguments, preexec_fn=cap)


def assert_skipped(skipped, files):
    assert {path for path, _ in skipped} == set(files)
    assert not [(path, reason) for path, reason in skipped if files[path][1] not in reason]


def write_huge(file, start):
    """Twice the cap, in a hole that takes no room on disk."""
    with file.open("wb") as output:
        output.write(start)
        output.truncate(2 * MEMORY_CAP)


@pytest.mark.asyncio(loop_scope="session")
async def test_what_is_past_a_limit_is_skipped_and_costs_nothing_else(shop, everywhere, clean):
    shop.stage({BASKET: FAKE} | {path: content for path, (content, _) in JUST_PAST.items()})
    seen = await everywhere(shop, [BASKET, "Large.java", "Deep.java"])
    assert seen == Seen(clean.risks, clean.findings, seen.skipped)
    assert_skipped(seen.skipped, JUST_PAST)


@needs_caps
def test_java_far_past_a_limit(shop):
    shop.write({BASKET: FAKE} | {path: content for path, (content, _) in FAR_PAST.items()})
    write_huge(shop.root / "Huge.java", b"class A {")
    result = capped(shop, "check", "--worktree", "--format=json")
    assert result.returncode == 1, result.stderr
    skipped = [(each["path"], each["reason"]) for each in json.loads(result.stdout)["skipped"]]
    assert_skipped(skipped, FAR_PAST | {"Huge.java": FAR_PAST["Large.java"]})


@needs_caps
def test_patches_and_records_far_past_a_limit(shop):
    write_huge(shop.root / "huge.patch", b"--- a/A.java\n+++ b/A.java\n" * 10)
    record = {"id": 1, "changes": [{"after": FAR_PAST["Array.java"][0]}]}
    shop.write({"huge.jsonl.xz": lzma.compress(b"x" * MEGABYTE) * 3000, "array.jsonl": json.dumps(record)})
    for command, file, cause in [
        ("check", "huge.patch", "over the size limit of 50 MB"),
        ("score", "huge.jsonl.xz", "line 1 is over the size limit of 100 MB"),
        ("score", "array.jsonl", "line 1 has a text over the limit of 200,000 syntax nodes"),
    ]:
        result = capped(shop, command, file)
        assert (result.returncode, result.stdout, cause in result.stderr) == (2, "", True), result.stderr
