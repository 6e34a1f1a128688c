import numpy as np
import pytest
from builders import random_tree
from scipy.special import logsumexp

from cldfasr.characters.blocks import Batch
from cldfasr.characters.matrix import Cells
from cldfasr.likelihood import binary
from cldfasr.likelihood.models import BinaryModel, gamma_rates
from cldfasr.trees.forest import placed


def in_logarithms(tree, model, has):
    """Felsenstein's pruning for all nodes and classes: log likelihood, and nodes by classes."""
    prior = np.array([1 - model.ones, model.ones])
    change = -np.expm1(-np.outer(tree.length * model.rate, gamma_rates(model.shape)))
    change = change.clip(binary.LEAST_CHANGE)[:, None, :, None, None]
    steps = np.log((1 - change) * np.eye(2) + change * prior)
    below, messages = np.zeros((len(tree.parent), has.shape[1], 4, 2)), []
    for v, language in enumerate(tree.language[:-1]):
        if language >= 0 and has[language].any():
            below[v] = np.where(has[language, :, None, None] == [False, True], 0, -np.inf)
        messages.append(np.logaddexp.reduce(steps[v] + below[v, :, :, None], axis=-1))
        below[tree.parent[v]] += messages[v]
    below[-1] += np.log(prior / 4)
    for v in range(len(messages))[::-1]:
        outside = below[tree.parent[v]] - messages[v]
        below[v] += np.logaddexp.reduce(steps[v] + outside[..., None], axis=-2)
    logs = logsumexp(below[-1], axis=(1, 2))
    return logs.sum(), np.exp(logsumexp(below[..., 1], axis=-1) - logs)


@pytest.mark.parametrize("most_children", [2, 12])
@pytest.mark.parametrize("model", [BinaryModel(1e-4, 0.05, 0.3), BinaryModel(0.8, 300, 2)])
def test_large_trees_are_accurate_also_in_small_probabilities(model, most_children):
    rng = np.random.default_rng(most_children)
    tree = random_tree(rng, 500, most_children=most_children, zero_share=0.1)
    on_tree = placed(tree, sorted(tree.tip_labels))
    has = rng.random((500, 19)) < np.geomspace(1e-3, 0.6, 19)
    has[:, 0], has[rng.random(500) < 0.1] = False, False
    cells = Cells(np.append(0, has.sum(axis=1).cumsum()), np.nonzero(has)[1].copy(), 19)
    log, expected = in_logarithms(on_tree, model, has)
    found = model.posteriors([on_tree])(Batch.joined([cells]))
    np.testing.assert_allclose(found, expected[tree.inner], rtol=1e-7, atol=1e-100)
    amounts = np.outer(on_tree.length * model.rate, gamma_rates(model.shape))
    branches = (*on_tree[:3], binary.change_probabilities(amounts), model.ones)
    gradient = np.zeros((len(tree), 2, 4))
    assert binary.log_likelihood(branches, *cells, False, gradient) == pytest.approx(log, rel=1e-10)


def test_changes_equal_the_librarys_exponential():
    amounts = np.geomspace(1e-11, 1e6, 2000)
    expected = np.append(-np.expm1(-amounts[:-1]), 1)
    np.testing.assert_allclose(binary.change_probabilities(amounts), expected, rtol=1e-12)
