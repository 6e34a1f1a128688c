"""Tasks on all cores, or on a cluster. Kernels release the GIL, so threads share the arrays."""

import contextlib
import contextvars
import os
import shutil
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from cldfasr._util.checkpoints import Checkpoint
from cldfasr._util.cluster import Cluster
from cldfasr._util.errors import InputError
from cldfasr._util.progress import announce, track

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


@dataclass
class _Job:
    cluster: Cluster | None
    folders: list[Path] = field(default_factory=list)  # of its steps' checkpoints


_job: contextvars.ContextVar[_Job | None] = contextvars.ContextVar("job", default=None)


@contextlib.contextmanager
def job(scheduler: str | None = None) -> Iterator[None]:
    """Within this block, long steps resume from the parts that an interrupted run has finished.

    With the address of a Dask scheduler, they also run on its workers.
    """
    current = _Job(Cluster(scheduler) if scheduler else None)
    token = _job.set(current)
    try:
        yield
        for folder in current.folders:
            shutil.rmtree(folder, ignore_errors=True)
    finally:
        _job.reset(token)
        if current.cluster:
            current.cluster.client.close()


def run_tasks(
    function: Callable[[Task], Result],
    tasks: Sequence[Task],
    workers: int | None = None,
    label: str = "",
) -> Iterator[Result]:
    """Yield the results in the order of the tasks, whatever the number of workers.

    A step with a label is a long one. It shows progress and is part of the current `job`, so its
    tasks must return their results and change nothing else.
    """
    current, threads = _job.get(), worker_count(workers)
    if label and current:
        return track(_resumed(function, tasks, threads, current), label, len(tasks))
    return track(_in_threads(function, tasks, threads, 0), label, len(tasks))


def _resumed(function: Callable, tasks: Sequence, threads: int, current: _Job) -> Iterator:
    checkpoint = Checkpoint(function, tasks)
    try:
        yield from checkpoint.finished()
        if first := checkpoint.count:
            announce(f"Resuming: {first:,} of {len(tasks):,} parts were done by an earlier run.")
        if current.cluster:
            results = _on_cluster(function, tasks, current.cluster, first)
        else:
            results = _in_threads(function, tasks, threads, first)
        for result in results:
            checkpoint.add(result)
            yield result
    finally:
        checkpoint.save()
        if checkpoint.is_long:
            current.folders.append(checkpoint.folder)


def _on_cluster(function: Callable, tasks: Sequence, cluster: Cluster, first: int) -> Iterator:
    with cluster.step(function, tasks) as start:
        yield from _in_order(start, range(first, len(tasks)), cluster.threads)


def _in_threads(function: Callable, tasks: Sequence, threads: int, first: int) -> Iterator:
    numbers = range(first, len(tasks))

    def run(number: int) -> Any:
        # In a fresh context, steps within a task are no steps of the job.
        return contextvars.Context().run(function, tasks[number])

    if min(threads, len(numbers)) <= 1:
        yield from map(run, numbers)
        return
    pool = ThreadPoolExecutor(threads)
    try:
        yield from _in_order(lambda number: pool.submit(run, number), numbers, threads)
    finally:
        pool.shutdown(cancel_futures=True)


def _in_order(start: Callable[[int], Any], numbers: range, threads: int) -> Iterator:
    # Only a few tasks wait at a time: results do not pile up, and Ctrl-C ends the run soon.
    pending: deque[Any] = deque()
    for number in numbers:
        pending.append(start(number))
        if len(pending) > 4 * threads:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()
