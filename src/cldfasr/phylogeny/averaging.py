"""The average of trees that were made with different weights for the concepts.

Joining is greedy: one chance likeness can misplace a whole family. Such accidents differ from tree
to tree, so the mean of their path lengths keeps what they agree on (an average consensus).

>>> from cldfasr.trees.newick import parse_newick
>>> path_lengths(parse_newick("((b:1,c:2):1,a:4);"), "abc").tolist()
[[0.0, 6.0, 7.0], [6.0, 0.0, 3.0], [7.0, 3.0, 0.0]]
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import gammaincinv

from cldfasr.phylogeny.joining import join
from cldfasr.trees.tree import Tree

TREES = 16
# Weights vary by a third. A bootstrap's vary by 1, which drowns distant relationships.
SHAPE = 8


def varied_weights(concepts: Sequence[str], seed: int = 0) -> np.ndarray:
    """Trees by concepts. Each concept gets the same gamma quantiles, in an order of its own."""
    quantiles = gammaincinv(SHAPE, (np.arange(TREES) + 0.5) / TREES)
    rows = np.tile(quantiles / quantiles.mean(), (len(concepts), 1))
    by_id = np.argsort(np.argsort(concepts))  # the order in the file must not matter
    return np.random.default_rng(seed).permuted(rows, axis=1)[by_id].T


def average_tree(trees: Sequence[Tree], labels: Sequence[str]) -> Tree:
    """The unrooted tree that MVR makes of the mean path lengths."""
    total = path_lengths(trees[0], labels)
    for tree in trees[1:]:
        total += path_lengths(tree, labels)
    return join(np.divide(total, len(trees), out=total), labels, "mvr")


def path_lengths(tree: Tree, labels: Sequence[str]) -> np.ndarray:
    """Between all tips, in the order of `labels`."""
    depths, stops = tree.depths().astype("f4"), np.cumsum(tree.is_tip)
    starts, tip_depths = (stops[tree.first] - 1).tolist(), depths[tree.tips]
    lengths = np.zeros((len(labels), len(labels)), dtype="f4")
    for node, parent in enumerate(tree.parent[:-1].tolist()):
        own, earlier = slice(starts[node], stops[node]), slice(starts[parent], starts[node])
        if earlier.start < earlier.stop:
            block = tip_depths[own, None] + (tip_depths[earlier] - 2 * depths[parent])
            lengths[own, earlier], lengths[earlier, own] = block, block.T
    place = {label: at for at, label in enumerate(tree.tip_labels)}
    order = [place[label] for label in labels]
    return lengths[np.ix_(order, order)]
