"""Posteriors of the binary model at every ancestor, averaged over a sample of trees.

Off its own visits, every class goes down the same baseline (see `binary`), so eight classes take
each step as one vector. All terms are positive, which keeps small probabilities accurate.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from cldfasr._util.jit import kernel
from cldfasr._util.vectors import item, loader, store
from cldfasr.characters.blocks import Batch
from cldfasr.likelihood.binary import (
    CATEGORIES,
    GAIN,
    INHERITED,
    JOINT,
    Visits,
    baseline,
    change_probabilities,
    find_visits,
    load,
    prune,
)
from cldfasr.trees.forest import PlacedTree

_BLOCK = 8
load_block = loader(_BLOCK)


class Sample(NamedTuple):
    """Trees joined for `mean_marginals`. Tree `t` has the nodes from `bounds[t]`.

    They are ordered by height, so that steps which follow each other need not wait for each other.
    """

    bounds: np.ndarray
    parent: np.ndarray
    language: np.ndarray
    is_wide: np.ndarray
    length: np.ndarray
    descent: np.ndarray  # inner nodes in preorder: the node, and its parent's and its own level
    share_start: np.ndarray  # with the next two, a sparse matrix: the nodes' shares in the rows
    share_row: np.ndarray
    share: np.ndarray
    row_count: int

    @staticmethod
    def of(trees: Sequence[PlacedTree], root_weights: Sequence[np.ndarray]) -> "Sample":
        bounds, size = np.cumsum([0, *(len(t.parent) for t in trees)]), len(trees[0].ancestors)
        parts = []
        for t, tree in enumerate(trees):
            height, level = _heights_and_levels(tree.parent, tree.language)
            order, place = np.argsort(height, kind="stable"), np.full(len(level), -1, np.int32)
            place[order] = np.arange(len(order))
            inner = np.flatnonzero(height)[::-1]
            descent = np.zeros((len(order), 3), np.uint32)
            descent[: len(inner)].T[:] = place[inner], level[tree.parent[inner]], level[inner]
            nodes, rows, share = tree.ancestors, np.arange(size), np.ones(size)
            if len(root_weights):
                nodes, rows = np.append(nodes[:-1], inner), np.arange(size - 1 + len(inner))
                rows, share = rows.clip(0, size - 1), np.append(share[:-1], root_weights[t][inner])
            by_node = np.argsort(place[nodes], kind="stable")
            counts = np.bincount(place[nodes], minlength=len(order))
            placed = (field[order] for field in (place[tree.parent], *tree[1:4]))
            parts.append((*placed, descent, counts, rows[by_node], share[by_node] / len(trees)))
        *fields, counts, rows, share = map(np.concatenate, zip(*parts, strict=True))
        start = np.append(0, np.cumsum(counts)).astype(np.uint32)
        return Sample._make([bounds, *fields, start, rows.astype(np.uint32), share, size])


@kernel
def _heights_and_levels(parent: np.ndarray, language: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Going down, a node's last inner child overwrites it. So a few levels do, and stay cached."""
    height, level = np.zeros(len(parent) + 1, np.uint32), np.zeros(len(parent) + 1, np.uint32)
    for v in range(len(parent)):
        level[v] = language[v] < 0 and height[parent[v]] > 1
        height[parent[v]] = max(height[parent[v]], height[v] + 1)
    level[-1] = 1
    for v in range(len(parent) - 1, -1, -1):
        level[v] += level[parent[v]]
    return height[:-1], level


@kernel
def mean_marginals(sample: Sample, rates: np.ndarray, ones: np.ndarray, batch: Batch) -> np.ndarray:
    """Models by rows by classes: weighted sums of the inner nodes' chances to have the class.

    `rates` and `ones` are by concept and model. The models share the search for visits.
    """
    models, rows, column, cell = ones.shape[1], sample.row_count, 0, 0
    found = np.empty((models, rows, batch.class_count.sum()))
    for concept, count in enumerate(batch.class_count):
        start, width = batch.start[concept], -(-count // _BLOCK) * _BLOCK
        classes, mean = batch.classes[cell : cell + start[-1]], _zeros(models * rows, width)
        for t in range(len(sample.bounds) - 1):
            own = slice(sample.bounds[t], sample.bounds[t + 1])
            parent, language, length = sample.parent[own], sample.language[own], sample.length[own]
            visits = find_visits(parent, language, start, classes, count)
            shares = sample.share_start[own.start :], sample.share_row, sample.share
            change = np.empty((len(parent), CATEGORIES))
            for model in range(models):
                for v in range(len(parent)):
                    store(change, (v,), length[v] * load(rates, (concept, model)))
                change_probabilities(change)
                tree = parent, language, sample.is_wide[own], change, ones[concept, model]
                base, base_log = baseline(tree, start)
                pruned, weight, _ = prune(tree, visits, base, base_log, count)
                _spread(
                    sample.descent[own], visits, base, pruned, weight, shares, mean[model * rows :]
                )
        for model in range(models):
            for row in range(rows):
                for k in range(count):
                    found[model, row, column + k] = min(mean[model * rows + row, k], 1.0)
        column, cell = column + count, cell + start[-1]
    return found


@kernel(fastmath={"contract"})
def _spread(
    descent: np.ndarray,
    visits: Visits,
    base: np.ndarray,
    own: np.ndarray,
    weight: np.ndarray,
    shares: tuple[np.ndarray, np.ndarray, np.ndarray],
    mean: np.ndarray,
) -> None:
    """Carry all classes down the baseline, and at each node put right those that visit it."""
    _, of_class, above, span = visits
    share_start, rows, share = shares
    width, deepest = mean.shape[1], 0
    for step in range(len(descent)):
        deepest = max(deepest, descent[step, 2])
    # Level 0 has the posteriors of the categories. Level 1 starts above the root, with state 0.
    joint = _zeros(deepest + 1, width * CATEGORIES)
    for k in range(len(weight)):
        for r in range(CATEGORIES):
            joint[0, _place(k, r)] = weight[k, r]
    for step in range(len(descent)):
        v, source, target = descent[step, 0], descent[step, 1], descent[step, 2]
        if not target:
            break
        gain, inherited = load(base, (v, GAIN)), load(base, (v, INHERITED))
        for first in range(0, width * CATEGORIES, _BLOCK * CATEGORIES):
            for r in range(CATEGORIES):
                at = first + r * _BLOCK
                here = item(gain, r) * load_block(joint, (0, at))
                here = here + item(inherited, r) * load_block(joint, (source, at))
                store(joint, (target, at), here)
        for visit in range(span[v, 0], span[v, 1]):
            k, at_1 = of_class[visit], load(own, (above[visit], JOINT))
            exact = load(own, (visit, GAIN)) * load(weight, (k,))
            exact = exact + load(own, (visit, INHERITED)) * at_1
            store(own, (visit, JOINT), exact)
            for r in range(CATEGORIES):
                joint[target, _place(k, r)] = item(exact, r)
        for place in range(share_start[v], share_start[v + 1]):
            row, part = rows[place], share[place]
            for first in range(0, width, _BLOCK):
                present = load_block(joint, (target, first * CATEGORIES))
                for r in range(1, CATEGORIES):
                    present = present + load_block(joint, (target, first * CATEGORIES + r * _BLOCK))
                store(mean, (row, first), load_block(mean, (row, first)) + part * present)


@kernel(forceinline=True)
def _place(k: int, category: int) -> Any:
    """A level is laid out as blocks by categories by the block's classes."""
    return np.uint64(k // _BLOCK * _BLOCK * (CATEGORIES - 1) + k) + np.uint64(category * _BLOCK)


@kernel
def _zeros(rows: int, width: int) -> np.ndarray:
    """Starting on a cache line, so that no block straddles two."""
    memory = np.zeros(rows * width + _BLOCK)
    start = -np.int64(memory.ctypes.data) // 8 % _BLOCK
    return memory[start : start + rows * width].reshape((rows, width))
