"""Other processes, for work that is worth their start."""

import gc
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager
from functools import cache
from threading import Thread
from typing import Any, TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")
Worker = Callable[[list[Job]], Iterable[Result]]

_MOST_CORES = 8
_SECONDS_A_TURN = 0.0005
_OBJECTS_BETWEEN_COLLECTIONS = 200_000

_worker: Callable[[], Callable[[Any], Any]]  # of this process


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_CORES)


@contextmanager
def workers(
    make_worker: Callable[[], Worker[Job, Result]], count: int
) -> Iterator[Callable[[list[Job]], Future[list[Result]]]]:
    """Gives a function that submits a few jobs. Each process calls `make_worker`, which must pickle, once."""
    # Or a new Python would import the modules that it finds in the current folder: the repository's.
    os.environ["PYTHONSAFEPATH"] = "1"
    # A worker waits while its results are read, by a thread that needs Python's lock for every 64 KB.
    sys.setswitchinterval(_SECONDS_A_TURN)
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _start, (make_worker,))
    try:
        yield lambda jobs: pool.submit(_do, jobs)
    finally:
        pool.shutdown(cancel_futures=True)


def collecting_between(results: Iterable[Result]) -> Iterator[Result]:
    """Collects garbage in full between jobs. Left to itself, Python keeps the trees of long ones."""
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


def _start(make_worker: Callable[[], Callable[[Any], Any]]) -> None:
    global _worker
    _worker = cache(make_worker)  # not called yet: an error here would lose its message
    gc.disable()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A pool's workers would wait for ever on a parent that was killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _do(jobs: list[Any]) -> list[Any]:
    return list(collecting_between(_worker()(jobs)))
