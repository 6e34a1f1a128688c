"""The rows of odds that a move needs, computed only when a change has made them stale.

Row `v` looks down from node `v`. The rows that look up are kept only for the path from the root to
the latest move. As moves go round the tree, each needs one or two new rows.
"""

from typing import NamedTuple

import numpy as np

from cldfasr.likelihood.local import Columns, Side, attached, combine
from cldfasr.likelihood.pooled import Pools
from cldfasr.phylogeny.sampler.nodes import length, sibling, small

# A branch that a search has yet to visit: its lower node, and the sides that are near and far.
WAY = np.dtype(
    [("branch", "i8"), ("near", "i8"), ("far", "i8"), ("log_length", "f8"), ("goes_up", "?")],
    align=True,
)


class Sides(NamedTuple):
    columns: Columns
    held: np.ndarray  # by depth: the node whose upward row is known, up to the first -1
    path: np.ndarray
    ways: np.ndarray  # a stack, with a row for each place in it

    @staticmethod
    def row_count(language_count: int) -> int:
        """Few of those after the nodes' are ever touched."""
        return 4 * language_count + 2

    @staticmethod
    def empty(pools: Pools) -> "Sides":
        count = len(pools.states)
        columns = Columns.empty(pools, Sides.row_count(count))
        columns.rows[2 * count - 1] = 1.0  # Nothing is known above the root.
        held, path = np.full((2, count + 1), -1)
        return Sides(columns, held, path, np.zeros(count + 2, WAY))


@small
def way_row(nodes: np.ndarray, place: int) -> int:
    return len(nodes) + (len(nodes) + 1) // 2 + place


@small
def below(sides: Sides, nodes: np.ndarray, top: int) -> Side:
    """A subtree, as its parent sees it."""
    v = top
    while nodes[top].is_stale:
        left, right = nodes[v].left, nodes[v].right
        if nodes[left].is_stale:
            v = left
        elif nodes[right].is_stale:
            v = right
        else:
            combine(sides.columns, v, (left, length(nodes, left)), (right, length(nodes, right)))
            nodes[v].is_stale = False
            v = nodes[v].parent
    return top, length(nodes, top)


@small
def above(sides: Sides, nodes: np.ndarray, bottom: int) -> Side:
    """The rest of the tree, as a node sees it. The row before is its parent's."""
    held, path, depth, v = sides.held, sides.path, 0, bottom
    while v >= 0:
        path[depth], v, depth = v, nodes[v].parent, depth + 1
    is_known = True
    for level in range(depth):
        v, row = path[depth - 1 - level], len(nodes) + level
        is_known = is_known and held[level] == v
        if level and not is_known:
            upper = row - 1, length(nodes, path[depth - level])
            combine(sides.columns, row, upper, below(sides, nodes, sibling(nodes, v)))
        held[level] = v
    held[depth] = -1
    return len(nodes) + depth - 1, length(nodes, bottom)


@small
def in_place(sides: Sides, nodes: np.ndarray, v: int, own_length: float, is_kept: bool) -> float:
    """See `attached`."""
    upper = above(sides, nodes, nodes[v].parent)
    subtree = below(sides, nodes, v)[0], own_length
    return attached(sides.columns, subtree, below(sides, nodes, sibling(nodes, v)), upper, is_kept)


@small
def make_stale(nodes: np.ndarray, v: int) -> None:
    """A node and its ancestors."""
    while v >= 0:
        nodes[v].is_stale, v = True, nodes[v].parent
