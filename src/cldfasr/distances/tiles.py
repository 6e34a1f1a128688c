"""Scores of every concept of one list against every concept of another, a tile at a time.

A tile is a few row languages, whose words lie in vector lanes, by many column languages, whose
words form a trie. Its size does not depend on the number of workers, and so no result does.
"""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from cldfasr._util.jit import kernel
from cldfasr._util.parallel import run_tasks
from cldfasr.alignment.lanes import LANES, aligned, load, maximum, store
from cldfasr.alignment.pairwise import Scoring, score_table
from cldfasr.distances.pairs import Pairs
from cldfasr.sounds.lists import SoundLists

_LANE_WORDS = 448
_WORD_PAIRS = 20_000_000

Result = TypeVar("Result")


class Side(NamedTuple):
    """Some languages as one side of a score table. A cell is a language's words for a concept."""

    words: np.ndarray  # in the table's order
    places: np.ndarray  # of each entry in `words`
    cell_starts: np.ndarray  # into `places`
    concepts: np.ndarray  # of each cell
    languages: np.ndarray  # of each cell, counted from the side's first
    language_starts: np.ndarray  # into the cells


class Tile(NamedTuple):
    table: np.ndarray
    rows: Side
    columns: Side
    ahead: int  # row a needs column b only if b < a + ahead
    cells: np.ndarray  # room for `gather`


def side(
    lists: SoundLists, languages: slice, in_lanes: bool, entries: np.ndarray | slice | None = None
) -> Side:
    """All entries of the languages, or those given."""
    if entries is None:
        entries = slice(*np.searchsorted(lists.language, [languages.start, languages.stop]))
    word, concept = lists.word[entries], lists.concept[entries]
    language = lists.language[entries] - languages.start
    if in_lanes:
        order = np.argsort(lists.lengths[word], kind="stable")
        words = word[order].take(np.arange(len(word) + -len(word) % LANES), mode="clip")
        places = np.argsort(order)
    else:
        words, places = np.unique(word, return_inverse=True)
    heads = np.flatnonzero(np.diff(language * lists.shape[1] + concept, prepend=-1))
    starts = np.searchsorted(language[heads], np.arange(languages.stop - languages.start + 1))
    cell_starts = np.append(heads, len(word))
    return Side(words, places.astype("u4"), cell_starts, concept[heads], language[heads], starts)


def map_tiles(
    function: Callable[[Tile, slice, slice], Result],
    pairs: Pairs,
    scoring: Scoring,
    workers: int | None,
    label: str,
) -> Iterator[tuple[slice, slice, Result]]:
    """Call `function(tile, rows, columns)` on each tile. Every language must have a word."""
    lane_words = max(_LANE_WORDS, int(_sizes(pairs.rows).max()))
    runs = _runs(pairs.columns, _WORD_PAIRS // lane_words + 1)
    tries = [(columns, side(pairs.columns, columns, False)) for columns in runs]

    def compute(task: tuple[slice, slice, Side]) -> tuple[slice, slice, Result]:
        rows, columns, trie = task
        lanes = side(pairs.rows, rows, True)
        table = score_table(pairs.rows, trie.words, lanes.words, scoring)
        ahead = rows.start - columns.start if pairs.symmetric else len(pairs.columns)
        # Half a vector more in each row keeps a column's items in different cache sets.
        cells = aligned((pairs.rows.shape[1], len(lanes.words) + LANES // 2), table.dtype.type)
        return rows, columns, function(Tile(table, lanes, trie, ahead, cells), rows, columns)

    tasks = [
        (rows, columns, trie)
        for rows in _runs(pairs.rows, _LANE_WORDS)
        for columns, trie in tries
        if columns.start < rows.stop or not pairs.symmetric
    ]
    return run_tasks(compute, tasks, workers, label)


def _sizes(lists: SoundLists) -> np.ndarray:
    """A list takes room for each word, and for each concept whether it has it or not."""
    return np.maximum(np.bincount(lists.language), lists.shape[1])


def _runs(lists: SoundLists, size: int) -> list[slice]:
    """Successive languages, with about this many words in each run."""
    sizes = _sizes(lists)
    starts = np.flatnonzero(np.diff((np.cumsum(sizes) - sizes) // size, prepend=-1))
    return [slice(*ends) for ends in pairwise([*starts.tolist(), len(lists)])]


@kernel
def gather(
    table: np.ndarray, rows: Side, columns: Side, first: int, stop: int, cells: np.ndarray
) -> None:
    """Score the column cells `first..stop` against all row cells. Synonyms take the best pair.

    The scores go to `cells[column cell - first, place of the row cell's first word]`.
    """
    for group in range(len(table)):
        for cell in range(first, stop):
            start = columns.cell_starts[cell]
            scores = load(table, (group, columns.places[start], 0))
            for entry in range(start + 1, columns.cell_starts[cell + 1]):
                scores = maximum(scores, load(table, (group, columns.places[entry], 0)))
            store(cells, (cell - first, group * LANES), scores)
    for cell in range(len(rows.concepts)):
        head = rows.places[rows.cell_starts[cell]]
        for entry in range(rows.cell_starts[cell] + 1, rows.cell_starts[cell + 1]):
            synonym = rows.places[entry]
            for i in range(stop - first):
                cells[i, head] = max(cells[i, head], cells[i, synonym])
