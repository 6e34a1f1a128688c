"""Branch lengths by maximum likelihood, under the binary model with gamma rates."""

import math
from dataclasses import replace

import numpy as np
from scipy import optimize

from cldfasr.characters.matrix import Characters
from cldfasr.likelihood.models import SHAPE_BOUNDS, BinaryModel
from cldfasr.phylogeny.rooting import with_root_centred
from cldfasr.trees.forest import placed
from cldfasr.trees.tree import Tree

_AMOUNT_BOUNDS = (1e-6, 20.0)  # expected redraws on a branch


def with_fitted_lengths(tree: Tree, characters: Characters, workers: int | None = None) -> Tree:
    """Lengths in expected changes per class.

    The model is reversible, so it sees only the sum of the two branches at the root. The root is
    put where the distances to the tips vary least.
    """
    model, on_tree = BinaryModel.of(characters), placed(tree, characters.languages)
    size = characters.concept_count
    # On square roots of lengths the likelihood is about equally curved in all directions. The
    # shape bears on every branch, so it takes smaller steps.
    shape_step = 4 / math.sqrt(len(tree))

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        roots = point[:-1]
        log, by_log_length, (_, by_log_shape, _) = replace(
            model, shape=math.exp(point[-1] * shape_step)
        ).log_likelihood(characters, on_tree._replace(length=np.append(roots**2, 1.0)), workers)
        return -log / size, -np.append(
            2 * by_log_length[:-1] / roots, by_log_shape * shape_step
        ) / size

    branches = len(tree) - 1
    bounds = [np.sqrt(_AMOUNT_BOUNDS)] * branches + [np.log(SHAPE_BOUNDS) / shape_step]
    start = np.append(np.full(branches, 0.25), 0.0)
    options = {"ftol": 1e-8, "maxiter": 300}
    best = optimize.minimize(loss, start, jac=True, bounds=bounds, options=options)
    changes = best.x[:-1] ** 2 * 2 * model.ones * (1 - model.ones)
    return with_root_centred(tree.with_lengths(np.append(changes, 0.0)))
