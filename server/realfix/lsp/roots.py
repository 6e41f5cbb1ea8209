"""From the editor's URIs to the repositories that hold them."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote_to_bytes, urlsplit

from pygls.uris import to_fs_path

_SEARCH_DEPTH = 3
_NEVER_SEARCHED = frozenset({"node_modules", "target", "build"})


class Root(NamedTuple):
    real: Path
    spelled: Path  # through the editor's symbolic links, so that it knows a file in it as its own


def path_of(uri: str) -> Path | None:
    """The file that a URI names, if it names one."""
    try:
        name = to_fs_path(uri) or ""
        if name and os.name != "nt":  # where `c:` is a folder like any other, and a name is bytes
            name = os.fsdecode(unquote_to_bytes(urlsplit(uri).path))
    except ValueError:
        return None
    return Path(name) if Path(name).is_absolute() and "\0" not in name else None


def real_path(path: Path) -> Path:
    return Path(os.path.realpath(path))


def root_of(path: Path) -> Root | None:
    """The innermost repository that holds a file or folder."""
    real = real_path(path)
    for folder in (real, *real.parents):
        # These two raise nothing for a folder that may not be read.
        if os.path.isfile(folder / ".git") or os.path.lexists(folder / ".git" / "HEAD"):  # noqa: PTH113
            spellings = (spelled for spelled in (path, *path.parents) if real_path(spelled) == folder)
            return Root(folder, next(spellings, folder))
    return None


def roots_for(folder: Path) -> list[Root]:
    """The repository that holds a workspace folder, and then those a few levels inside it."""
    return [root for path in (folder, *_nested(folder)) if (root := root_of(path))]


def _nested(top: Path) -> Iterator[Path]:
    for name, folders, files in os.walk(top):
        folder = Path(name)
        if folder != top and (".git" in folders or ".git" in files):
            yield folder
        deeper = len(folder.relative_to(top).parts) < _SEARCH_DEPTH
        folders[:] = sorted(
            name for name in folders if deeper and name[0] != "." and name not in _NEVER_SEARCHED
        )
