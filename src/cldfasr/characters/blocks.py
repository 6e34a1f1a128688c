"""Many characters at once: in a small family, one alone is less work than the calls that do it.

>>> block = Block([0, 1], np.array([0, 2, 3]))
>>> block.reduced(np.maximum, np.array([[1, 5, 2]])).tolist()
[[5, 5, 2]]
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from cldfasr.characters.matrix import Cells, Characters


@dataclass(frozen=True, eq=False)
class Block:
    """Coded characters that follow each other. Its arrays have a column for each class."""

    characters: list[int]
    class_start: np.ndarray  # of each, and the end

    @property
    def classes(self) -> slice:
        return slice(self.class_start[0], self.class_start[-1])

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.diff(self.class_start)

    @cached_property
    def owner(self) -> np.ndarray:
        """For each class, the place of its character."""
        return np.repeat(np.arange(len(self.characters)), self.sizes)

    def reduced(self, function: np.ufunc, values: np.ndarray) -> np.ndarray:
        """Over the classes of each character, and given to each of them."""
        found = function.reduceat(values, self.class_start[:-1] - self.class_start[0], axis=-1)
        return np.repeat(found, self.sizes, axis=-1)

    def has(self, characters: Characters, pairs: np.ndarray | None = None) -> np.ndarray:
        """Languages by classes, for all pairs of the two or those that are true in `pairs`."""
        own = characters.pairs_of(self.characters[0], self.characters[-1])
        has = np.zeros((len(characters.languages), len(self.owner)), dtype=bool)
        cells = characters.pair_language[own], characters.pair_class[own] - self.class_start[0]
        has[cells] = True if pairs is None else pairs[own]
        return has


def blocks(characters: Characters, size: int) -> list[Block]:
    """Each has about `size` classes, or one character."""
    coded = np.array(characters.coded_characters)
    starts = np.append(characters.class_start[coded], characters.class_count)
    bounds = np.flatnonzero(np.diff(starts[:-1] // size, prepend=-1, append=-1)).tolist()
    return [
        Block(coded[first:after].tolist(), starts[first : after + 1])
        for first, after in pairwise(bounds)
    ]


class Batch(NamedTuple):
    """The `Cells` of several characters, for a kernel."""

    start: np.ndarray  # a row for each
    classes: np.ndarray
    class_count: np.ndarray

    @classmethod
    def joined(cls, cells: Sequence[Cells]) -> "Batch":
        start, classes, counts = zip(*cells, strict=True)
        return cls(np.array(start), np.concatenate(classes), np.array(counts))

    @classmethod
    def of(cls, has: np.ndarray, counts: np.ndarray) -> "Batch":
        """From languages by classes, and the number of classes of each character."""
        language, column = np.divmod(np.flatnonzero(has), has.shape[1])
        owner, size = np.repeat(np.arange(len(counts)), counts)[column], len(has) + 1
        sizes = np.bincount(owner * size + language + 1, minlength=len(counts) * size)
        classes = (column - (np.cumsum(counts) - counts)[owner])[np.argsort(owner, stable=True)]
        return cls(sizes.reshape(-1, size).cumsum(axis=1), classes, counts)

    def each(self) -> Iterator[Cells]:
        parts = np.split(self.classes, np.cumsum(self.start[:-1, -1]))
        return map(Cells, self.start, parts, self.class_count.tolist())


def distinct_batches(characters: Characters, size: int) -> list[tuple[Batch, np.ndarray]]:
    """Batches of about `size` cells in the fixed order, and how often each character occurs."""
    cells = characters.in_fixed_order.cells
    keys = [own.start.tobytes() + own.classes.tobytes() + bytes(own.class_count) for own in cells]
    distinct = list(dict(zip(keys, cells, strict=True)).values())
    repeats = np.array(list(Counter(keys).values()))
    filled = np.cumsum([len(own.start) + len(own.classes) for own in distinct]) // size
    bounds = np.flatnonzero(np.diff(filled, prepend=-1, append=-1)).tolist()
    return [(Batch.joined(distinct[a:b]), repeats[a:b]) for a, b in pairwise(bounds)]
