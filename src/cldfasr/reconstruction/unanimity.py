"""Classes that all of an ancestor's descendants have."""

import numpy as np

from cldfasr.characters.blocks import Block
from cldfasr.characters.matrix import Characters
from cldfasr.trees.forest import Forest

LEAST_WITNESSES = 4


def unanimous(forest: Forest, characters: Characters, block: Block) -> np.ndarray:
    """Ancestors by classes: whether it is in every descendant with a word, and those are enough."""
    inner = forest.summary.inner
    witnesses = forest.counts_below(characters.known[block.characters].T)[inner]
    needed = np.repeat(np.maximum(witnesses, LEAST_WITNESSES), block.sizes, axis=1)
    return forest.counts_below(block.has(characters))[inner] >= needed
