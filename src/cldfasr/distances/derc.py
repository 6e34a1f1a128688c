"""dERC, the distance by evidence of relatedness (Jäger 2013; Jäger & Wichmann 2016).

The scores of words for different concepts show what chance gives for two lists. A concept's
evidence is `-ln(rank / (m + 1))`, for the rank of its score among these m. Ties take the geometric
mean of their ranks. A histogram gives all ranks of a pair in time linear in m.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cldfasr._util.jit import kernel
from cldfasr._util.parallel import run_tasks
from cldfasr._util.vectors import aligned, maximum, minimum, store, total
from cldfasr.alignment.lanes import LANES, fill, load
from cldfasr.alignment.pairwise import Scoring
from cldfasr.distances.pairs import Block, Pairs
from cldfasr.distances.tiles import Side, Tile, gather, map_tiles, prefetch_entries


@dataclass(frozen=True, eq=False)
class ConceptEvidence:
    """Each concept's evidence for each pair of one set of languages, at a byte each."""

    pairs: Pairs
    steps: np.ndarray  # [triangle_place(i, j), concept], in Fortran order; 0 where a list lacks it

    @classmethod
    def empty(cls, pairs: Pairs) -> "ConceptEvidence":
        n, concepts = pairs.rows.shape
        return cls(pairs, np.zeros((concepts, n * (n - 1) // 2), dtype=np.uint8).T)

    @property
    def step(self) -> float:
        return _most_evidence(self.steps.shape[1]) / 255

    def keep(self, rows: slice, columns: slice, steps: np.ndarray) -> None:
        """`steps` is rows by concepts by columns."""
        for i, row in enumerate(steps, rows.start):
            row = row[:, : max(i - columns.start, 0)]
            start = i * (i - 1) // 2 + columns.start
            self.steps.T[:, start : start + row.shape[1]] = row

    def distances(self, weights: np.ndarray, workers: int | None = None) -> np.ndarray:
        """dERC with each concept counted `weights[concept]` times. These should average 1."""

        def compute(strip: tuple[slice, slice]) -> Block:
            rows = np.arange(strip[0].start, strip[0].stop)
            block = np.zeros((len(rows), strip[1].stop), "f4")
            is_below = np.arange(strip[1].stop) < rows[:, None]
            block[is_below] = _distance(*self._sums(rows, weights), len(weights))
            return (*strip, block)

        return self.pairs.matrix(run_tasks(compute, self.pairs.strips(64), workers))

    def similarities(self, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """The weighted mean evidence, scaled to be 0 by chance and 1 at most.

        It is of the first of `rows` with all languages before it, then of the second, and so on.
        """
        return _similarity(*self._sums(rows, weights), len(weights))

    def _sums(self, rows: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Of the pairs' evidence, and of the weights of their shared concepts."""
        sums, shared = np.empty((2, rows.sum()), "f4")
        _weigh_rows(self.steps.T, self._attested, weights.astype("f4"), rows, sums, shared)
        return np.multiply(sums, self.step, out=sums), shared

    @cached_property
    def _attested(self) -> np.ndarray:
        return self.pairs.rows.attested.T.astype(np.uint8, order="C")


def derc(
    pairs: Pairs,
    scoring: Scoring,
    workers: int | None = None,
    label: str = "",
    evidence: ConceptEvidence | None = None,
) -> np.ndarray:
    """The distances, NaN for pairs without a shared concept. `evidence` is filled on the way."""
    concepts = pairs.rows.shape[1]
    most_scores = math.prod(int(x.attested.sum(axis=1).max()) for x in (pairs.rows, pairs.columns))
    log_factorials = _log_factorials(most_scores + 2)
    limit = scoring.limit(*[int(pairs.rows.lengths.max())] * 2)
    counter = np.int16 if concepts**2 < 2**15 else np.int32
    above = np.repeat([0, np.iinfo(counter).max], LANES).astype(counter)

    step = evidence.step if evidence else 0

    def compute(tile: Tile, rows: slice, columns: slice) -> tuple[np.ndarray, np.ndarray | None]:
        histogram = aligned((2 * LANES * (limit // LANES + 1),), counter)
        histogram[:] = 0
        by_concept = np.zeros(
            (rows.stop - rows.start, columns.stop - columns.start, concepts), "f4"
        )
        _rank_tile(*tile, histogram, above, log_factorials, by_concept)
        sums = np.einsum("ijc->ij", by_concept)
        steps = _in_steps(by_concept, np.float32(step)) if step else None
        return _distance(sums, pairs.shared(rows, columns), concepts), steps

    def blocks() -> Iterator[Block]:
        for rows, columns, (distances, steps) in map_tiles(compute, pairs, scoring, workers, label):
            if evidence and steps is not None:
                evidence.keep(rows, columns, steps)
            yield rows, columns, distances

    return pairs.matrix(blocks())


def _log_factorials(count: int) -> np.ndarray:
    """In place, as lists of thousands of concepts need many millions."""
    values = np.arange(count, dtype=float)
    np.log(values[1:], out=values[1:])
    return values.cumsum(out=values)


def _most_evidence(concepts: int) -> float:
    return float(np.log(concepts * (concepts - 1) + 1))


def _similarity(sums: np.ndarray, shared: np.ndarray, concepts: int) -> np.ndarray:
    with np.errstate(divide="ignore", invalid="ignore"):
        return (sums / shared - 1) / (_most_evidence(concepts) - 1)


def _distance(sums: np.ndarray, shared: np.ndarray, concepts: int) -> np.ndarray:
    with np.errstate(divide="ignore", invalid="ignore"):
        z = np.sqrt(shared) * (sums / shared - 1)
    highest, lowest = concepts**0.5 * (_most_evidence(concepts) - 1), -(concepts**0.5)
    return ((highest - z) / (highest - lowest)).clip(0)


@kernel
def _weigh_rows(
    steps: np.ndarray,
    attested: np.ndarray,
    weights: np.ndarray,
    rows: np.ndarray,
    sums: np.ndarray,
    shared: np.ndarray,
) -> None:
    parts, own, at = np.empty((4, attested.shape[1]), np.float32), weights.copy(), 0
    for i in rows:
        for concept in range(len(own)):
            own[concept] = weights[concept] if attested[concept, i] else 0
        _weigh(steps, i * (i - 1) // 2, own, parts, sums[at : at + i])
        _weigh(attested, 0, own, parts, shared[at : at + i])
        at += i


@kernel
def _weigh(
    values: np.ndarray, start: int, weights: np.ndarray, parts: np.ndarray, sums: np.ndarray
) -> None:
    """`sums = weights @ values[:, start:]`, to the last bit as `np.einsum` adds on x86.

    Rounding decides between equally good trees, so the order must not depend on the machine.
    """
    whole = len(weights) // 16 * 16
    for first in range(4):
        part = parts[first, : len(sums)]
        part[:] = 0
        for turn in range(first, len(weights), 4):
            concept = turn ^ 12 if turn < whole else turn
            weight, row = weights[concept], values[concept, start:]
            for j in range(len(part) if weight else 0):
                part[j] += weight * np.float32(row[j])
    for j in range(len(sums)):
        sums[j] = (parts[0, j] + parts[1, j]) + (parts[2, j] + parts[3, j])


@kernel
def _in_steps(evidence: np.ndarray, step: float) -> np.ndarray:
    """Rows by concepts by columns."""
    rows, columns, concepts = evidence.shape
    steps, row = np.empty((rows, concepts, columns), np.uint8), np.empty(evidence[0].size, np.uint8)
    for a in range(rows):
        values = evidence[a].reshape(len(row))
        for k in range(len(row)):
            row[k] = np.int32(np.rint(values[k] / step))
        for concept in range(concepts):
            for b in range(columns):
                steps[a, concept, b] = row[np.uint64(b * concepts + concept)]
    return steps


@kernel
def _rank_tile(
    table: np.ndarray,
    rows: Side,
    columns: Side,
    ahead: int,
    cells: np.ndarray,
    heads: np.ndarray,
    histogram: np.ndarray,
    above: np.ndarray,
    log_factorials: np.ndarray,
    evidence: np.ndarray,
) -> None:
    """The histogram has the score 0 in its middle."""
    flat, extremes = cells.reshape(cells.size), np.empty((2, cells.size), cells.dtype)
    higher = np.empty(len(histogram) // LANES, np.int64)
    cell_of = np.empty(cells.shape[1], np.int64)
    same = np.empty((2, cells.shape[1] + 1), np.uint32)
    zero, places = len(histogram) // 2, columns.places
    starts, concepts = rows.language_starts, rows.concepts
    share = len(places) // (evidence.shape[1] * len(evidence)) + 2
    for b in range(min(evidence.shape[1], len(evidence) - 1 + ahead)):
        first, stop = columns.language_starts[b], columns.language_starts[b + 1]
        height, entry = stop - first, columns.cell_starts[stop]
        gather(table, rows, columns, first, stop, cells, heads)
        _find_extremes(cells, height, extremes)
        cell_of[:] = -1
        for cell in range(first, stop):
            cell_of[columns.concepts[cell]] = cell - first
        for a in range(max(0, b + 1 - ahead), len(evidence)):
            prefetch_entries(table, places, entry + a * share, entry + (a + 1) * share)
            low, high, shared = zero, -zero, 0
            for cell in range(np.uint64(starts[a]), np.uint64(starts[a + 1])):
                head, i = heads[cell], cell_of[np.uint64(concepts[cell])]
                low, high = min(low, extremes[0, head]), max(high, extremes[1, head])
                same[0, np.uint64(shared)] = zero + flat[np.uint64(head + max(i, 0) * LANES)]
                same[1, np.uint64(shared)] = concepts[cell]
                shared += i >= 0
            _count(flat, height, heads, starts[a], starts[a + 1], histogram)
            chances = height * (starts[a + 1] - starts[a]) - shared
            _rank(
                same,
                shared,
                chances,
                histogram,
                zero + high,
                higher,
                above,
                log_factorials,
                evidence,
                a,
                b,
            )
            for block in range((zero + low) // LANES, (zero + high) // LANES + 1):
                store(histogram, (block * LANES,), fill(above[0]))


@kernel
def _find_extremes(cells: np.ndarray, height: int, extremes: np.ndarray) -> None:
    """The lowest and the highest score of each lane, in the place of its head."""
    for group in range(len(cells)):
        low = high = load(cells, (group, 0))
        for i in range(1, height):
            scores = load(cells, (group, i))
            low, high = minimum(low, scores), maximum(high, scores)
        store(extremes, (0, group * cells.shape[1] * LANES), low)
        store(extremes, (1, group * cells.shape[1] * LANES), high)


@kernel
def _count(
    flat: np.ndarray, height: int, heads: np.ndarray, first: int, stop: int, histogram: np.ndarray
) -> None:
    # Unsigned indices spare numba's check for negative ones.
    zero = len(histogram) // 2
    for cell in range(np.uint64(first), np.uint64(stop)):
        head = heads[cell]
        for i in range(height):
            histogram[np.uint64(zero + flat[np.uint64(head + i * LANES)])] += 1


@kernel
def _rank(
    same: np.ndarray,
    shared: int,
    chances: int,
    histogram: np.ndarray,
    high: int,
    higher: np.ndarray,
    above: np.ndarray,
    log_factorials: np.ndarray,
    evidence: np.ndarray,
    a: int,
    b: int,
) -> None:
    """`same` has the bins and the numbers of the shared concepts."""
    lowest, count = high, 0
    for k in range(shared):
        histogram[same[0, k]] -= 1
        lowest = min(lowest, same[0, k])
    for block in range(high // LANES, lowest // LANES - 1, -1):
        higher[np.uint64(block)] = count
        count += total(load(histogram, (block * LANES,)))
    most = log_factorials[chances + 1] - log_factorials[chances]
    for k in range(shared):
        score = same[0, k]
        block, lane = score // LANES, score % LANES
        rest = minimum(load(histogram, (block * LANES,)), load(above, (LANES - 1 - lane,)))
        better = np.uint64(higher[np.uint64(block)] + total(rest))
        tied = np.int64(histogram[score]) + 1
        log_rank = (log_factorials[better + np.uint64(tied)] - log_factorials[better]) / tied
        evidence[a, b, same[1, k]] = most - log_rank
