"""Where the root is only estimated, its words are an average over the ancestors that it may be."""

import numpy as np

from cldfasr.trees.forest import Forest
from cldfasr.trees.tree import Tree

_REACH = 0.15  # of the tree's height


def root_weights(forest: Forest) -> list[np.ndarray]:
    """For the nodes of each tree: how far each stands for the root. Empty if the root is given."""
    # The trees of a sample already differ in their roots, and that doubt must not count twice.
    power = 2 if forest.is_sample else 1
    return [
        _blurred(tree, _at_nodes(tree, chances**power / (chances**power).sum()))
        for tree, chances in zip(forest.sample, forest.sample_root_chances, strict=False)
    ]


def _at_nodes(tree: Tree, chances: np.ndarray) -> np.ndarray:
    """A branch gives half of its chance to each end, or all to the one that is an ancestor."""
    own = np.append(np.where(tree.is_tip, 0, chances / 2)[:-1], chances[-1])
    return own + np.bincount(tree.parent[:-1], (chances - own)[:-1], len(tree))


def _blurred(tree: Tree, weights: np.ndarray) -> np.ndarray:
    """Each ancestor shares its weight with those nearby: the order of splits that follow each
    other closely is seldom right, and the first of them would count for half the family."""
    reach = _REACH * tree.depths()[tree.tips].mean()
    passed = np.exp(-tree.length / reach) if tree.has_lengths else np.zeros(len(tree))
    is_ancestor = ~tree.is_tip * 1.0
    shares = weights / np.where(tree.is_tip, 1, _gathered(tree, is_ancestor, passed))
    return _gathered(tree, shares, passed) * is_ancestor


def _gathered(tree: Tree, values: np.ndarray, passed: np.ndarray) -> np.ndarray:
    """At each node, the sum of all values, each as far as the branches between have `passed` it."""
    sums = values.tolist()
    branches = list(enumerate(zip(tree.parent[:-1].tolist(), passed.tolist(), strict=False)))
    for node, (parent, share) in branches:
        sums[parent] += share * sums[node]
    for node, (parent, share) in reversed(branches):
        sums[node] += share * (sums[parent] - share * sums[node])
    return np.array(sums)
