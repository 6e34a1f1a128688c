"""Sankoff's algorithm for one concept, up the tree and down again, for all classes at once.

`cost(node, i) = sum over children of min_j (w(i, j) + cost(child, j))`. The way down adds the
cost of the rest of the tree, so that each node has the least cost of the whole tree by state.
"""

import numpy as np

from cldfasr._util.jit import kernel


@kernel(fastmath=True)
def binary_upward(
    parent: np.ndarray,
    language: np.ndarray,
    start: np.ndarray,
    classes: np.ndarray,
    class_count: int,
    gain: float,
    loss: float,
) -> tuple[np.ndarray, np.ndarray]:
    """Each inner node's margin `cost(0) - cost(1)`, and each class's `cost(0)` at the root.

    A child adds its own margin to its parent's, cut off at `-loss` and `gain`.
    """
    margin, absent_cost = np.empty((len(parent), class_count)), np.zeros(class_count)
    known_tips = np.zeros(len(parent))
    for v in range(len(parent)):
        if language[v] >= 0 and start[language[v] + 1] > start[language[v]]:
            known_tips[parent[v]] += 1
        elif language[v] < 0:
            row = margin[v]
            for k in range(class_count):
                row[k] = -loss * known_tips[v]
    for v in range(len(parent) - 1):
        row, above = margin[v], margin[parent[v]]
        if language[v] >= 0:
            for cell in range(start[language[v]], start[language[v] + 1]):
                above[classes[cell]] += gain + loss
                absent_cost[classes[cell]] += gain
        else:
            for k in range(class_count):
                above[k] += min(max(row[k], -loss), gain)
                absent_cost[k] += min(0.0, gain - row[k])
    return margin, absent_cost


@kernel(fastmath=True)
def binary_downward(
    parent: np.ndarray, language: np.ndarray, margin: np.ndarray, gain: float, loss: float
) -> None:
    """Turn the margins of subtrees into margins of the whole tree."""
    for v in range(len(parent) - 2, -1, -1):
        if language[v] < 0:
            row, above = margin[v], margin[parent[v]]
            for k in range(len(row)):
                outside = above[k] - min(max(row[k], -loss), gain)
                row[k] += min(max(outside, -gain), loss)


@kernel
def multistate_costs(
    parent: np.ndarray,
    language: np.ndarray,
    start: np.ndarray,
    classes: np.ndarray,
    class_count: int,
    costs: np.ndarray,
) -> np.ndarray:
    """The least cost of the tree for each inner node and state.

    `costs[i, j]` is that of a change from i to j. If it is empty, every change costs 1.
    """
    cost, reverse = np.zeros((len(parent), class_count)), costs.T.copy()
    tip, message = np.empty(class_count), np.empty(class_count)
    for v in range(len(parent) - 1):
        below, above = cost[v], cost[parent[v]]
        if language[v] >= 0:
            below, synonyms = tip, range(start[language[v]], start[language[v] + 1])
            if not len(synonyms):
                continue
            for k in range(class_count):
                tip[k] = np.inf
            for cell in synonyms:
                tip[classes[cell]] = 0.0
        _across_branch(below, reverse, message)
        for k in range(class_count):
            above[k] += message[k]
    outside = tip
    for v in range(len(parent) - 2, -1, -1):
        if language[v] < 0:
            row, above = cost[v], cost[parent[v]]
            _across_branch(row, reverse, message)
            for k in range(class_count):
                outside[k] = above[k] - message[k]
            _across_branch(outside, costs, message)
            for k in range(class_count):
                row[k] += message[k]
    return cost


@kernel
def _across_branch(cost: np.ndarray, steps: np.ndarray, out: np.ndarray) -> None:
    """`out[j] = min_i (cost[i] + steps[i, j])`."""
    if not len(steps):
        least = np.inf
        for k in range(len(cost)):
            least = min(least, cost[k])
        for k in range(len(cost)):
            out[k] = min(cost[k], least + 1)
        return
    for j in range(len(cost)):
        out[j] = np.inf
    for i in range(len(cost)):
        if cost[i] < np.inf:
            for j in range(len(cost)):
                out[j] = min(out[j], cost[i] + steps[i, j])


@kernel
def add_rows(values: np.ndarray, rows: np.ndarray, out: np.ndarray) -> None:
    for place in range(len(rows)):
        target, source = out[place], values[rows[place]]
        for k in range(len(target)):
            target[k] += source[k]
