"""Import LingPy without its side effects on logging.

Its first import logs thousands of lines, and the first use of its logger closes every handler in
the process. Import it from here: `from cldfasr._util.quiet_lingpy import lingpy`.
"""

import contextlib
import importlib
import importlib.util
import logging
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any


@contextlib.contextmanager
def silenced() -> Iterator[None]:
    """Drop LingPy's log lines."""

    def drop(record: logging.LogRecord) -> bool:
        return False

    logger = logging.getLogger("lingpy")
    logger.addFilter(drop)
    try:
        yield
    finally:
        logger.removeFilter(drop)


def _provide_cache(cache: Any) -> None:
    """LingPy cannot start without a folder for its compiled models."""
    try:
        cache.DIR.mkdir(parents=True, exist_ok=True)
    except OSError:
        cache.temporary = tempfile.TemporaryDirectory()
        cache.load = partial(cache.load, d=Path(cache.temporary.name))
        cache.dump = partial(cache.dump, d=Path(cache.temporary.name))


def _imported() -> Any:
    """LingPy configures logging only if it has no logger. It gets one before its own code runs."""
    spec: Any = importlib.util.find_spec("lingpy")
    is_new = "lingpy" not in sys.modules
    package = sys.modules.setdefault("lingpy", importlib.util.module_from_spec(spec))
    log: Any = importlib.import_module("lingpy.log")
    log._logger = logging.getLogger("lingpy")
    if is_new:
        package.__version__ = version("lingpy")  # type: ignore[attr-defined]
        _provide_cache(importlib.import_module("lingpy.cache"))
        with silenced():
            spec.loader.exec_module(package)
    return package


lingpy = _imported()
