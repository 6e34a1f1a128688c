"""Trees from forms and cognate judgments together, which may keep an expert's groups.

This is the method of `from_similarities` on whole matrices. They take more memory, but can mix
the two kinds of evidence, and let one stand in where the other is lacking.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np

from cldfasr._util.limits import require_memory
from cldfasr._util.parallel import run_tasks
from cldfasr.characters.matrix import Characters
from cldfasr.distances.additive import BigramTerm, additive, with_bigrams
from cldfasr.distances.bigram import bigram
from cldfasr.distances.cognate import cognate_counts
from cldfasr.distances.derc import ConceptEvidence
from cldfasr.phylogeny.averaging import path_lengths, varied_weights
from cldfasr.phylogeny.from_cognates import bridge
from cldfasr.phylogeny.from_similarities import evidence_among, trees_at_once
from cldfasr.phylogeny.grouping import joined_in_groups
from cldfasr.trees.expert import Paths
from cldfasr.trees.tree import Tree

COGNATE_WEIGHT = 0.25  # The forms tell of lost words too, and of changed sounds besides.
BYTES_A_PAIR = 130
MOST_AVERAGED = 3000  # languages


@dataclass(frozen=True, eq=False)
class WordJoining:
    labels: list[str]  # sorted, so that ties do not depend on the order of the rows
    concepts: list[str]
    evidence: ConceptEvidence
    transcribed: list[str]  # the languages of the evidence
    characters: Characters
    paths: Paths | None = None

    def tree(self, workers: int | None) -> Tree:
        count = len(self.labels)
        require_memory(BYTES_A_PAIR * count**2, f"The distances between {count:,} languages")
        if count > MOST_AVERAGED:
            return self.reweighted(np.ones(len(self.concepts)))
        weights, workers = list(varied_weights(self.concepts)), trees_at_once(2 * count, workers)
        trees = list(run_tasks(self.reweighted, weights, workers, "Trees"))
        paths = path_lengths(trees, self.labels, workers)
        return joined_in_groups(paths, self.labels, "mvr", None, self.paths)

    def drawn_weights(self, random: np.random.Generator, count: int) -> np.ndarray:
        by_id = np.argsort(np.argsort(self.concepts))  # the order in the file must not matter
        return random.exponential(size=(count, len(self.concepts)))[:, by_id]

    def reweighted(self, weights: np.ndarray) -> Tree:
        """A single tree, without averaging."""
        # No weight is quite 0, so that a pair left without a shared concept falls back on all.
        similarities, compared = self._similarities(weights + 1e-6)
        distances, variances = additive(similarities + self._bigrams)
        bridge(distances, compared > 0)
        variances /= compared + 0.1
        return joined_in_groups(distances, self.labels, "mvr", variances, self.paths)

    def among(self, ids: Collection[str]) -> "WordJoining":
        is_kept = np.isin(self.transcribed, list(ids))
        return replace(
            self,
            labels=sorted(ids),
            evidence=evidence_among(self.evidence, np.flatnonzero(is_kept)),
            transcribed=list(compress(self.transcribed, is_kept)),
            characters=self.characters.among(ids),
        )

    def _similarities(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """With the weight of the concepts on which each rests."""
        rows, attested = np.arange(len(self.transcribed)), self.evidence.pairs.rows.attested
        forms = self._of_triangle(np.nan_to_num(self.evidence.similarities(rows, weights)))
        by_form = self._placed((attested * weights) @ attested.T, self.transcribed)
        shared, by_set = (
            self._placed(counts, self.characters.languages)
            for counts in cognate_counts(self.characters, weights)
        )
        # Cognates are more alike than their forms, so a pair with only one kind needs the ratio.
        has_both = np.tril((by_form > 0) & (by_set > 0), -1)
        alike, cognate = (x[has_both].sum() for x in (forms * by_set, shared))
        ratio = float(np.clip(alike / cognate, 0.1, 1)) if cognate else 1.0
        share = COGNATE_WEIGHT if by_set.any() else 0.0
        total = (1 - share) * by_form * forms + share * shared
        most = ((1 - share) * by_form * ratio + share * by_set) / ((1 - share) * ratio + share)
        # Rounded, as the last digits of a sum depend on the order of its terms.
        return (total / np.where(most > 0, most, 1)).round(6), most.round(9)

    @cached_property
    def _bigrams(self) -> np.ndarray:
        rows = np.arange(len(self.transcribed))
        if len(rows) < 2:
            return np.zeros(1)
        term = BigramTerm.of(bigram(self.evidence.pairs, None, 1), np.argsort(self.transcribed))
        return self._of_triangle(with_bigrams(np.zeros(rows.sum(), "f4"), rows, term).mean(axis=0))

    def _of_triangle(self, values: np.ndarray) -> np.ndarray:
        square = np.zeros((len(self.transcribed),) * 2)
        square[np.tri(len(square), k=-1, dtype=bool)] = values
        return self._placed(square + square.T, self.transcribed)

    def _placed(self, square: np.ndarray, languages: list[str]) -> np.ndarray:
        """In the order of the labels, with 0 for those that it lacks."""
        row_of = {id: row for row, id in enumerate(languages)}
        rows = [row_of.get(label, -1) for label in self.labels]
        return np.pad(square, (0, 1))[np.ix_(rows, rows)]
