"""How probable it is that the root lies on each branch of a tree.

Five signs are weighed. Three say that the languages should be equally far from the root, and that
roots tend to lie on long branches with many languages on both sides. But lineages change at unequal
rates, so the direction of change counts too: the root's words have lost the fewest consonants.

>>> from cldfasr.trees.newick import format_newick, parse_newick
>>> tree, chances = rooted_where_likely(parse_newick("(a:1,b:1,(c:1,d:1):4);"), RootClues())
>>> format_newick(tree.sorted()), round(float(chances.on(tree)[-1]), 2)
('((a:1,b:1):2,(c:1,d:1):2);', 1.0)
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from cldfasr.phylogeny.contrasts import at_places
from cldfasr.phylogeny.erosion import kept_consonants
from cldfasr.phylogeny.rooting import (
    depth_moments,
    rooted_on_branch,
    unrooted,
    with_root_centred,
)
from cldfasr.sounds.lists import SoundLists
from cldfasr.trees.clades import split_keys
from cldfasr.trees.tree import Tree

_PLACES = (np.arange(5) + 0.5) / 5  # that are tried on each branch
# Lengths are in heights of the tree. A branch's error grows with its length, from this on.
_LEAST_ERROR = 0.1
_SHORTEST = 0.01
_SPANS = (np.arange(8) + 0.5) / 8  # how much of the height the oldest language's age may stand for
_USUAL_LANGUAGES, _USUAL_CONCEPTS = 16, 40


class Signs(NamedTuple):
    """Each speaks for a root where it is high. The defaults are their weights, in log odds, as
    `benchmarks/roots.py constants` learns them."""

    length: float = 1.1
    balance: float = 1.1
    clock: float = 2.6
    evenness: float = 0.85
    consonants: float = 1.3


@dataclass(frozen=True, eq=False)
class RootClues:
    """What is known of the languages beside their tree."""

    sounds: SoundLists | None = None
    languages: Sequence[str] = ()  # of the sounds
    ages: Mapping[str, float] = field(default_factory=dict)  # in years, of those that are dated
    groups: Mapping[str, int] = field(default_factory=dict)  # which the root must not part
    _known: dict[frozenset[str], dict[str, float]] = field(default_factory=dict)

    def consonants(self, tree: Tree) -> np.ndarray:
        """By node. NaN but for the languages with comparable words."""
        ids = frozenset(tree.tip_labels).intersection(self._row)
        if self.sounds is not None and ids and ids not in self._known:
            kept = kept_consonants(self.sounds, np.array([self._row[id] for id in sorted(ids)]))
            self._known[ids] = dict(zip(sorted(ids), kept.round(9).tolist(), strict=True))
        return by_node(tree, self._known.get(ids, {}), np.nan)

    @cached_property
    def concepts(self) -> float:
        """In an average list."""
        return 0 if self.sounds is None else float(self.sounds.attested.sum(axis=1).mean())

    @cached_property
    def _row(self) -> dict[str, int]:
        return {id: row for row, id in enumerate(self.languages)}


@dataclass(frozen=True)
class RootChances:
    """By the split that a branch makes, so that they outlast a change of order or lengths."""

    of_split: Mapping[int, float]

    def on(self, tree: Tree) -> np.ndarray:
        """For the branch above each node. The root has that of the branch on which it lies."""
        chances = np.array([self.of_split.get(key, 0.0) for key in split_keys(tree).tolist()])
        if tree.child_count[-1] == 2:
            chances[-1], chances[tree.children[-1]] = chances[-2], 0
        return chances


def by_node(tree: Tree, of_language: Mapping[str, float], default: float) -> np.ndarray:
    values = np.full(len(tree), float(default))
    values[tree.tips] = [of_language.get(label, default) for label in tree.tip_labels]
    return values


def branch_noise(length: np.ndarray) -> np.ndarray:
    return (length + _LEAST_ERROR) ** 2


def rooted_where_likely(tree: Tree, clues: RootClues) -> tuple[Tree, RootChances]:
    tree = unrooted(tree).sorted()
    chances = np.ones(len(tree) - 1)
    if len(tree.tips) > 2 and tree.has_lengths:
        scores = np.tensordot(Signs(), root_signs(tree, clues), 1)
        chances = softmax(scores).reshape(-1, len(tree) - 1).sum(axis=0).round(12)
    if clues.groups and (is_between := _between_groups(tree, clues.groups)).any():
        chances = (chances + 1e-12) * is_between
    best, keys = int(chances.argmax()), split_keys(tree)[:-1]
    rooted = rooted_on_branch(tree, best, tree.length[best] / 2)
    keys, split = np.unique(keys, return_inverse=True)
    of_split = zip(keys.tolist(), np.bincount(split, chances / chances.sum()).tolist(), strict=True)
    return with_root_centred(rooted, by_node(rooted, clues.ages, 0)), RootChances(dict(of_split))


def root_signs(tree: Tree, clues: RootClues) -> np.ndarray:
    """Signs by rates of change by places by branches, for an unrooted tree.

    An ancient language should be nearer the root, by as much as it would have changed since. How
    much that is remains open, so each of several rates is tried.
    """
    height = math.sqrt(depth_moments(tree, _PLACES)[1].min())
    tree = tree.with_lengths(tree.length / height)
    count, below = len(tree.tips), tree.subtree_sums(tree.is_tip)[:-1]
    noise, ages = branch_noise(tree.length), by_node(tree, clues.ages, 0)
    # Neighbours on a tree err together, so more languages add less than their number suggests.
    size = math.sqrt(count / _USUAL_LANGUAGES)
    shape = np.log(tree.length[:-1] + _SHORTEST), np.log(below * (count - below))
    consonants = _consonants(tree, noise, clues) * math.sqrt(size)
    signs = []
    for missed in _SPANS[:, None] * ages / ages.max() if ages.any() else [ages]:
        misfit = at_places(tree, noise, missed, _PLACES, tree.length)[1]
        mean, mean_square = depth_moments(tree, _PLACES, missed)
        clock, evenness = -np.log(misfit + 1e-3), -np.log(mean_square - mean**2 + 1e-3)
        signs.append(np.broadcast_arrays(*shape, clock * size, evenness, consonants))
    return np.swapaxes(signs, 0, 1)


def _consonants(tree: Tree, noise: np.ndarray, clues: RootClues) -> np.ndarray:
    """Those of a root at each place, measured against how much they vary along the branches."""
    kept = clues.consonants(tree)
    if (count := np.count_nonzero(~np.isnan(kept))) < 3:
        return np.zeros(1)
    at_root, misfit = at_places(tree, noise, kept, _PLACES, np.zeros(len(tree)))
    usual_change = math.sqrt(max(misfit.mean(), 0) / count + 1e-4)
    return at_root / usual_change * math.sqrt(clues.concepts / _USUAL_CONCEPTS)


def _between_groups(tree: Tree, groups: Mapping[str, int]) -> np.ndarray:
    """The branches with whole groups on both sides."""
    group = by_node(tree, groups, -1)
    is_between = np.ones(len(tree) - 1, dtype=bool)
    for number in np.unique(group[group >= 0]):
        below = tree.subtree_sums(group == number)
        is_between &= (below[:-1] == 0) | (below[:-1] == below[-1])
    return is_between
