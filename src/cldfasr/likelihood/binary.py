"""Binary characters with rate categories: likelihood, gradient and marginals of one concept.

On each branch the state is redrawn with probability `change = 1 - exp(-rate * length)`, as 1
with probability `ones`. A class is absent from most of the tree, and where no tip below a node
has it, the node's partial likelihood is the same for all classes of the concept. So the tree is
pruned once for an all-absent "baseline", and each class revisits only the paths from its own tips
to the root. Likelihood and gradient cost O(nodes + those paths); marginals O(ancestors * classes).

Arrays of nodes have one more row, for a node above the root. The root's own `change` is 1, which
draws its state from the stationary distribution. The last axis is always the rate category.
"""

import math
from typing import Any

import numpy as np

from cldfasr._util.jit import kernel
from cldfasr.likelihood.quads import WIDTH, exp, largest, load, log, maximum, quad, store, total

# The second axis of a pruned array, each for the states 0 and 1: a node's partial likelihood,
# normalised; its message to its parent; and the product of its children's messages.
PARTIAL_0, PARTIAL_1, MESSAGE_0, MESSAGE_1, PRODUCT_0, PRODUCT_1, FIELDS = range(7)

# A tree and its model: parent, language, is_wide, change, ones.
Branches = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, float]


@kernel
def log_likelihood(
    tree: Branches,
    start: np.ndarray,
    classes: np.ndarray,
    class_count: int,
    ascertainment: bool,
    gradient: np.ndarray,
) -> float:
    """Also adds to `gradient` each branch's derivatives by its `change` and by `ones`."""
    parent, language, _, change, ones = tree
    top = len(parent)
    base, base_log, own = _baseline(tree, start)
    path, path_start = _paths(parent, language, start, classes, class_count)
    # Posterior mass: of one class, and what all carry into and out of the branches on their paths.
    joint, entering = np.zeros((top + 1, 2, WIDTH)), np.zeros((top + 1, 2, WIDTH))
    leaving, result = np.zeros((top + 1, 2, WIDTH)), 0.0
    for k in range(class_count):
        nodes = path[path_start[k] : path_start[k + 1]]
        result += _solve_class(nodes, tree, base, base_log, own, joint, gradient)
        store(leaving, (top, 0), load(leaving, (top, 0)) + load(joint, (top, 0)))
        for v in nodes:
            for state in range(2):
                above = load(joint, (_above(parent, v), state))
                store(entering, (v, state), load(entering, (v, state)) + above)
                store(leaving, (v, state), load(leaving, (v, state)) + load(joint, (v, state)))
    if ascertainment:
        # Divide by the chance that a class is seen at all. In the gradient, that is the same as
        # adding the expected number of unseen classes, each of them the baseline.
        log_unseen, weights = _weigh(base_log)
        seen = max(-math.expm1(log_unseen), 1e-100)
        result -= class_count * math.log(seen)
        unseen = class_count * math.exp(log_unseen) / seen
        store(leaving, (top, 0), load(leaving, (top, 0)) + unseen * weights)
    for v in range(top - 1, -1, -1):  # Off their paths, all classes descend the baseline together.
        at_0 = load(leaving, (_above(parent, v), 0)) - load(entering, (v, 0))
        at_1 = load(leaving, (_above(parent, v), 1)) - load(entering, (v, 1))
        to_0, to_1 = _step_down(at_0, at_1, base, v, load(change, (v,)), ones, gradient)
        store(leaving, (v, 0), load(leaving, (v, 0)) + to_0)
        store(leaving, (v, 1), load(leaving, (v, 1)) + to_1)
    return result


@kernel
def mean_marginals(
    trees: Branches,
    bounds: np.ndarray,
    ancestors: np.ndarray,
    root_weights: np.ndarray,
    start: np.ndarray,
    classes: np.ndarray,
    class_count: int,
) -> np.ndarray:
    """Ancestors by classes: the posterior probability of presence, averaged over the trees.

    Their arrays are joined, and tree `t` has the nodes from `bounds[t]`. If the nodes have
    `root_weights`, the last ancestor's row is the weighted mean of all nodes.
    """
    parent, language, is_wide, change, ones = trees
    count, rows = ancestors.shape
    mean = np.zeros((rows, class_count))
    for t in range(count):
        own = slice(bounds[t], bounds[t + 1])
        tree = (parent[own], language[own], is_wide[own], change[own], ones)
        present, weights = _marginals(tree, start, classes, class_count), root_weights[own]
        for row in range(rows - 1 if len(weights) else rows):
            _add(mean[row], present[ancestors[t, row]], 1 / count)
        for v in range(len(weights)):
            if weights[v] > 0:
                _add(mean[rows - 1], present[v], weights[v] / count)
    return mean


@kernel(forceinline=True)
def _add(target: np.ndarray, source: np.ndarray, weight: float) -> None:
    for k in range(len(target)):
        target[k] += weight * source[k]


@kernel
def _marginals(
    tree: Branches, start: np.ndarray, classes: np.ndarray, class_count: int
) -> np.ndarray:
    """Nodes by classes. The rows of tips are not set."""
    parent, language, top = tree[0], tree[1], len(tree[0])
    base, base_log, own = _baseline(tree, start)
    path, path_start = _paths(parent, language, start, classes, class_count)
    joint, slopes = np.zeros((top + 1, 2, WIDTH)), np.zeros((top, 2, WIDTH))
    weight, on_path = np.empty((class_count, WIDTH)), np.empty((len(path), WIDTH))
    # The places in `path` where a node stands, from 1, as a linked list: class, next place.
    last_place, links = np.zeros(top, np.int64), np.empty((len(path), 2), np.int64)
    for k in range(class_count):
        nodes = path[path_start[k] : path_start[k + 1]]
        _solve_class(nodes, tree, base, base_log, own, joint, slopes)
        store(weight, (k,), load(joint, (top, 0)))
        for place in range(path_start[k], path_start[k + 1]):
            v = path[place]
            links[place, 0], links[place, 1] = k, last_place[v]
            last_place[v] = place + 1
            store(on_path, (place,), load(joint, (v, 1)))
    return _spread(tree, base, weight, on_path, last_place, links)


@kernel
def _spread(
    tree: Branches,
    base: np.ndarray,
    weight: np.ndarray,
    on_path: np.ndarray,
    last_place: np.ndarray,
    links: np.ndarray,
) -> np.ndarray:
    """Carry the posteriors from the classes' paths down the baseline to every inner node."""
    parent, language, _, change, ones = tree
    top, class_count = len(parent), len(weight)
    depth, deepest = np.zeros(top + 1, np.int64), 0
    for v in range(top - 1, -1, -1):
        depth[v] = depth[_above(parent, v)] + 1
        deepest = max(deepest, depth[v])
    # One row for each depth is enough in preorder, and stays in the cache.
    slopes = np.zeros((top, 2, WIDTH))
    joint, present = np.zeros((deepest + 1, class_count, WIDTH)), np.empty((top, class_count))
    for v in range(top - 1, -1, -1):
        if language[v] >= 0:
            continue
        from_0 = _step_down(quad(1), quad(0), base, v, load(change, (v,)), ones, slopes)[1]
        from_1 = _step_down(quad(0), quad(1), base, v, load(change, (v,)), ones, slopes)[1]
        level, place = depth[v], last_place[v]
        for k in range(class_count):
            here = from_0 * load(weight, (k,)) + (from_1 - from_0) * load(joint, (level - 1, k))
            store(joint, (level, k), here)
            present[v, k] = total(here)
        while place:
            k, here = links[place - 1, 0], load(on_path, (place - 1,))
            store(joint, (level, k), here)
            present[v, k], place = total(here), links[place - 1, 1]
    return present


@kernel
def _paths(
    parent: np.ndarray,
    language: np.ndarray,
    start: np.ndarray,
    classes: np.ndarray,
    class_count: int,
) -> tuple[np.ndarray, np.ndarray]:
    """For each class, in postorder, the nodes on the way from its tips to the root."""
    count = len(parent)
    path, path_start = np.empty(0, np.int64), np.zeros(class_count + 1, np.int64)
    end = np.zeros(class_count, np.int64)
    for fill in (False, True):  # first count, then fill
        pending = np.zeros(class_count, np.int64)
        for k in range(class_count):
            pending[k] = -1
        for tip in range(count + 1):
            # From a class's last tip, climb until the subtree includes its next. The extra round
            # climbs to the root.
            if tip < count and language[tip] < 0:
                continue
            is_last = tip == count
            begin = 0 if is_last else start[language[tip]]
            for cell in range(begin, class_count if is_last else start[language[tip] + 1]):
                k = cell if is_last else classes[cell]
                v = pending[k]
                while 0 <= v < tip:
                    if fill:
                        path[end[k]] = v
                    end[k] += 1
                    v = parent[v]
                pending[k] = tip
        if not fill:
            for k in range(class_count):
                path_start[k + 1], end[k] = path_start[k] + end[k], path_start[k]
            path = np.empty(path_start[-1], np.int64)
    return path, path_start


@kernel
def _baseline(tree: Branches, start: np.ndarray) -> tuple[np.ndarray, Any, np.ndarray]:
    """The pruned all-absent character, its log likelihoods, and an array ready for the classes."""
    _, language, is_wide, _, _ = tree
    top = len(language)
    base, own = np.empty((top + 1, FIELDS, WIDTH)), np.empty((top + 1, FIELDS, WIDTH))
    nodes = np.empty(top, np.int64)
    for v in range(top):
        nodes[v] = v
        is_missing = language[v] >= 0 and start[language[v]] == start[language[v] + 1]
        store(base, (v, PARTIAL_0), 1.0)
        store(base, (v, PARTIAL_1), 1.0 if is_missing else 0.0)
        store(base, (v, PRODUCT_0), 0.0 if is_wide[v] else 1.0)
        store(base, (v, PRODUCT_1), 0.0 if is_wide[v] else 1.0)
        store(own, (v, PARTIAL_0), 0.0)
        store(own, (v, PARTIAL_1), 1.0)
        store(own, (v, MESSAGE_0), 1.0)
        store(own, (v, MESSAGE_1), 1.0)
    return base, _prune(nodes, tree, own, base), own


@kernel
def _solve_class(
    nodes: np.ndarray,
    tree: Branches,
    base: np.ndarray,
    base_log: Any,
    own: np.ndarray,
    joint: np.ndarray,
    gradient: np.ndarray,
) -> float:
    """A class's log likelihood; along its path, the joint posterior of category and state."""
    parent, _, _, change, ones = tree
    for v in nodes:
        store(own, (v, PRODUCT_0), load(base, (v, PRODUCT_0)))
        store(own, (v, PRODUCT_1), load(base, (v, PRODUCT_1)))
    result, weights = _weigh(base_log + _prune(nodes, tree, base, own))
    store(joint, (len(parent), 0), weights)
    for place in range(len(nodes) - 1, -1, -1):
        v = nodes[place]
        at_0, at_1 = load(joint, (_above(parent, v), 0)), load(joint, (_above(parent, v), 1))
        to_0, to_1 = _step_down(at_0, at_1, own, v, load(change, (v,)), ones, gradient)
        store(joint, (v, 0), to_0)
        store(joint, (v, 1), to_1)
    return result


@kernel
def _prune(nodes: np.ndarray, tree: Branches, replaced: np.ndarray, pruned: np.ndarray) -> Any:
    """Felsenstein's pruning, in which each node's message takes the place of a `replaced` one.

    Returns the log of the factor by which that changes the likelihood.
    """
    parent, language, is_wide, change, ones = tree
    scale, logs = quad(1), quad(0)
    for v in nodes:
        if language[v] >= 0:
            zero, one = load(pruned, (v, PARTIAL_0)), load(pruned, (v, PARTIAL_1))
        else:
            zero, one = load(pruned, (v, PRODUCT_0)), load(pruned, (v, PRODUCT_1))
            if is_wide[v]:
                peak = maximum(zero, one)
                log_sum = peak + log(exp(zero - peak) + exp(one - peak))
                zero, one, logs = zero - log_sum, one - log_sum, logs + log_sum
            else:
                zero, one, scale = zero / (zero + one), one / (zero + one), scale * (zero + one)
                if largest(scale) > 1e100 or largest(0 - scale) > -1e-100:
                    scale, logs = quad(1), logs + log(scale)
            store(pruned, (v, PRODUCT_0), zero)
            store(pruned, (v, PRODUCT_1), one)
            if is_wide[v]:
                zero, one = exp(zero), exp(one)
            store(pruned, (v, PARTIAL_0), zero)
            store(pruned, (v, PARTIAL_1), one)
        moved, above = load(change, (v,)), parent[v]
        redrawn = moved * ((1 - ones) * zero + ones * one)
        zero, one = (1 - moved) * zero + redrawn, (1 - moved) * one + redrawn
        store(pruned, (v, MESSAGE_0), zero)
        store(pruned, (v, MESSAGE_1), one)
        zero, one = zero / load(replaced, (v, MESSAGE_0)), one / load(replaced, (v, MESSAGE_1))
        if above < 0:
            scale = scale * zero
        elif is_wide[above]:
            store(pruned, (above, PRODUCT_0), load(pruned, (above, PRODUCT_0)) + log(zero))
            store(pruned, (above, PRODUCT_1), load(pruned, (above, PRODUCT_1)) + log(one))
        else:
            store(pruned, (above, PRODUCT_0), load(pruned, (above, PRODUCT_0)) * zero)
            store(pruned, (above, PRODUCT_1), load(pruned, (above, PRODUCT_1)) * one)
    return logs + log(scale)


@kernel
def _weigh(logs: Any) -> tuple[float, Any]:
    """The log of the mean likelihood over the categories, and their posteriors."""
    likelihoods = exp(logs - largest(logs))
    return largest(logs) + math.log(total(likelihoods) / WIDTH), likelihoods / total(likelihoods)


@kernel(forceinline=True)
def _step_down(
    at_0: Any, at_1: Any, pruned: np.ndarray, v: int, change: Any, ones: float, gradient: np.ndarray
) -> tuple[Any, Any]:
    """From the parent's posterior mass to the node's, adding the branch's derivatives."""
    zero, one = load(pruned, (v, PARTIAL_0)), load(pruned, (v, PARTIAL_1))
    from_0, from_1 = at_0 / load(pruned, (v, MESSAGE_0)), at_1 / load(pruned, (v, MESSAGE_1))
    redrawn = change * (from_0 + from_1)
    to_0 = zero * ((1 - change) * from_0 + (1 - ones) * redrawn)
    to_1 = one * ((1 - change) * from_1 + ones * redrawn)
    by_change = (one - zero) * (ones * from_0 - (1 - ones) * from_1)
    store(gradient, (v, 0), load(gradient, (v, 0)) + by_change)
    store(gradient, (v, 1), load(gradient, (v, 1)) + (one - zero) * redrawn)
    return to_0, to_1


@kernel(forceinline=True)
def _above(parent: np.ndarray, v: int) -> int:
    return parent[v] if parent[v] >= 0 else len(parent)
