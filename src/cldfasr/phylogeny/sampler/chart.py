"""A state of the chain as a point, for moves along the gradient.

The topology is no part of it, nor are the ages that have limits. The coordinates all have about
the same spread, so that one step size suits them:

- Counts of changes vary about as much as Poisson counts, so their square roots vary alike. Near
  zero a coordinate turns into a logarithm, and thus has no edge.
- An ancestor has the time to its older child. Any such times give a valid tree.
- A branch has its length, less the part that follows from its time when the clock is nearly strict.
- Both are measured in `igrvar`, so that this coordinate scales the whole tree.
"""

import math
from typing import NamedTuple

import numpy as np

from cldfasr._util.jit import kernel
from cldfasr.phylogeny.sampler.nodes import older_child, small
from cldfasr.phylogeny.sampler.prior import (
    CLOCK,
    NET,
    ONES,
    SHAPE,
    VARIANCE,
    Process,
    log_add,
    log_lineage,
    log_prior,
    log_root,
    rates_of,
)

# A point has these parameters, then a place for each node's age, and one for each one's length.
SHARED = (ONES, SHAPE, VARIANCE)
_AGES = len(SHARED)
_AGE_MASS = 4.0  # An age bears on several branches, and so has less room than a length.
_SMALL = 1e-6  # a step in a numerical derivative


class Chart(NamedTuple):
    """Between points, and the states that share a topology and all else that has no coordinate."""

    nodes: np.ndarray  # those of the latest point
    theta: np.ndarray
    order: np.ndarray  # of the nodes, from the tips up
    process: Process
    strictness: float  # the share of a length's precision that the clock gives, and not the data


@small
def _log_square(x: float) -> tuple[float, float, float]:
    """`2 ln softplus(x)`, its derivative, and that of the derivative's logarithm."""
    if x < -30:
        return 2 * x, 2.0, 0.0
    root = log_add(0.0, x)
    rise = -math.expm1(-root)
    return 2 * math.log(root), 2 * rise / root, 1 - rise - rise / root


@small
def _coordinate(log_square: float) -> float:
    root = math.exp(log_square / 2)
    return log_square / 2 if log_square < -60 else root + math.log(-math.expm1(-root))


@small
def _units(chart: Chart) -> tuple[float, float, float]:
    """The logs of the units of time and of length, and the squared coordinate of a unit of time."""
    log_time = chart.theta[VARIANCE] - chart.theta[CLOCK]
    return (
        log_time - math.log(_AGE_MASS * (1.1 - chart.strictness)),
        chart.theta[VARIANCE] + math.log(chart.strictness),
        chart.strictness * math.exp(-log_time),
    )


@kernel
def point_of(chart: Chart) -> np.ndarray:
    nodes, size = chart.nodes, len(chart.nodes)
    point, (time_unit, length_unit, per_time) = np.zeros(_AGES + 2 * size), _units(chart)
    for at in range(_AGES):
        point[at] = chart.theta[SHARED[at]]
    for v in range(size):
        node = nodes[v]
        if node.greatest == math.inf:
            point[_AGES + v] = _coordinate(math.log(node.age - older_child(nodes, v)) - time_unit)
        if node.parent >= 0:
            expected = math.sqrt(per_time * (nodes[node.parent].age - node.age))
            point[_AGES + size + v] = _coordinate(node.log_length - length_unit) - expected
    return point


@small
def go_to(chart: Chart, point: np.ndarray) -> float:
    """Sets the state. Returns its log prior as a density of points."""
    nodes, theta, size, jacobian = chart.nodes, chart.theta, len(chart.nodes), 0.0
    growth = point[_AGES - 1] - theta[VARIANCE]
    if chart.process.is_dated:
        theta[CLOCK] += growth
    else:
        theta[NET] -= growth
    for at in range(_AGES):
        theta[SHARED[at]] = point[at]
    time_unit, length_unit, per_time = _units(chart)
    for v in chart.order:
        node = nodes[v]
        if node.greatest == math.inf:
            log, slope, _ = _log_square(point[_AGES + v])
            node.age = older_child(nodes, v) + math.exp(time_unit + log)
            jacobian += time_unit + log + math.log(slope)
    for v in chart.order[:-1]:
        node = nodes[v]
        expected = math.sqrt(per_time * (nodes[node.parent].age - node.age))
        log, slope, _ = _log_square(point[_AGES + size + v] + expected)
        node.log_length = length_unit + log
        jacobian += math.log(slope)
    return log_prior(nodes, theta, chart.process) + jacobian


@kernel
def gradient_at(chart: Chart, point: np.ndarray, of_data: np.ndarray) -> np.ndarray:
    """Of the log posterior. `of_data` has the log likelihood's derivatives by ONES and SHAPE, and
    then by the log length of each branch, in the chart's order.

    It need not be exact, as the move is accepted by the density itself.
    """
    nodes, size, found = chart.nodes, len(chart.nodes), np.zeros(len(point))
    for at in range(_AGES):
        aside = point.copy()
        aside[at] += _SMALL
        found[at] = go_to(chart, aside) / _SMALL
    here = go_to(chart, point) / _SMALL
    for at in range(_AGES):
        found[at] += (of_data[at] if at < 2 else of_data[2:].sum()) - here

    rates, per_time, by_age = rates_of(chart.theta, chart.process), _units(chart)[2], np.zeros(size)
    for at in range(size - 1):
        v = chart.order[at]
        node = nodes[v]
        time, relative = nodes[node.parent].age - node.age, node.log_length - rates.log_variance
        shape, expected = time * rates.per_time, math.sqrt(per_time * time)
        _, slope, bend = _log_square(point[_AGES + size + v] + expected)
        found[_AGES + size + v] = own = (
            of_data[2 + at] + shape - math.exp(relative)
        ) * slope + bend
        digamma = math.log(shape + 0.5) + 1 / (24 * (shape + 0.6) ** 2) - 1 / shape
        by_time = rates.per_time * (relative - digamma) + own * expected / (2 * time)
        by_age[v] -= by_time
        by_age[node.parent] += by_time
    for v in chart.order[::-1]:
        node = nodes[v]
        if node.greatest == math.inf:
            step = _SMALL * node.age
            by_age[v] += (log_lineage(node.age + step, rates) - log_lineage(node.age, rates)) / step
            if node.parent < 0:
                by_age[v] += (log_root(node.age + step, rates) - log_root(node.age, rates)) / step
            older = node.left if nodes[node.left].age > nodes[node.right].age else node.right
            by_age[older] += by_age[v]
            _, slope, bend = _log_square(point[_AGES + v])
            found[_AGES + v] = (by_age[v] * (node.age - nodes[older].age) + 1) * slope + bend
    return found
