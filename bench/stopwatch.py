"""Runs a command, then writes its seconds and peak memory to a file: stopwatch.py FILE CORES COMMAND...

A process of its own, because a child's peak memory starts at that of its parent.
"""

import os
import sys
import time

file, cores, *command = sys.argv[1:]
if int(cores):
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: int(cores)])
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
seconds = time.perf_counter() - start
megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
os.write(os.open(file, os.O_WRONLY | os.O_CREAT), f"{seconds} {megabytes}".encode())
sys.exit(os.waitstatus_to_exitcode(status))
