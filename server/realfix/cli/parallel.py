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

_CHUNK = 16
# So that the other workers go on while one is held up by a huge job.
_CHUNKS_AHEAD = 32
_OBJECTS_BETWEEN_COLLECTIONS = 200_000
# A worker takes as long to start as this many jobs take to do.
_JOBS_FOR_A_WORKER = 64
_MOST_WORKERS = 8

_worker: Callable[[Any], Any] | None = None  # of this process


def map_in_order(
    make_worker: Callable[[], Worker[Job, Result]], jobs: Iterable[Job], total: int
) -> Iterator[Result]:
    """`make_worker` must be picklable. Each process makes one worker, which takes a few jobs at a time."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers = min(cores, _MOST_WORKERS, total // _JOBS_FOR_A_WORKER)
    rest = iter(jobs)
    chunks = iter(lambda: list(islice(rest, _CHUNK)), [])
    if workers < 2:
        yield from _collecting_between(chain.from_iterable(map(make_worker(), chunks)))
        return
    pending: deque[Future[list[Result]]] = deque()
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start)
    try:
        for chunk in chunks:
            pending.append(pool.submit(_do, make_worker, chunk))
            if len(pending) > _CHUNKS_AHEAD * workers:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _collecting_between(results: Iterable[Result]) -> Iterator[Result]:
    """A job's trees all live until it ends, so a search for garbage in the middle of one finds none."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        for result in results:
            yield result
            if gc.get_count()[0] > _OBJECTS_BETWEEN_COLLECTIONS:
                gc.collect()
    finally:
        if was_enabled:
            gc.enable()


def _start() -> None:
    gc.disable()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A pool's workers would wait for ever on a parent that was killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _do(make_worker: Callable[[], Worker[Job, Result]], chunk: list[Job]) -> list[Result]:
    # Made here and not in `_start`, where an error would lose its message.
    global _worker
    _worker = _worker or make_worker()
    return list(_collecting_between(_worker(chunk)))
