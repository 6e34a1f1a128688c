"""What the ages of ancient languages say of a rooted tree's lengths.

>>> from cldfasr.trees.newick import parse_newick
>>> tree = parse_newick("((Old:1,a:4):2,(b:3,c:3):3);")
>>> missed_change(tree, {"Old": 3000}).round(6).tolist()[:2]
[3.0, 0.0]
"""

from collections.abc import Mapping

import numpy as np

from cldfasr.phylogeny.contrasts import Side, from_tips
from cldfasr.phylogeny.root_places import branch_noise, by_node
from cldfasr.trees.tree import Tree


def missed_change(tree: Tree, ages: Mapping[str, float]) -> np.ndarray:
    """By node: how much an ancient language would have changed by now, at the rate with which
    the tree is most like a clock."""
    years = by_node(tree, ages, 0)
    if not (tree.has_lengths and np.ptp(years[tree.tips])):
        return np.zeros(len(tree))
    step = years / years.max() * tree.depths().max()
    # The misfit is quadratic in the rate, so three values give its minimum.
    back, still, forth = (_clock(tree, rate * step).misfit[-1] for rate in (-1, 0, 1))
    return step * np.clip((back - forth) / (2 * (back + forth - 2 * still)), 0, 1)


def with_dated_tips(tree: Tree, ages: Mapping[str, float]) -> Tree:
    """Each ancient language's branch is the mean of what its words say and what its age says."""
    missed = missed_change(tree, ages)
    if not missed.any():
        return tree
    by_age = (_clock(tree, missed).mean[tree.parent] - missed).clip(0)
    return tree.with_lengths(np.where(missed > 0, (tree.length + by_age) / 2, tree.length))


def _clock(tree: Tree, missed: np.ndarray) -> Side:
    """Each node's height above the present, by its descendants; and how ill they agree."""
    return from_tips(tree, branch_noise(tree.length / tree.depths().max()), missed, tree.length)
