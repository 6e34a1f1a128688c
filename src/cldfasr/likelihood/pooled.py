"""The binary likelihood of all concepts in one call, as a sampler needs it many times a second."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from cldfasr._util.jit import kernel
from cldfasr._util.vectors import exp, store
from cldfasr.characters.matrix import Cells, Characters
from cldfasr.likelihood.binary import (
    CATEGORIES,
    Branches,
    add_gradient,
    baseline,
    correction,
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

    def ignoring_gaps(self) -> "Pools":
        """As MrBayes has it: as if any language could have shown a class, even a missing one."""
        languages = len(self.states)
        return Pools(
            np.vstack([self.start, np.arange(languages + 1)]),
            self.classes,
            np.append(self.cell_bounds, self.cell_bounds[-1]),
            np.append(self.class_bounds, self.class_bounds[-1]),
            np.append(0 * self.seen_counts, self.seen_counts.sum()),
            np.pad(self.states, [(0, 0), (0, 1)]),
        )


class Pruned(NamedTuple):
    log: float  # the likelihood, given that each class is seen in some language
    weights: np.ndarray  # each class's posterior of the categories
    unseen: np.ndarray  # pools by categories: the likelihood of the baseline
    gradient: np.ndarray  # as `add_gradient` leaves it, or empty


@kernel
def prune_pools(tree: Branches, pools: Pools, with_gradient: bool) -> Pruned:
    bounds, result = pools.class_bounds, 0.0
    weights, unseen = np.empty((bounds[-1], CATEGORIES)), np.empty((len(pools.start), CATEGORIES))
    gradient = np.zeros((len(tree[0]) * with_gradient, 2, CATEGORIES))
    for pool in range(len(pools.start)):
        start, count = pools.start[pool], bounds[pool + 1] - bounds[pool]
        classes = pools.classes[pools.cell_bounds[pool] : pools.cell_bounds[pool + 1]]
        base, base_log = baseline(tree, start)
        visits = find_visits(tree[0], tree[1], start, classes, count)
        own, weight, log = prune(tree, visits, base, base_log, count)
        for k in range(count):
            store(weights, (bounds[pool] + k,), load(weight, (k,)))
        store(unseen, (pool,), exp(base_log))
        log_seen, expected = correction(base_log, pools.seen_counts[pool])
        result += log - log_seen
        if with_gradient:
            add_gradient(tree, visits, base, own, weight, expected, gradient)
    return Pruned(result, weights, unseen, gradient)
