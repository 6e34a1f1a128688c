"""From the evidence of relatedness to distances that add up along a tree.

The share of words that two languages have kept is a product over the branches between them, so
its logarithm is a sum.

>>> distances, variances = additive(np.array([[1, 0.4], [0.4, 1]]))
>>> distances.round(3).tolist()
[[0.0, 0.693], [0.693, 0.0]]
"""

import numpy as np

# Added before the logarithm, which would otherwise magnify the noise around chance level.
FLOOR = 0.2
# Shared bigrams tell of sound systems: little beside the words, but with other noise.
BIGRAM_WEIGHT = 0.15


def bigram_term(distances: np.ndarray) -> np.ndarray:
    """What bigram distances add to the similarities, without each list's own mean distance."""
    means = distances.mean(axis=1)
    return BIGRAM_WEIGHT * (means[:, None] + (means - means.mean()) - distances)


def additive(similarities: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Distances and their variances, of similarities that are 0 by chance and 1 at most.

    Similarities are about equally noisy, so a variance is the square of the logarithm's slope.
    """
    ratios = (1 + FLOOR) / (similarities.clip(-FLOOR / 2, 1) + FLOOR)
    np.fill_diagonal(ratios, 1)
    return np.log(ratios), np.square(ratios, out=ratios)
