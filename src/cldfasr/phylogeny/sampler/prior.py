"""The prior: a birth-death process for the ages, and gamma noise (IGR) on the branch lengths.

Densities leave out constant factors. They are over ages, log lengths, and parameters that are
logs or logits, since that is where the moves take their steps.
"""

import math
from typing import NamedTuple

import numpy as np

from cldfasr.phylogeny.priors import (
    CLOCK_RATE,
    NET_SPECIATION_RATE,
    SAMPLED_SHARE,
    SHAPE_RATE,
    VARIANCE_RATE,
)
from cldfasr.phylogeny.sampler.nodes import small

# The parameters. ONES, TURNOVER and FOSSIL are logits, and the others logs.
ONES, SHAPE, NET, TURNOVER, FOSSIL, VARIANCE, CLOCK, PARAMETERS = range(8)


class Process(NamedTuple):
    language_count: int
    is_dated: bool  # Without ages the clock's rate is 1.
    has_ancient_tips: bool
    root_rate: float  # of an exponential density on the root's age; 0 for none


class Rates(NamedTuple):
    """What the densities need of the parameters."""

    process: Process
    net: float
    log_birth: float
    log_fossil: float
    decay: float  # c1 in Stadler (2010)
    limit: float  # (1 + c2) / 2
    variance: float
    log_variance: float
    per_time: float  # the shape of a branch's gamma distribution, for each unit of time


@small
def log_add(a: float, b: float) -> float:
    return max(a, b) + math.log1p(math.exp(-abs(a - b)))


@small
def rates_of(theta: np.ndarray, process: Process) -> Rates:
    log_birth = theta[NET] + log_add(0.0, theta[TURNOVER])
    log_fossil = theta[NET] + theta[TURNOVER] - log_add(0.0, -theta[FOSSIL])
    net, birth = math.exp(theta[NET]), math.exp(log_birth)
    fossil = math.exp(log_fossil) if process.has_ancient_tips else 0.0
    decay = math.sqrt(net * net + 4 * birth * fossil)
    limit = (decay - net + 2 * birth * SAMPLED_SHARE) / (2 * decay)
    noise = math.exp(theta[VARIANCE]), theta[VARIANCE], math.exp(theta[CLOCK] - theta[VARIANCE])
    return Rates(process, net, log_birth, log_fossil, decay, limit, *noise)


@small
def _log_ramp(age: float, decay: float, limit: float) -> float:
    """From 1 at present to the limit in the far past."""
    gone = -math.expm1(-decay * age)
    return math.log(1 - gone + limit * gone)


@small
def log_lineage(age: float, rates: Rates) -> float:
    """That a lineage of this age leaves just one sampled language, which is living."""
    return -rates.decay * age - 2 * _log_ramp(age, rates.decay, rates.limit)


@small
def log_root(age: float, rates: Rates) -> float:
    """What the root adds to the term that every split has, as in MrBayes 3.2.7."""
    process, net, birth = rates.process, rates.net, math.exp(rates.log_birth)
    result = -process.root_rate * age - rates.log_birth
    if process.has_ancient_tips:
        # Stadler (2010): given that both daughters of the root have a sampled descendant.
        share = rates.limit * math.exp(-_log_ramp(age, rates.decay, rates.limit))
        is_sampled = (net + rates.decay * (2 * share - 1)) / (2 * birth)
        return result + log_lineage(age, rates) - 2 * math.log(is_sampled)
    # The other splits are given the number of languages. That the root has as many living
    # descendants as their share implies has a negative binomial chance.
    count, whole = process.language_count, _log_ramp(age, net, birth / net)
    one_more = math.log(-math.expm1(-net * age) * birth / net) - whole
    result += (round(count / SAMPLED_SHARE) - count) * one_more - net * age
    return result + count * (_log_ramp(age, net, rates.limit) - whole)


@small
def log_branch(log_length: float, time: float, rates: Rates) -> float:
    """A length has the mean that the clock gives, and that times `variance` as its variance."""
    if not time > 0:
        return -math.inf
    shape, relative = time * rates.per_time, log_length - rates.log_variance
    return shape * relative - math.exp(relative) - math.lgamma(shape)


@small
def log_branches(nodes: np.ndarray, rates: Rates) -> float:
    result = 0.0
    for v in range(len(nodes)):
        node = nodes[v]
        if node.parent >= 0:
            result += log_branch(node.log_length, nodes[node.parent].age - node.age, rates)
    return result


@small
def log_ages(nodes: np.ndarray, rates: Rates) -> float:
    result = 0.0
    for v in range(len(nodes)):
        node = nodes[v]
        if not node.least <= node.age <= node.greatest:
            return -math.inf
        if node.left >= 0:
            result += rates.log_birth + log_lineage(node.age, rates)
        elif node.greatest > 0:
            result += rates.log_fossil - log_lineage(node.age, rates)
        if node.parent < 0:
            result += log_root(node.age, rates)
    return result


@small
def log_parameters(theta: np.ndarray, process: Process) -> float:
    result = _uniform(theta[ONES]) + _uniform(theta[TURNOVER])
    result += _exponential(theta[SHAPE], SHAPE_RATE) + _exponential(theta[NET], NET_SPECIATION_RATE)
    result += _exponential(theta[VARIANCE], VARIANCE_RATE)
    result += _exponential(theta[CLOCK], CLOCK_RATE) * process.is_dated
    return result + _uniform(theta[FOSSIL]) * process.has_ancient_tips


@small
def _uniform(logit: float) -> float:
    return logit - 2 * log_add(0.0, logit)


@small
def _exponential(log: float, rate: float) -> float:
    return log - rate * math.exp(log)


@small
def log_prior(nodes: np.ndarray, theta: np.ndarray, process: Process) -> float:
    rates = rates_of(theta, process)
    return log_parameters(theta, process) + log_ages(nodes, rates) + log_branches(nodes, rates)
