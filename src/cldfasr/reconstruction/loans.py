"""Loans as events on branches: a class is there below the branch, and gets no support above it.

Forms that are flagged in two daughters of an ancestor may all go back to one borrowing, on the
branch above it. They count for that ancestor and its descendants, and for no other.
"""

from typing import NamedTuple

import numpy as np

from cldfasr.characters.blocks import Block
from cldfasr.characters.matrix import Characters
from cldfasr.lexicon.model import Lexicon
from cldfasr.trees.forest import Forest

# Languages borrow one word apart from each other far more often than they invent it. So the odds
# of an old loan fall with this power of the share of the descendants that have it,
GAPS = 2
# by this factor beside an inherited word that two daughters have,
BESIDE_INHERITED = 0.01
# and by this one if a minority has it, and one language alone takes it back so far.
ON_ONE_WITNESS = 0.01


class OldLoans(NamedTuple):
    """The classes of a block that an ancestor may have borrowed."""

    classes: np.ndarray
    speakers: np.ndarray  # languages by these classes
    weight: np.ndarray  # ancestors by these classes: a factor of the odds; 0 above the branch


class Loans:
    def __init__(self, lexicon: Lexicon, characters: Characters, forest: Forest) -> None:
        self.characters, self.tree = characters, forest.summary
        self._tips, self._below = forest.tip_of_language, forest.counts_below
        rows, count = lexicon.judgments.form, len(characters.languages)
        is_own = ~lexicon.forms.loan[rows]
        own = characters.observed_class[is_own] * count + lexicon.forms.language[rows[is_own]]
        # For each pair of a language and a class: whether all its forms in the class are loans.
        self.is_loan = ~np.isin(characters.pair_class * count + characters.pair_language, own)
        # For each class: whether the wordlist says that its languages each borrowed it apart.
        self.is_parallel = np.array([x in lexicon.parallel_loans for x in characters.class_label])

    def of_block(self, block: Block) -> tuple[np.ndarray, np.ndarray]:
        """Languages by classes: who has inherited each, and who has borrowed it."""
        borrowed = block.has(self.characters, self.is_loan)
        return block.has(self.characters) & ~borrowed, borrowed

    def old_loans(self, block: Block, inherited: np.ndarray, borrowed: np.ndarray) -> OldLoans:
        inner = self.tree.inner
        classes = np.flatnonzero((borrowed.sum(axis=0) > 1) & ~self.is_parallel[block.classes])
        if not len(classes):
            return OldLoans(classes, borrowed[:, classes], np.zeros((len(inner), 0)))
        flagged, others = (self._below(has[:, classes]) for has in (borrowed, inherited))
        # Descendants of a borrowing language are not always flagged, but most must be.
        witnesses, owner = self._outside_best_daughter(flagged), block.owner[classes]
        may_be_first = (witnesses > 0) & (flagged >= others)
        known = self.characters.known[block.characters][owner].T
        coverage = (flagged + others) / self._below(known).clip(1)
        shared = np.flatnonzero((inherited.sum(axis=0) > 1) & np.isin(block.owner, owner))
        rivals = self._outside_best_daughter(self._below(inherited[:, shared])) > 0
        competes = np.not_equal.outer(shared, classes) & np.equal.outer(block.owner[shared], owner)
        has_rival = rivals @ competes & (coverage < 1)
        weight = may_be_first * coverage**GAPS * np.where(has_rival, BESIDE_INHERITED, 1)
        weight[(witnesses == 1) & (coverage < 0.5)] *= ON_ONE_WITNESS
        for node in inner[-2::-1].tolist():
            weight[node] = np.maximum(weight[node], weight[self.tree.parent[node]])
        return OldLoans(classes, (inherited | borrowed)[:, classes], weight[inner])

    def are_borrowed(self, nodes: np.ndarray, classes: np.ndarray) -> np.ndarray:
        """For each pair: whether at least half the class's speakers below the node borrowed it."""
        keys = (
            self.characters.pair_class * len(self.tree) + self._tips[self.characters.pair_language]
        )

        def count(own: np.ndarray) -> np.ndarray:
            own, base = np.sort(own), classes * len(self.tree)
            end = np.searchsorted(own, base + nodes, side="right")
            return end - np.searchsorted(own, base + self.tree.first[nodes])

        return count(keys[self.is_loan]) >= count(keys[~self.is_loan]).clip(1)

    def _outside_best_daughter(self, counts: np.ndarray) -> np.ndarray:
        """From the counts below each node. 0 at the tips."""
        most = counts * self.tree.is_tip[:, None]
        node, k = np.nonzero(counts[:-1])
        np.maximum.at(most, (self.tree.parent[node], k), counts[node, k])
        return counts - most
