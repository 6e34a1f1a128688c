"""A concept has about one word: from evidence for each class to probabilities for all of them.

The binary model takes classes as independent, so it hands ancestors too many words, and is too
sure of them: it knows nothing of borrowing, errors in coding, or a wrong tree. Here each class has
a weight e, from a power of its odds and from the signs of its age, and a set of n classes has the
weight `synonymy ** (n - 1) * prod(e)`. The empty set, a word that no daughter keeps, has weight 1.
"""

from typing import NamedTuple

import numpy as np

from cldfasr.reconstruction.states import best_classes


def odds(probabilities: np.ndarray) -> np.ndarray:
    """Bounded where rounding errors would begin to rank the classes."""
    bounded = probabilities.clip(1e-10, 1 - 1e-10)
    return bounded / (1 - bounded)


class Signs(NamedTuple):
    """For one concept, as ancestors by classes."""

    present: np.ndarray  # the posterior of the binary model
    diversity: np.ndarray
    lateness: np.ndarray
    antiquity: np.ndarray  # of the ancestor: 1 for the root, 0 for the present


class Weights(NamedTuple):
    """The only constants that are learned from gold standards."""

    evidence: float = 0.35
    synonymy: float = 0.15
    diversity: float = 1.63
    lateness: float = 1.88

    def probabilities(self, signs: Signs) -> np.ndarray:
        age = self.diversity * signs.diversity - self.lateness * signs.lateness
        weight = self.synonymy * np.exp(self.evidence * np.log(odds(signs.present)) + age)
        weight *= signs.present > 0
        absent = 1 / (1 + weight)
        none = np.prod(absent, axis=1, keepdims=True)
        chances = weight * absent / (1 - (1 - self.synonymy) * none)
        # What the binary model overlooks builds up with time. Near the tips it can be trusted.
        return signs.antiquity * chances + (1 - signs.antiquity) * signs.present


def with_companions(chances: np.ndarray, present: np.ndarray, together: np.ndarray) -> np.ndarray:
    """The morphemes of one word do not compete. `together[j, k]`: the share of j's words with k."""
    return chances + (1 - chances) * np.minimum(chances @ together, 1) * present


def likely_classes(probabilities: np.ndarray) -> np.ndarray:
    """The best class, and any other that is more likely there than not. None that is ruled out."""
    return (best_classes(probabilities) & (probabilities > 0)) | (probabilities > 0.5)
