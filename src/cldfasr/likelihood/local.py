"""How the binary likelihood changes as one subtree is attached in different places.

The model is reversible, so a point of the tree sees each side through one row of odds, with a
column for each class. Attaching a subtree between two sides multiplies the likelihood of the rest
by a factor that needs only those three rows, however large the tree is.

Each class has one rate category here, drawn from its posterior. The columns are sorted by it. Each
category starts with the baselines of the pools, whose likelihoods give the chance of being seen.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from cldfasr._util.jit import kernel
from cldfasr._util.vectors import aligned, exceeds, filler, loader, log, store, total
from cldfasr.likelihood.binary import CATEGORIES, CERTAIN, LEAST_CHANGE, chance_seen, message
from cldfasr.likelihood.pooled import Pools, Pruned

_BLOCK = 8
load, block = loader(_BLOCK), filler(_BLOCK)

# The likelihood of the baselines: in the tree as it is, without the subtree, and as last attached.
_KEPT, _REST, _TRIED = range(3)

Side = tuple[int, float]  # a row, and the length of the branch that leads to it


class Columns(NamedTuple):
    rows: np.ndarray  # the languages come first
    bounds: np.ndarray  # of the categories
    unseen: np.ndarray  # _KEPT, _REST and _TRIED, by categories, by pools
    seen_counts: np.ndarray  # of the pools
    rates: np.ndarray
    ones: float

    @staticmethod
    def width(pools: Pools) -> int:
        return _padded(pools.class_bounds[-1] + CATEGORIES * (_padded(len(pools.start)) + _BLOCK))

    @staticmethod
    def empty(pools: Pools, row_count: int) -> "Columns":
        return Columns(
            aligned((row_count, Columns.width(pools)), np.float64),
            np.zeros(CATEGORIES + 1, np.int64),
            np.zeros((3, CATEGORIES, _padded(len(pools.start)))),
            pools.seen_counts,
            np.ones(CATEGORIES),
            0.5,
        )


def _padded(count: int) -> int:
    return -(-int(count) // _BLOCK) * _BLOCK


@kernel
def lay_out(columns: Columns, pools: Pools, pruned: Pruned, uniforms: np.ndarray) -> None:
    """Draw each class's category by its uniform number, and fill the rows of the languages."""
    count, bounds = len(uniforms), columns.bounds
    category = np.zeros(count, np.int64)
    for k in range(count):
        left = uniforms[k]
        for r in range(CATEGORIES - 1):
            left -= pruned.weights[k, r]
            category[k] += left > 0
    source = np.zeros(columns.rows.shape[1], np.uint32)
    is_filler = np.empty(CATEGORIES * 2 * _BLOCK, np.uint32)
    at = fillers = 0
    for r in range(CATEGORIES):
        for pool in range(len(pools.start)):
            source[at + pool] = count + pool
            columns.unseen[_KEPT, r, pool] = pruned.unseen[pool, r]
        at += columns.unseen.shape[2]
        for k in range(count):
            source[at] = k
            at += category[k] == r
        while at % _BLOCK:
            is_filler[fillers], at, fillers = at, at + 1, fillers + 1
        bounds[r + 1] = at
    odds = np.empty(3)
    odds[0], odds[1], odds[2] = 1.0, 0.0, CERTAIN
    for language in range(len(pools.states)):
        row, states = columns.rows[language], pools.states[language]
        for column in range(at):
            row[column] = odds[np.uint32(states[source[column]] + 1)]
        for place in range(fillers):
            row[is_filler[place]] = 1.0


@kernel(fastmath={"contract"}, _nrt=False)
def combine(columns: Columns, target: int, first: Side, second: Side) -> None:
    """Fill a row with the odds at the node where two sides meet."""
    for r in range(CATEGORIES):
        changes = _change(columns, first, r), _change(columns, second, r)
        for at in range(columns.bounds[r], columns.bounds[r + 1], _BLOCK):
            zero, one = _meeting(columns, at, first, second, changes)
            store(columns.rows, (target, at), one / zero)


@kernel(fastmath={"contract"}, _nrt=False)
def attached(columns: Columns, subtree: Side, first: Side, second: Side, is_kept: bool) -> float:
    """The log likelihood with the subtree between two sides, but for a constant.

    The first call for a subtree gives its place in the tree as it is, with `is_kept`.
    """
    unseen, ones, product, result = columns.unseen, columns.ones, block(1.0), 0.0
    for r in range(CATEGORIES):
        changes = _change(columns, first, r), _change(columns, second, r)
        change, start = _change(columns, subtree, r), columns.bounds[r]
        for at in range(start, columns.bounds[r + 1], _BLOCK):
            zero, one = _meeting(columns, at, first, second, changes)
            zero, one, odds = zero * (1 - ones), one * ones, load(columns.rows, (subtree[0], at))
            from_zero, from_one = message(odds, change, ones)
            factor = (zero * from_zero + one * from_one) / ((zero + one) * (1 + odds))
            pool = at - start
            if pool < unseen.shape[2]:
                if is_kept:
                    store(unseen, (_REST, r, pool), load(unseen, (_KEPT, r, pool)) / factor)
                store(unseen, (_TRIED, r, pool), load(unseen, (_REST, r, pool)) * factor)
                continue
            product = product * factor
            if exceeds(1e-250, product):
                product, result = block(1.0), result + total(log(product))
    for pool in range(len(columns.seen_counts)):
        summed = 0.0
        for r in range(CATEGORIES):
            summed += unseen[_TRIED, r, pool]
        result -= columns.seen_counts[pool] * math.log(chance_seen(summed))
    return result + total(log(product))


@kernel(_nrt=False)
def keep(columns: Columns) -> None:
    """The subtree stays where it was last attached."""
    for r in range(CATEGORIES):
        for pool in range(0, columns.unseen.shape[2], _BLOCK):
            store(columns.unseen, (_KEPT, r, pool), load(columns.unseen, (_TRIED, r, pool)))


@kernel(forceinline=True, _nrt=False)
def _change(columns: Columns, side: Side, category: int) -> float:
    return max(-math.expm1(-side[1] * columns.rates[category]), LEAST_CHANGE)


@kernel(forceinline=True, fastmath={"contract"}, _nrt=False)
def _meeting(
    columns: Columns, at: int, first: Side, second: Side, changes: tuple[float, float]
) -> tuple[Any, Any]:
    zero, one = message(load(columns.rows, (first[0], at)), changes[0], columns.ones)
    other = message(load(columns.rows, (second[0], at)), changes[1], columns.ones)
    return zero * other[0], one * other[1]
