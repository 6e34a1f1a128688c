"""Binary characters with rate categories: likelihood, gradient and marginals of one concept.

On each branch the state is redrawn with probability `change = 1 - exp(-rate * length)`, as 1
with probability `ones`. A class is absent from most of the tree, and where no tip below a node
has it, the node's partial likelihood is the same for all classes of the concept. So the tree is
pruned once for an all-absent "baseline", and each class revisits only the paths from its own tips
to the root. Likelihood and gradient cost O(nodes + those paths); marginals O(ancestors * classes).

Arrays of nodes have one more row than the tree, for the parent (-1) of the root. The root's own
`change` is 1, which draws it from the stationary distribution.
"""

import math

import numpy as np

from cldfasr.jit import kernel

# The last axis of a pruned array: the partial likelihoods of 0 and 1 at a node, normalised; its
# message to the parent for 0 and 1; and the product of its children's messages for 0 and 1.
PARTIAL, MESSAGE, PRODUCT, FIELDS = 0, 2, 4, 6


@kernel
def log_likelihood(
    parent: np.ndarray,
    language: np.ndarray,
    is_wide: np.ndarray,
    change: np.ndarray,
    ones: float,
    start: np.ndarray,
    classes: np.ndarray,
    class_count: int,
    ascertainment: bool,
    gradient: np.ndarray,
) -> float:
    """Also adds the derivatives by `change` (nodes by categories) to `gradient`."""
    count, categories = change.shape
    base, base_log, own = _baseline(parent, language, is_wide, change, ones, start)
    path, path_start = _paths(parent, language, start, classes, class_count)
    joint = np.empty((count + 1, categories, 2))
    # The posterior mass that classes carry into and out of each branch on their own paths.
    entering, leaving = np.zeros((count + 1, categories, 2)), np.zeros((count + 1, categories, 2))
    total = 0.0
    for k in range(class_count):
        nodes = path[path_start[k] : path_start[k + 1]]
        total += _prune_class(
            nodes, parent, language, is_wide, change, ones, base, base_log, own, joint
        )
        _descend(nodes, parent, change, ones, own, joint, gradient)
        for c in range(categories):
            leaving[-1, c, 0] += joint[-1, c, 0]
        for v in nodes:
            for c in range(categories):
                for state in range(2):
                    entering[v, c, state] += joint[parent[v], c, state]
                    leaving[v, c, state] += joint[v, c, state]
    if ascertainment:
        # Divide by the chance that a class is seen at all. In the gradient, that is the same as
        # adding the expected number of unseen classes, each of them the baseline.
        log_unseen = min(_weigh(base_log, joint), -1e-300)
        seen = -math.expm1(log_unseen)
        total -= class_count * math.log(seen)
        for c in range(categories):
            leaving[-1, c, 0] += joint[-1, c, 0] * class_count * math.exp(log_unseen) / seen
    # Off their paths, all classes descend the baseline together.
    for v in range(count - 1, -1, -1):
        for c in range(categories):
            at_0 = leaving[parent[v], c, 0] - entering[v, c, 0]
            at_1 = leaving[parent[v], c, 1] - entering[v, c, 1]
            to_0, to_1, slope = _step_down(at_0, at_1, base, v, c, change[v, c], ones)
            leaving[v, c, 0] += to_0
            leaving[v, c, 1] += to_1
            gradient[v, c] += slope
    return total


@kernel
def add_marginals(
    parent: np.ndarray,
    language: np.ndarray,
    is_wide: np.ndarray,
    change: np.ndarray,
    ones: float,
    start: np.ndarray,
    classes: np.ndarray,
    ancestors: np.ndarray,
    out: np.ndarray,
) -> None:
    """Add to `out` (ancestors by classes) the posterior probability that the class is present."""
    (count, categories), class_count = change.shape, out.shape[1]
    base, base_log, own = _baseline(parent, language, is_wide, change, ones, start)
    path, path_start = _paths(parent, language, start, classes, class_count)
    joint, slopes = np.empty((count + 1, categories, 2)), np.zeros((count, categories))
    weight, on_path = np.empty((categories, class_count)), np.empty((len(path), categories))
    # The places in `path` where a node stands, as a linked list: class, next place.
    last_place, links = np.zeros(count, np.int64), np.empty((len(path), 2), np.int64)
    for k in range(class_count):
        nodes = path[path_start[k] : path_start[k + 1]]
        _prune_class(nodes, parent, language, is_wide, change, ones, base, base_log, own, joint)
        _descend(nodes, parent, change, ones, own, joint, slopes)
        for c in range(categories):
            weight[c, k] = joint[-1, c, 0]
        for place in range(path_start[k], path_start[k + 1]):
            v = path[place]
            links[place, 0], links[place, 1] = k, last_place[v]
            last_place[v] = place + 1
            for c in range(categories):
                on_path[place, c] = joint[v, c, 1]
    present = _spread(parent, language, change, ones, base, weight, on_path, last_place, links)
    for row in range(len(ancestors)):
        target, source = out[row], present[ancestors[row]]
        for k in range(class_count):
            target[k] += source[k]


@kernel
def _spread(
    parent: np.ndarray,
    language: np.ndarray,
    change: np.ndarray,
    ones: float,
    base: np.ndarray,
    weight: np.ndarray,
    on_path: np.ndarray,
    last_place: np.ndarray,
    links: np.ndarray,
) -> np.ndarray:
    """Carry the posteriors from the classes' paths down the baseline to every inner node."""
    count, (categories, class_count) = len(parent), weight.shape
    depth, deepest = np.zeros(count + 1, np.int64), 0
    for v in range(count - 1, -1, -1):
        depth[v] = depth[parent[v]] + 1
        deepest = max(deepest, depth[v])
    # One row for each depth is enough in preorder, and stays in the cache.
    joint = np.zeros((deepest + 1, categories, class_count))
    present = np.empty((count, class_count))
    for v in range(count - 1, -1, -1):
        if language[v] >= 0:
            continue
        total = present[v]
        for k in range(class_count):
            total[k] = 0.0
        for c in range(categories):
            from_0 = _step_down(1.0, 0.0, base, v, c, change[v, c], ones)[1]
            from_1 = _step_down(0.0, 1.0, base, v, c, change[v, c], ones)[1]
            here, above, weights = joint[depth[v], c], joint[depth[v] - 1, c], weight[c]
            for k in range(class_count):
                here[k] = from_0 * weights[k] + (from_1 - from_0) * above[k]
            place = last_place[v] - 1
            while place >= 0:
                here[links[place, 0]] = on_path[place, c]
                place = links[place, 1] - 1
            for k in range(class_count):
                total[k] += here[k]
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
def _baseline(
    parent: np.ndarray,
    language: np.ndarray,
    is_wide: np.ndarray,
    change: np.ndarray,
    ones: float,
    start: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The pruned all-absent character, its log likelihoods, and an array ready for the classes."""
    count, categories = change.shape
    base, own = np.empty((count + 1, categories, FIELDS)), np.empty((count + 1, categories, FIELDS))
    nodes, base_log = np.empty(count, np.int64), np.zeros(categories)
    for v in range(count):
        nodes[v] = v
        is_missing = language[v] >= 0 and start[language[v]] == start[language[v] + 1]
        for c in range(categories):
            base[v, c, PARTIAL], base[v, c, PARTIAL + 1] = 1.0, 1.0 if is_missing else 0.0
            base[v, c, PRODUCT] = base[v, c, PRODUCT + 1] = 0.0 if is_wide[v] else 1.0
            own[v, c, PARTIAL], own[v, c, PARTIAL + 1] = 0.0, 1.0
            own[v, c, MESSAGE] = own[v, c, MESSAGE + 1] = 1.0
    _prune(nodes, parent, language, is_wide, change, ones, own, base, base_log)
    return base, base_log, own


@kernel
def _prune_class(
    nodes: np.ndarray,
    parent: np.ndarray,
    language: np.ndarray,
    is_wide: np.ndarray,
    change: np.ndarray,
    ones: float,
    base: np.ndarray,
    base_log: np.ndarray,
    own: np.ndarray,
    joint: np.ndarray,
) -> float:
    """A class's log likelihood. Leaves the posterior of each category above the root."""
    logs = base_log.copy()
    for v in nodes:
        for c in range(len(logs)):
            own[v, c, PRODUCT] = base[v, c, PRODUCT]
            own[v, c, PRODUCT + 1] = base[v, c, PRODUCT + 1]
    _prune(nodes, parent, language, is_wide, change, ones, base, own, logs)
    return _weigh(logs, joint)


@kernel
def _prune(
    nodes: np.ndarray,
    parent: np.ndarray,
    language: np.ndarray,
    is_wide: np.ndarray,
    change: np.ndarray,
    ones: float,
    replaced: np.ndarray,
    pruned: np.ndarray,
    logs: np.ndarray,
) -> None:
    """Felsenstein's pruning, in which each node's message takes the place of a `replaced` one."""
    for c in range(len(logs)):
        scale = 1.0
        for v in nodes:
            zero, one = pruned[v, c, PRODUCT], pruned[v, c, PRODUCT + 1]
            if language[v] >= 0:
                zero, one = pruned[v, c, PARTIAL], pruned[v, c, PARTIAL + 1]
            elif is_wide[v]:
                log_sum = max(zero, one) + math.log1p(math.exp(-abs(zero - one)))
                logs[c] += log_sum
                pruned[v, c, PRODUCT], pruned[v, c, PRODUCT + 1] = zero - log_sum, one - log_sum
                zero, one = math.exp(zero - log_sum), math.exp(one - log_sum)
            else:
                scale *= zero + one
                zero, one = zero / (zero + one), one / (zero + one)
                pruned[v, c, PRODUCT], pruned[v, c, PRODUCT + 1] = zero, one
                if not 1e-100 < scale < 1e100:
                    logs[c] += math.log(scale)
                    scale = 1.0
            pruned[v, c, PARTIAL], pruned[v, c, PARTIAL + 1] = zero, one
            redrawn = change[v, c] * ((1 - ones) * zero + ones * one)
            for state, partial in ((0, zero), (1, one)):
                pruned[v, c, MESSAGE + state] = (1 - change[v, c]) * partial + redrawn
                factor = pruned[v, c, MESSAGE + state] / replaced[v, c, MESSAGE + state]
                if parent[v] < 0:
                    scale *= factor if state else 1.0
                elif is_wide[parent[v]]:
                    pruned[parent[v], c, PRODUCT + state] += math.log(factor)
                else:
                    pruned[parent[v], c, PRODUCT + state] *= factor
        logs[c] += math.log(scale)


@kernel
def _weigh(logs: np.ndarray, joint: np.ndarray) -> float:
    """The log of the mean likelihood over the categories; their posteriors go above the root."""
    top, total = -math.inf, 0.0
    for value in logs:
        top = max(top, value)
    for c in range(len(logs)):
        joint[-1, c, 0], joint[-1, c, 1] = math.exp(logs[c] - top), 0.0
        total += joint[-1, c, 0]
    for c in range(len(logs)):
        joint[-1, c, 0] /= total
    return top + math.log(total / len(logs))


@kernel
def _descend(
    nodes: np.ndarray,
    parent: np.ndarray,
    change: np.ndarray,
    ones: float,
    pruned: np.ndarray,
    joint: np.ndarray,
    gradient: np.ndarray,
) -> None:
    """The joint posterior of category and state along a class's path."""
    for place in range(len(nodes) - 1, -1, -1):
        v = nodes[place]
        for c in range(change.shape[1]):
            at_0, at_1 = joint[parent[v], c, 0], joint[parent[v], c, 1]
            to_0, to_1, slope = _step_down(at_0, at_1, pruned, v, c, change[v, c], ones)
            joint[v, c, 0], joint[v, c, 1] = to_0, to_1
            gradient[v, c] += slope


@kernel
def _step_down(
    at_0: float, at_1: float, pruned: np.ndarray, v: int, c: int, change: float, ones: float
) -> tuple[float, float, float]:
    """From the parent's posterior mass to the node's, and the derivative by the branch's change."""
    zero, one = pruned[v, c, PARTIAL], pruned[v, c, PARTIAL + 1]
    from_0, from_1 = at_0 / pruned[v, c, MESSAGE], at_1 / pruned[v, c, MESSAGE + 1]
    redrawn = change * (from_0 + from_1)
    to_0 = zero * ((1 - change) * from_0 + (1 - ones) * redrawn)
    to_1 = one * ((1 - change) * from_1 + ones * redrawn)
    return to_0, to_1, (one - zero) * (ones * from_0 - (1 - ones) * from_1)
