"""What the chains sample: the model, and its likelihood on one topology."""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from cldfasr.likelihood.binary import change_probabilities
from cldfasr.likelihood.models import gamma_rates, rates_by_shape
from cldfasr.likelihood.pooled import Pools, Pruned, prune_pools
from cldfasr.phylogeny.priors import Priors
from cldfasr.phylogeny.sampler.nodes import postorder
from cldfasr.phylogeny.sampler.prior import ONES, SHAPE, Process


class Model(NamedTuple):
    pools: Pools
    process: Process

    @staticmethod
    def of(pools: Pools, priors: Priors) -> "Model":
        least, mean = priors.root_guess
        count = len(pools.states)
        rate = 0.0 if frozenset(range(count)) in priors.ages else 1 / (mean - least)
        return Model(pools, Process(count, bool(priors.ages), priors.has_ancient_tips, rate))


class Target:
    """For states with the topology of these nodes."""

    def __init__(self, model: Model, nodes: np.ndarray) -> None:
        self.pools, self.process = model
        self.order, self.parent = postorder(nodes)
        language = np.where(nodes["left"][self.order] < 0, self.order, np.int32(-1))
        self._tree = self.parent, language, np.zeros(len(nodes), bool)

    def pruned(self, nodes: np.ndarray, theta: np.ndarray) -> Pruned:
        return self._pruned(self._amounts(nodes, theta), theta, False)

    def with_slopes(self, nodes: np.ndarray, theta: np.ndarray) -> tuple[Pruned, np.ndarray]:
        """The derivatives are by ONES, by SHAPE, and by each branch's log length in `order`."""
        amounts, ones = self._amounts(nodes, theta), expit(theta[ONES])
        rise = (amounts * np.exp(-amounts))[:-1]
        pruned, slopes = self._pruned(amounts, theta, True), np.empty(len(nodes) + 1)
        by_log_amount = pruned.gradient[:-1, 0] * rise
        slopes[2:], by_rate = by_log_amount.sum(axis=1), by_log_amount.sum(axis=0)
        slopes[0] = pruned.gradient[:, 1].sum() * ones * (1 - ones) - by_rate.sum() * (1 - 2 * ones)
        slopes[1] = by_rate @ rates_by_shape(math.exp(theta[SHAPE]))
        return pruned, slopes

    def _amounts(self, nodes: np.ndarray, theta: np.ndarray) -> np.ndarray:
        return np.exp(nodes["log_length"][self.order])[:, None] * redraw_rates(theta)

    def _pruned(self, amounts: np.ndarray, theta: np.ndarray, with_gradient: bool) -> Pruned:
        branches = *self._tree, change_probabilities(amounts), float(expit(theta[ONES]))
        return prune_pools(branches, self.pools, with_gradient)


def change_a_redraw(theta: np.ndarray) -> float:
    """Lengths count changes, but the likelihood counts redraws, which may give the same state."""
    return 2 * expit(theta[ONES]) * expit(-theta[ONES])


def redraw_rates(theta: np.ndarray) -> np.ndarray:
    return gamma_rates(math.exp(theta[SHAPE])) / change_a_redraw(theta)
