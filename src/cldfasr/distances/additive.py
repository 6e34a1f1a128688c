"""From the evidence of relatedness to distances that add up along a tree.

The share of words that two languages have kept is a product over the branches between them, so
its logarithm is a sum.

>>> distances, variances = additive(np.array([1, 0.4]))
>>> distances.round(3).tolist()
[0.0, 0.693]
"""

from typing import NamedTuple

import numpy as np

from cldfasr._util.jit import kernel
from cldfasr.distances.pairs import chunks, lower_triangle

# Added before the logarithm, which would otherwise magnify the noise around chance level.
FLOOR = 0.2
# Shared bigrams tell of sound systems: little beside the words, but with other noise.
BIGRAM_WEIGHT = 0.15


class BigramTerm(NamedTuple):
    """What bigram distances add to the similarities, without each list's own mean distance."""

    distances: np.ndarray  # the lower triangle
    means: np.ndarray
    deviations: np.ndarray  # of the means from theirs

    @staticmethod
    def of(distances: np.ndarray, lists: np.ndarray) -> "BigramTerm":
        """The means are over these lists alone."""
        means = np.empty_like(distances[0])
        for rows in chunks(len(distances), 16):
            means[rows] = distances[rows].take(lists, axis=1).mean(axis=1)
        return BigramTerm(lower_triangle(distances), means, means - means[lists].mean())


@kernel
def with_bigrams(similarities: np.ndarray, rows: np.ndarray, term: BigramTerm) -> np.ndarray:
    """Of each of `rows` with the lists before it; and of those with it, which rounds otherwise."""
    both, at = np.empty((2, len(similarities)), np.float32), 0
    weight, means, deviations = np.float32(BIGRAM_WEIGHT), term.means, term.deviations
    for i in rows:
        distances, words = term.distances[i * (i - 1) // 2 :], similarities[at:]
        forth, back, mean, deviation = both[0, at:], both[1, at:], means[i], deviations[i]
        for j in range(i):
            forth[j] = words[j] + weight * (mean + deviations[j] - distances[j])
            back[j] = words[j] + weight * (means[j] + deviation - distances[j])
        at += i
    return both


def additive(similarities: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Distances and their variances, of similarities that are 0 by chance and 1 at most.

    Similarities are about equally noisy, so a variance is the square of the logarithm's slope.
    """
    ratios = similarities.clip(-FLOOR / 2, 1)
    np.divide(1 + FLOOR, np.add(ratios, FLOOR, out=ratios), out=ratios)
    return np.log(ratios), np.square(ratios, out=ratios)
