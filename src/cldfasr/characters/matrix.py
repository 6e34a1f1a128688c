"""Cognate judgments as characters.

A class is a pair of concept and cognate set. A language without a coded form for a concept is
missing for it. Each concept is one multistate character, or one binary character per class.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from cldfasr.lexicon.model import Lexicon


class Cells(NamedTuple):
    """One concept: language `l` has the classes `classes[start[l]:start[l + 1]]`, from 0."""

    start: np.ndarray
    classes: np.ndarray
    class_count: int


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
        bounds = np.searchsorted(
            self.class_concept[self.pair_class], np.arange(self.concept_count + 1)
        )
        languages = np.arange(len(self.languages) + 1)
        return [
            Cells(
                np.searchsorted(self.pair_language[begin:end], languages),
                self.pair_class[begin:end] - self.class_start[concept],
                int(self.class_start[concept + 1] - self.class_start[concept]),
            )
            for concept, (begin, end) in enumerate(pairwise(bounds))
        ]

    @property
    def share_of_ones(self) -> float:
        """Among the cells of the binary matrix that are not missing."""
        return len(self.pair_class) / float(self.known.sum(axis=1) @ np.diff(self.class_start))

    def binary_matrix(self) -> np.ndarray:
        """Languages by classes: 1, 0, or -1 for missing."""
        matrix = self.known.T[:, self.class_concept].astype(np.int8) - 1
        matrix[self.pair_language, self.pair_class] = 1
        return matrix
