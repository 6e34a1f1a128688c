"""Binary characters with rate categories: the likelihood and gradient of one concept.

On each branch the state is redrawn with probability `change = 1 - exp(-rate * length)`, as 1
with probability `ones`. The root's own `change` is 1, which draws its state from the stationary
distribution. A quad is a vector with a number for each of the four rate categories.

A class is absent from most of the tree, and where no tip below a node has it, the node's partial
likelihood is the same for all classes of the concept. So the tree is pruned once for an all-absent
"baseline", and a class revisits only the nodes from its own tips to the root. Likelihood and
gradient cost O(nodes + those visits).

Pruning keeps only the odds of state 1 to state 0. It leaves at each node the chance that the node
has state 1, given the data below, as `GAIN + parent's state * INHERITED`. Going down, that turns
the parent's posterior into the node's.
"""

import math
from typing import Any

import numpy as np

from cldfasr._util.jit import kernel
from cldfasr._util.vectors import (
    exceeds,
    exp,
    filler,
    largest,
    loader,
    log,
    minimum,
    store,
    total,
)

CATEGORIES = 4
LEAST_CHANGE = 1e-12  # keeps every message above zero
CERTAIN = 1e60  # the odds at a tip with the class: far more than any branch passes on
_FACTORIAL = tuple(math.factorial(n) for n in range(8))
load, quad = loader(CATEGORIES), filler(CATEGORIES)

# The second axis of a pruned array. The odds (for a wide node, their log) give way to GAIN in a
# visit, and that to the joint posterior of category and state 1. Only the baseline has the rest:
# the odds again, and the inverses of the node's message for state 0 and of the message's odds.
ODDS = GAIN = JOINT = 0
INHERITED, START, PER_ZERO, PER_ODDS, FIELDS = range(1, 6)

# A tree and its model: parent, language, is_wide, change, ones.
Branches = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, float]
# For each visit: its node, its class, and the class's visit to the parent, which comes later.
# The visits to the root lead to an extra one. Then for each node, the range of its visits.
Visits = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]


@kernel(fastmath={"contract"})
def log_likelihood(
    tree: Branches,
    start: np.ndarray,
    classes: np.ndarray,
    class_count: int,
    ascertainment: bool,
    gradient: np.ndarray,
) -> float:
    """Also adds to `gradient` each branch's derivatives by its `change` and by `ones`."""
    base, base_log = baseline(tree, start)
    visits = find_visits(tree[0], tree[1], start, classes, class_count)
    own, weight, result = prune(tree, visits, base, base_log, class_count)
    log_seen, unseen = correction(base_log, class_count * ascertainment * 1.0)
    add_gradient(tree, visits, base, own, weight, unseen, gradient)
    return result - log_seen


@kernel
def correction(base_log: Any, seen_count: float) -> tuple[float, Any]:
    """The log chance that so many classes are seen at all, by which the likelihood is divided.

    In the gradient, that is the same as adding the expected number of unseen classes, each of
    them the baseline. That number comes second, by category.
    """
    unseen = exp(base_log)
    seen = chance_seen(total(unseen))
    return seen_count * math.log(seen), seen_count / seen / CATEGORIES * unseen


@kernel(fastmath={"contract"})
def add_gradient(
    tree: Branches,
    visits: Visits,
    base: np.ndarray,
    own: np.ndarray,
    weight: np.ndarray,
    unseen: Any,
    gradient: np.ndarray,
) -> None:
    """Passes down the tree, and overwrites what `baseline` and `prune` have left."""
    parent, _, _, change, ones = tree
    everything = unseen
    for k in range(len(weight)):
        everything = everything + load(weight, (k,))
    # The expected number of classes that a branch takes to 1, from 0 and from 1. The visits give
    # what they add to the baseline's.
    arriving = np.zeros((len(parent), 2, CATEGORIES))
    node, of_class, above, _ = visits
    for visit in range(len(node) - 1, -1, -1):
        v, at_1 = node[visit], load(own, (above[visit], JOINT))
        at_0 = load(weight, (of_class[visit],)) - at_1
        gain, inherited = load(own, (visit, GAIN)), load(own, (visit, INHERITED))
        store(own, (visit, JOINT), at_0 * gain + at_1 * (gain + inherited))
        gain, inherited = gain - load(base, (v, GAIN)), inherited - load(base, (v, INHERITED))
        store(arriving, (v, 0), load(arriving, (v, 0)) + at_0 * gain)
        store(arriving, (v, 1), load(arriving, (v, 1)) + at_1 * (gain + inherited))
    for v in range(len(parent) - 1, -1, -1):
        at_1 = load(base, (parent[v], JOINT)) if parent[v] >= 0 else quad(0.0)
        at_0, gain, moved = everything - at_1, load(base, (v, GAIN)), load(change, (v,))
        gained = load(arriving, (v, 0)) + at_0 * gain
        kept = load(arriving, (v, 1)) + at_1 * (gain + load(base, (v, INHERITED)))
        store(base, (v, JOINT), gained + kept)
        up, down = moved * ones, moved * (1 - ones)
        by_up = gained / up - (at_0 - gained) / (1 - up)
        by_down = (at_1 - kept) / down - kept / (1 - down)
        store(gradient, (v, 0), load(gradient, (v, 0)) + by_up * ones + by_down * (1 - ones))
        store(gradient, (v, 1), load(gradient, (v, 1)) + (by_up - by_down) * moved)


@kernel(fastmath={"contract", "nnan", "nsz"})
def change_probabilities(amounts: np.ndarray) -> np.ndarray:
    """Overwrites the branches' amounts by `-expm1(-amount)`, and the root's, which is last, by 1.

    A series for 1/64 of the amount, then doubling: unlike the library's function, it vectorises.
    """
    flat = amounts.reshape(amounts.size)
    for i in range(len(flat)):
        x, series = min(flat[i], 40.0) / 64, 0.0
        for power in range(7, 0, -1):
            series = 1 / _FACTORIAL[power] - x * series
        series = x * series
        for _ in range(6):
            series = series * (2 - series)
        flat[i] = max(series, LEAST_CHANGE)
    flat[-(len(flat) // len(amounts)) :] = 1.0
    return amounts


@kernel
def find_visits(
    parent: np.ndarray,
    language: np.ndarray,
    start: np.ndarray,
    classes: np.ndarray,
    class_count: int,
) -> Visits:
    """Node by node, so that steps which follow each other need not wait for each other."""
    size, start = len(parent), np.minimum(start, len(classes))  # A baseline alone has no cells.
    most = size * class_count + len(classes) + 1
    node, of_class = np.empty(most, np.uint32), np.empty(most, np.uint32)
    above, span = np.empty(most, np.uint32), np.empty((size, 2), np.uint32)
    child, sibling = np.empty(size + 1, np.int32), np.empty(size, np.int32)
    inner, inner_count, count = np.empty(size, np.uint32), 0, len(classes)
    child[:] = -1
    tip_of = np.empty(len(start), np.uint32)
    for v in range(size):
        sibling[v], child[parent[v]] = child[parent[v]], v
        inner[np.uint32(inner_count)], tip_of[language[v]] = v, v
        span[v, 0], span[v, 1] = start[language[v]], start[language[v] + 1]
        inner_count += language[v] < 0
    speaker = np.zeros(count + 1, np.uint32)
    for after in start[1:]:
        speaker[after] += 1
    own = 0
    for cell in range(count):
        own += speaker[cell]
        node[cell], of_class[cell] = tip_of[own], classes[cell]
    latest = np.zeros(class_count, np.uint32)
    for v in inner[:inner_count]:
        below, first = child[v], count
        while below >= 0:
            for visit in range(span[below, 0], span[below, 1]):
                k = of_class[visit]
                is_new = latest[k] < first  # This cannot be foreseen, so nothing branches on it.
                latest[k] = above[visit] = latest[k] + is_new * (count - latest[k])
                node[np.uint32(count)], of_class[np.uint32(count)] = v, k
                count += is_new
            below = sibling[below]
        span[v, 0], span[v, 1] = first, count
    above[span[-1, 0] : count] = count
    return node[:count], of_class, above, span


@kernel(fastmath={"contract"})
def baseline(tree: Branches, start: np.ndarray) -> tuple[np.ndarray, Any]:
    """The pruned all-absent character, and its log likelihoods."""
    parent, language, is_wide, change, ones = tree
    base, scale, logs = np.empty((len(parent), FIELDS, CATEGORIES)), quad(1.0), quad(0.0)
    for v in range(len(parent)):
        own = max(language[v], 0)
        is_open = (language[v] < 0) | (start[own] == start[own + 1])
        store(base, (v, ODDS), quad(1.0 * (is_open & ~is_wide[v])))
    for v in range(len(parent)):
        odds = load(base, (v, ODDS))
        store(base, (v, START), odds + CERTAIN * (language[v] >= 0))
        if is_wide[v]:
            odds = exp(odds)
        zero, one, inverse, gain, inherited = _step_up(odds, load(change, (v,)), ones)
        store(base, (v, GAIN), gain)
        store(base, (v, INHERITED), inherited)
        store(base, (v, PER_ZERO), one * inverse * (1 / CERTAIN if language[v] >= 0 else 1.0))
        store(base, (v, PER_ODDS), zero * zero * inverse)
        scale, odds, up = scale * zero, one * one * inverse, parent[v]
        if exceeds(1e-200, scale):
            scale, logs = quad(1.0), logs + log(scale)
        if up >= 0:
            before = load(base, (up, ODDS))
            store(base, (up, ODDS), before + log(odds) if is_wide[up] else before * odds)
    return base, logs + log(scale)


@kernel(fastmath={"contract"})
def prune(
    tree: Branches, visits: Visits, base: np.ndarray, base_log: Any, class_count: int
) -> tuple[np.ndarray, np.ndarray, float]:
    """The pruned visits, each class's posterior of the categories, and the log likelihood."""
    parent, _, is_wide, change, ones = tree
    node, of_class, above, _ = visits
    own = np.empty((len(node) + 1, 2, CATEGORIES))
    scales, logs = np.empty((class_count, CATEGORIES)), np.zeros((class_count, CATEGORIES))
    for k in range(class_count):
        store(scales, (k,), quad(1.0))
    for visit in range(len(node)):
        store(own, (visit, ODDS), load(base, (node[visit], START)))
    store(own, (len(node), JOINT), quad(0.0))
    for visit in range(len(node)):
        v, k, up = node[visit], of_class[visit], above[visit]
        odds = load(own, (visit, ODDS))
        if is_wide[v]:
            bounded = minimum(odds, math.log(CERTAIN))
            store(logs, (k,), load(logs, (k,)) + (odds - bounded))
            odds = exp(bounded)
        zero, one, inverse, gain, inherited = _step_up(odds, load(change, (v,)), ones)
        store(own, (visit, GAIN), gain)
        store(own, (visit, INHERITED), inherited)
        scale = load(scales, (k,)) * (zero * load(base, (v, PER_ZERO)))
        if exceeds(scale, 1e100) | exceeds(1e-100, scale):
            store(logs, (k,), load(logs, (k,)) + log(scale))
            scale = quad(1.0)
        store(scales, (k,), scale)
        odds, before = one * one * inverse * load(base, (v, PER_ODDS)), load(own, (up, ODDS))
        store(own, (up, ODDS), before + log(odds) if is_wide[parent[v]] else before * odds)
    store(own, (len(node), JOINT), quad(0.0))
    usual, result = exp(base_log - largest(base_log)), 0.0
    for k in range(class_count):
        extra, peak, factor = load(logs, (k,)), largest(base_log), usual
        if exceeds(extra * extra, 0.0):
            peak = largest(base_log + extra)
            factor = exp(base_log + extra - peak)
        likelihoods = load(scales, (k,)) * factor
        store(scales, (k,), likelihoods / total(likelihoods))
        result += peak + math.log(total(likelihoods) / CATEGORIES)
    return own, scales, result


@kernel(forceinline=True, fastmath={"contract"})
def _step_up(odds: Any, change: Any, ones: float) -> tuple[Any, Any, Any, Any, Any]:
    """The message for states 0 and 1 of the parent, 1 / their product, GAIN and INHERITED."""
    zero, one = message(odds, change, ones)
    inverse = 1 / (zero * one)
    gain = change * ones * one * (odds * inverse)
    return zero, one, inverse, gain, (1 - change) * (odds * inverse)


@kernel(forceinline=True, fastmath={"contract"})
def message(odds: Any, change: Any, ones: float) -> tuple[Any, Any]:
    """The likelihoods of states 0 and 1 at one end of a branch, from the odds at the other."""
    up, down = change * ones, change * (1 - ones)
    return 1 - up + up * odds, down + (1 - down) * odds


@kernel(forceinline=True)
def chance_seen(unseen: float) -> float:
    """That some language has a class, from the baseline's likelihood summed over the categories."""
    return max(1 - unseen / CATEGORIES, 1e-100)
