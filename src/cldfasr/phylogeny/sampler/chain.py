"""One Markov chain: its state, and the cycle of moves that takes it to the next."""

import copy
import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.random import Generator
from scipy.special import expit, logit

from cldfasr.likelihood.local import lay_out
from cldfasr.likelihood.pooled import Pruned
from cldfasr.phylogeny.priors import Priors
from cldfasr.phylogeny.sampler.chart import SHARED
from cldfasr.phylogeny.sampler.dating import lines_of, redate
from cldfasr.phylogeny.sampler.glide import Glider
from cldfasr.phylogeny.sampler.prior import (
    CLOCK,
    NET,
    ONES,
    PARAMETERS,
    SHAPE,
    TURNOVER,
    VARIANCE,
    Process,
    log_prior,
    rates_of,
)
from cldfasr.phylogeny.sampler.sides import Sides
from cldfasr.phylogeny.sampler.start import start_nodes
from cldfasr.phylogeny.sampler.target import Model, Target, change_a_redraw, redraw_rates
from cldfasr.phylogeny.sampler.tour import tour

# The shares of accepted proposals that tuning aims at.
_JUMP_SHARE, _RESIZE_SHARE, _LINE_SHARE, _GLIDE_SHARE = 0.25, 0.6, 0.44, 0.65
_LONGEST_STEP = 5.0
_GLIDING, JUMPS = 0.5, 3  # the share of the cycles that end in a glide, and the tries of the others
_MEASURED = 0.3  # the share of the tuning glides that measure the curvature


@dataclass(eq=False)
class Chain:
    """All that the future of a run depends on."""

    nodes: np.ndarray
    theta: np.ndarray
    rng: Generator
    jump: np.ndarray  # a root of the covariance of `jumped`'s steps
    steps: np.ndarray  # the log length of a step along each line of the clock
    log_pull: float
    log_leap: float  # the size of a glide's steps
    curvature: np.ndarray  # of the log posterior, in the parameters that a glide moves
    strictness: float = 0.3  # see `Chart`
    turn: int = 0  # the node that has moved last

    @classmethod
    def starting(
        cls, model: Model, priors: Priors, distances: np.ndarray, ones: float, rng: Generator
    ) -> Self:
        nodes, speed = start_nodes(distances, priors, rng)
        theta = 0.3 * rng.standard_normal(PARAMETERS)
        theta[ONES] += logit(ones)
        speed *= change_a_redraw(theta)
        if not model.process.is_dated:
            nodes["age"], speed = nodes["age"] * speed, 1.0
        time = _times(nodes)[nodes["parent"] >= 0]
        nodes["log_length"][nodes["parent"] >= 0] = np.log(speed * time)
        theta[CLOCK] = math.log(speed)
        theta[VARIANCE] += math.log(speed * time.mean() / 2)
        theta[NET] += math.log(0.1)
        theta[TURNOVER] += math.log(20 * len(time) / time.sum())
        classes = model.pools.class_bounds[-1] + 1
        jump = np.eye(4) / math.sqrt(classes)
        steps = np.full(len(lines_of(model.process)), -math.log(len(nodes)) / 2)
        of_glides = -2.0, np.eye(len(SHARED)) * classes
        return cls(nodes, theta, rng, jump, steps, math.log(classes / 4), *of_glides)

    def copy(self) -> Self:
        return copy.deepcopy(self)


class Mover:
    """Takes a chain through cycles. What it keeps between them follows from the chain."""

    log_prior: float
    pruned: Pruned

    def __init__(self, model: Model, chain: Chain) -> None:
        self.model, self.chain = model, chain
        self.sides, self._lines = Sides.empty(model.pools), lines_of(model.process)
        self.target = Target(model, chain.nodes)
        self._evaluate()

    def cycle(self, turns: int, gain: float = 0.0) -> None:
        """With a gain, the steps are tuned, and the chain is no sample yet."""
        self.move_branches(turns, gain)
        self.move_ages(gain)
        if self.chain.rng.random() < _GLIDING:
            self.glide(gain)
        else:
            self.jump(gain)

    def move_branches(self, turns: int, gain: float = 0.0) -> None:
        chain, pools, ones = self.chain, self.model.pools, expit(self.chain.theta[ONES])
        columns = self.sides.columns._replace(rates=redraw_rates(chain.theta), ones=ones)
        lay_out(columns, pools, self.pruned, chain.rng.random(len(self.pruned.weights)))
        pull = math.exp(chain.log_pull) / change_a_redraw(chain.theta)
        rates, self.sides = (
            rates_of(chain.theta, self.model.process),
            self.sides._replace(columns=columns),
        )
        chain.turn, share = tour(self.sides, chain.nodes, chain.turn, turns, pull, rates, chain.rng)
        chain.log_pull = max(chain.log_pull - 2 * gain * (share - _RESIZE_SHARE), 0.0)

    def move_ages(self, gain: float = 0.0) -> None:
        chain = self.chain
        steps = self._lines * np.exp(chain.steps)[:, None]
        shares = redate(chain.nodes, chain.theta, self.model.process, steps, chain.rng)
        chain.steps = (chain.steps + gain * (shares - _LINE_SHARE)).clip(
            max=math.log(_LONGEST_STEP)
        )
        self.target = Target(self.model, chain.nodes)

    @np.errstate(all="ignore")  # A step that overflows is refused.
    def glide(self, gain: float = 0.0) -> None:
        chain, rng = self.chain, self.chain.rng
        glider = Glider(self.target, chain.nodes, chain.theta, chain.strictness)
        if gain and rng.random() < _MEASURED and (found := glider.measured()):
            chain.curvature = chain.curvature + min(3 * gain, 1) * (found[0] - chain.curvature)
            chain.strictness += min(3 * gain, 1) * (found[1] - chain.strictness)
        step = math.exp(chain.log_leap) * rng.uniform(0.6, 1.2)
        speed = rng.standard_normal(len(SHARED) + 2 * len(chain.nodes))
        spot, ratio = glider.glide(step, chain.curvature, speed)
        chain.log_leap += gain * (_chance(ratio) - _GLIDE_SHARE)
        if spot and rng.random() < _chance(ratio):
            chain.nodes, chain.theta = glider.chart.nodes, glider.chart.theta
        else:
            spot = glider.start
        self._evaluate(spot.pruned if spot else None)

    @np.errstate(all="ignore")
    def jump(self, gain: float = 0.0) -> None:
        """Its steps learn their shape as in Vihola's (2012) robust adaptive Metropolis.

        It moves `igrvar` where the data say little, which a glide cannot.
        """
        chain, process = self.chain, self.model.process
        self._evaluate()
        for normal in chain.rng.standard_normal((JUMPS, len(chain.jump))):
            step = chain.jump @ normal
            nodes, theta, jacobian = jumped(chain.nodes, chain.theta, process, step)
            prior, pruned = log_prior(nodes, theta, process), self.target.pruned(nodes, theta)
            chance = _chance(prior + pruned.log - self.log_prior - self.pruned.log + jacobian)
            if chain.rng.random() < chance:
                chain.nodes, chain.theta, self.log_prior, self.pruned = nodes, theta, prior, pruned
            if gain:
                growth = math.sqrt(1 + min(12 * gain, 2) * (chance - _JUMP_SHARE)) - 1
                chain.jump += growth * np.outer(step, normal) / (normal @ normal)

    def _evaluate(self, pruned: Pruned | None = None) -> None:
        nodes, theta = self.chain.nodes, self.chain.theta
        self.log_prior = log_prior(nodes, theta, self.model.process)
        self.pruned = pruned or self.target.pruned(nodes, theta)


def _chance(log_ratio: float) -> float:
    return math.exp(min(log_ratio, 0)) if math.isfinite(log_ratio) else 0.0


def jumped(
    nodes: np.ndarray, theta: np.ndarray, process: Process, step: np.ndarray
) -> tuple[np.ndarray, np.ndarray, float]:
    """A move of everything that the likelihood sees, and its log Jacobian.

    The step has the changes in ONES and SHAPE, in the log scale of all lengths, and in VARIANCE.
    With the last, each length keeps about its place in its prior distribution.
    """
    nodes, new, (*_, scale, noise) = nodes.copy(), theta.copy(), step
    branches = nodes["parent"] >= 0
    shape = _times(nodes)[branches] * math.exp(theta[CLOCK] - theta[VARIANCE])
    (mean, spread), (new_mean, new_spread) = map(_log_gamma_moments, (shape, shape / np.exp(noise)))
    new[[ONES, SHAPE]] += step[:2]
    new[VARIANCE] += scale + noise
    factor, away = new_spread / spread, nodes["log_length"][branches] - theta[VARIANCE] - mean
    nodes["log_length"][branches] = new[VARIANCE] + new_mean + factor * away
    jacobian = np.log(factor).sum()
    if process.is_dated:
        new[CLOCK] += scale
    else:
        nodes["age"] *= math.exp(scale)
        new[NET] -= scale
        jacobian += scale * (len(nodes) // 2)
    return nodes, new, jacobian


def _log_gamma_moments(shape: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Roughly, the mean and the standard deviation of the log of a gamma variable."""
    return np.log(shape + 0.5) - 1 / shape, np.sqrt(1 / (shape + 0.5) + 1 / shape**2)


def _times(nodes: np.ndarray) -> np.ndarray:
    return nodes["age"][nodes["parent"]] - nodes["age"]
