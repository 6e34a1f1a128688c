"""A matrix of states by language, whatever it was coded from.

A class is one state of one character, such as a cognate set of a concept. A language may have
several classes of a character; with none it is missing for it. Each character can be taken whole,
as multistate, or as one binary character for each class.

>>> observed = np.array([0, 1, 1]), np.array([0, 0, 1]), ["x", "y", "x"]
>>> Characters.observed(["a", "b"], 2, *observed).binary_matrix().tolist()
[[1, 0, -1], [0, 1, 1]]
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np


class Cells(NamedTuple):
    """One character: language `l` has the classes `classes[start[l]:start[l + 1]]`, from 0."""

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
    """Classes are numbered by character, then by label."""

    languages: list[str]
    character_count: int
    class_character: np.ndarray
    class_label: np.ndarray  # such as a cognate set's ID
    observed_class: np.ndarray  # for each observation, such as a cognate judgment
    # Each pair of a language and a class that it has, ordered by character and language.
    pair_language: np.ndarray
    pair_class: np.ndarray

    @classmethod
    def observed(
        cls,
        languages: list[str],
        character_count: int,
        language: np.ndarray,
        character: np.ndarray,
        label: Sequence[str] | np.ndarray,
    ) -> "Characters":
        """Each observation says that a language has, for a character, the state with a label."""
        labels = sorted(set(label))
        rank = {name: number for number, name in enumerate(labels)}
        state = np.array([rank[name] for name in label], dtype=np.int64)
        keys, observed_class = np.unique(character * len(labels) + state, return_inverse=True)
        class_character, class_state = np.divmod(keys, max(len(labels), 1))
        pairs = np.unique(language * len(keys) + observed_class)
        language, in_class = np.divmod(pairs, max(len(keys), 1))
        order = np.argsort(class_character[in_class], kind="stable")
        classes = class_character, np.array(labels, dtype=object)[class_state], observed_class
        return cls(languages, character_count, *classes, language[order], in_class[order])

    @property
    def class_count(self) -> int:
        return len(self.class_character)

    @cached_property
    def class_start(self) -> np.ndarray:
        """Character `c` has the classes from `class_start[c]` up to `class_start[c + 1]`."""
        return np.searchsorted(self.class_character, np.arange(self.character_count + 1))

    @cached_property
    def coded_characters(self) -> list[int]:
        return np.flatnonzero(np.diff(self.class_start)).tolist()

    @cached_property
    def known(self) -> np.ndarray:
        """Characters by languages: true where the language has a class."""
        known = np.zeros((self.character_count, len(self.languages)), dtype=bool)
        known[self.class_character[self.pair_class], self.pair_language] = True
        return known

    @cached_property
    def cells(self) -> list[Cells]:
        """By character."""
        size, character = len(self.languages) + 1, self.class_character[self.pair_class]
        sizes = np.bincount(
            character * size + self.pair_language + 1, None, self.character_count * size
        )
        classes = self.pair_class - self.class_start[character]
        parts = [classes[first:after] for first, after in pairwise(self._pair_start.tolist())]
        starts = sizes.reshape(-1, size).cumsum(axis=1)
        return list(map(Cells, starts, parts, np.diff(self.class_start).tolist()))

    def pairs_of(self, first: int, last: int) -> slice:
        """Of the characters from one to another."""
        return slice(self._pair_start[first], self._pair_start[last + 1])

    @cached_property
    def _pair_start(self) -> np.ndarray:
        characters = np.arange(self.character_count + 1)
        return np.searchsorted(self.class_character[self.pair_class], characters)

    @cached_property
    def class_rank(self) -> np.ndarray:
        """The classes' places in an order that depends only on which languages have them."""
        random = np.random.default_rng(0).integers(2**63, size=len(self.languages), dtype=np.uint64)
        of_language = random[np.argsort(np.argsort(self.languages))]
        of_class = np.zeros(self.class_count, dtype=np.uint64)
        np.add.at(of_class, self.pair_class, of_language[self.pair_language])
        of_character = np.zeros(self.character_count, dtype=np.uint64)
        np.add.at(of_character, self.class_character, of_class * (of_class >> np.uint64(29)))
        character = self.class_character
        size = np.diff(self.class_start)[character]
        return np.argsort(np.lexsort((of_class, character, of_character[character], -size)))

    @cached_property
    def in_fixed_order(self) -> "Characters":
        """By `class_rank`, largest character first, and without empty ones. Sums over these, and
        random weights, are the same whatever the order of the rows and the labels."""
        by_rank = np.argsort(self.class_rank)
        character = np.cumsum(np.diff(self.class_character[by_rank], prepend=-1) != 0) - 1
        classes = self.class_rank[self.pair_class]
        order = np.lexsort((classes, self.pair_language, character[classes]))
        described = character, self.class_label[by_rank], self.class_rank[self.observed_class]
        pairs = self.pair_language[order], classes[order]
        return Characters(self.languages, len(self.coded_characters), *described, *pairs)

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
        matrix = self.known.T[:, self.class_character].astype(np.int8) - 1
        matrix[self.pair_language, self.pair_class] = 1
        return matrix
