"""Programs that some tests drive."""

import os
import shutil

import pytest


def require(name):
    """The program's path. Without it a test is skipped, but in CI it fails."""
    path = shutil.which(name)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not on the PATH")
    return path
