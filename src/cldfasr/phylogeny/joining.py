"""Trees from distances: neighbour joining (Saitou & Nei 1987), BIONJ and MVR (Gascuel 1997, 2000).

All three join the pair with the least `d[i, j] - r[i] - r[j]`, where `r` is a row's sum over
`m - 2`. Searching all pairs at each step would take O(n³). But `r` moves slowly, so each row
keeps a lower bound and is searched only when it could hold the best pair. The choice stays exact,
and real data takes about O(n²).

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
from cldfasr.trees.tree import Tree

_JOINS_PER_CALL = 100  # between two looks at the progress bar and Ctrl-C
_LEAST_VARIANCE = 1e-12  # identical lists would otherwise get infinite weight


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
    n = len(labels)
    if n < 2 or distances.shape != (n, n) or not np.isfinite(distances).all():
        raise ValueError("Joining needs a complete square matrix of at least two taxa.")
    if n == 2:
        half = max(distances[1, 0] / 2, 0)
        return Tree.from_parents([2, 2, -1], [half, half, 0], [*labels, ""], rooted=False)
    d = _lower_triangle(distances)
    v = _variances(d, variances, method)
    sums = distances.sum(axis=1, dtype=float) - distances.diagonal()
    active, node, bound = np.arange(n), np.arange(n), np.full(n, -np.inf)
    parent, length = np.full(2 * n - 2, 2 * n - 3), np.zeros(2 * n - 2)
    for start in track(range(n, 3, -_JOINS_PER_CALL), "Joining"):
        for m in range(start, max(start - _JOINS_PER_CALL, 3), -1):
            rows = active[:m]
            a, b = _best_pair(d, rows, sums, bound)
            pair = [node[a], node[b]]
            length[pair] = _merge(d, v, method == "mvr", rows, a, b, sums, bound)
            parent[pair] = node[b] = 2 * n - m
    last = active[:3]
    length[node[last]] = sums[last] - sums[last].sum() / 4
    parent[-1] = -1
    return Tree.from_parents(parent, length.clip(0), [*labels, *[""] * (n - 2)], rooted=False)


def _lower_triangle(matrix: np.ndarray) -> np.ndarray:
    return np.concatenate([row[:i] for i, row in enumerate(matrix)], dtype=float)


def _variances(d: np.ndarray, given: np.ndarray | None, method: str) -> np.ndarray:
    """Empty for NJ, which has none."""
    if method == "nj":
        return np.empty(0)
    v = d ** (2 if method == "mvr" else 1) if given is None else _lower_triangle(given)
    return np.maximum(v, _LEAST_VARIANCE, out=v)


@kernel
def _at(i: int, j: int) -> int:
    """The place of a pair in the lower triangle."""
    return i * (i - 1) // 2 + j if i > j else j * (j - 1) // 2 + i


@kernel
def _best_pair(
    d: np.ndarray, rows: np.ndarray, sums: np.ndarray, bound: np.ndarray
) -> tuple[int, int]:
    """The rows a > b to join. `bound[i]` is at most `d[i, j] - r[j]` for all rows j < i."""
    scale = 1 / (len(rows) - 2)
    first, least = 1, np.inf
    for p in range(1, len(rows)):
        hope = bound[rows[p]] - sums[rows[p]] * scale
        if hope < least:
            first, least = p, hope
    best, a, b = np.inf, rows[1], rows[0]
    for turn in range(len(rows)):
        p = turn if turn else first  # the most promising row first, to rule out most others
        i = rows[p]
        if bound[i] - sums[i] * scale >= best:
            continue
        least, nearest, start = np.inf, rows[0], i * (i - 1) // 2
        for q in range(p):
            value = d[np.uint64(start + rows[q])] - sums[np.uint64(rows[q])] * scale
            if value < least:
                least, nearest = value, rows[q]
        bound[i] = least
        if least - sums[i] * scale < best:
            best, a, b = least - sums[i] * scale, i, nearest
    return a, b


@kernel
def _merge(
    d: np.ndarray,
    v: np.ndarray,
    mvr: bool,
    rows: np.ndarray,
    a: int,
    b: int,
    sums: np.ndarray,
    bound: np.ndarray,
) -> tuple[float, float]:
    """Put the parent of a and b in row b, drop a from `rows`, and return the two lengths."""
    m, ab = len(rows), _at(a, b)
    weights = lean = excess = 0.0
    for k in rows:
        if k != a and k != b:
            ak, bk = _at(a, k), _at(b, k)
            weight = 1 / (v[ak] + v[bk]) if mvr else 1.0
            weights += weight
            lean += weight * (d[ak] - d[bk])
            excess += v[bk] - v[ak] if len(v) else 0.0
    length_a = (d[ab] + lean / weights) / 2
    length_b = d[ab] - length_a
    share = min(max(0.5 + excess / (2 * (m - 2) * v[ab]), 0.0), 1.0) if len(v) else 0.5
    total, drift, kept = 0.0, -np.inf, 0
    for k in rows:
        if k != a and k != b:
            ak, bk = _at(a, k), _at(b, k)
            if mvr:
                share = v[bk] / (v[ak] + v[bk])
                v[bk] = share * v[ak]
            elif len(v):
                v[bk] = share * v[ak] + (1 - share) * (v[bk] - share * v[ab])
            new = share * (d[ak] - length_a) + (1 - share) * (d[bk] - length_b)
            before = sums[k]
            sums[k] += new - d[ak] - d[bk]
            drift = max(drift, sums[k] / (m - 3) - before / (m - 2))
            d[bk] = new
            total += new
        rows[kept] = k
        kept += k != a
    sums[b], bound[b] = total, -np.inf
    for k in rows[:kept]:
        bound[k] -= drift  # no r grew by more
        if k > b:
            bound[k] = min(bound[k], d[_at(k, b)] - total / (m - 3))
    return length_a, length_b
