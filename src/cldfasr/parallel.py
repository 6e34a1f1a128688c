"""Tasks on all cores. Kernels release the GIL, so threads do, and share the arrays."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from cldfasr.errors import InputError
from cldfasr.progress import track

Task = TypeVar("Task")
Result = TypeVar("Result")


def worker_count(workers: int | None) -> int:
    """The number of threads: as given, else one for each core this process may use."""
    if workers is None:
        affinity = getattr(os, "sched_getaffinity", None)
        return len(affinity(0)) if affinity else os.cpu_count() or 1
    if workers < 1:
        raise InputError(f"The number of workers must be at least 1, not {workers}.")
    return workers


def run_tasks(
    function: Callable[[Task], Result],
    tasks: Sequence[Task],
    workers: int | None = None,
    label: str = "",
) -> Iterator[Result]:
    """Yield the results in the order of the tasks, whatever the number of workers."""
    count = min(worker_count(workers), len(tasks))
    results = _in_threads(function, tasks, count) if count > 1 else map(function, tasks)
    return track(results, label, len(tasks))


def _in_threads(
    function: Callable[[Task], Result], tasks: Sequence[Task], workers: int
) -> Iterator[Result]:
    # Only a few tasks wait at a time: results do not pile up, and Ctrl-C ends the run soon.
    pool = ThreadPoolExecutor(workers)
    pending: deque[Future[Result]] = deque()
    try:
        for task in tasks:
            pending.append(pool.submit(function, task))
            if len(pending) > 4 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
