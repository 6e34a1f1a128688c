"""An unrooted tree from cognate judgments alone."""

import numpy as np

from cldfasr.distances.cognate import cognate_counts
from cldfasr.lexicon.characters import Characters
from cldfasr.phylogeny.joining import join
from cldfasr.trees.tree import Tree


def tree_from_cognates(characters: Characters, concept_weights: np.ndarray | None = None) -> Tree:
    """Minimum variance reduction on `-ln(share of cognates)`, which grows in step with time.

    Each pair counts by the inverse of its sampling variance, so short lists disturb little.
    """
    shared, compared = cognate_counts(characters, concept_weights)
    share = (shared + 0.5) / (compared + 0.5)
    distances = -np.log(share)
    variances = (1 - share + 1 / (compared + 1)) / (share * (compared + 0.1))
    _bridge(distances, compared > 0)
    # In the order of their IDs, so that ties do not depend on the order of the rows.
    order = np.argsort(characters.languages)
    square, labels = np.ix_(order, order), [characters.languages[i] for i in order]
    return join(distances[square], labels, "mvr", variances[square])


def _bridge(distances: np.ndarray, is_known: np.ndarray) -> None:
    """Lists without a common concept get the least distance that a clock allows by a third."""
    longest = distances[is_known].max()
    known = np.where(is_known, distances, np.inf)
    for one in np.flatnonzero(~is_known.all(axis=1)):
        others = np.flatnonzero(~is_known[one])
        distances[one, others] = np.minimum(
            np.maximum(known[one], known[others]).min(axis=1), longest
        )
    np.fill_diagonal(distances, 0)
