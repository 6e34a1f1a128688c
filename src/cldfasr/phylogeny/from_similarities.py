"""The default tree: the average of trees on logarithmic distances, under varied concept weights."""

from dataclasses import dataclass

import numpy as np

from cldfasr._util.limits import free_memory, require_memory
from cldfasr._util.parallel import run_tasks, worker_count
from cldfasr.distances.additive import additive, bigram_term
from cldfasr.distances.bigram import bigram
from cldfasr.distances.derc import ConceptEvidence
from cldfasr.phylogeny.averaging import average_tree, varied_weights
from cldfasr.phylogeny.joining import join
from cldfasr.trees.tree import Tree

_BYTES_A_CELL = 32  # of the matrix, while one tree is made


@dataclass(frozen=True, eq=False)
class AveragedJoining:
    evidence: ConceptEvidence
    order: np.ndarray  # the lists to join
    labels: list[str]  # of those
    concepts: list[str]

    def tree(self, workers: int | None) -> Tree:
        return average_tree(self.varied_trees(workers), self.labels)

    def reweighted(self, weights: np.ndarray) -> Tree:
        """A single tree, without averaging."""
        return self._joined(weights, self._bigrams(weights, 1))

    def varied_trees(self, workers: int | None, seed: int = 0) -> list[Tree]:
        bigrams, weights = self._bigrams(None, workers), list(varied_weights(self.concepts, seed))
        workers = trees_at_once(len(self.evidence.pairs.rows), workers)
        return list(run_tasks(lambda row: self._joined(row, bigrams), weights, workers, "Trees"))

    def _joined(self, weights: np.ndarray, bigrams: np.ndarray) -> Tree:
        # No weight is quite 0, so that a pair left without a shared concept falls back on all.
        values = ordered(self.evidence.similarities(weights + 1e-6, 1), self.order)
        values, variances = additive(np.add(values, bigrams, out=values))
        return join(values, self.labels, "mvr", variances)

    def _bigrams(self, weights: np.ndarray | None, workers: int | None) -> np.ndarray:
        return bigram_term(ordered(bigram(self.evidence.pairs, weights, workers), self.order))


def ordered(values: np.ndarray, order: np.ndarray) -> np.ndarray:
    square = values[np.ix_(order, order)]
    np.fill_diagonal(square, 0)
    return square


def trees_at_once(languages: int, workers: int | None) -> int:
    """As many as half the free memory holds."""
    size = _BYTES_A_CELL * languages**2
    require_memory(size, f"Trees of {languages:,} languages")
    return min(worker_count(workers), max(free_memory() // (2 * size), 1))
