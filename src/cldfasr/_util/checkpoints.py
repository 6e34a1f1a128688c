"""The finished parts of a long step, kept in the user's cache until the whole job is done."""

import contextlib
import pickle
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import platformdirs

from cldfasr._util.fingerprint import fingerprint

LONG_SECONDS = 10  # Shorter steps are cheaper to repeat than to keep.
# So is a step under this long, if its results come faster than this many bytes in LONG_SECONDS.
BULKY_SECONDS, BULKY_BYTES = 60, 2**27
_KEPT_SECONDS = 14 * 24 * 3600


class Checkpoint:
    """Each file holds the next results in order, and is named after the number of its first."""

    def __init__(self, function: Callable, tasks: Sequence) -> None:
        self.function, self.tasks = function, tasks
        self.count = 0  # of the results on disk
        self._home = platformdirs.user_cache_path("cldfasr") / "parts"
        self._unsaved: list[Any] = []
        self._unsaved_bytes, self._since = 0, time.monotonic()
        self.is_long = self._is_given_up = False

    @cached_property
    def folder(self) -> Path:
        """Most steps never need it, and it takes a pass over all their data."""
        return self._home / fingerprint((self.function, self.tasks))

    def finished(self) -> Iterator[Any]:
        with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError):
            while any(self._home.iterdir()):
                results = pickle.loads((self.folder / str(self.count)).read_bytes())
                self.count += len(results)
                self.is_long = True
                yield from results

    def add(self, result: Any) -> None:
        if self._is_given_up:
            return
        arrays: list[pickle.PickleBuffer] = []
        rest = pickle.dumps(result, 5, buffer_callback=arrays.append)
        self._unsaved.append(result)
        self._unsaved_bytes += len(rest) + sum(array.raw().nbytes for array in arrays)
        seconds, is_bulky = time.monotonic() - self._since, self._unsaved_bytes > BULKY_BYTES
        if is_bulky and not self.is_long:
            self._is_given_up = seconds * len(self.tasks) / len(self._unsaved) < BULKY_SECONDS
        if is_bulky or seconds >= LONG_SECONDS:
            self.is_long = not self._is_given_up
            self.save()

    def save(self) -> None:
        """A full or read-only cache costs the chance to resume, and nothing else."""
        if self.is_long and self._unsaved:
            with contextlib.suppress(OSError):
                self._write(pickle.dumps(self._unsaved, 5))
        self.count += len(self._unsaved)
        self._unsaved, self._unsaved_bytes, self._since = [], 0, time.monotonic()

    def _write(self, content: bytes) -> None:
        if not self.folder.exists():
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            for other in self.folder.parent.iterdir():
                if other.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    shutil.rmtree(other, ignore_errors=True)
        with tempfile.TemporaryDirectory(dir=self.folder) as work:
            (Path(work) / "part").write_bytes(content)
            (Path(work) / "part").replace(self.folder / str(self.count))
