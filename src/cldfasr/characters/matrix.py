"""Cognate judgments as characters.

A class is a pair of concept and cognate set. A language without a coded form for a concept is
missing for it. Each concept is one multistate character, or one binary character per class.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np

from cldfasr.lexicon.model import Lexicon


class Cells(NamedTuple):
    """One concept: language `l` has the classes `classes[start[l]:start[l + 1]]`, from 0."""

    start: np.ndarray
    classes: np.ndarray
    class_count: int

    @classmethod
    def of(cls, has: np.ndarray) -> "Cells":
        """From languages by classes."""
        found = np.flatnonzero(has)
        start = np.searchsorted(found, np.arange(len(has) + 1) * has.shape[1])
        return cls(start, found % has.shape[1], has.shape[1])


@dataclass(frozen=True, eq=False)
class Characters:
    """Classes are numbered by concept, then by the ID of the set."""

    languages: list[str]
    concept_count: int
    class_concept: np.ndarray
    class_set: np.ndarray  # the cognate set's ID
    judgment_class: np.ndarray  # for each judgment of the lexicon
    # Each pair of a language and a class that it has, ordered by concept and language.
    pair_language: np.ndarray
    pair_class: np.ndarray

    @classmethod
    def of(cls, lexicon: Lexicon) -> "Characters":
        judgments, forms = lexicon.judgments, lexicon.forms
        sets = sorted(set(judgments.cognateset))
        rank = {name: number for number, name in enumerate(sets)}
        set_number = np.array([rank[name] for name in judgments.cognateset], dtype=np.int64)
        keys, judgment_class = np.unique(
            forms.concept[judgments.form] * len(sets) + set_number, return_inverse=True
        )
        class_concept, class_set = np.divmod(keys, max(len(sets), 1))
        pairs = np.unique(forms.language[judgments.form] * len(keys) + judgment_class)
        language, in_class = np.divmod(pairs, max(len(keys), 1))
        order = np.argsort(class_concept[in_class], kind="stable")
        return cls(
            lexicon.language_ids,
            len(lexicon.concepts),
            class_concept,
            np.array(sets, dtype=object)[class_set],
            judgment_class,
            language[order],
            in_class[order],
        )

    @property
    def class_count(self) -> int:
        return len(self.class_concept)

    @cached_property
    def class_start(self) -> np.ndarray:
        """Concept `c` has the classes from `class_start[c]` up to `class_start[c + 1]`."""
        return np.searchsorted(self.class_concept, np.arange(self.concept_count + 1))

    @cached_property
    def coded_concepts(self) -> list[int]:
        return np.flatnonzero(np.diff(self.class_start)).tolist()

    @cached_property
    def known(self) -> np.ndarray:
        """Concepts by languages: true where the language has a coded form."""
        known = np.zeros((self.concept_count, len(self.languages)), dtype=bool)
        known[self.class_concept[self.pair_class], self.pair_language] = True
        return known

    @cached_property
    def cells(self) -> list[Cells]:
        """By concept."""
        languages = np.arange(len(self.languages) + 1)
        return [
            Cells(
                np.searchsorted(self.pair_language[self.pairs_of(concept)], languages),
                self.pair_class[self.pairs_of(concept)] - first,
                after - first,
            )
            for concept, (first, after) in enumerate(pairwise(self.class_start.tolist()))
        ]

    def pairs_of(self, concept: int) -> slice:
        return slice(*self._pair_start[concept : concept + 2])

    @cached_property
    def _pair_start(self) -> np.ndarray:
        concepts = np.arange(self.concept_count + 1)
        return np.searchsorted(self.class_concept[self.pair_class], concepts)

    @cached_property
    def class_rank(self) -> np.ndarray:
        """The classes' places in an order that depends only on which languages have them."""
        random = np.random.default_rng(0).integers(2**63, size=len(self.languages), dtype=np.uint64)
        of_language = random[np.argsort(np.argsort(self.languages))]
        of_class = np.zeros(self.class_count, dtype=np.uint64)
        np.add.at(of_class, self.pair_class, of_language[self.pair_language])
        of_concept = np.zeros(self.concept_count, dtype=np.uint64)
        np.add.at(of_concept, self.class_concept, of_class * (of_class >> np.uint64(29)))
        concept = self.class_concept
        size = np.diff(self.class_start)[concept]
        return np.argsort(np.lexsort((of_class, concept, of_concept[concept], -size)))

    @cached_property
    def in_fixed_order(self) -> "Characters":
        """By `class_rank`, largest concept first, and without empty ones. Sums over these, and
        random weights, are the same whatever the order of the rows and the names of the sets."""
        by_rank = np.argsort(self.class_rank)
        concept = np.cumsum(np.diff(self.class_concept[by_rank], prepend=-1) != 0) - 1
        classes = self.class_rank[self.pair_class]
        order = np.lexsort((classes, self.pair_language, concept[classes]))
        described = concept, self.class_set[by_rank], self.class_rank[self.judgment_class]
        pairs = self.pair_language[order], classes[order]
        return Characters(self.languages, len(self.coded_concepts), *described, *pairs)

    def among(self, languages: Collection[str]) -> "Characters":
        """These languages alone. The classes stay as they are, even those that none has."""
        keep = np.isin(self.languages, list(languages))
        pairs = keep[self.pair_language]
        return replace(
            self,
            languages=list(compress(self.languages, keep)),
            pair_language=(np.cumsum(keep) - 1)[self.pair_language[pairs]],
            pair_class=self.pair_class[pairs],
        )

    @property
    def share_of_ones(self) -> float:
        """Among the cells of the binary matrix that are not missing."""
        return len(self.pair_class) / float(self.known.sum(axis=1) @ np.diff(self.class_start))

    def binary_matrix(self) -> np.ndarray:
        """Languages by classes: 1, 0, or -1 for missing."""
        matrix = self.known.T[:, self.class_concept].astype(np.int8) - 1
        matrix[self.pair_language, self.pair_class] = 1
        return matrix
