"""Adds realfix to git's pre-commit hook, and takes it out again.

A shell hook gains a marked block and keeps its name and place, which hook managers rely on. Any other
hook is moved aside, and run by a shell hook of ours.
"""

import os
import re
import shlex
import sys
from pathlib import Path

from realfix.changes.repository import Repository
from realfix.files import replace_file
from realfix_model.errors import RealfixError

_KEPT = "pre-commit.before-realfix"
_SHELL = re.compile(rb"#![^\n]*[/ ](?:ba|da|k|z)?sh\b[^\n]*\n")
_BLOCK = re.compile(rb"^# realfix: begin\n.*?^# realfix: end\n", re.DOTALL | re.MULTILINE)
_EMPTY = b"#!/bin/sh\n# Written by `realfix hook install`.\n"
_RUN_KEPT = (
    _EMPTY + f'kept="$(dirname "$0")/{_KEPT}"\nif [ -x "$kept" ]; then exec "$kept" "$@"; fi\n'.encode()
)


def install(repository: Repository) -> Path:
    hook = _hook_path(repository)
    hook.parent.mkdir(parents=True, exist_ok=True)
    script = _EMPTY
    if _is_shell_script(hook):
        script = _BLOCK.sub(b"", hook.read_bytes())
    elif os.path.lexists(hook):
        if os.path.lexists(hook.with_name(_KEPT)):
            raise RealfixError(f"both {hook} and {_KEPT} beside it exist; merge or remove one, and try again")
        hook.rename(hook.with_name(_KEPT))
        script = _RUN_KEPT
    shebang, rest = script.split(b"\n", 1)
    replace_file(hook, b"\n".join([shebang, _block(), rest]), new_mode=0o755)
    return hook


def uninstall(repository: Repository) -> Path | None:
    """The hook that realfix was taken out of, if it was in one."""
    hook = _hook_path(repository)
    script, blocks = _BLOCK.subn(b"", hook.read_bytes()) if hook.is_file() else (b"", 0)
    if not blocks:
        return None
    if script == _RUN_KEPT and os.path.lexists(hook.with_name(_KEPT)):
        hook.with_name(_KEPT).replace(hook)
    elif script in (_EMPTY, _RUN_KEPT):
        hook.unlink()
    else:
        replace_file(hook, script)
    return hook


def _hook_path(repository: Repository) -> Path:
    return repository.root / repository.text("rev-parse", "--git-path", "hooks") / "pre-commit"


def _is_shell_script(hook: Path) -> bool:
    """A link's target is someone else's file, and a hook that is not executable was switched off."""
    return not hook.is_symlink() and os.access(hook, os.X_OK) and bool(_SHELL.match(hook.read_bytes()))


def _block() -> bytes:
    # -P keeps the repository's own Python files off the import path. The PATH serves colleagues who share
    # the hook folder.
    python = shlex.quote(Path(sys.executable).as_posix())
    return os.fsencode(
        "# realfix: begin\n"
        f"if [ -x {python} ]; then {python} -P -m realfix check --quiet || exit $?\n"
        "elif command -v realfix >/dev/null; then realfix check --quiet || exit $?\n"
        'else echo "realfix is not installed, so this commit was not checked." >&2\n'
        "fi\n"
        "# realfix: end"
    )
