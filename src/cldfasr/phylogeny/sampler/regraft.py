"""Prune a subtree, and graft it back at a place that the likelihood favours.

The search spreads from the old place through each node at which the subtree would fit better than
a random level, as in slice sampling. So it ends at once for a subtree that is firmly placed, and
goes far for a doubtful one. It would cover the same branches from any of them. A few places are
drawn on each, and one is chosen by its importance weight.

The tree without the subtree keeps the amount of change on each branch.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from cldfasr._util.jit import kernel
from cldfasr.likelihood.local import attached, combine
from cldfasr.phylogeny.sampler.chance import accepts, divided, draw_log_gamma
from cldfasr.phylogeny.sampler.nodes import put_in_place, sibling, small
from cldfasr.phylogeny.sampler.prior import Rates, log_add, log_lineage, log_root
from cldfasr.phylogeny.sampler.sides import Sides, above, below, make_stale, way_row

PLACES = 2  # on each branch
SLACK = 20.0  # how far the level lies below the present log likelihood, on average
_REACH = 0.3  # how far above the root a place is drawn on average, as a share of its age


class Stem(NamedTuple):
    """The branch above a subtree. Its length is summed out, given a Poisson count that was drawn
    with the mean `pull * length`. So it may follow the age, and yet stays near what fits."""

    node: int
    changes: float  # the count
    log_scale: float  # of the length's gamma distribution, given the count


class Place(NamedTuple):
    branch: int  # its lower node
    age: float
    lower: float  # the log lengths of its two parts, and of the stem
    upper: float
    stem: float


@kernel(_nrt=True)  # The Poisson draw allocates.
def stem_of(nodes: np.ndarray, v: int, pull: float, rates: Rates, rng: Generator) -> Stem:
    count = rng.poisson(pull * math.exp(nodes[v].log_length))
    return Stem(v, float(count), -math.log(1 / rates.variance + pull))


@small
def draw_stem(stem: Stem, time: float, rates: Rates, rng: Generator) -> float:
    return draw_log_gamma(time * rates.per_time + stem.changes, rng) + stem.log_scale


@small
def regraft(
    sides: Sides, nodes: np.ndarray, stem: Stem, now: float, rates: Rates, rng: Generator
) -> bool:
    """`now` is the present log likelihood. Returns whether the subtree has moved."""
    v, ways, columns = stem.node, sides.ways, sides.columns
    joint, origin = nodes[v].parent, sibling(nodes, v)
    mark = nodes[joint]
    if mark.least == mark.greatest:
        return False
    level, upper_row = now - SLACK * rng.standard_exponential(), above(sides, nodes, joint)[0]
    whole, age = log_add(nodes[origin].log_length, mark.log_length), mark.age
    chosen = Place(origin, age, 0.0, 0.0, 0.0)
    # The last term is the density of the level, given this place.
    staying = _log_weight(nodes, stem, origin, age, rates) + now - now / SLACK
    others = best = -math.inf
    _push(ways, 0, origin, origin, upper_row, whole, True)
    _push(ways, 1, origin, upper_row, origin, whole, False)
    size = 2
    while size:
        size -= 1
        way = ways[size]
        branch, near, far = way.branch, way.near, way.far
        whole, goes_up = way.log_length, way.goes_up
        lower_row, upper_row = (near, far) if goes_up else (far, near)
        low, high = _window(nodes, v, branch)
        # The old branch is on the stack twice, and the old place is one of its places.
        for _ in range(PLACES if branch != origin else (PLACES - 1) * goes_up):
            if not low < high:
                break
            place = _draw_place(nodes, stem, branch, whole, rates, rng)
            lower, upper = (lower_row, math.exp(place.lower)), (upper_row, math.exp(place.upper))
            log = attached(columns, (v, math.exp(place.stem)), lower, upper, False)
            weight = _log_weight(nodes, stem, branch, place.age, rates) + log - log / SLACK
            if log > level and weight > -math.inf:
                others = log_add(others, weight)
                if accepts(weight - others, rng):
                    chosen, best = place, weight
        node = _upper_node(nodes, v, branch) if goes_up else branch
        if not _is_open(nodes, v, branch, node, goes_up):
            continue
        mean = (nodes[node].age - nodes[v].age) * rates.per_time + stem.changes
        subtree, back = (v, mean * math.exp(stem.log_scale)), (near, math.exp(whole))
        if not attached(columns, subtree, back, (far, 0.0), False) > level:
            continue
        if goes_up:
            side = sibling(nodes, joint if branch == origin else branch)
            beyond, onward = (far - 1, math.exp(nodes[node].log_length)), node
        else:
            side, onward = nodes[node].left, nodes[node].right
            beyond = below(sides, nodes, onward)
        # In this order, since the near side's row may be the lower of the two.
        aside, row = below(sides, nodes, side), way_row(nodes, size)
        combine(columns, row + 1, back, beyond)
        combine(columns, row, back, aside)
        _push(ways, size, onward, row, beyond[0], nodes[onward].log_length, goes_up)
        _push(ways, size + 1, side, row + 1, side, nodes[side].log_length, False)
        size += 2
    if others == -math.inf:
        return False
    # Metropolised Gibbs (Liu 1996): of the others one is proposed, and weighed against the rest.
    rest = others + math.log1p(-min(math.exp(best - others), 1.0))
    if not accepts(others - log_add(rest, staying), rng):
        return False
    sides.held[above(sides, nodes, joint)[0] - len(nodes)] = -1
    _move(nodes, v, chosen)
    return True


@small
def _push(
    ways: np.ndarray, at: int, branch: int, near: int, far: int, log_length: float, goes_up: bool
) -> None:
    way = ways[at]
    way.branch, way.near, way.far = branch, near, far
    way.log_length, way.goes_up = log_length, goes_up


@small
def _upper_node(nodes: np.ndarray, v: int, branch: int) -> int:
    """In the tree without v's subtree."""
    parent = nodes[branch].parent
    return nodes[parent].parent if parent == nodes[v].parent else parent


@small
def _clade_at(nodes: np.ndarray, v: int, branch: int) -> int:
    """If v would become a daughter of its clade on this branch: that clade's ancestor. Else -1."""
    joint = nodes[v].parent
    if nodes[branch].parent == joint:
        return joint if nodes[joint].is_clade else -1
    while nodes[branch].is_clade and not nodes[joint].is_clade:
        joint = nodes[joint].parent
    return branch if branch == joint else -1


@small
def _is_open(nodes: np.ndarray, v: int, branch: int, node: int, goes_up: bool) -> bool:
    """Whether the search may pass the node at the far end of a branch. It stays in v's clade."""
    if goes_up:
        return _clade_at(nodes, v, branch) < 0
    joint, far = nodes[v].parent, nodes[node]
    # If v leaves its place as a daughter of its clade, its sister's age becomes that of the clade.
    least = nodes[joint].least if far.parent == joint else 0.0
    return far.left >= 0 and not far.is_clade and far.age > max(nodes[v].age, least)


@small
def _window(nodes: np.ndarray, v: int, branch: int) -> tuple[float, float]:
    """The ages at which v can join a branch."""
    upper, clade = _upper_node(nodes, v, branch), _clade_at(nodes, v, branch)
    low, high = max(nodes[v].age, nodes[branch].age), nodes[upper].age if upper >= 0 else math.inf
    if clade >= 0:
        return max(low, nodes[clade].least), min(high, nodes[clade].greatest)
    return low, high


@small
def _draw_place(
    nodes: np.ndarray, stem: Stem, branch: int, whole: float, rates: Rates, rng: Generator
) -> Place:
    (low, high), upper = _window(nodes, stem.node, branch), _upper_node(nodes, stem.node, branch)
    if high < math.inf:
        age = low + (high - low) * rng.random()
    else:
        age = low + _REACH * low * rng.standard_exponential()
    time = age - nodes[branch].age
    if upper >= 0:
        lower, higher = divided(whole, (time, nodes[upper].age - age), rates, rng)
    else:
        lower, higher = draw_log_gamma(time * rates.per_time, rng) + rates.log_variance, 0.0
    own = draw_stem(stem, age - nodes[stem.node].age, rates, rng)
    return Place(branch, age, lower, higher, own)


@small
def _log_weight(nodes: np.ndarray, stem: Stem, branch: int, age: float, rates: Rates) -> float:
    """The prior of a place over the density of drawing it. That of its lengths cancels."""
    low, high = _window(nodes, stem.node, branch)
    shape = (age - nodes[stem.node].age) * rates.per_time
    # The count has a negative binomial distribution.
    weight = math.lgamma(shape + stem.changes) - math.lgamma(shape)
    weight += shape * (stem.log_scale - rates.log_variance) + log_lineage(age, rates)
    if _upper_node(nodes, stem.node, branch) < 0:
        weight += log_root(age, rates)
        if nodes[branch].left >= 0:  # It is the root of all other places.
            weight -= log_root(nodes[branch].age, rates)
    if high < math.inf:
        return weight + math.log(high - low)
    return weight + math.log(_REACH * low) + (age - low) / (_REACH * low)


@small
def _move(nodes: np.ndarray, v: int, place: Place) -> None:
    joint, origin, branch = nodes[v].parent, sibling(nodes, v), place.branch
    make_stale(nodes, joint)
    if branch != origin:
        if nodes[joint].is_clade or _clade_at(nodes, v, branch) >= 0:
            _pass_clade(nodes, joint, origin if nodes[joint].is_clade else branch)
        if nodes[joint].parent >= 0:
            nodes[origin].log_length = log_add(nodes[origin].log_length, nodes[joint].log_length)
        put_in_place(nodes, nodes[joint].parent, joint, origin)
        put_in_place(nodes, nodes[branch].parent, branch, joint)
        put_in_place(nodes, joint, origin, branch)
        make_stale(nodes, joint)
    nodes[joint].age, nodes[joint].log_length = place.age, place.upper
    nodes[branch].log_length, nodes[v].log_length = place.lower, place.stem


@small
def _pass_clade(nodes: np.ndarray, one: int, other: int) -> None:
    a, b = nodes[one], nodes[other]
    a.is_clade, b.is_clade = b.is_clade, a.is_clade
    a.least, b.least, a.greatest, b.greatest = b.least, a.least, b.greatest, a.greatest
