"""Progress on standard error. Commands switch it on; Python callers see none."""

import contextlib
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")

_shown = False


@contextlib.contextmanager
def shown() -> Iterator[None]:
    global _shown
    before, _shown = _shown, True
    try:
        yield
    finally:
        _shown = before


def announce(message: str) -> None:
    if _shown:
        tqdm.write(message, file=sys.stderr)


def warn(message: str, kind: type[Warning]) -> None:
    """What Python callers must hear of too."""
    if _shown:
        announce(message)
    else:
        warnings.warn(message, kind, stacklevel=3)


def track(items: Iterable[Item], label: str, total: int | None = None) -> Iterator[Item]:
    """Yield the items, with a bar on a terminal once a second has passed."""
    if _shown and label:
        items = tqdm(items, desc=label, total=total, delay=1, leave=False, disable=None, unit="")
    return iter(items)


@contextlib.contextmanager
def status(label: str) -> Iterator[Callable[[str], None]]:
    """Yield a function that shows how a step of unknown length stands, on a terminal."""
    hidden = None if _shown else True
    with tqdm(desc=label, bar_format="{desc}", leave=False, disable=hidden) as line:
        yield lambda text: line.set_description_str(f"{label}: {text}")
