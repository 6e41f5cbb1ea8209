"""Spreads a long list of independent jobs over the cores, in order and in flat memory."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from itertools import chain, islice

from realfix.workers import Job, Result, Worker, collecting_between, usable_cores, workers

_CHUNK = 16
# So that the other workers go on while one is held up by a huge job.
_CHUNKS_AHEAD = 32
# A worker takes as long to start as this many jobs take to do.
_JOBS_FOR_A_WORKER = 64


def map_in_order(
    make_worker: Callable[[], Worker[Job, Result]], jobs: Iterable[Job], total: int
) -> Iterator[Result]:
    """`make_worker` must be picklable. Each process makes one worker, which takes a few jobs at a time."""
    count = min(usable_cores(), total // _JOBS_FOR_A_WORKER)
    rest = iter(jobs)
    chunks = iter(lambda: list(islice(rest, _CHUNK)), [])
    if count < 2:
        yield from collecting_between(chain.from_iterable(map(make_worker(), chunks)))
        return
    pending: deque[Future[list[Result]]] = deque()
    with workers(make_worker, count) as submit:
        for chunk in chunks:
            pending.append(submit(chunk))
            while pending and (pending[0].done() or len(pending) > _CHUNKS_AHEAD * count):
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
