"""Classes that all of an ancestor's descendants have."""

import numpy as np

from cldfasr._util.jit import kernel
from cldfasr.characters.matrix import Cells
from cldfasr.trees.tree import Tree

LEAST_WITNESSES = 4


def unanimous(tree: Tree, tip_of_language: np.ndarray, cells: Cells) -> np.ndarray:
    """Ancestors by classes: whether it is in every descendant with a word, and those are enough."""
    return _unanimous(tree.parent, tip_of_language, *cells)[tree.inner]


@kernel
def _unanimous(
    parent: np.ndarray, tips: np.ndarray, start: np.ndarray, classes: np.ndarray, class_count: int
) -> np.ndarray:
    shared, witnesses = np.zeros((len(parent), class_count), np.bool_), np.zeros_like(parent)
    for language, tip in enumerate(tips):
        for cell in range(start[language], start[language + 1]):
            shared[tip, classes[cell]], witnesses[tip] = True, 1
    for v, above in enumerate(parent):
        own, joined = shared[v], shared[above]
        if witnesses[v] and above >= 0:
            is_first = witnesses[above] == 0
            for k in range(class_count):
                joined[k] = own[k] & (joined[k] | is_first)
            witnesses[above] += witnesses[v]
        if witnesses[v] < LEAST_WITNESSES:
            own[:] = False
    return shared
