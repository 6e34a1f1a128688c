"""A quantity that drifts along a tree, seen from every place where the root could lie.

This is Felsenstein's (1985) pass from the tips, and a second pass back to them. Both are O(n).

>>> from cldfasr.trees.newick import parse_newick
>>> tree = parse_newick("(a:1,b:1,c:1);")
>>> below, above = sides(tree, tree.length, np.array([1.0, 2, 4, 0]), np.zeros(4))
>>> below.mean.tolist(), above.mean.tolist()
([1.0, 2.0, 4.0], [3.0, 2.5, 1.5])
"""

from typing import Any, NamedTuple

import numpy as np

from cldfasr.trees.tree import Tree

_UNKNOWN = 1e6  # the variance of a value that is missing


class Side(NamedTuple):
    """For each branch: what the tips on one side say of the value at that end of it."""

    mean: np.ndarray
    variance: np.ndarray
    misfit: np.ndarray  # the sum of the squared, standardized contrasts among those tips


def from_tips(tree: Tree, noise: np.ndarray, values: np.ndarray, growth: np.ndarray) -> Side:
    """Below each node. All arrays are by node, and tips' `values` may be NaN.

    A branch adds its `noise` to the variance, and its `growth` to a value that goes rootwards.
    """
    doubts = np.where(np.isnan(values), _UNKNOWN, 0)
    below = np.column_stack([np.nan_to_num(values), doubts, np.zeros(len(tree))]).tolist()
    branches = list(zip(noise.tolist(), growth.tolist(), strict=True))
    for node, children in enumerate(tree.children):
        if children:
            below[node] = _pooled([_sent(below[child], *branches[child]) for child in children])
    return Side(*np.array(below).T)


def sides(
    tree: Tree, noise: np.ndarray, values: np.ndarray, growth: np.ndarray
) -> tuple[Side, Side]:
    """Below each branch and above it."""
    below = np.array(from_tips(tree, noise, values, growth))[:, :-1]
    rising = np.column_stack(_sent(below, noise[:-1], growth[:-1])).tolist()
    branches, above = list(zip(noise.tolist(), growth.tolist(), strict=True)), rising.copy()
    for node in tree.inner[::-1].tolist():
        arriving = [rising[child] for child in tree.children[node]]
        arriving += [_sent(above[node], *branches[node])] if node < tree.root else []
        whole = [sum(terms) for terms in zip(*arriving, strict=True)]
        for child, own in zip(tree.children[node], arriving, strict=False):
            above[child] = _pooled([whole, [-term for term in own]])
    return Side(*below), Side(*np.array(above).T)


def _sent(side: Any, noise: Any, growth: Any) -> list:
    """Across a branch, as sums that add up at a node: of weights, of values and of squares."""
    weight, value = 1 / (side[1] + noise), side[0] + growth
    return [weight, weight * value, weight * value**2 + side[2]]


def _pooled(sent: list[list[float]]) -> list[float]:
    weight, total, squares = map(sum, zip(*sent, strict=True))
    return [total / weight, 1 / weight, squares - total**2 / weight]


def at_places(
    tree: Tree,
    noise: np.ndarray,
    values: np.ndarray,
    shares: np.ndarray,
    growth: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Shares by branches: the value at a root that far up the branch, and the whole misfit."""
    below, above = sides(tree, noise, values, growth)
    up, step = shares[:, None], growth[:-1]
    gap = (above.mean + (1 - up) * step) - (lower := below.mean + up * step)
    variance = below.variance + noise[:-1] + above.variance
    value = lower + gap * (below.variance + up * noise[:-1]) / variance
    return value, below.misfit + above.misfit + gap**2 / variance
