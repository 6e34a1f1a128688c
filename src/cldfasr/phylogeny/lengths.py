"""Branch lengths that fit the cognates, under the binary model with gamma rates.

The likelihood alone makes a branch without a change 0 long, and one with many endless. So lengths
have an exponential prior about their own mean, which counts like one more change on each branch.
"""

import math
from dataclasses import replace

import numpy as np
from scipy import optimize

from cldfasr.characters.matrix import Characters
from cldfasr.likelihood.models import SHAPE_BOUNDS, BinaryModel
from cldfasr.trees.forest import placed
from cldfasr.trees.tree import Tree

# In expected redraws on a branch.
_AMOUNT_BOUNDS = (1e-6, 20.0)
_USUAL_AMOUNT = 0.1  # The logs of the mean, and of the shape, have a normal prior of variance 1.


def with_fitted_lengths(tree: Tree, characters: Characters, workers: int | None = None) -> Tree:
    """Lengths in expected changes per class.

    The model is reversible, so it sees only the sum of the two branches at the root.
    """
    model, on_tree = BinaryModel.of(characters), placed(tree, characters.languages)
    size, branches = len(characters.coded_characters), len(tree) - 1
    # On square roots of lengths the likelihood is about equally curved in all directions. The
    # shape bears on every branch, so it takes smaller steps.
    shape_step = 4 / math.sqrt(len(tree))

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        amounts, log_shape = point[:-1] ** 2, point[-1] * shape_step
        log, by_log_length, (_, by_log_shape, _) = replace(
            model, shape=math.exp(log_shape)
        ).log_likelihood(characters, on_tree._replace(length=np.append(amounts, 1.0)), workers)
        relative, excess = amounts / amounts.mean(), math.log(amounts.mean() / _USUAL_AMOUNT)
        log += np.log(relative).sum() - (excess**2 + log_shape**2) / 2
        by_log_amount = by_log_length[:-1] + 1 - relative * (1 + excess / branches)
        slopes = np.append(2 * by_log_amount / point[:-1], (by_log_shape - log_shape) * shape_step)
        return -log / size, -slopes / size

    bounds = [np.sqrt(_AMOUNT_BOUNDS)] * branches + [np.log(SHAPE_BOUNDS) / shape_step]
    start = np.append(np.full(branches, 0.25), 0.0)
    options = {"ftol": 1e-8, "maxiter": 300}
    best = optimize.minimize(loss, start, jac=True, bounds=bounds, options=options)
    changes = best.x[:-1] ** 2 * 2 * model.ones * (1 - model.ones)
    return tree.with_lengths(np.append(changes, 0.0))
