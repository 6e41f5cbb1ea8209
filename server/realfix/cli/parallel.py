"""Spreads a long list of independent jobs over the cores, in order and in flat memory."""

import gc
import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from itertools import chain, islice
from threading import Thread
from typing import Any, TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")
Worker = Callable[[list[Job]], Iterable[Result]]

_CHUNK = 32
# A worker takes as long to start as this many jobs take to do.
_JOBS_FOR_A_WORKER = 64
_MOST_WORKERS = 8

_made: list[Callable[[Any], Any]] = []


def map_in_order(
    make_worker: Callable[[], Worker[Job, Result]], jobs: Iterable[Job], total: int
) -> Iterator[Result]:
    """`make_worker` must be picklable. Each process makes one worker, which takes a few jobs at a time."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers = min(cores, _MOST_WORKERS, total // _JOBS_FOR_A_WORKER)
    rest = iter(jobs)
    chunks = iter(lambda: list(islice(rest, _CHUNK)), [])
    if workers < 2:
        yield from chain.from_iterable(map(make_worker(), chunks))
        return
    pending: deque[Future[list[Result]]] = deque()
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start, (gc.get_threshold(),))
    try:
        for chunk in chunks:
            pending.append(pool.submit(_do, make_worker, chunk))
            if len(pending) > 4 * workers:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _start(gc_thresholds: tuple[int, int, int]) -> None:
    gc.set_threshold(*gc_thresholds)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A pool's workers would wait for ever on a parent that was killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _do(make_worker: Callable[[], Worker[Job, Result]], chunk: list[Job]) -> list[Result]:
    # Made here and not in `_start`, where an error would lose its message.
    if not _made:
        _made.append(make_worker())
    return list(_made[0](chunk))
