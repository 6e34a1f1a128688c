"""Scores of every concept of one list against every concept of another, a tile at a time.

A tile is a few row languages, whose words lie in vector lanes, by many column languages, whose
words form a trie. Its size does not depend on the number of workers, and so no result does.
"""

import threading
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar

import numpy as np

from cldfasr._util.jit import kernel
from cldfasr._util.parallel import run_tasks
from cldfasr._util.vectors import aligned, maximum, prefetch, store
from cldfasr.alignment.lanes import LANES, load
from cldfasr.alignment.pairwise import Scoring, score_table, trie_of
from cldfasr.distances.pairs import Pairs
from cldfasr.sounds.lists import SoundLists

_LANE_WORDS = 448
_WORD_PAIRS = 20_000_000

Result = TypeVar("Result")


_thread = threading.local()


def _own_room() -> np.ndarray:
    """For this thread's tables. Fresh memory for each would have to be mapped and cleared."""
    if not hasattr(_thread, "room"):
        _thread.room = np.empty(2 * _WORD_PAIRS, np.uint8)
    return _thread.room


class Side(NamedTuple):
    """Some languages as one side of a score table. A cell is a language's words for a concept."""

    words: np.ndarray  # distinct, in the table's order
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
    heads: np.ndarray


def side(
    lists: SoundLists, languages: slice, in_lanes: bool, entries: np.ndarray | slice | None = None
) -> Side:
    """All entries of the languages, or those given."""
    if entries is None:
        entries = slice(*np.searchsorted(lists.language, [languages.start, languages.stop]))
    word, concept = lists.word[entries], lists.concept[entries]
    language = lists.language[entries] - languages.start
    is_used = np.zeros(len(lists.words), bool)
    is_used[word] = True
    words, place = np.flatnonzero(is_used), np.empty(len(is_used), "u4")
    if in_lanes:
        words = words[np.argsort(lists.lengths[words], kind="stable")]
    place[words] = np.arange(len(words))
    if in_lanes:  # Spare lanes go to the shortest words, where they cost least.
        place[words] += -len(words) % LANES
        words = words.take(np.arange(-(-len(words) % LANES), len(words)), mode="clip")
    heads = np.flatnonzero(np.diff(language * lists.shape[1] + concept, prepend=-1))
    starts = np.searchsorted(language[heads], np.arange(languages.stop - languages.start + 1))
    cell_starts = np.append(heads, len(word))
    return Side(words, place[word], cell_starts, concept[heads], language[heads], starts)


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

    def as_trie(columns: slice) -> tuple[Side, np.ndarray]:
        found = side(pairs.columns, columns, False)
        return found, trie_of(pairs.columns.spelling, found.words)

    tries = {(columns.start, columns.stop): as_trie(columns) for columns in runs}

    def compute(task: tuple[slice, slice]) -> tuple[slice, slice, Result]:
        rows, columns = task
        lanes = side(pairs.rows, rows, True)
        other, trie = tries.get((columns.start, columns.stop)) or as_trie(columns)
        table = score_table(pairs.rows, other.words, lanes.words, scoring, trie, _own_room())
        ahead = rows.start - columns.start if pairs.symmetric else len(pairs.columns)
        tile = Tile(table, lanes, other, ahead, *room(table, lanes, pairs.rows.shape[1]))
        return rows, columns, function(tile, rows, columns)

    tasks = [
        (rows, slice(run.start, min(run.stop, rows.stop)) if pairs.symmetric else run)
        for rows in _lane_runs(pairs.rows)
        for run in runs
        if run.start < rows.stop or not pairs.symmetric
    ]
    return run_tasks(compute, tasks, workers, label)


def room(table: np.ndarray, rows: Side, height: int) -> tuple[np.ndarray, np.ndarray]:
    """Cells for `gather`, and the row cells' heads: where in them their scores will start.

    A row cell with synonyms gets a lane of its own, after those of the words.
    """
    lanes, has_synonyms = rows.places[rows.cell_starts[:-1]], np.diff(rows.cell_starts) > 1
    lanes[has_synonyms] = len(rows.words) + np.arange(has_synonyms.sum())
    cells = aligned((max(len(table), lanes.max() // LANES + 1), height, LANES), table.dtype.type)
    return cells, _head.py_func(lanes, height * LANES)


def _lane_runs(lists: SoundLists) -> list[slice]:
    """Successive languages whose distinct words fill the lanes, and whose cells are not many."""
    sizes, bounds = _sizes(lists).tolist(), np.searchsorted(lists.language, range(1, len(lists)))
    starts, words, size = [0], set(), 0
    for language, own in enumerate(np.split(lists.word, bounds)):
        words.update(own.tolist())
        size += sizes[language]
        if language and (len(words) > _LANE_WORDS or size > 2 * _LANE_WORDS):
            starts.append(language)
            words, size = set(own.tolist()), sizes[language]
    return [slice(*ends) for ends in pairwise([*starts, len(lists)])]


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
    table: np.ndarray,
    rows: Side,
    columns: Side,
    first: int,
    stop: int,
    cells: np.ndarray,
    heads: np.ndarray,
) -> None:
    """Score the column cells `first..stop` against all row cells. Synonyms take the best pair.

    The scores go to `cells.ravel()[heads[row cell] + LANES * (column cell - first)]`.
    """
    for cell in range(first, stop):
        start, i = columns.cell_starts[cell], cell - first
        word = columns.places[start]
        for group in range(len(table)):
            store(cells, (group, i), load(table, (group, word)))
        for entry in range(start + 1, columns.cell_starts[cell + 1]):
            word = columns.places[entry]
            for group in range(len(table)):
                best = maximum(load(cells, (group, i)), load(table, (group, word)))
                store(cells, (group, i), best)
    flat, starts, places = cells.reshape(cells.size), rows.cell_starts, rows.places
    stride = cells.shape[1] * LANES
    for cell in range(len(heads)):
        head = np.uint64(heads[cell])
        if head >= len(table) * stride:
            best = np.uint64(_head(places[starts[cell]], stride))
            for entry in range(starts[cell] + 1, starts[cell + 1]):
                synonym = np.uint64(_head(places[entry], stride))
                for i in range(stop - first):
                    step = np.uint64(i * LANES)
                    flat[head + step] = max(flat[best + step], flat[synonym + step])
                best = head


@kernel(forceinline=True)
def _head(lane: Any, stride: int) -> Any:
    return lane // LANES * stride + lane % LANES


@kernel(forceinline=True)
def prefetch_entries(table: np.ndarray, places: np.ndarray, first: int, stop: int) -> None:
    """The table is far larger than the cache, and `gather` reads it all over."""
    for entry in range(first, min(stop, len(places))):
        for group in range(len(table)):
            for lane in range(0, LANES, 64 // table.itemsize):
                prefetch(table, (group, places[entry], lane))
