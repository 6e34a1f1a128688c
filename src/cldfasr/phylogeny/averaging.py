"""The average of trees that were made with different weights for the concepts.

Joining is greedy: one chance likeness can misplace a whole family. Such accidents differ from tree
to tree, so the mean of their path lengths keeps what they agree on (an average consensus).

>>> from cldfasr.trees.newick import parse_newick
>>> path_lengths([parse_newick("((b:1,c:2):1,a:4);")], "abc").tolist()
[[0.0, 6.0, 7.0], [6.0, 0.0, 3.0], [7.0, 3.0, 0.0]]
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import gammaincinv

from cldfasr._util.jit import kernel
from cldfasr._util.parallel import run_tasks
from cldfasr.distances.pairs import chunks
from cldfasr.phylogeny.joining import join
from cldfasr.trees.tree import Tree

TREES = 16
# Of more lists, half as many trees are made: the largest families are then inferred again anyway.
MANY_LISTS = 3000
# Weights vary by a third. A bootstrap's vary by 1, which drowns distant relationships.
SHAPE = 8


def varied_weights(concepts: Sequence[str], seed: int = 0, lists: int = 0) -> np.ndarray:
    """Trees by concepts. Each concept gets the same gamma quantiles, in an order of its own."""
    count = TREES // 2 if lists > MANY_LISTS else TREES
    quantiles = gammaincinv(SHAPE, (np.arange(count) + 0.5) / count)
    rows = np.tile(quantiles / quantiles.mean(), (len(concepts), 1))
    by_id = np.argsort(np.argsort(concepts))  # the order in the file must not matter
    return np.random.default_rng(seed).permuted(rows, axis=1)[by_id].T


def average_tree(trees: Sequence[Tree], labels: Sequence[str], workers: int | None = None) -> Tree:
    """The unrooted tree that MVR makes of the mean path lengths."""
    return join(path_lengths(trees, labels, workers), labels, "mvr")


def path_lengths(
    trees: Sequence[Tree], labels: Sequence[str], workers: int | None = None
) -> np.ndarray:
    """Between all tips, in the order of `labels`: the mean of the trees."""
    shapes, lengths = [], np.zeros((len(labels), len(labels)), dtype="f4")
    for tree in trees:
        place = {label: at for at, label in enumerate(tree.tip_labels)}
        order, stops = np.array([place[label] for label in labels], "u4"), np.cumsum(tree.is_tip)
        depths = tree.depths().astype("f4")
        spans = stops[tree.first] - 1, stops
        shapes.append((tree.parent, *spans, depths, depths[tree.tips], order, tree.tips[order]))

    def fill(rows: slice) -> None:
        for *shape, tips in shapes:
            _add_paths(*shape, tips[rows], lengths[rows])
        lengths[rows] /= len(trees)

    list(run_tasks(fill, chunks(len(labels), 16), workers))
    return lengths


@kernel
def _add_paths(
    parent: np.ndarray,
    starts: np.ndarray,
    stops: np.ndarray,
    depths: np.ndarray,
    tip_depths: np.ndarray,
    order: np.ndarray,
    tips: np.ndarray,
    lengths: np.ndarray,
) -> None:
    """A row for each of `tips`. A node has the tips from its start to its stop below it."""
    row = np.empty_like(tip_depths)
    for i, node in enumerate(tips):
        own, row[starts[node]] = depths[node], 0
        while parent[node] >= 0:
            above = parent[node]
            twice = depths[above] + depths[above]
            for j in range(np.uint64(starts[above]), np.uint64(starts[node])):
                row[j] = own + (tip_depths[j] - twice)
            for j in range(np.uint64(stops[node]), np.uint64(stops[above])):
                row[j] = tip_depths[j] + (own - twice)
            node = above
        for j in range(len(order)):
            lengths[i, j] += row[order[j]]
