"""A concept has about one word: from evidence for each class to probabilities for all of them.

The binary model takes classes as independent, so it hands ancestors too many words, and is too
sure of them: it knows nothing of borrowing, errors in coding, or a wrong tree. Here each class has
the weight `e = odds ** evidence`, and a set of n classes the weight `synonymy ** (n - 1) * prod(e)`.
The empty set, a word that no daughter keeps, has the weight 1.
"""

from typing import NamedTuple

import numpy as np

from cldfasr.reconstruction.states import best_classes

_LEAST, _MOST = 1e-12, 1 - 1e-12


class Competition(NamedTuple):
    """The two constants that are learned from gold standards, by benchmarks/constants.py."""

    evidence: float = 0.43
    synonymy: float = 0.07

    def probabilities(self, present: np.ndarray) -> np.ndarray:
        """`present` has the binary model's posteriors, as ancestors by classes of one concept."""
        present = present.clip(_LEAST, _MOST)
        weight = self.synonymy * (present / (1 - present)) ** self.evidence
        none = np.prod(1 / (1 + weight), axis=1, keepdims=True)
        return weight / (1 + weight) / (1 - (1 - self.synonymy) * none)


def with_companions(chances: np.ndarray, present: np.ndarray, together: np.ndarray) -> np.ndarray:
    """The morphemes of one word do not compete. `together[j, k]`: the share of j's words with k."""
    return chances + (1 - chances) * np.minimum(chances @ together, 1) * present


def likely_classes(probabilities: np.ndarray) -> np.ndarray:
    """The best class, and any other that is more likely there than not."""
    return best_classes(probabilities) | (probabilities > 0.5)
