"""A concept has about one word: from evidence for each class to probabilities for all of them.

The binary model takes classes as independent, so it hands ancestors too many words, and is too
sure of them: it knows nothing of borrowing, errors in coding, or a wrong tree. Here each class has
a weight e, from a power of its odds and from the signs of its age, and a set of n classes has the
weight `synonymy ** (n - 1) * prod(e)`. The empty set, a word that no daughter keeps, has weight 1.
"""

from typing import NamedTuple

import numpy as np

from cldfasr.characters.blocks import Block
from cldfasr.reconstruction.derivations import Companions
from cldfasr.reconstruction.states import best_classes


def odds(probabilities: np.ndarray) -> np.ndarray:
    """Bounded where rounding errors would begin to rank the classes."""
    bounded = probabilities.clip(1e-10, 1 - 1e-10)
    return bounded / (1 - bounded)


class Signs(NamedTuple):
    """For a block of concepts, as ancestors by classes."""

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

    def probabilities(self, signs: Signs, block: Block) -> np.ndarray:
        age = self.diversity * signs.diversity - self.lateness * signs.lateness
        weight = self.synonymy * np.exp(self.evidence * np.log(odds(signs.present)) + age)
        weight *= signs.present > 0
        absent = 1 / (1 + weight)
        none = block.reduced(np.multiply, absent)
        chances = weight * absent / (1 - (1 - self.synonymy) * none)
        # What the binary model overlooks builds up with time. Near the tips it can be trusted.
        return signs.antiquity * chances + (1 - signs.antiquity) * signs.present


def with_companions(
    chances: np.ndarray, present: np.ndarray, companions: Companions, block: Block
) -> np.ndarray:
    """The morphemes of one word do not compete."""
    own = slice(*np.searchsorted(companions.of_class, block.class_start[[0, -1]]))
    classes, others = (x[own] - block.class_start[0] for x in companions[:2])
    if not len(classes):
        return chances
    classes, starts = np.unique(classes, return_index=True)
    support = np.add.reduceat(chances[:, others] * companions.share[own], starts, axis=1)
    chances[:, classes] += (1 - chances[:, classes]) * np.minimum(support, 1) * present[:, classes]
    return chances


def likely_classes(probabilities: np.ndarray, block: Block) -> np.ndarray:
    """The best class, and any other that is more likely there than not. None that is ruled out."""
    return (best_classes(probabilities, block) & (probabilities > 0)) | (probabilities > 0.5)
