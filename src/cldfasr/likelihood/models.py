"""The two models of Jäger & List (2018): their likelihood, fitting and marginals.

In both, `P(t)[i, j] = pi[j] + (delta(i, j) - pi[j]) * exp(-rate * t)` on a tree of height 1.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self, TypeVar

import numpy as np
from scipy import optimize, special

from cldfasr.lexicon.characters import Cells, Characters
from cldfasr.likelihood import binary, multistate, quads
from cldfasr.parallel import run_tasks
from cldfasr.trees.forest import PlacedTree

CATEGORIES = quads.WIDTH
SHAPE_BOUNDS = (0.05, 100.0)
LEAST_CHANGE = 1e-12  # keeps every message above zero
_CONCEPTS_A_TASK = 32

Result = TypeVar("Result")


def gamma_rates(shape: float) -> np.ndarray:
    """The means of equally likely categories of a gamma distribution with mean 1 (Yang 1994)."""
    cuts = special.gammaincinv(shape, np.arange(CATEGORIES + 1) / CATEGORIES)
    return np.diff(special.gammainc(shape + 1, cuts)) * CATEGORIES


def change_probabilities(amounts: np.ndarray) -> np.ndarray:
    change = np.maximum(-np.expm1(-amounts), LEAST_CHANGE)
    change[-1] = 1.0
    return change


def over_concepts(
    function: Callable[[list[Cells]], Result], characters: Characters, workers: int | None
) -> list[Result]:
    """Run on fixed groups of concepts, so that sums do not depend on the number of workers."""
    cells = [characters.cells[concept] for concept in characters.coded_concepts]
    tasks = [cells[i : i + _CONCEPTS_A_TASK] for i in range(0, len(cells), _CONCEPTS_A_TASK)]
    is_small = len(characters.pair_class) < 10_000  # not worth starting threads
    return list(run_tasks(function, tasks, 1 if is_small else workers))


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

    @classmethod
    def of(cls, characters: Characters, ascertainment: bool = False) -> Self:
        return cls(min(characters.share_of_ones, 1 - 1e-6), ascertainment=ascertainment)

    def amounts(self, tree: PlacedTree) -> np.ndarray:
        return np.outer(tree.length * self.rate, gamma_rates(self.shape))

    def log_likelihood(
        self, characters: Characters, tree: PlacedTree, workers: int | None = None
    ) -> tuple[float, np.ndarray, float]:
        """With its derivatives by the log of each branch length, and by the log of the shape."""
        amounts = self.amounts(tree)
        change = change_probabilities(amounts)

        def of_concepts(concepts: list[Cells]) -> tuple[float, np.ndarray]:
            gradient = np.zeros_like(change)
            fixed = (*tree[:3], change, self.ones)
            logs = [
                binary.log_likelihood(fixed, *c, self.ascertainment, gradient) for c in concepts
            ]
            return sum(logs), gradient

        logs, gradients = zip(*over_concepts(of_concepts, characters, workers), strict=True)
        by_log_amount = sum(gradients) * amounts * (1 - change) * (change > LEAST_CHANGE)
        step = 1e-5
        higher, lower = (gamma_rates(self.shape * math.exp(side)) for side in (step, -step))
        by_log_shape = by_log_amount.sum(axis=0) @ np.log(higher / lower) / (2 * step)
        return sum(logs), by_log_amount.sum(axis=1), float(by_log_shape)

    def fitted(
        self, characters: Characters, trees: Sequence[PlacedTree], workers: int | None = None
    ) -> tuple["BinaryModel", float]:
        """The rate and shape with the greatest mean log likelihood on the trees, and that mean."""
        size = len(trees) * characters.class_count

        def model_at(point: np.ndarray) -> BinaryModel:
            return replace(self, rate=math.exp(point[0]), shape=math.exp(point[1]))

        def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
            results = [model_at(point).log_likelihood(characters, tree, workers) for tree in trees]
            totals = np.sum([(log, slopes.sum(), shape) for log, slopes, shape in results], axis=0)
            return -totals[0] / size, -totals[1:] / size

        bounds = np.array([_log_rate_bounds(trees), np.log(SHAPE_BOUNDS)])
        start = [bounds[0][1] - 6, 0.0]
        options = {"ftol": 1e-11, "gtol": 1e-6}
        best = optimize.minimize(loss, start, jac=True, bounds=bounds, options=options)
        return model_at(best.x), -best.fun * characters.class_count

    def marginals(self, tree: PlacedTree) -> Callable[[Cells, np.ndarray], None]:
        """A function that adds a concept's posteriors to an array of ancestors by classes."""
        fixed = (*tree[:3], change_probabilities(self.amounts(tree)), self.ones)
        return lambda cells, out: binary.add_marginals(fixed, *cells[:2], tree.ancestors, out)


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

        return sum(over_concepts(lambda task: sum(map(of_concept, task)), characters, workers))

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

    def marginals(self, tree: PlacedTree) -> Callable[[Cells, np.ndarray], None]:
        change = change_probabilities(tree.length * self.rate)

        def add(cells: Cells, out: np.ndarray) -> None:
            partial = multistate.prune(*tree[:3], change, *cells)[1]
            multistate.add_marginals(*tree[:2], change, partial, tree.ancestors, out)

        return add
