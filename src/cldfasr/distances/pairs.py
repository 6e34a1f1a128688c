"""The pairs of languages that a measure compares, and the matrix it fills."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from cldfasr._util.jit import kernel
from cldfasr.sounds.lists import SoundLists

Block = tuple[slice, slice, np.ndarray]


@dataclass(frozen=True, eq=False)
class Pairs:
    """Each language of `rows` with each of `columns`. Both have the same words and concepts.

    If they are one object, measures compute only the pairs with row > column.
    """

    rows: SoundLists
    columns: SoundLists

    @property
    def symmetric(self) -> bool:
        return self.rows is self.columns

    def shared(self, rows: slice, columns: slice, weights: np.ndarray | None = None) -> np.ndarray:
        """The number, or the weight, of the concepts that both languages of a pair have."""
        left = self.rows.attested[rows].astype("f4")
        right = self.columns.attested[columns].astype("f4")
        return np.einsum("ic,jc->ij", left if weights is None else left * weights, right)

    def blank_out(self, matrix: np.ndarray, min_shared: int) -> None:
        """Set NaN for the pairs that share fewer concepts."""
        fewest = [lists.attested.sum(axis=1).min() for lists in (self.rows, self.columns)]
        if sum(fewest) - self.rows.shape[1] < min_shared:
            for rows in chunks(len(self.rows), 256):
                matrix[rows][self.shared(rows, slice(None)) < min_shared] = np.nan

    def strips(self, height: int) -> list[tuple[slice, slice]]:
        """Some rows at a time, with the columns that they need."""
        return [
            (rows, slice(0, rows.stop if self.symmetric else len(self.columns)))
            for rows in chunks(len(self.rows), height)
        ]

    def matrix(self, blocks: Iterable[Block]) -> np.ndarray:
        """Put blocks together, which come by rows. A symmetric matrix is mirrored meanwhile, and
        is 0 on its diagonal."""
        matrix, mirrored = np.zeros((len(self.rows), len(self.columns)), dtype=np.float32), 0
        for rows, columns, block in blocks:
            if self.symmetric and rows.start >= mirrored + 64:
                _mirror(matrix, mirrored, mirrored := rows.start)
            matrix[rows, columns] = block
        if self.symmetric:
            _mirror(matrix, mirrored, len(matrix))
        return matrix


@kernel
def _mirror(matrix: np.ndarray, start: int, end: int) -> None:
    for first in range(start, end, 16):
        stop = min(first + 16, end)
        for j in range(stop):
            for i in range(max(first, j), stop):
                matrix[j, i] = matrix[i, j] if i > j else 0


def chunks(count: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def lower_triangle(matrix: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
    return np.concatenate([row[:i] for i, row in enumerate(matrix)], out=out)


@kernel(forceinline=True)
def triangle_place(i: Any, j: Any) -> Any:
    """Of a pair in a lower triangle without diagonal. Unsigned, which spares numba's checks."""
    high, low = np.uint64(max(i, j)), np.uint64(min(i, j))
    return (high * high - high >> np.uint64(1)) + low
