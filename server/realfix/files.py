"""Writes a file of the user's."""

import os
from pathlib import Path


def replace_file(file: Path, data: bytes, new_mode: int = 0o666) -> None:
    """In one step, so that a crash or a full disk leaves the old content. A link and a mode stay."""
    file = file.resolve()
    draft = file.with_name(f"{file.name}.{os.getpid()}.draft")
    try:
        draft.touch(new_mode)
        with draft.open("wb") as output:
            output.write(data)
            output.flush()
            os.fsync(output.fileno())
        if file.exists():
            draft.chmod(file.stat().st_mode)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
