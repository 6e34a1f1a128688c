"""LDN, the edit distance over the longer word's length, and LDND (Wichmann et al. 2010)."""

from dataclasses import replace

import numpy as np

from cldfasr._util.jit import kernel
from cldfasr._util.parallel import run_tasks
from cldfasr.alignment.lanes import LANES
from cldfasr.alignment.pairwise import EDIT_DISTANCE, score_table
from cldfasr.distances.pairs import Block, Pairs
from cldfasr.distances.tiles import Side, Tile, gather, map_tiles, room, side
from cldfasr.sounds.lists import SoundLists

_UNIT = 27720  # divisible by all lengths up to 12, and within 16 bits
_LDN = replace(EDIT_DISTANCE, per_length=_UNIT)


def ldn(pairs: Pairs, weights: np.ndarray | None = None, workers: int | None = None) -> np.ndarray:
    """The mean LDN of the shared concepts; NaN without any. Synonyms take the closest pair."""
    counts = np.ones(pairs.rows.shape[1], "f4") if weights is None else weights.astype("f4")

    def compute(strip: tuple[slice, slice]) -> Block:
        rows, columns = strip
        sums = np.zeros((columns.stop, rows.stop - rows.start))
        entries = _by_concept(pairs.rows, rows), _by_concept(pairs.columns, columns)
        for weight, own, other in zip(counts.tolist(), *entries, strict=True):
            if weight and len(own) and len(other):
                lanes = side(pairs.rows, rows, True, own)
                trie = side(pairs.columns, columns, False, other)
                table = score_table(pairs.rows, trie.words, lanes.words, _LDN)
                _add_concept(table, lanes, trie, *room(table, lanes, LANES), weight, sums)
        with np.errstate(invalid="ignore"):
            return rows, columns, sums.T / _UNIT / pairs.shared(rows, columns, counts)

    return pairs.matrix(run_tasks(compute, pairs.strips(480), workers, "LDN"))


def chance_ldn(pairs: Pairs, same: np.ndarray, workers: int | None = None) -> np.ndarray:
    """The mean LDN of different concepts, by which LDND divides. `same` is the result of `ldn`."""

    def compute(tile: Tile, rows: slice, columns: slice) -> np.ndarray:
        shared = pairs.shared(rows, columns)
        sums = np.zeros(shared.shape)
        _add_all(*tile, sums)
        sizes = np.outer(np.diff(tile.rows.language_starts), np.diff(tile.columns.language_starts))
        with np.errstate(divide="ignore", invalid="ignore"):
            return (sums / _UNIT - same[rows, columns] * shared) / (sizes - shared)

    return pairs.matrix(map_tiles(compute, pairs, _LDN, workers, "LDND"))


def _by_concept(lists: SoundLists, languages: slice) -> list[np.ndarray]:
    start, stop = np.searchsorted(lists.language, [languages.start, languages.stop])
    concept = lists.concept[start:stop]
    ends = np.cumsum(np.bincount(concept, minlength=lists.shape[1]))
    return np.split(start + np.argsort(concept, kind="stable"), ends[:-1])


@kernel
def _add_concept(
    table: np.ndarray,
    rows: Side,
    columns: Side,
    cells: np.ndarray,
    heads: np.ndarray,
    weight: float,
    sums: np.ndarray,
) -> None:
    """Add to `sums[column, row]`, for sides with one concept."""
    flat = cells.reshape(cells.size)
    for first in range(0, len(columns.concepts), cells.shape[1]):
        stop = min(first + cells.shape[1], len(columns.concepts))
        gather(table, rows, columns, first, stop, cells, heads)
        for i in range(stop - first):
            b = np.uint64(columns.languages[first + i])
            for cell in range(len(heads)):
                score = flat[np.uint64(heads[cell] + i * LANES)]
                sums[b, np.uint64(rows.languages[cell])] -= weight * score


@kernel
def _add_all(
    table: np.ndarray,
    rows: Side,
    columns: Side,
    ahead: int,
    cells: np.ndarray,
    heads: np.ndarray,
    sums: np.ndarray,
) -> None:
    totals = np.empty(cells.size, np.int64)  # in the places of the first column cell's scores
    for b in range(min(sums.shape[1], len(sums) - 1 + ahead)):
        first, stop = columns.language_starts[b], columns.language_starts[b + 1]
        gather(table, rows, columns, first, stop, cells, heads)
        for group in range(len(cells)):
            own = totals[group * cells.shape[1] * LANES :][:LANES]
            own[:] = 0
            for i in range(stop - first):
                for lane in range(len(own)):
                    own[lane] += cells[group, i, lane]
        for cell in range(len(heads)):
            sums[rows.languages[cell], b] -= totals[heads[cell]]
