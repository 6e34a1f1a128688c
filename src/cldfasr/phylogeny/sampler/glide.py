"""Hamiltonian Monte Carlo: all ages and rates, `pi(1)` and `alpha` follow the gradient at once."""

import math
from typing import NamedTuple

import numpy as np

from cldfasr.likelihood.pooled import Pruned
from cldfasr.phylogeny.sampler.chart import SHARED, Chart, go_to, gradient_at, point_of
from cldfasr.phylogeny.sampler.prior import VARIANCE
from cldfasr.phylogeny.sampler.target import Target

LEAPS = 4  # of a glide
_SIZE = len(SHARED)
# The stiffest of many branches sets the size of a step. The shared parameters need not wait for
# it: they go up to this many times faster, for at most so many standard deviations a step.
_FASTEST, _SHARED_STEP = 12.0, 0.6
_LEAST_CURVATURE = 3.0
_LEAST_STRICTNESS = 1e-3


class Spot(NamedTuple):
    point: np.ndarray
    log: float  # of the posterior's density there
    gradient: np.ndarray
    pruned: Pruned


class Glider:
    """`chart` holds the state of the latest spot."""

    def __init__(
        self, target: Target, nodes: np.ndarray, theta: np.ndarray, strictness: float
    ) -> None:
        self.target = target
        self.chart = Chart(nodes.copy(), theta.copy(), target.order, target.process, strictness)
        self.start = self._spot(point_of(self.chart))

    def glide(
        self, step: float, curvature: np.ndarray, speed: np.ndarray
    ) -> tuple[Spot | None, float]:
        """Where leapfrog steps lead from the start, and the log of the odds to accept that."""
        stiffness = np.linalg.cholesky(curvature + _LEAST_CURVATURE * np.eye(_SIZE))
        turn = np.linalg.inv(stiffness) * min(_FASTEST, _SHARED_STEP / step)

        def turned(vector: np.ndarray, by: np.ndarray) -> np.ndarray:
            return np.concatenate([by @ vector[:_SIZE], vector[_SIZE:]])

        if not (spot := self.start):
            return None, -math.inf
        before, push = spot.log - speed @ speed / 2, step / 2 * turned(spot.gradient, turn)
        for _ in range(LEAPS):
            speed = speed + push
            if not (spot := self._spot(spot.point + step * turned(speed, turn.T))):
                return None, -math.inf
            push = step / 2 * turned(spot.gradient, turn)
            speed += push
        return spot, spot.log - speed @ speed / 2 - before

    def measured(self) -> tuple[np.ndarray, float] | None:
        """At the start: the curvature in the shared parameters, and the clock's strictness."""
        if not self.start:
            return None
        step = 1e-3
        near = [
            self._spot(self.start.point + x) for x in step * np.eye(_SIZE, len(self.start.point))
        ]
        rows = np.array([self.start.gradient[:_SIZE] - x.gradient[:_SIZE] for x in near if x])
        if len(rows) < _SIZE:
            return None
        values, vectors = np.linalg.eigh((rows + rows.T) / (2 * step))
        curvature = vectors * abs(values) @ vectors.T
        # What the clock and what the data know of the tree's length, both as numbers of changes.
        lengths = self.chart.nodes["log_length"][self.target.order[:-1]]
        of_clock = np.exp(lengths - self.chart.theta[VARIANCE]).sum() + 1
        return curvature, max(of_clock / (of_clock + curvature[-1, -1]), _LEAST_STRICTNESS)

    def _spot(self, point: np.ndarray) -> Spot | None:
        """None if the state is impossible."""
        if not math.isfinite(prior := go_to(self.chart, point)):
            return None
        pruned, slopes = self.target.with_slopes(self.chart.nodes, self.chart.theta)
        gradient = gradient_at(self.chart, point, slopes)
        is_finite = math.isfinite(pruned.log + gradient.sum())
        return Spot(point, prior + pruned.log, gradient, pruned) if is_finite else None
