"""Runs of items that are laid end to end in one array."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise, repeat
from typing import TypeVar

import numpy as np

Item = TypeVar("Item", bound=Hashable)
Row = TypeVar("Row", bound=tuple)


def runs_of(sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For runs of these sizes: the run of each item, and its place in it.

    >>> [part.tolist() for part in runs_of(np.array([2, 0, 1]))]
    [[0, 0, 2], [0, 1, 0]]
    """
    owner = np.repeat(np.arange(len(sizes)), sizes)
    return owner, np.arange(len(owner)) - (np.cumsum(sizes) - sizes)[owner]


def taken_runs(start: np.ndarray, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The items of the chosen runs, and where each of these runs now starts.

    >>> [part.tolist() for part in taken_runs(np.array([0, 2, 3]), np.array([1, 0]))]
    [[2, 0, 1], [0, 1, 3]]
    """
    sizes = start[chosen + 1] - start[chosen]
    own = np.append(0, np.cumsum(sizes))
    return np.arange(own[-1]) + np.repeat(start[chosen] - own[:-1], sizes), own


def numbered(items: Sequence[Item]) -> tuple[list[Item], np.ndarray]:
    """The distinct items in the order in which they come, and each item's place among them."""
    distinct = list(dict.fromkeys(items))
    place = dict(zip(distinct, range(len(distinct)), strict=True))
    return distinct, np.fromiter(map(place.__getitem__, items), np.int64, len(items))


def joined_runs(texts: Sequence[str], chosen: np.ndarray, start: np.ndarray) -> list[str]:
    """For each run, its chosen texts with spaces between them. Empty texts are passed over.

    >>> joined_runs(["a", "", "ng"], np.array([2, 1, 0, 1, 0]), np.array([0, 3, 4, 5]))
    ['ng a', '', 'a']
    """
    # Cutting one long text is far quicker than joining each.
    spaced = np.array([text and f"{text} " for text in texts], dtype=object)
    whole, lengths = "".join(spaced[chosen].tolist()), np.array(list(map(len, spaced)))
    places = np.append(0, np.cumsum(lengths[chosen]))[start].tolist()
    return [whole[begin : end - (end > 0)] for begin, end in pairwise(places)]


def as_rows(kind: type[Row], *columns: Iterable) -> list[Row]:
    """Named tuples from their columns, without a call of Python code for each."""
    return list(map(tuple.__new__, repeat(kind), zip(*columns, strict=True)))
