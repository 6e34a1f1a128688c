"""The default tree: the average of trees on logarithmic distances, under varied concept weights."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import compress

import numpy as np

from cldfasr._util.jit import kernel
from cldfasr._util.limits import free_memory, require_memory
from cldfasr._util.parallel import run_tasks, worker_count
from cldfasr.distances.additive import BigramTerm, additive, with_bigrams
from cldfasr.distances.bigram import bigram
from cldfasr.distances.derc import ConceptEvidence
from cldfasr.distances.pairs import Pairs, chunks, triangle_place
from cldfasr.phylogeny.averaging import average_tree, varied_weights
from cldfasr.phylogeny.joining import join_in_place
from cldfasr.trees.tree import Tree

_BYTES_A_CELL = 32  # of the matrix, while one tree is made
_ROWS_A_STEP = 8  # whose pairs stay in the cache


@dataclass(frozen=True, eq=False)
class AveragedJoining:
    evidence: ConceptEvidence
    order: np.ndarray  # the lists to join
    labels: list[str]  # of those
    concepts: list[str]

    def tree(self, workers: int | None) -> Tree:
        return average_tree(self.varied_trees(workers), self.labels, workers)

    def reweighted(self, weights: np.ndarray) -> Tree:
        """A single tree, without averaging."""
        return self._joined(weights, self._bigrams(weights, 1))

    def among(self, ids: Collection[str]) -> "AveragedJoining":
        is_kept = np.isin(self.labels, list(ids))
        rows, labels = self.order[is_kept], list(compress(self.labels, is_kept))
        evidence = evidence_among(self.evidence, np.sort(rows))
        return AveragedJoining(evidence, np.argsort(np.argsort(rows)), labels, self.concepts)

    def varied_trees(self, workers: int | None, seed: int = 0) -> list[Tree]:
        bigrams = self._bigrams(None, workers)
        weights = list(varied_weights(self.concepts, seed, len(self.order)))
        workers = trees_at_once(len(self.evidence.pairs.rows), workers)
        return list(run_tasks(lambda row: self._joined(row, bigrams), weights, workers, "Trees"))

    def _joined(self, weights: np.ndarray, bigrams: BigramTerm) -> Tree:
        count, place = len(self.order), np.full(len(self.evidence.pairs.rows), -1)
        place[self.order] = np.arange(count)
        pairs, sums = np.empty((count * (count - 1) // 2, 2), "f4"), np.zeros(count)
        for part in chunks(count, _ROWS_A_STEP):
            rows = self.order[part]
            # No weight is quite 0, so that a pair left without a shared concept falls back on all.
            similarities = self.evidence.similarities(rows, weights + 1e-6)
            _put(*additive(with_bigrams(similarities, rows, bigrams)), rows, place, pairs, sums)
        return join_in_place(pairs, sums, self.labels)

    def _bigrams(self, weights: np.ndarray | None, workers: int | None) -> BigramTerm:
        return BigramTerm.of(bigram(self.evidence.pairs, weights, workers), self.order)


def evidence_among(evidence: ConceptEvidence, rows: np.ndarray) -> ConceptEvidence:
    """Of these lists alone, given in rising order."""
    lists, (later, earlier) = evidence.pairs.rows.take(rows), np.tril_indices(len(rows), -1)
    places = rows[later] * (rows[later] - 1) // 2 + rows[earlier]
    return ConceptEvidence(Pairs(lists, lists), evidence.steps.T.take(places, axis=1).T)


@kernel
def _put(
    distances: np.ndarray,
    variances: np.ndarray,
    rows: np.ndarray,
    place: np.ndarray,
    pairs: np.ndarray,
    sums: np.ndarray,
) -> None:
    """From the order of the evidence to that of the joining, in which a list has its `place`."""
    at = 0
    for i in rows:
        own, total = place[i], 0.0
        for j in range(i):
            other = place[j]
            if other >= 0:
                cell, k, side = (
                    triangle_place(own, other),
                    np.uint64(at + j),
                    np.uint64(other > own),
                )
                pairs[cell, 0], pairs[cell, 1] = distances[side, k], variances[side, k]
                total += distances[0, k]
                sums[other] += distances[1, k]
        sums[own] += total
        at += i


def trees_at_once(languages: int, workers: int | None) -> int:
    """As many as half the free memory holds. Small trees would only wait for the GIL."""
    if languages < 64:
        return 1
    size = _BYTES_A_CELL * languages**2
    require_memory(size, f"Trees of {languages:,} languages")
    return min(worker_count(workers), max(free_memory() // (2 * size), 1))
