"""Trees from cognate judgments alone."""

from dataclasses import dataclass

import numpy as np

from cldfasr.characters.matrix import Characters
from cldfasr.distances.cognate import cognate_counts
from cldfasr.phylogeny.grouping import joined_in_groups
from cldfasr.trees.expert import Paths
from cldfasr.trees.tree import Tree


@dataclass(frozen=True, eq=False)
class CognateJoining:
    """Minimum variance reduction on `-ln(share of cognates)`, which grows in step with time.

    Each pair counts by the inverse of its sampling variance, so short lists disturb little.
    """

    characters: Characters
    paths: Paths | None = None

    def tree(self, workers: int | None) -> Tree:
        return self.reweighted(np.ones(len(self.characters.coded_characters)))

    def drawn_weights(self, random: np.random.Generator, count: int) -> np.ndarray:
        return random.exponential(size=(count, len(self.characters.coded_characters)))

    def reweighted(self, weights: np.ndarray) -> Tree:
        # In the order of their IDs, so that ties do not depend on the order of the rows.
        order = np.argsort(self.characters.languages)
        labels = [self.characters.languages[at] for at in order]
        counts = cognate_counts(self.characters.in_fixed_order, weights)
        # Rounded, as the last digits of a product of matrices depend on the order of its rows.
        shared, compared = (count[np.ix_(order, order)].round(6) for count in counts)
        share = (shared + 0.5) / (compared + 0.5)
        distances = -np.log(share)
        variances = (1 - share + 1 / (compared + 1)) / (share * (compared + 0.1))
        bridge(distances, compared > 0)
        return joined_in_groups(distances, labels, "mvr", variances, self.paths)


def bridge(distances: np.ndarray, is_known: np.ndarray) -> None:
    """Lists without a common concept get the least distance that a clock allows by a third."""
    longest = distances[is_known].max()
    known = np.where(is_known, distances, np.inf)
    for one in np.flatnonzero(~is_known.all(axis=1)):
        others = np.flatnonzero(~is_known[one])
        distances[one, others] = np.minimum(
            np.maximum(known[one], known[others]).min(axis=1), longest
        )
    np.fill_diagonal(distances, 0)
