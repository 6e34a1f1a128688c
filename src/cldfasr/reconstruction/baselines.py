"""The baselines, which only count an ancestor's descendants."""

from collections.abc import Sequence

import numpy as np

from cldfasr.characters.matrix import Cells, Characters
from cldfasr.reconstruction.states import Scorer
from cldfasr.trees.forest import Forest


def frequency_scorer(characters: Characters, forest: Forest) -> Scorer:
    """The class or classes found in most descendants."""

    def scores(concept: int) -> np.ndarray:
        counts = descendants_with(characters.cells[concept], forest)[forest.summary.inner]
        return np.where(counts > 0, counts, -np.inf)

    return Scorer(scores, "descendants with the class")


def subfamily_scorer(
    characters: Characters, forest: Forest, subfamily_of: Sequence[str] = ()
) -> Scorer:
    """Every class found in at least two sub-families.

    `subfamily_of` names each language's. For an ancestor that does not span two named
    sub-families, they are its daughters in the summary tree.
    """
    tree, names = forest.summary, np.array(subfamily_of, dtype=str)
    groups = [names == name for name in sorted(set(subfamily_of) - {""})]
    spanned = np.zeros(len(tree), dtype=int)
    for group in groups:
        spanned += (
            tree.subtree_sums(np.isin(np.arange(len(tree)), forest.tip_of_language[group])) > 0
        )

    def scores(concept: int) -> np.ndarray:
        cells = characters.cells[concept]
        counts = np.zeros((len(tree), cells.class_count))
        np.add.at(counts, tree.parent[:-1], descendants_with(cells, forest)[:-1] > 0)
        if groups:
            named = np.sum([descendants_with(cells, forest, group) > 0 for group in groups], axis=0)
            counts[spanned > 1] = named[spanned > 1]
        return np.where(counts > 0, counts, -np.inf)[tree.inner]

    return Scorer(scores, "sub-families with the class", select=lambda counts: counts >= 2)


def descendants_with(cells: Cells, forest: Forest, among: np.ndarray | bool = True) -> np.ndarray:
    """Nodes of the summary tree by classes: how many languages below have the class."""
    sizes = np.diff(cells.start)
    has = np.zeros((len(forest.summary), cells.class_count), dtype=np.int32)
    counted = np.repeat(np.broadcast_to(among, sizes.shape), sizes)
    has[np.repeat(forest.tip_of_language, sizes), cells.classes] = counted
    return forest.summary.subtree_sums(has)
