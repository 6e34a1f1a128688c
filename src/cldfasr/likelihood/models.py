"""The binary and the multistate model: their likelihood, fitting and marginals.

In both, `P(t)[i, j] = pi[j] + (delta(i, j) - pi[j]) * exp(-rate * t)` on a tree of height 1.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from scipy import optimize, special

from cldfasr._util.parallel import run_tasks
from cldfasr.characters.blocks import Batch, distinct_batches
from cldfasr.characters.matrix import Cells, Characters
from cldfasr.likelihood import marginals, multistate
from cldfasr.likelihood.batches import batch_log_likelihood
from cldfasr.likelihood.binary import CATEGORIES, change_probabilities
from cldfasr.trees.forest import PlacedTree

SHAPE_BOUNDS = (0.05, 100.0)
_MOST_ONES = 0.9
_CELLS_A_TASK = 25_000
_batches = WeakKeyDictionary[Characters, list[tuple[Batch, np.ndarray]]]()  # A fit uses them often.
_QUANTILES = np.arange(CATEGORIES + 1) / CATEGORIES

Result = TypeVar("Result")


def gamma_rates(shape: float) -> np.ndarray:
    """The means of equally likely categories of a gamma distribution with mean 1 (Yang 1994)."""
    below = special.gammainc(shape + 1, special.gammaincinv(shape, _QUANTILES))
    return (below[1:] - below[:-1]) * CATEGORIES


def rates_by_shape(shape: float) -> np.ndarray:
    """The derivatives of their logs by the shape's."""
    step = 1e-5
    higher, lower = (gamma_rates(shape * math.exp(side)) + 1e-300 for side in (step, -step))
    return np.log(higher / lower) / (2 * step)


def over_concepts(
    function: Callable[[Batch, np.ndarray], Result], characters: Characters, workers: int | None
) -> list[Result]:
    """Run on batches of distinct concepts, with the number of times that each occurs.

    The batches are fixed, so that sums do not depend on the number of workers.
    """
    if characters not in _batches:
        _batches[characters] = distinct_batches(characters, _CELLS_A_TASK)
    return list(run_tasks(lambda task: function(*task), _batches[characters], workers))


def _log_rate_bounds(trees: Sequence[PlacedTree]) -> tuple[float, float]:
    """From next to no change on an average branch, to nothing left of the parent's state."""
    typical = -math.log(np.mean([tree.length[:-1].mean() for tree in trees]))
    return typical - 12, typical + 4


@dataclass(frozen=True)
class BinaryModel:
    ones: float  # the stationary frequency of "present"
    rate: float = 1.0
    shape: float = 1.0
    ascertainment: bool = False  # condition on each class being attested somewhere
    # If set, `rate` and `ones` hold for a concept with this many classes, and `ones` is fitted too.
    # A concept with twice as many changes twice as fast, and each of its classes is half as common.
    usual_classes: float = 0.0

    @classmethod
    def of(cls, characters: Characters, ascertainment: bool = False) -> Self:
        return cls(min(characters.share_of_ones, 1 - 1e-6), ascertainment=ascertainment)

    @classmethod
    def by_concept(cls, characters: Characters) -> Self:
        usual = characters.class_count / len(characters.coded_characters)
        return cls(characters.share_of_ones / 3, ascertainment=True, usual_classes=usual)

    def log_likelihood(
        self, characters: Characters, tree: PlacedTree, workers: int | None = None
    ) -> tuple[float, np.ndarray, np.ndarray]:
        """With its derivatives by the logs of each branch length, and of rate, shape and ones."""
        amounts = np.outer(tree.length * self.rate, self._rates)

        def of_concepts(batch: Batch, repeats: np.ndarray) -> tuple[float, np.ndarray, float]:
            scales = self._scaled(batch.class_count)
            *rest, by_ones = batch_log_likelihood(
                tree[:3], amounts, batch, repeats, scales, self.ascertainment
            )
            return *rest, by_ones[scales[1] < _MOST_ONES].sum()

        log, by_amount, by_ones = map(
            sum, zip(*over_concepts(of_concepts, characters, workers), strict=True)
        )
        by_log_amount = by_amount * amounts
        by_shape = by_log_amount.sum(axis=0) @ self._by_shape
        return log, by_log_amount.sum(axis=1), np.array([by_log_amount.sum(), by_shape, by_ones])

    def fitted(
        self,
        characters: Characters,
        trees: Sequence[PlacedTree],
        workers: int | None = None,
        pull: float = 0.0,
    ) -> tuple["BinaryModel", float]:
        """The parameters with the greatest mean log likelihood on the trees, and that mean.

        `pull` is the precision of a normal prior on their logs, about this model's own values.
        """
        size, names = len(trees) * characters.class_count, ["rate", "shape", "ones"]
        free = 3 if self.usual_classes else 2

        def model_at(point: np.ndarray) -> BinaryModel:
            return replace(self, **dict(zip(names, np.exp(point).tolist(), strict=False)))

        def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
            model = model_at(point)
            results = [model.log_likelihood(characters, tree, workers) for tree in trees]
            totals = np.sum([(log, *slopes[:free]) for log, _, slopes in results], axis=0)
            away = point - np.log([self.rate, self.shape, self.ones][:free])
            totals -= len(trees) * pull * np.append(away @ away / 2, away)
            return -totals[0] / size, -totals[1:] / size

        bounds = np.array([_log_rate_bounds(trees), *np.log([SHAPE_BOUNDS, (1e-6, _MOST_ONES)])])
        start = [bounds[0][1] - 6, 0.0, math.log(self.ones)][:free]
        options = {"ftol": 1e-10, "gtol": 1e-5}
        best = optimize.minimize(loss, start, jac=True, bounds=bounds[:free], options=options)
        return model_at(best.x), -best.fun * characters.class_count

    def posteriors(self, trees: Sequence[PlacedTree]) -> Callable[[Batch], np.ndarray]:
        """A function from concepts to ancestors by classes, averaged over the trees."""
        of_concepts = joint_posteriors([self], trees)
        return lambda batch: of_concepts(batch, batch.class_count)[0]

    @cached_property
    def _rates(self) -> np.ndarray:
        return gamma_rates(self.shape)

    @cached_property
    def _by_shape(self) -> np.ndarray:
        return rates_by_shape(self.shape)

    def _scaled(self, classes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For concepts with so many classes: their relative rates, and their `ones`."""
        if not self.usual_classes:
            return np.ones(len(classes)), np.full(len(classes), self.ones)
        speed = classes / self.usual_classes
        return speed, np.minimum(self.ones / speed, _MOST_ONES)


def joint_posteriors(
    models: Sequence[BinaryModel],
    trees: Sequence[PlacedTree],
    root_weights: Sequence[np.ndarray] = (),
) -> Callable[[Batch, np.ndarray], np.ndarray]:
    """A function that gives models by ancestors by classes, averaged over the trees.

    It takes concepts, which may have added classes, and the number of each one's own. The model
    is reversible, so the posterior at any node is also that of a root put there: with
    `root_weights` for each tree's nodes, the root's row is averaged over those places.
    """
    sample = marginals.Sample.of(trees, root_weights)
    rates = np.array([model._rates for model in models])

    def of_concepts(batch: Batch, classes: np.ndarray) -> np.ndarray:
        speeds, ones = np.array([x._scaled(classes) for x in models]).transpose(1, 2, 0).copy()
        speeds *= [model.rate for model in models]
        return marginals.mean_marginals(sample, rates * speeds[:, :, None], ones, batch)

    return of_concepts


@dataclass(frozen=True)
class MultistateModel:
    rate: float = 1.0
    ascertainment: bool = False  # condition on each concept having more than one class

    def log_likelihood(
        self, characters: Characters, tree: PlacedTree, workers: int | None = None
    ) -> float:
        fixed = (*tree[:3], change_probabilities(tree.length * self.rate))

        def of_concept(cells: Cells) -> float:
            log = multistate.prune(*fixed, *cells)[0]
            is_known = np.diff(cells.start) > 0
            if not self.ascertainment or cells.class_count == 1 or is_known.sum() == 1:
                return log
            one_class = np.append(0, np.cumsum(is_known)), np.zeros_like(cells.classes)
            log_constant = multistate.prune(*fixed, *one_class, cells.class_count)[0]
            varied = -math.expm1(log_constant + math.log(cells.class_count))
            return log - math.log(max(varied, 1e-300))

        def of_concepts(batch: Batch, repeats: np.ndarray) -> float:
            return sum(
                n * of_concept(x) for n, x in zip(repeats.tolist(), batch.each(), strict=True)
            )

        return sum(over_concepts(of_concepts, characters, workers))

    def fitted(
        self, characters: Characters, trees: Sequence[PlacedTree], workers: int | None = None
    ) -> tuple[Self, float]:
        """The rate with the greatest mean log likelihood on the trees, and that mean."""

        def loss(log_rate: float) -> float:
            model = replace(self, rate=math.exp(log_rate))
            return -sum(model.log_likelihood(characters, tree, workers) for tree in trees)

        best = optimize.minimize_scalar(
            loss, bounds=_log_rate_bounds(trees), options={"xatol": 1e-4}
        )
        return replace(self, rate=math.exp(best.x)), -best.fun / len(trees)

    def posteriors(self, trees: Sequence[PlacedTree]) -> Callable[[Batch], np.ndarray]:
        """A function from concepts to ancestors by classes, averaged over the trees."""
        changes = [change_probabilities(tree.length * self.rate) for tree in trees]

        def of_concept(cells: Cells) -> np.ndarray:
            total = np.zeros((len(trees[0].ancestors), cells.class_count))
            for tree, change in zip(trees, changes, strict=True):
                partial = multistate.prune(*tree[:3], change, *cells)[1]
                multistate.descend(*tree[:2], change, partial)
                total += partial[tree.ancestors]
            return (total / len(trees)).clip(0, 1)

        return lambda batch: np.hstack(list(map(of_concept, batch.each())))
