from fakes import SHOP, TILL, edited


def test_a_file_that_the_clone_lacks_is_skipped_and_costs_nothing_else(repo):
    old, new = "src/main/java/shop/Old.java", "src/main/java/shop/New.java"
    repo.commit(SHOP | {old: "class Old { int one() { return 1; } }"})
    blob = repo.git("rev-parse", f"HEAD:{old}").stdout.strip()
    repo.stage(edited("gross / 10", "299") | {old: None, new: "class New { int one() { return 1; } }"})
    stored = repo.root / ".git" / "objects" / blob[:2] / blob[2:]
    stored.chmod(0o600)
    stored.unlink()
    report = repo.check()
    assert ("stubbed-logic", TILL) in [(finding["rule"], finding["path"]) for finding in report["findings"]]
    assert [(each["path"], "partial" in each["reason"]) for each in report["skipped"]] == [(old, True)]
