"""Lateral links: the branches on which one class arose, joined as in `PhyBo.get_MLN`.

A class with n origins needs n - 1 links. They are the spanning tree of its origins that prefers
the pairs which are origins of many classes together, and then those close in the tree.
"""

from typing import NamedTuple

import numpy as np

from cldfasr.reconstruction.history import History
from cldfasr.trees.tree import Tree


class Links(NamedTuple):
    """A row for each link and each class behind it, from the heaviest link down."""

    one: np.ndarray  # node of the summary tree
    other: np.ndarray
    of_class: np.ndarray
    weight: np.ndarray  # the number of classes behind the link


def lateral_links(history: History) -> Links:
    return joined_origins(history.tree, *origins(history))


def joined_origins(tree: Tree, of_class: np.ndarray, node: np.ndarray) -> Links:
    # Only runs that want links pay for these imports.
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import minimum_spanning_tree

    # Origins are in order of class, and each is paired with the later ones of its class.
    later = np.searchsorted(of_class, of_class, side="right") - np.arange(len(node)) - 1
    a = np.repeat(np.arange(len(node)), later)
    b = a + 1 + np.arange(len(a)) - np.repeat(np.cumsum(later) - later, later)
    if not len(a):
        return Links(a, a, a, a)
    pairs, pair, shared = np.unique(
        node[a] * len(tree) + node[b], return_inverse=True, return_counts=True
    )
    ranks = np.argsort(np.lexsort((_steps(tree, *np.divmod(pairs, len(tree))), -shared)))
    graph = csr_array((ranks[pair] + 1.0, (a.astype("i"), b.astype("i"))), (len(node),) * 2)
    a, b = np.sort(minimum_spanning_tree(graph).nonzero(), axis=0)
    _, link, weights = np.unique(
        node[a] * len(tree) + node[b], return_inverse=True, return_counts=True
    )
    order = np.lexsort((of_class[a], link, -weights[link]))
    return Links(*(column[order] for column in (node[a], node[b], of_class[a], weights[link])))


def origins(history: History) -> tuple[np.ndarray, np.ndarray]:
    """Class and node, in that order, of each gain and each class of the root.

    An origin counts only if a language below it attests the class.
    """
    tree, states, events = history.tree, history.states, history.events
    classes = history.characters.pair_class
    tips = history.tip_of_language[history.characters.pair_language]
    at_root = states.present & (states.node == tree.root)
    gains = events.of_class[events.is_gain] * len(tree) + events.node[events.is_gain]
    keys = np.sort(np.append(gains, states.of_class[at_root] * len(tree) + tree.root))
    of_class, node = np.divmod(keys, len(tree))
    attested = np.sort(classes * len(tree) + tips)
    begin = np.searchsorted(attested, keys - node + tree.first[node])
    is_attested = begin < np.searchsorted(attested, keys, side="right")
    return of_class[is_attested], node[is_attested]


def _steps(tree: Tree, lower: np.ndarray, higher: np.ndarray) -> np.ndarray:
    """The number of branches between nodes."""
    depth, joint = tree.with_lengths(np.ones(len(tree))).depths(), higher.copy()
    rising = np.arange(len(joint))
    while len(rising := rising[tree.first[joint[rising]] > lower[rising]]):
        joint[rising] = tree.parent[joint[rising]]
    return depth[lower] + depth[higher] - 2 * depth[joint]
