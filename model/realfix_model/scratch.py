"""Keeps the extras' libraries from leaving caches on the user's machine."""

import atexit
import os
import shutil
import tempfile
from functools import cache


@cache
def use_temporary_caches() -> None:
    """To be called before torch or matplotlib is imported. Each makes its folder even if it stays empty."""
    folder = tempfile.mkdtemp(prefix="realfix-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    for name in ("TORCHINDUCTOR_CACHE_DIR", "MPLCONFIGDIR"):
        os.environ.setdefault(name, folder)
    # Looking for the system's fonts makes fontconfig rewrite its own cache.
    os.environ.setdefault("MPL_IGNORE_SYSTEM_FONTS", "1")
