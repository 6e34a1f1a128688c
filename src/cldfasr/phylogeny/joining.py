"""Trees from distances: neighbour joining (Saitou & Nei 1987), BIONJ and MVR (Gascuel 1997, 2000).

All three join the pair with the least `d[i, j] - r[i] - r[j]`, where `r` is a row's sum over
`m - 2`. Searching all pairs at each step would take O(n³). But `r` moves slowly, so each row
keeps a lower bound and is searched only when it could hold the best pair. The choice stays exact,
and real data takes about O(n²).

Distances and variances lie in a lower triangle of cells. A node has two rows, so a pair of nodes
has a cell for its distance and one for its variance. A tip's two rows are the same, and its parent
inherits one from each child. So a single triangle will do if the tips' pairs are in single
precision and share a cell; else the variances take a second triangle.

>>> distances = np.array([[0, 2, 5, 5], [2, 0, 5, 5], [5, 5, 0, 2], [5, 5, 2, 0]])
>>> tree = join(distances, "abcd", "nj")
>>> sorted(tree.length[:-1].tolist())
[1.0, 1.0, 1.0, 1.0, 3.0]
"""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from cldfasr._util.jit import kernel
from cldfasr._util.progress import track
from cldfasr._util.vectors import exceeds, loader
from cldfasr.distances.pairs import lower_triangle, triangle_place
from cldfasr.trees.tree import Tree

_JOINS_PER_CALL = 50  # between two looks at the progress bar and Ctrl-C
_LEAST_VARIANCE = 1e-12  # identical lists would otherwise get infinite weight
_ROW, _SECOND_ROW, _NUMBER = range(3)  # what is kept of each node that is still to be joined
_WIDTH = 16
_load = loader(_WIDTH)


def join(
    distances: np.ndarray,
    labels: Sequence[str],
    method: Literal["nj", "bionj", "mvr"],
    variances: np.ndarray | None = None,
) -> Tree:
    """The unrooted tree of a symmetric matrix, with three children at its root.

    `variances` default to the distances for BIONJ and to their squares for MVR.
    Negative branch lengths are returned as 0.
    """
    n, sums = len(labels), distances.sum(axis=1, dtype=float) - distances.diagonal()
    if n < 2 or distances.shape != (n, n) or not np.isfinite(sums).all():
        raise ValueError("Joining needs a complete square matrix of at least two taxa.")
    size = n * (n - 1) // 2
    cells = np.zeros((2, size))
    lower_triangle(distances, cells[0])
    del distances  # A temporary matrix goes before the variances take their room.
    if variances is not None:
        lower_triangle(variances, cells[1])
    elif method != "nj":
        np.power(cells[0], 2 if method == "mvr" else 1, out=cells[1])
    np.maximum(cells[1], _LEAST_VARIANCE, out=cells[1])
    return _joined(cells.ravel(), size, sums, labels, method)


def join_in_place(pairs: np.ndarray, sums: np.ndarray, labels: Sequence[str]) -> Tree:
    """MVR in half the memory. It overwrites `pairs`, and the sums of each tip's distances.

    `pairs[triangle_place(i, j)]` is a distance and a variance above 0, in single precision.
    """
    if len(labels) < 2 or not np.isfinite(sums).all():
        raise ValueError("Joining needs complete distances of at least two taxa.")
    return _joined(pairs.view(float).ravel(), 0, sums, labels, "mvr")


def _joined(
    cells: np.ndarray, offset: int, sums: np.ndarray, labels: Sequence[str], method: str
) -> Tree:
    n = len(labels)
    if n == 2:
        half = max(sums[1] / 2, 0)
        return Tree.from_parents([2, 2, -1], [half, half, 0], [*labels, ""], rooted=False)
    nodes, bound = np.tile(np.arange(n, dtype=np.uint32), (3, 1)), np.full(n, -np.inf)
    parent, length = np.full(2 * n - 2, 2 * n - 3), np.zeros(2 * n - 2)
    rule = method == "mvr", method == "bionj"
    for start in track(range(n, 3, -_JOINS_PER_CALL), "Joining"):
        stop = max(start - _JOINS_PER_CALL, 3)
        _join_some(cells, offset, rule, start, stop, nodes, sums, bound, parent, length)
    length[nodes[_NUMBER, :3]] = sums[:3] - sums[:3].sum() / 4
    parent[-1] = -1
    return Tree.from_parents(parent, length.clip(0), [*labels, *[""] * (n - 2)], rooted=False)


@kernel
def _join_some(
    cells: np.ndarray,
    offset: int,
    rule: tuple[bool, bool],
    start: int,
    stop: int,
    nodes: np.ndarray,
    sums: np.ndarray,
    bound: np.ndarray,
    parent: np.ndarray,
    length: np.ndarray,
) -> None:
    """From `start` nodes down to `stop`. They stand first in `nodes`, `sums` and `bound`."""
    room, places = np.empty((6, start)), np.empty((4, start), np.uint64)
    # The bounds give way to the r that grows most in each step. Over many steps, none grows by
    # nearly their sum. So they are also kept for the r that the nodes had at the start.
    early_bound, early_r = bound[:start].copy(), sums[:start].copy()
    for k in range(start):
        early_r[k] /= start - 2
    for m in range(start, stop, -1):
        a, b = _best_pair(cells, offset, nodes, sums[:m], bound, room[0])
        _read(cells, offset, nodes, m, a, room[0], room[1], places[0], places[1])
        _read(cells, offset, nodes, m, b, room[2], room[3], places[2], places[3])
        one, other = nodes[_NUMBER, a], nodes[_NUMBER, b]
        length[one], length[other] = _merge(room, rule, a, b, sums[:m])
        r = early_r[b] = sums[b] / (m - 3)
        _lower(bound[:m], -_least(room[5, :m]), b, room[2], r)
        _lower(early_bound[:m], 0.0, b, room[2], r)
        parent[one] = parent[other] = nodes[_NUMBER, b] = len(parent) + 2 - m
        nodes[_SECOND_ROW, b] = nodes[_SECOND_ROW, a]
        places[2, a] = places[2, b] = places[1, a] = places[1, b] = places[0, b]  # now unused
        for k in range(m):
            cells[places[2, k]], cells[places[1, k]] = room[2, k], room[3, k]
        for field in range(3):
            _drop(nodes[field, a:m])
        for values in (sums, bound, early_bound, early_r):
            _drop(values[a:m])
    for k in range(stop):
        early_r[k] -= sums[k] / (stop - 2)
    growth = -_least(early_r[:stop])
    for k in range(stop):
        bound[k] = max(bound[k], early_bound[k] - growth)


@kernel
def _lower(bound: np.ndarray, growth: float, new: int, d: np.ndarray, r: float) -> None:
    """Keep the bounds true when no r grew by more than `growth`, and for a new node's d and r."""
    for k in range(len(bound)):
        bound[k] = min(bound[k] - growth, d[k] - r if k > new else np.inf)
    bound[new] = -np.inf


@kernel(fastmath={"nnan", "nsz"})
def _least(values: np.ndarray) -> float:
    least = np.inf
    for k in range(len(values)):
        least = values[k] if values[k] < least else least
    return least


@kernel
def _next_below(values: np.ndarray, start: int, limit: float) -> int:
    """The place of the next value below the limit, or else the length."""
    while start + _WIDTH <= len(values) and not exceeds(limit, _load(values, (start,))):
        start += _WIDTH
    while start < len(values) and values[start] >= limit:
        start += 1
    return start


@kernel
def _drop(items: np.ndarray) -> None:
    for k in range(len(items) - 1):
        items[k] = items[k + 1]


@kernel
def _best_pair(
    cells: np.ndarray,
    offset: int,
    nodes: np.ndarray,
    sums: np.ndarray,
    bound: np.ndarray,
    room: np.ndarray,
) -> tuple[int, int]:
    """The nodes a > b to join. `bound[i]` is at most `d[i, j] - r[j]` for all nodes j < i."""
    scale, halves = 1 / (len(sums) - 2), cells.view(np.float32)
    rows, seconds = nodes[_ROW], nodes[_SECOND_ROW]
    hope = room[: len(sums)]
    for i in range(len(sums)):
        hope[i] = bound[i] - sums[i] * scale
    # The most promising row goes first, to rule out most others.
    i = _next_below(hope, 1, np.nextafter(_least(hope[1:]), np.inf))
    best, a, b, passed = np.inf, 1, 0, 0
    while i < len(sums):
        least, nearest, start = np.inf, 0, triangle_place(rows[i], 0)
        is_packed = not offset and rows[i] == seconds[i]
        for j in range(i):
            place = start + rows[j]
            whole, half = cells[place], halves[place + place]
            value = (half if is_packed & (rows[j] == seconds[j]) else whole) - sums[j] * scale
            if value < least:
                least, nearest = value, j
        bound[i], hope[i] = least, least - sums[i] * scale
        if hope[i] < best:
            best, a, b = hope[i], i, nearest
        i = passed = _next_below(hope, passed + 1, best)
    return a, b


@kernel
def _read(
    cells: np.ndarray,
    offset: int,
    nodes: np.ndarray,
    m: int,
    a: int,
    d: np.ndarray,
    v: np.ndarray,
    d_places: np.ndarray,
    v_places: np.ndarray,
) -> None:
    """Node a's distances and variances, and their cells. Lean loops keep many loads under way."""
    rows, seconds = nodes[_ROW], nodes[_SECOND_ROW]
    row, second = rows[a], seconds[a]
    for k in range(m):
        d_places[k] = triangle_place(row, rows[k])
        v_places[k] = triangle_place(second, seconds[k]) + np.uint64(offset)
    d_places[a] = v_places[a] = 0
    for k in range(m):
        d[k], v[k] = cells[d_places[k]], cells[v_places[k]]
    for k in range(m):
        bits = np.float64(d[k]).view(np.uint64)
        low, high = np.uint32(bits), np.uint32(bits >> np.uint64(32))
        is_packed = d_places[k] == v_places[k]
        d[k] = low.view(np.float32) if is_packed else d[k]
        v[k] = high.view(np.float32) if is_packed else v[k]


@kernel
def _merge(
    room: np.ndarray, rule: tuple[bool, bool], a: int, b: int, sums: np.ndarray
) -> tuple[float, float]:
    """Put the parent of a and b in the place of b, and return the two lengths."""
    d_a, v_a, d_b, v_b, weight, fall = room[0], room[1], room[2], room[3], room[4], room[5]
    (mvr, bionj), m, d_ab, v_ab = rule, len(sums), d_a[b], v_a[b]
    for k in (a, b):  # so that they add nothing to the sums, and the loops need not test for them
        d_a[k], d_b[k], v_a[k], v_b[k] = 0.0, 0.0, 1.0, 1.0
    for k in range(m):
        weight[k] = 1 / (v_a[k] + v_b[k]) if mvr else 1.0
    weight[a] = weight[b] = weights = lean = excess = 0.0
    for k in range(m):
        weights += weight[k]
        lean += weight[k] * (d_a[k] - d_b[k])
        excess += v_b[k] - v_a[k]
    length_a = (d_ab + lean / weights) / 2
    length_b = d_ab - length_a
    even = min(max(0.5 + excess / (2 * (m - 2) * v_ab), 0.0), 1.0) if bionj else 0.5
    scale, next_scale = 1 / (m - 2), 1 / (m - 3)
    for k in range(m):
        share = v_b[k] / (v_a[k] + v_b[k]) if mvr else even
        v_b[k] = share * v_a[k] + (0.0 if mvr else (1 - share) * (v_b[k] - share * v_ab))
        new = share * (d_a[k] - length_a) + (1 - share) * (d_b[k] - length_b)
        after = sums[k] + (new - d_a[k] - d_b[k])
        fall[k] = sums[k] * scale - after * next_scale
        sums[k], d_b[k] = after, new
    d_b[a] = d_b[b] = total = 0.0
    for k in range(m):
        total += d_b[k]
    sums[b], fall[a], fall[b] = total, np.inf, np.inf
    return length_a, length_b
