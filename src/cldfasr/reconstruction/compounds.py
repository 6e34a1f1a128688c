"""Credit a word with the longer words that are built on it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import optimize, special

from cldfasr._util.runs import runs_of
from cldfasr.characters.blocks import Block
from cldfasr.characters.matrix import Characters
from cldfasr.lexicon.model import Lexicon
from cldfasr.likelihood.compounding import bare_probabilities
from cldfasr.reconstruction.derivations import derivations
from cldfasr.trees.forest import PlacedTree

# A compound presupposes its parts, so words grow more often than they shrink. Daughters alone show
# the direction only weakly. Results are much the same for any ratio from 1/50 to 1/4.
SHEDDING_RATIO = 0.25
_MOST_FITTED_FAMILIES = 150


@dataclass(frozen=True, eq=False)
class WordFamilies:
    """Each is a class, and the classes of its concept whose forms extend it.

    Its states are the bare word and then the extensions. They are laid end to end.
    """

    sizes: np.ndarray  # the number of each one's states
    of_class: np.ndarray  # of each state
    shares: np.ndarray  # of an extension's forms that contain the base; 0 for the bare word
    allowed: np.ndarray  # languages by states

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def start(self) -> np.ndarray:
        return np.cumsum(self.sizes) - self.sizes

    @property
    def bases(self) -> np.ndarray:
        return self.of_class[self.start]

    @property
    def speakers(self) -> np.ndarray:
        """Languages by families: who has the word in any shape."""
        return np.logical_or.reduceat(self.allowed, self.start, axis=1)

    def take(self, families: np.ndarray, first_class: int = 0) -> "WordFamilies":
        owner, place = runs_of(self.sizes[families])
        own = self.start[families][owner] + place
        states = self.of_class[own] - first_class, self.shares[own], self.allowed.take(own, axis=1)
        return WordFamilies(self.sizes[families], *states)

    def within(self, block: Block) -> "WordFamilies":
        """With the classes counted from its first."""
        bases, (first, after) = self.bases, block.class_start[[0, -1]]
        return self.take(np.flatnonzero((first <= bases) & (bases < after)), first)


def word_families(lexicon: Lexicon, characters: Characters) -> WordFamilies:
    """Their order, and that of their extensions, does not depend on any names."""
    rows, bases = derivations(lexicon, characters).T
    forms, of_class = lexicon.judgments.form, characters.observed_class
    language, rank, size = lexicon.forms.language[forms], characters.class_rank, len(of_class) + 1
    # A state's key is the rank of its base, and then 0 or 1 more than that of the extension.
    extended = rank[bases] * size + rank[of_class[rows]] + 1
    keys, counts = np.unique(np.append(extended, rank[bases] * size), return_counts=True)
    base, extension = np.divmod(keys, size)
    classes = np.argsort(rank)[np.where(extension, extension - 1, base)]
    allowed = np.zeros((len(characters.languages), len(keys)), dtype=bool)
    allowed[language[rows], np.searchsorted(keys, extended)] = True

    is_extended = np.isin(forms * size + of_class, forms[rows] * size + bases)
    bare = np.flatnonzero(np.isin(of_class, bases) & ~is_extended)
    sizes, states = np.unique(base, return_counts=True)[1], rank[of_class[bare]] * size
    first, after = np.searchsorted(keys, [states, states + size])
    owner, place = runs_of(after - first)
    allowed[language[bare][owner], first[owner] + place] = place == 0
    shares = (extension > 0) * counts / np.bincount(of_class)[classes]
    return WordFamilies(sizes, classes, shares, allowed)


@dataclass(frozen=True)
class Compounding:
    rate: float  # at which a bare word is extended, on a tree of height 1
    bare_at_root: float  # the share of word families

    @classmethod
    def fitted(cls, families: WordFamilies, tree: PlacedTree) -> "Compounding":
        step = math.ceil(len(families) / _MOST_FITTED_FAMILIES)
        some = families.take(np.arange(0, len(families), step))

        def model_at(point: np.ndarray) -> Compounding:
            return cls(math.exp(point[0]), float(special.expit(point[1])))

        def loss(point: np.ndarray) -> float:
            # A weak prior keeps a handful of families from driving either value to its bound.
            return point @ point / 8 - model_at(point)._solve(some, tree)[0]

        bounds = [(-8, 5), (-6, 6)]
        return model_at(optimize.minimize(loss, [0, 0], bounds=bounds, options={"ftol": 1e-6}).x)

    def bare(self, families: WordFamilies, trees: Sequence[PlacedTree]) -> np.ndarray:
        """Ancestors by families: if it had the word at all, the probability that it had it bare."""
        return np.mean([self._solve(families, tree)[1][tree.ancestors] for tree in trees], axis=0)

    def _solve(self, families: WordFamilies, tree: PlacedTree) -> tuple[float, np.ndarray]:
        rates = self.rate, self.rate * SHEDDING_RATIO, self.bare_at_root
        return bare_probabilities(*tree[:2], tree.length, families.allowed, families.sizes, *rates)


def credited(
    present: np.ndarray, families: WordFamilies, in_any_shape: np.ndarray, bare: np.ndarray
) -> np.ndarray:
    """Move probability from extensions to their bases.

    `present` is ancestors by classes; the other two arrays are ancestors by families.
    """
    result, bases = present.copy(), families.bases
    result[:, bases] += np.maximum(in_any_shape - present[:, bases], 0) * bare
    kept = 1 - np.repeat(in_any_shape * bare, families.sizes, axis=1) * families.shares
    order = np.argsort(families.of_class, stable=True)
    classes, starts = np.unique(families.of_class[order], return_index=True)
    result[:, classes] *= np.multiply.reduceat(kept[:, order], starts, axis=1)
    return result
