"""Tasks on a Dask cluster. Its workers run the same functions as local threads do."""

import contextlib
import io
import pickle
import pkgutil
import threading
import uuid
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import cloudpickle

from cldfasr._util.code_digest import CODE_DIGEST
from cldfasr._util.errors import InputError

WAIT_SECONDS = 30


class Cluster:
    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError(
                "--scheduler needs Dask. Install cldfasr with its extra: pip install '.[cluster]'"
            ) from None
        self.address = address
        self._failures = (distributed.KilledWorker, distributed.client.FutureCancelledError)
        try:
            self.client = distributed.Client(address, timeout=WAIT_SECONDS, set_as_default=False)
            self.client.wait_for_workers(1, timeout=WAIT_SECONDS)
        except (OSError, ValueError) as error:
            raise InputError(
                f"No Dask scheduler with workers answers at {address}: {error}. "
                "Start `dask scheduler` and `dask worker`, or check the address."
            ) from None

    @property
    def threads(self) -> int:
        return sum(self.client.nthreads().values()) or 1

    @contextlib.contextmanager
    def step(self, function: Callable, tasks: Sequence) -> Iterator[Callable[[int], Any]]:
        """Yield a function that starts the task of a given number, and returns its future."""
        name = uuid.uuid4().hex
        with warnings.catch_warnings():
            # Data that is scattered dies with its worker. In the graph, it can be sent again.
            warnings.filterwarnings("ignore", "Sending large graph")
            work = self.client.submit(bytes, _packed(function, tasks), key=f"cldfasr-data-{name}")
        fixed = (CODE_DIGEST, name, work)
        try:
            yield lambda number: self.client.submit(_run, *fixed, number, pure=False)
        except self._failures as error:
            raise InputError(
                f"The cluster at {self.address} failed: {error}. Check its workers' logs and "
                "memory, and run the command again; it goes on from its finished parts."
            ) from None


class _Packer(cloudpickle.Pickler):
    def reducer_override(self, thing: Any) -> Any:
        # A kernel goes by name. Sent by value, it would be compiled anew in every run.
        if type(thing).__name__ == "CPUDispatcher":
            return pkgutil.resolve_name, (f"{thing.__module__}:{thing.__qualname__}",)
        return super().reducer_override(thing)


def _packed(function: Callable, tasks: Sequence) -> bytes:
    stream = io.BytesIO()
    _Packer(stream).dump((function, tasks))
    return stream.getvalue()


_unpacked: dict[str, tuple[Callable, Sequence]] = {}
_unpacking = threading.Lock()


def _run(code: str, name: str, work: bytes, number: int) -> Any:
    """On a worker, which keeps the latest step unpacked."""
    if code != CODE_DIGEST:
        raise InputError("A worker has another version of cldfasr. Install this one on all.")
    with _unpacking:
        if name not in _unpacked:
            _unpacked.clear()
            _unpacked[name] = pickle.loads(work)
        function, tasks = _unpacked[name]
    return function(tasks[number])
