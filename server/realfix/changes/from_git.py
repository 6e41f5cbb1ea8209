"""Reads a `Change` from the index, the working tree or commits."""

from collections.abc import Callable
from typing import NamedTuple

from realfix.changes.change import Change, FileChange, Skipped
from realfix.changes.repository import Entry, Repository, Unreadable
from realfix.conventions import SETTINGS_FILE, is_assessed
from realfix_model.errors import RealfixError
from realfix_model.java.source import decode

_SHALLOW_HINT = (
    "this is a shallow clone; fetch more history (`git fetch --unshallow`, or `fetch-depth: 0` in CI)"
)
# What git writes for the content of a file that it has not read.
_ON_DISK = "0"


class Commit(NamedTuple):
    sha: str
    parent: str | None
    subject: str


def staged(repository: Repository) -> Change:
    options = ("--cached", "--ita-invisible-in-index")
    change = _against_head(repository, lambda base: repository.diff_index(base, *options))
    saved = change.files and (repository.root / SETTINGS_FILE).is_file()
    if saved and not repository.names("ls-files", "-z", "--", SETTINGS_FILE):
        change.skipped.append(Skipped(SETTINGS_FILE, "does not apply until it is staged"))
    return change


def worktree(repository: Repository) -> Change:
    """The saved files, untracked ones included, against HEAD."""

    def diff(base: str) -> list[Entry]:
        entries = {entry.path: entry for entry in repository.diff_index(base)}
        # Looking for renames, git prints the hash of a saved file, which is no stored blob.
        for path, entry in entries.items():
            if entry.status in "AR" and entry.new_blob and (repository.root / path).is_file():
                entries[path] = entry._replace(new_blob=_ON_DISK)
        for path in repository.names("ls-files", "--others", "--exclude-standard", "-z"):
            blob = None if (repository.root / path).is_symlink() else _ON_DISK
            entries[path] = entries.get(path, Entry("A", path, path, None, None))._replace(new_blob=blob)
        for line in repository.names("ls-files", "--unmerged", "-z"):
            path = line.split("\t", 1)[1]
            entries[path] = Entry("U", path, path, None, None)
        return sorted(entries.values(), key=lambda entry: entry.path)

    return _against_head(repository, diff)


def commit_range(repository: Repository, revisions: str) -> Change:
    """`A..B` compares the two commits, and `A...B` compares B with the point where it left A."""
    dots = "..." if "..." in revisions else ".."
    old, new = (_require_commit(repository, name or "HEAD") for name in revisions.split(dots, 1))
    if dots == "...":
        try:
            old = repository.text("merge-base", old, new)
        except RealfixError as error:
            raise _history_error(repository, f"the two sides of {revisions} have no common commit") from error
    return _read(repository, old, repository.diff_trees(old, new))


def history(repository: Repository, revisions: str | None, limit: int | None) -> list[Commit]:
    """The non-merge commits, newest first."""
    if revisions is None and not repository.commit("HEAD"):
        return []
    options = [
        "--no-merges",
        "--encoding=UTF-8",
        "--format=%P%x00%s",
        f"--max-count={-1 if limit is None else limit}",
    ]
    try:
        lines = repository.text("rev-list", *options, "--end-of-options", revisions or "HEAD", "--").split(
            "\n"
        )
    except RealfixError as error:
        raise _history_error(repository, str(error)) from error
    details = (line.split("\0", 1) for line in lines[1::2])
    return [
        Commit(header.removeprefix("commit "), parent or None, subject)
        for header, (parent, subject) in zip(lines[::2], details, strict=False)
    ]


def commit_change(repository: Repository, commit: Commit) -> Change:
    if (
        not commit.parent
        and b"\nparent " in repository.run("cat-file", "commit", commit.sha).split(b"\n\n")[0]
    ):
        return Change(skipped=[Skipped(".", f"the commit's parent is missing: {_SHALLOW_HINT}")])
    base = commit.parent or repository.empty_tree
    return _read(repository, base, repository.diff_trees(base, commit.sha))


def _require_commit(repository: Repository, name: str) -> str:
    if commit := repository.commit(name):
        return commit
    raise _history_error(repository, f"there is no commit `{name}`")


def _history_error(repository: Repository, cause: str) -> RealfixError:
    return RealfixError(f"{cause}: {_SHALLOW_HINT}" if repository.is_shallow else cause)


def _against_head(repository: Repository, diff: Callable[[str], list[Entry]]) -> Change:
    base = repository.commit("HEAD") or repository.empty_tree
    return _read(repository, base, diff(base), *map(diff, _other_parents(repository)))


def _other_parents(repository: Repository) -> list[str]:
    folder = repository.git_dir
    if (folder / "MERGE_HEAD").exists():
        return (folder / "MERGE_HEAD").read_text(encoding="ascii").split()
    # REBASE_HEAD can outlive its rebase.
    rebasing = (folder / "rebase-merge").exists() or (folder / "rebase-apply").exists()
    return [commit] if rebasing and (commit := repository.commit("REBASE_HEAD")) else []


def _read(repository: Repository, base: str, entries: list[Entry], *against_others: list[Entry]) -> Change:
    def text(blob: str | None, path: str) -> str | None:
        if blob is None:
            return None
        return decode(repository.saved_file(path) if _is_on_disk(blob) else repository.blob(blob))

    others = [{entry.path: entry for entry in other} for other in against_others]
    change = Change(repository=repository, base=base)
    for entry in entries:
        was_assessed, assessed = is_assessed(entry.old_path), is_assessed(entry.path)
        if not (was_assessed or assessed):
            change.other_paths.append(entry.path)
            continue
        if entry.status == "U":
            change.skipped.append(Skipped(entry.path, "has an unresolved merge conflict"))
            continue
        # The settings apply whichever side of a merge they come from.
        if entry.path != SETTINGS_FILE and not all(entry.path in other for other in others):
            continue
        if not (entry.new_blob or (entry.status == "D" and entry.old_blob)):
            change.skipped.append(Skipped(entry.path, "is a symbolic link"))
        try:
            before = text(entry.old_blob, entry.old_path) if was_assessed else None
            after = text(entry.new_blob, entry.path) if assessed else None
            parents = tuple(
                text(other[entry.path].old_blob, entry.path) if entry.path in other else after
                for other in others
            )
        except Unreadable as reason:
            change.skipped.append(Skipped(entry.path, str(reason)))
            continue
        path = entry.path if assessed else entry.old_path
        # Git lists a saved file that was only touched, but a blob only where its bytes or mode changed.
        surely_changed = entry.new_blob and not _is_on_disk(entry.new_blob)
        if before != after or entry.old_path != path or surely_changed:
            change.files.append(FileChange(path, entry.old_path, before, after, parents))
    return change


def _is_on_disk(blob: str) -> bool:
    return not blob.strip(_ON_DISK)
