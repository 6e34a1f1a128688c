"""Moves of the ages, the root and the clock that keep the amount of change on each branch.

The likelihood sees only the unrooted tree, so they need none (Zhang & Drummond 2020).
"""

import math

import numpy as np
from numpy.random import Generator

from cldfasr._util.jit import kernel
from cldfasr.phylogeny.sampler.chance import accepts, divided
from cldfasr.phylogeny.sampler.nodes import (
    following,
    older_child,
    put_in_place,
    root_of,
    sibling,
    small,
)
from cldfasr.phylogeny.sampler.prior import (
    CLOCK,
    FOSSIL,
    NET,
    PARAMETERS,
    TURNOVER,
    VARIANCE,
    Process,
    Rates,
    log_add,
    log_branch,
    log_lineage,
    log_prior,
    log_root,
    rates_of,
)

ROUNDS = 10
_AT_THE_ROOT = 12  # tries in a round

# The moves of the whole clock. Each steps along a line in the parameters, of which some follow the
# ridges of the birth-death density. The last two places say that the ages are stretched too:
# those without limits, and those with them.
FREE, LIMITED = PARAMETERS, PARAMETERS + 1
_LINES = [
    {NET: 1},
    {TURNOVER: 1},
    {NET: 1, TURNOVER: -1},
    {VARIANCE: 1},
    {FREE: 1, LIMITED: 1},
    {CLOCK: 1},
    {FREE: 1},
    {FOSSIL: 1},
    {NET: 1, TURNOVER: -1, FOSSIL: 1},
]


def lines_of(process: Process) -> np.ndarray:
    lines = _LINES[: 5 + 2 * process.is_dated + 2 * process.has_ancient_tips]
    return np.array([[line.get(at, 0.0) for at in range(LIMITED + 1)] for line in lines], float)


@kernel
def redate(
    nodes: np.ndarray, theta: np.ndarray, process: Process, steps: np.ndarray, rng: Generator
) -> np.ndarray:
    """`steps` are the lines, each as long as a usual step. Returns the shares accepted."""
    accepted, saved = np.zeros(len(steps)), np.empty(len(nodes) + PARAMETERS)
    for _ in range(ROUNDS):
        rates, root = rates_of(theta, process), root_of(nodes)
        for v in range(len(nodes)):
            slide(nodes, v, rates, rng)
        for _ in range(_AT_THE_ROOT):
            reroot(nodes, root, rates, rng)
            v = root
            for _ in range(3):
                slide(nodes, v, rates, rng)
                v = _any_child(nodes, v, rng) if nodes[v].left >= 0 else v
        now = log_prior(nodes, theta, process)
        for line in range(len(steps)):
            after = shift(nodes, theta, process, steps[line], now, saved, rng)
            accepted[line] += (after != now) / ROUNDS
            now = after
    return accepted


@small
def _any_child(nodes: np.ndarray, v: int, rng: Generator) -> int:
    return nodes[v].left if rng.random() < 0.5 else nodes[v].right


@small
def slide(nodes: np.ndarray, v: int, rates: Rates, rng: Generator) -> None:
    """One age, by a step in its logit between the limits: these are small near either."""
    node = nodes[v]
    if node.parent < 0:
        _slide_root(nodes, v, rates, rng)
        return
    low, high = max(node.least, older_child(nodes, v)), min(node.greatest, nodes[node.parent].age)
    if not low < high:
        return
    step = 4 / math.sqrt(1.5 + (high - low) * rates.per_time) * rng.standard_normal()
    age = low + (high - low) / (1 + (high - node.age) / (node.age - low) * math.exp(step))
    ratio = math.log((age - low) * (high - age) / ((node.age - low) * (high - node.age)))
    ratio += _log_around(nodes, v, age, rates) - _log_around(nodes, v, node.age, rates)
    if accepts(ratio, rng):
        node.age = age


@small
def _log_around(nodes: np.ndarray, v: int, age: float, rates: Rates) -> float:
    node = nodes[v]
    result = log_branch(node.log_length, nodes[node.parent].age - age, rates)
    if node.left < 0:
        return result - log_lineage(age, rates)
    for child in (nodes[node.left], nodes[node.right]):
        result += log_branch(child.log_length, age - child.age, rates)
    return result + log_lineage(age, rates)


@small
def _slide_root(nodes: np.ndarray, root: int, rates: Rates, rng: Generator) -> None:
    """The root's two branches count as one, which is divided anew."""
    node, low = nodes[root], max(nodes[root].least, older_child(nodes, root))
    step = math.exp(1 - 4 * rng.random()) * rng.standard_normal()
    age = low + (node.age - low) * math.exp(step)
    ratio = step + _log_top(nodes, root, age, rates) - _log_top(nodes, root, node.age, rates)
    if low < age <= node.greatest and accepts(ratio, rng):
        node.age = age
    _divide_top(nodes, root, _top_length(nodes, root), rates, rng)


@small
def _top_length(nodes: np.ndarray, root: int) -> float:
    return log_add(nodes[nodes[root].left].log_length, nodes[nodes[root].right].log_length)


@small
def _log_top(nodes: np.ndarray, root: int, age: float, rates: Rates) -> float:
    time = 2 * age - nodes[nodes[root].left].age - nodes[nodes[root].right].age
    branch = log_branch(_top_length(nodes, root), time, rates)
    return branch + log_lineage(age, rates) + log_root(age, rates)


@small
def _divide_top(nodes: np.ndarray, root: int, whole: float, rates: Rates, rng: Generator) -> None:
    age, left, right = nodes[root].age, nodes[nodes[root].left], nodes[nodes[root].right]
    left.log_length, right.log_length = divided(
        whole, (age - left.age, age - right.age), rates, rng
    )


@small
def reroot(nodes: np.ndarray, root: int, rates: Rates, rng: Generator) -> None:
    """The root passes one node: ((rising, staying)pivot, sinking) becomes
    ((sinking, staying)pivot, rising)."""
    pivot = _any_child(nodes, root, rng)
    if nodes[pivot].left < 0 or nodes[pivot].is_clade:
        return
    rising, sinking = _any_child(nodes, pivot, rng), sibling(nodes, pivot)
    up, down, staying = nodes[rising], nodes[sinking], nodes[sibling(nodes, rising)]
    top, old, joined = nodes[root].age, nodes[pivot].age, _top_length(nodes, root)
    low = max(staying.age, down.age)
    age = low + (top - low) * rng.random()
    ratio = math.log((top - low) / (top - older_child(nodes, pivot)))
    ratio += log_lineage(age, rates) - log_lineage(old, rates)
    for log_length, before, after in (
        (staying.log_length, old - staying.age, age - staying.age),
        (up.log_length, old - up.age, 2 * top - age - up.age),
        (joined, 2 * top - old - down.age, age - down.age),
    ):
        ratio += log_branch(log_length, after, rates) - log_branch(log_length, before, rates)
    if accepts(ratio, rng):
        put_in_place(nodes, root, sinking, rising)
        put_in_place(nodes, pivot, rising, sinking)
        nodes[pivot].age, down.log_length = age, joined
        _divide_top(nodes, root, up.log_length, rates, rng)


@small
def shift(
    nodes: np.ndarray,
    theta: np.ndarray,
    process: Process,
    line: np.ndarray,
    now: float,
    saved: np.ndarray,
    rng: Generator,
) -> float:
    """A step along a line. Takes and returns the log prior."""
    step, jacobian, size = rng.standard_normal(), 0.0, len(nodes)
    for v in range(size):
        saved[v] = nodes[v].age
    for at in range(PARAMETERS):
        saved[size + at] = theta[at]
        theta[at] += step * line[at]
    if line[FREE]:
        jacobian, growth = _stretch(nodes, saved, step * line[FREE], line[LIMITED] != 0)
        theta[NET] -= growth
        theta[CLOCK] -= growth * process.is_dated
    after = log_prior(nodes, theta, process)
    if accepts(after - now + jacobian, rng):
        return after
    for v in range(size):
        nodes[v].age = saved[v]
    for at in range(PARAMETERS):
        theta[at] = saved[size + at]
    return now


@small
def _stretch(nodes: np.ndarray, old: np.ndarray, step: float, limited: bool) -> tuple[float, float]:
    """Scale the time from each ancestor to its older child, which keeps dated tips in place
    (Bouckaert 2022). Returns the log Jacobian, and the log growth of the time on all branches."""
    v, factor, count, before, after = root_of(nodes), math.exp(step), 0, 0.0, 0.0
    for _ in range(len(nodes)):
        v = following(nodes, v)
        node = nodes[v]
        if node.left < 0:
            continue
        if node.greatest == math.inf or (limited and node.least < node.greatest):
            margin = old[v] - max(old[node.left], old[node.right])
            node.age, count = older_child(nodes, v) + factor * margin, count + 1
        before += 2 * old[v] - old[node.left] - old[node.right]
        after += 2 * node.age - nodes[node.left].age - nodes[node.right].age
    return count * step, math.log(after / before)
