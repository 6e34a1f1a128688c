"""The root's sounds, on which four models vote.

Learning sound laws ends in one of many good answers, and which one turns on where it starts. A
tree also leans on its root's place, and a star counts close dialects as independent. They err in
different ways, so their geometric mean is better than any of them. It is then drawn towards that
of the other sites with the same correspondence, and towards words of a likely shape.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from cldfasr._util.jit import kernel
from cldfasr._util.parallel import run_tasks
from cldfasr.reconstruction.protoforms.branches import CLASSES, Candidates
from cldfasr.reconstruction.protoforms.descent import Descent
from cldfasr.reconstruction.protoforms.evidence import Evidence
from cldfasr.reconstruction.protoforms.sets import neighbours
from cldfasr.reconstruction.protoforms.shapes import well_shaped
from cldfasr.sounds.change import ANYWHERE
from cldfasr.trees.tree import Tree

_DOUBT = 0.01  # is added to every probability, so that no one model can rule a sound out
_STAR_ROUNDS, _TREE_ROUNDS = 4, 6
# In observations: what the prior weighs against a sound's reflexes, and these against a context's.
_PRIOR, _LEVEL = 2.0, 4.0


class Weights(NamedTuple):
    """Of the four votes, and of what follows. `benchmarks/protoform_weights.py` tries others."""

    star: float = 1 / 3
    tree: float = 1 / 3
    tree_with_lengths: float = 1 / 3
    regularity: float = 0.5
    correspondence: float = 1.0
    shape: float = 0.8


def root_chances(
    evidence: Evidence, tree: Tree, given: Mapping[int, np.ndarray], workers: int | None = None
) -> np.ndarray:
    """Of all candidates. `given` has theirs at lower ancestors that are known."""
    return counted(evidence, votes(evidence, tree, given, workers), Weights())


def counted(evidence: Evidence, found: np.ndarray, weights: Weights) -> np.ndarray:
    (sounds, start, _), site = evidence.candidates, evidence.site_of_candidate

    def shares(odds: np.ndarray) -> np.ndarray:
        return odds / np.bincount(site, odds)[site]

    own = shares(np.exp((np.array(weights[:4])[:, None] * found).sum(axis=0)))
    # Sites have one correspondence if the star finds the same sound for them, and the tree too.
    best, size = (sounds[np.lexsort((-x, site))[start[:-1]]] for x in found[:2]), sounds.max() + 1
    group = np.unique((next(best) * size + next(best))[site] * size + sounds, return_inverse=True)[
        1
    ]
    pooled = (np.bincount(group, own) / np.bincount(group))[group] + _DOUBT
    own = shares(own * pooled**weights.correspondence)
    return shares(well_shaped(evidence.sets, evidence.candidates, own, weights.shape))


def votes(
    evidence: Evidence, tree: Tree, given: Mapping[int, np.ndarray], workers: int | None = None
) -> np.ndarray:
    """For each of the four, a logarithm for every candidate."""
    length = tree.length[:-1] if tree.has_lengths else np.ones(len(tree) - 1)
    tasks = [
        lambda: _on_star(evidence),
        lambda: _on_tree(Descent(evidence, tree, given=given), 1.0, 2),
        lambda: _on_tree(Descent(evidence, tree, given=given), length / length.mean() + 0.1, 1),
    ]
    learned = [np.log(chances + _DOUBT) for chances in run_tasks(lambda x: x(), tasks, workers)]
    return np.array([*learned, _regularity(evidence)])


def _on_star(evidence: Evidence) -> np.ndarray:
    languages = evidence.sets.languages
    star = Descent(evidence, Tree.star(languages), power=0.85 * (len(languages) / 3) ** -0.2)
    star.start_from_correspondences()
    return star.learn(_STAR_ROUNDS)


def _on_tree(descent: Descent, rates: np.ndarray | float, unsettled: int) -> np.ndarray:
    """The mean of the later rounds. `rates` scale the change that is first expected on a branch."""
    descent.beliefs.rate[:-1] *= np.reshape(rates, (-1, 1))
    descent.learn(unsettled)
    return np.mean([descent.learn(1) for _ in range(unsettled, _TREE_ROUNDS)], axis=0)


def _regularity(evidence: Evidence) -> np.ndarray:
    """How well a candidate foretells the reflexes, by what stands beside it at other sites.

    This asks what a linguist asks first, and takes no reconstruction for granted.
    """
    sounds, start, _ = evidence.candidates
    kinds = evidence.prior.neighbour_class[sounds[start[:-1]]]
    sides = np.append(kinds, 0)[np.array(neighbours(evidence.sets.set_of_site, kinds >= 0))]
    steps = evidence.prior.odds[ANYWHERE] + np.eye(len(evidence.sets.inventory))
    steps /= steps.sum(axis=1, keepdims=True)
    witnesses = np.bincount(evidence.site)[evidence.site_of_candidate]
    share, total = evidence.count / witnesses * (witnesses > 1), np.zeros(len(sounds))
    order = np.argsort(evidence.language, stable=True)
    for cells in np.split(order, np.flatnonzero(np.diff(evidence.language[order])) + 1):
        own, reflex = np.unique(evidence.sound[cells], return_inverse=True)
        shown = evidence.site[cells], reflex
        _add_foretold(evidence.candidates, share, sides, *shown, steps.take(own, axis=1), total)
    return total / witnesses


@kernel
def _add_foretold(
    candidates: Candidates,
    share: np.ndarray,
    sides: np.ndarray,
    sites: np.ndarray,
    reflex: np.ndarray,
    prior: np.ndarray,
    total: np.ndarray,
) -> None:
    """For one language: the log chance of each reflex, given the neighbour that tells more."""
    of_old = np.zeros((len(prior), 1 + 2 * CLASSES))
    of_pair = np.zeros((len(prior), prior.shape[1], 1 + 2 * CLASSES))
    for is_counted in (False, True):
        for cell, site in enumerate(sites):
            new, levels = reflex[cell], (0, 1 + sides[0, site], 1 + CLASSES + sides[1, site])
            for at in range(candidates.start[site], candidates.start[site + 1]):
                old, own = candidates.sounds[at], share[at]
                if not is_counted:
                    for level in levels:
                        of_pair[old, new, level] += own
                        of_old[old, level] += own
                    continue
                anywhere = of_pair[old, new, 0] - own + _PRIOR * prior[old, new]
                anywhere, best = anywhere / (of_old[old, 0] - own + _PRIOR), 0.0
                for level in levels[1:]:
                    seen = of_pair[old, new, level] - own + _LEVEL * anywhere
                    best = max(best, seen / (of_old[old, level] - own + _LEVEL))
                total[at] += np.log(best + 2 * _DOUBT)
