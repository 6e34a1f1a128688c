"""Import LingPy without its side effects on logging.

Its first import logs thousands of lines, and the first use of its logger replaces the root
logger's handlers and level. Import it from here: `from cldfasr._util.quiet_lingpy import lingpy`.
"""

import contextlib
import logging
from collections.abc import Iterator
from unittest import mock


@contextlib.contextmanager
def silenced() -> Iterator[None]:
    """Drop LingPy's log lines, and keep it from configuring logging."""

    def drop(record: logging.LogRecord) -> bool:
        return False

    logger = logging.getLogger("lingpy")
    logger.addFilter(drop)
    try:
        yield
    finally:
        logger.removeFilter(drop)


# fileConfig closes every handler in the process, which cannot be undone afterwards.
with silenced(), mock.patch("logging.config.fileConfig"):
    import lingpy
    import lingpy.log

    lingpy.log.get_logger()

__all__ = ["lingpy", "silenced"]
