"""A process that owns a probe's temporary folder, and outlives the probe to clean up after it.

It prints the folder, then reads `+PID` and `-PID` as the probe starts and ends processes. Its input closes
however the probe ends, a kill included.
"""

import os
import signal
import sys
import tempfile
import time
from contextlib import suppress

import psutil


def end_tree(pid: int) -> None:
    """Ends a process that leads its own group, with the group and with descendants that left it."""
    tree = []
    with suppress(psutil.Error):
        root = psutil.Process(pid)
        tree = [root, *root.children(recursive=True)]
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)
    for process in tree:
        with suppress(psutil.Error):
            process.kill()
    # Until they are gone they hold files open, and may write more.
    deadline = time.monotonic() + 5
    for process in tree:
        with suppress(psutil.Error):
            while process.status() != psutil.STATUS_ZOMBIE and time.monotonic() < deadline:
                time.sleep(0.005)


def _serve() -> None:
    with tempfile.TemporaryDirectory(prefix="realfix-probe-", ignore_cleanup_errors=True) as folder:
        sys.stdout.buffer.write(os.fsencode(folder) + b"\n")
        sys.stdout.flush()
        running: dict[int, psutil.Process] = {}
        for line in sys.stdin:
            running.pop(pid := int(line[1:]), None)
            if line.startswith("+"):
                with suppress(psutil.Error):
                    running[pid] = psutil.Process(pid)
        for pid, process in running.items():
            if process.is_running() or not psutil.pid_exists(pid):  # else the number is now another's
                end_tree(pid)


if __name__ == "__main__":
    _serve()
