"""Credit a word with the longer words that are built on it."""

import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from scipy import optimize, special

from cldfasr.characters.matrix import Characters
from cldfasr.lexicon.model import Lexicon
from cldfasr.likelihood.compounding import bare_probabilities
from cldfasr.reconstruction.derivations import derivations
from cldfasr.trees.forest import PlacedTree

# A compound presupposes its parts, so words grow more often than they shrink. Daughters alone show
# the direction only weakly. Results are much the same for any ratio from 1/50 to 1/4.
SHEDDING_RATIO = 0.25
_MOST_FITTED_FAMILIES = 150


@dataclass(frozen=True)
class WordFamily:
    """A class, and the classes of its concept whose forms extend it. Both count from 0 there."""

    base: int
    extensions: np.ndarray
    shares: np.ndarray  # of each extension's forms that contain the base
    allowed: np.ndarray  # languages by states: the bare word, then the extensions

    @property
    def speakers(self) -> np.ndarray:
        """True for each language that has the word in any shape."""
        return np.asarray(self.allowed.any(axis=1))


def word_families(lexicon: Lexicon, characters: Characters) -> dict[int, list[WordFamily]]:
    """By concept. Their order, and that of their extensions, does not depend on any names."""
    rows, bases = derivations(lexicon, characters).T
    forms, of_class = lexicon.judgments.form, characters.observed_class
    language, sizes = lexicon.forms.language[forms], np.bincount(of_class)
    families = defaultdict(list)
    rank, by_rank = characters.class_rank, np.argsort(characters.class_rank)
    for base in by_rank[np.unique(rank[bases])].tolist():
        extending = rows[bases == base]
        ranks, state, counts = np.unique(
            rank[of_class[extending]], return_inverse=True, return_counts=True
        )
        extensions = by_rank[ranks]
        allowed = np.zeros((len(characters.languages), 1 + len(extensions)), dtype=bool)
        allowed[language[extending], 1 + state] = True
        own = np.flatnonzero(of_class == base)
        bare = language[own[~np.isin(forms[own], forms[extending])]]
        allowed[bare] = np.arange(allowed.shape[1]) == 0
        concept = int(characters.class_character[base])
        first = characters.class_start[concept]
        shares = counts / sizes[extensions]
        families[concept].append(WordFamily(base - first, extensions - first, shares, allowed))
    return dict(families)


@dataclass(frozen=True)
class Compounding:
    rate: float  # at which a bare word is extended, on a tree of height 1
    bare_at_root: float  # the share of word families

    @classmethod
    def fitted(cls, families: list[WordFamily], tree: PlacedTree) -> "Compounding":
        some = families[:: math.ceil(len(families) / _MOST_FITTED_FAMILIES)]

        def model_at(point: np.ndarray) -> Compounding:
            return cls(math.exp(point[0]), float(special.expit(point[1])))

        def loss(point: np.ndarray) -> float:
            model = model_at(point)
            # A weak prior keeps a handful of families from driving either value to its bound.
            return point @ point / 8 - sum(model._solve(family, tree)[0] for family in some)

        bounds = [(-8, 5), (-6, 6)]
        return model_at(optimize.minimize(loss, [0, 0], bounds=bounds, options={"ftol": 1e-6}).x)

    def bare(self, family: WordFamily, tree: PlacedTree) -> np.ndarray:
        """For each ancestor: if it had the word at all, the probability that it had it bare."""
        return self._solve(family, tree)[1][tree.ancestors]

    def _solve(self, family: WordFamily, tree: PlacedTree) -> tuple[float, np.ndarray]:
        rates = self.rate, self.rate * SHEDDING_RATIO
        return bare_probabilities(*tree[:2], tree.length, family.allowed, *rates, self.bare_at_root)


def credited(
    present: np.ndarray, families: list[WordFamily], in_any_shape: np.ndarray, bare: np.ndarray
) -> np.ndarray:
    """Move probability from extensions to their bases.

    `present` is ancestors by classes; the other two arrays are ancestors by families.
    """
    result, bases = present.copy(), [family.base for family in families]
    result[:, bases] += np.maximum(in_any_shape - present[:, bases], 0) * bare
    for family, had_it_bare in zip(families, (in_any_shape * bare).T, strict=True):
        result[:, family.extensions] *= 1 - np.outer(had_it_bare, family.shares)
    return result
