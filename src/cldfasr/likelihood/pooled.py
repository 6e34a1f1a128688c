"""The binary likelihood of all concepts in one call, as a sampler needs it many times a second."""

import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from cldfasr._util.jit import kernel
from cldfasr._util.vectors import exp, store, total
from cldfasr.characters.matrix import Cells, Characters
from cldfasr.likelihood.binary import (
    CATEGORIES,
    Branches,
    baseline,
    chance_seen,
    find_visits,
    load,
    prune,
)

_FULL = 256  # classes: a larger pool would leave the cache


class Pools(NamedTuple):
    """Concepts that the same languages lack have the same baseline, and so are pruned as one."""

    start: np.ndarray  # for each pool, that of its `Cells`
    classes: np.ndarray  # those of all `Cells`, joined
    cell_bounds: np.ndarray
    class_bounds: np.ndarray
    seen_counts: np.ndarray  # the classes whose chance of being seen follows from each baseline
    states: np.ndarray  # languages by all classes, then by each pool's baseline: 1, 0 or -1

    @staticmethod
    def of(characters: Characters, order: np.ndarray) -> "Pools":
        """With the languages in this order."""
        characters = characters.in_fixed_order
        by_known: dict[bytes, list[list[int]]] = defaultdict(lambda: [[]])
        for character, known in enumerate(characters.known):
            same = by_known[known.tobytes()]
            if len(same[-1]) >= _FULL:
                same.append([])
            same[-1] += range(*characters.class_start[character : character + 2])
        matrix = characters.binary_matrix()[order]
        pools = [matrix[:, classes] for same in by_known.values() for classes in same]
        return Pools.joined(pools, len(matrix))

    @staticmethod
    def joined(pools: list[np.ndarray], language_count: int) -> "Pools":
        """Each pool is languages by classes. With none, every tree has the likelihood 1."""
        cells = [Cells.of(pool == 1) for pool in pools]
        baselines = [pool[:, :1].clip(max=0) for pool in pools]
        return Pools(
            np.array([x.start for x in cells], np.int64).reshape(-1, language_count + 1),
            np.concatenate([np.zeros(0, np.int64), *(x.classes for x in cells)]),
            np.cumsum([0, *(len(x.classes) for x in cells)]),
            np.cumsum([0, *(x.class_count for x in cells)]),
            np.array([x.class_count for x in cells], float),
            np.hstack([np.zeros((language_count, 0), np.int8), *pools, *baselines]).copy("C"),
        )


class Pruned(NamedTuple):
    log: float  # the likelihood, given that each class is seen in some language
    weights: np.ndarray  # each class's posterior of the categories
    unseen: np.ndarray  # pools by categories: the likelihood of the baseline


@kernel
def prune_pools(tree: Branches, pools: Pools) -> Pruned:
    bounds, result = pools.class_bounds, 0.0
    weights, unseen = np.empty((bounds[-1], CATEGORIES)), np.empty((len(pools.start), CATEGORIES))
    for pool in range(len(pools.start)):
        start, count = pools.start[pool], bounds[pool + 1] - bounds[pool]
        classes = pools.classes[pools.cell_bounds[pool] : pools.cell_bounds[pool + 1]]
        base, base_log = baseline(tree, start)
        visits = find_visits(tree[0], tree[1], start, classes, count)
        _, weight, log = prune(tree, visits, base, base_log, count)
        for k in range(count):
            store(weights, (bounds[pool] + k,), load(weight, (k,)))
        store(unseen, (pool,), exp(base_log))
        result += log - pools.seen_counts[pool] * math.log(
            chance_seen(total(load(unseen, (pool,))))
        )
    return Pruned(result, weights, unseen)
