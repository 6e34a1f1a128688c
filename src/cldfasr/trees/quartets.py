"""The generalized quartet distance (GQD; Pompei, Loreto & Tria 2011).

Of the sets of four tips that a classification splits two against two, it is the share that the
tree splits otherwise. Both are taken as unrooted, and must have the same tips.

>>> from cldfasr.trees.newick import parse_newick
>>> quartet_distance(parse_newick("((a,b),(c,e),d);"), parse_newick("((a,b,c),(d,e));"))
Quartets(distance=0.6666666666666666, unresolved=0.0, standard_error=None, count=3)
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cldfasr._util.jit import kernel
from cldfasr._util.parallel import run_tasks
from cldfasr.trees.tree import Tree

DEFAULT_SAMPLES = 3_000_000
_EXACT_STEPS = 2e10  # about a minute
_EXACT_TIPS = 50_000  # the counts stay within 64 bits
_BATCH = 200_000


@dataclass(frozen=True)
class Quartets:
    distance: float  # NaN if the classification resolves no quartet
    unresolved: float  # the share that the tree does not split at all
    standard_error: float | None  # None where all quartets were counted
    count: int  # those that the classification resolves, or those of them that were drawn


class _Shape(NamedTuple):
    parent: np.ndarray
    first: np.ndarray
    size: np.ndarray  # the number of tips below
    inner: np.ndarray


def quartet_distance(
    tree: Tree,
    classification: Tree,
    samples: int | None = None,
    seed: int = 0,
    workers: int | None = None,
) -> Quartets:
    """Exact, in O(n²) if one tree is binary, unless that is too slow or `samples` is given."""
    narrow, wide = sorted([tree, classification], key=_squared_degrees)
    steps = _squared_degrees(narrow) * len(wide)
    if samples is None and steps <= _EXACT_STEPS and len(tree.tips) <= _EXACT_TIPS:
        count = _resolved(classification)
        same, different = _count_all(narrow, wide, workers)
    else:
        samples = samples or DEFAULT_SAMPLES
        count, same, different = _count_sample(tree, classification, samples, seed)
    if not count:
        return Quartets(np.nan, np.nan, None, 0)
    share = different / count
    error = (share * (1 - share) / count) ** 0.5 if samples else None
    return Quartets(share, (count - same - different) / count, error, count)


def _squared_degrees(tree: Tree) -> int:
    return int(((tree.child_count[tree.inner] + 1) ** 2).sum())


def _shape(tree: Tree) -> _Shape:
    return _Shape(tree.parent, tree.first, tree.subtree_sums(tree.is_tip), tree.inner)


def _resolved(tree: Tree) -> int:
    """A split ab|cd is met at two nodes: where a and b part, and where c and d do."""
    size, twice = tree.subtree_sums(tree.is_tip).tolist(), 0
    n = size[-1]
    for node in tree.inner.tolist():
        sides = [n - size[node], *(size[child] for child in tree.children[node])]
        together = sum(map(_pairs, sides))
        twice += sum(_pairs(s) * (_pairs(n - s) - together + _pairs(s)) for s in sides)
    return twice // 2


def _pairs(n: int) -> int:
    return n * (n - 1) // 2


def _count_all(one: Tree, other: Tree, workers: int | None) -> tuple[int, int]:
    """The quartets that both trees split alike, and differently."""
    node_of = dict(zip(other.tip_labels, other.tips.tolist(), strict=True))
    counterpart = np.full(len(one), -1)
    counterpart[one.tips] = [node_of[label] for label in one.tip_labels]
    shapes = _shape(one), _shape(other)
    widths = int(one.child_count.max()) + 1, int(other.child_count.max()) + 1

    def compute(nodes: np.ndarray) -> tuple[int, int]:
        below = np.empty((len(other), widths[0]), dtype=np.int32)
        overlap, sums = np.empty(widths, np.int64), np.empty((2, max(widths), 3), np.int64)
        return _count_at(nodes, *shapes, counterpart, below, overlap, sums)

    tasks = np.array_split(one.inner, len(one.inner) // 200 + 1)
    same, different = map(sum, zip(*run_tasks(compute, tasks, workers, "Quartets"), strict=True))
    return same // 2, different // 4


@kernel
def _count_at(
    nodes: np.ndarray,
    one: _Shape,
    other: _Shape,
    counterpart: np.ndarray,
    below: np.ndarray,
    overlap: np.ndarray,
    sums: np.ndarray,
) -> tuple[int, int]:
    """`overlap[i, j]` counts the tips on side i of node u and on side j of the other tree's v."""
    same = different = 0
    for u in nodes:
        height = _count_below(u, one, other, counterpart, below)
        for v in other.inner:
            if below[v, height - 1] == other.size[v]:
                continue  # the clades have no tip in common
            for i in range(height):
                overlap[i, 0] = below[-1, i] - below[v, i]
            width, child = 1, v - 1
            while child >= other.first[v]:
                for i in range(height):
                    overlap[i, width] = below[child, i]
                width, child = width + 1, other.first[child] - 1
            _sum_margins(overlap, height, width, sums[0], sums[1])
            found = _count_in(overlap, height, width, sums[0], sums[1], other.size[-1])
            same, different = same + found[0], different + found[1]
    return same, different


@kernel
def _count_below(
    u: int, one: _Shape, other: _Shape, counterpart: np.ndarray, below: np.ndarray
) -> int:
    """`below[v, i]`: the tips under v that are on side i of u. Return the number of sides."""
    side, child = 0, u - 1
    for v in range(len(below)):
        below[v, 0] = 0
    while child >= one.first[u]:
        for v in range(len(below)):
            below[v, side + 1] = 0
        for node in range(one.first[child], child + 1):
            if counterpart[node] >= 0:
                below[counterpart[node], side] = 1
        side, child = side + 1, one.first[child] - 1
    for v in range(len(below)):
        below[v, side] = other.size[v]
        for i in range(side):
            below[v, side] -= below[v, i]
            if other.parent[v] >= 0:
                below[other.parent[v], i] += below[v, i]
    return side + 1


@kernel
def _sum_margins(
    overlap: np.ndarray, height: int, width: int, rows: np.ndarray, columns: np.ndarray
) -> None:
    """For each row and column: its sum, its sum of squares, and its product with the other sums."""
    for i in range(max(height, width)):
        for k in range(3):
            rows[i, k] = columns[i, k] = 0
    for i in range(height):
        for j in range(width):
            rows[i, 0] += overlap[i, j]
            columns[j, 0] += overlap[i, j]
    for i in range(height):
        for j in range(width):
            x = overlap[i, j]
            rows[i, 1] += x * x
            columns[j, 1] += x * x
            rows[i, 2] += x * columns[j, 0]
            columns[j, 2] += x * rows[i, 0]


@kernel
def _count_in(
    overlap: np.ndarray, height: int, width: int, rows: np.ndarray, columns: np.ndarray, n: int
) -> tuple[int, int]:
    """Over all pairs of nodes, equal splits are counted twice and different ones four times."""
    squares = same = different = 0
    for i in range(height):
        squares += rows[i, 1] - rows[i, 0] ** 2
    for j in range(width):
        squares -= columns[j, 0] ** 2
    for i in range(height):
        for j in range(width):
            x = overlap[i, j]
            r, c = rows[i, 0] - x, columns[j, 0] - x
            rest = n - r - c - x
            by_column, by_row = rows[i, 2] - x * (c + x), columns[j, 2] - x * (r + x)
            row_squares, column_squares = rows[i, 1] - x * x, columns[j, 1] - x * x
            # Two tips in this cell, and two that share no row or column with it or each other.
            apart = rest * rest + squares + (r + x) ** 2 + (c + x) ** 2 - x * x
            apart += 2 * (by_row + by_column - row_squares - column_squares)
            same += x * (x - 1) // 2 * (apart // 2)
            # One tip here, one in its row, one in its column, one in no row or column of theirs.
            different += x * r * c * rest
            different += x * (c * (row_squares - by_column) + r * (column_squares - by_row))
        for k in range(i):
            products = product_squares = 0
            for j in range(width):
                products += overlap[i, j] * overlap[k, j]
                product_squares += (overlap[i, j] * overlap[k, j]) ** 2
            different += 2 * (products * products - product_squares)
    return same, different


def _count_sample(
    tree: Tree, classification: Tree, samples: int, seed: int
) -> tuple[int, int, int]:
    """Of random quartets: those that the classification resolves, and as in `_count_all`."""
    random, counts = np.random.default_rng(seed), np.zeros(3, dtype=np.int64)
    splitters = _Splitter(tree), _Splitter(classification)
    for start in range(0, samples, _BATCH):
        tips = random.integers(len(tree.tips), size=(4, min(_BATCH, samples - start)))
        tips = tips[:, np.diff(np.sort(tips, axis=0), axis=0).all(axis=0)]
        found, expected = (splitter.splits(tips) for splitter in splitters)
        found, expected = found[expected > 0], expected[expected > 0]
        counts += len(found), (found == expected).sum(), ((found != expected) & (found > 0)).sum()
    return int(counts[0]), int(counts[1]), int(counts[2])


class _Splitter:
    """Depths of common ancestors, as range minima over the nodes in postorder."""

    def __init__(self, tree: Tree) -> None:
        self.nodes = tree.tips[np.argsort(tree.tip_labels)]
        minima = [tree.with_lengths(np.ones(len(tree))).depths().astype(np.int32)]
        while (step := 2 ** (len(minima) - 1)) < len(tree):
            minima.append(np.minimum(minima[-1], np.roll(minima[-1], -step)))
        self.minima = np.array(minima)

    def splits(self, tips: np.ndarray) -> np.ndarray:
        """For each column, the row of the first tip's partner, or 0 if there is none."""
        a, b, c, d = self.nodes[tips]
        ways = [(a, b, c, d), (a, c, b, d), (a, d, b, c)]
        depths = np.array([self._depth(w, x) + self._depth(y, z) for w, x, y, z in ways])
        return np.where(np.ptp(depths, axis=0) > 0, depths.argmax(axis=0) + 1, 0)

    def _depth(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        low, high = np.minimum(a, b), np.maximum(a, b)
        level = np.frexp(high - low)[1] - 1
        return np.minimum(self.minima[level, low], self.minima[level, high - (1 << level)])
