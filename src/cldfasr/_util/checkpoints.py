"""The finished parts of a long step, kept in the user's cache until the whole job is done."""

import contextlib
import pickle
import shutil
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import platformdirs

LONG_SECONDS = 10  # Shorter steps are cheaper to repeat than to keep.
_KEPT_SECONDS = 14 * 24 * 3600


class Checkpoint:
    """Each file holds the next results in order, and is named after the number of its first."""

    def __init__(self, fingerprint: str) -> None:
        self.folder = platformdirs.user_cache_path("cldfasr") / "parts" / fingerprint
        self.count = 0  # of the results on disk
        self._unsaved: list[Any] = []
        self._is_long, self._since = False, time.monotonic()

    def finished(self) -> Iterator[Any]:
        while True:
            try:
                results = pickle.loads((self.folder / str(self.count)).read_bytes())
            except (OSError, EOFError, pickle.UnpicklingError):
                return
            self.count += len(results)
            self._is_long = True
            yield from results

    def add(self, result: Any) -> None:
        self._unsaved.append(result)
        if time.monotonic() - self._since >= LONG_SECONDS:
            self._is_long = True
            self.save()

    def save(self) -> None:
        """A full or read-only cache costs the chance to resume, and nothing else."""
        if self._is_long and self._unsaved:
            with contextlib.suppress(OSError):
                self._write(pickle.dumps(self._unsaved))
        self.count += len(self._unsaved)
        self._unsaved, self._since = [], time.monotonic()

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def _write(self, content: bytes) -> None:
        if not self.folder.exists():
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            for other in self.folder.parent.iterdir():
                if other.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    shutil.rmtree(other, ignore_errors=True)
        with tempfile.TemporaryDirectory(dir=self.folder) as work:
            (Path(work) / "part").write_bytes(content)
            (Path(work) / "part").replace(self.folder / str(self.count))
