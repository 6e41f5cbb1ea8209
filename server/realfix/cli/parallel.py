"""Spreads a long list of independent jobs over the cores, in order and in flat memory."""

import gc
import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from itertools import islice
from typing import Any, TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

_CHUNK = 16
# A worker takes as long to start as this many jobs take to do.
_JOBS_FOR_A_WORKER = 64
_MOST_WORKERS = 8

_made: list[Callable[[Any], Any]] = []


def map_in_order(
    make_worker: Callable[[], Callable[[Job], Result]], jobs: Iterable[Job], total: int
) -> Iterator[Result]:
    """`make_worker` runs once in each process, and must be picklable."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers = min(cores, _MOST_WORKERS, total // _JOBS_FOR_A_WORKER)
    if workers < 2:
        yield from map(make_worker(), jobs)
        return
    rest = iter(jobs)
    pending: deque[Future[list[Result]]] = deque()
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start, (gc.get_threshold(),))
    try:
        while chunk := list(islice(rest, _CHUNK)):
            pending.append(pool.submit(_do, make_worker, chunk))
            if len(pending) > 8 * workers:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _start(gc_thresholds: tuple[int, int, int]) -> None:
    gc.set_threshold(*gc_thresholds)
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _do(make_worker: Callable[[], Callable[[Job], Result]], chunk: list[Job]) -> list[Result]:
    # Made here and not in `_start`, where an error would lose its message.
    if not _made:
        _made.append(make_worker())
    return [_made[0](job) for job in chunk]
