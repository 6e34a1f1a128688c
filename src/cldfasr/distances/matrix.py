"""The result of every distance measure."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from cldfasr.alignment.pmi import PMIParameters
from cldfasr.lexicon.model import Lexicon

PLACES = 6  # Distances are rounded, so that stored ones give the same tree as fresh ones.


@dataclass(frozen=True, eq=False)
class Measuring:
    """All that decides the values, beside the words."""

    measure: str
    min_shared: int
    transcription: str = ""
    own_scores: PMIParameters | None = None  # in place of the published ones


@dataclass(frozen=True, eq=False)
class DistanceMatrix:
    lexicon: Lexicon  # its languages are the columns
    values: np.ndarray  # float32; NaN for a pair with too few shared concepts
    rows: np.ndarray  # the language of each row, rising
    measuring: Measuring

    @property
    def is_square(self) -> bool:
        return len(self.rows) == len(self.lexicon.languages)

    @property
    def pair_count(self) -> int:
        rows, columns = self.values.shape
        return rows * columns - rows * (rows + 1) // 2

    @property
    def undefined_count(self) -> int:
        """Of the pairs."""
        is_undefined = np.isnan(self.values)
        twice = is_undefined if self.is_square else is_undefined[:, self.rows]
        return int(np.count_nonzero(is_undefined) - np.count_nonzero(twice) // 2)

    @property
    def notes(self) -> list[str]:
        if not (undefined := self.undefined_count):
            return []
        why = f"as they share under {self.measuring.min_shared} concepts (see --min-shared)"
        return [f"Pairs without a distance, {why}: {undefined:,}."]

    def pairs(self) -> tuple[np.ndarray, np.ndarray]:
        """Row and column of each pair of two languages, once."""
        columns = np.arange(self.values.shape[1])
        rows, columns = np.nonzero((columns > self.rows[:, None]) | ~np.isin(columns, self.rows))
        return rows, columns

    def among(self, ids: Collection[str]) -> "DistanceMatrix":
        """Of a square matrix, these languages alone."""
        if len(ids) == len(self.rows):
            return self
        languages = np.flatnonzero(np.isin(self.lexicon.language_ids, list(ids)))
        return replace(
            self,
            lexicon=self.lexicon.with_languages(ids),
            values=self.values[np.ix_(languages, languages)],
            rows=np.arange(len(languages)),
        )

    def complete_part(self, keep: np.ndarray) -> np.ndarray:
        """Languages whose distances are all known. Those that lack most are dropped first.

        The languages marked in `keep` are dropped last.
        """
        is_undefined = np.isnan(self.values)
        gaps, stays = is_undefined.sum(axis=1), np.ones(len(self.rows), dtype=bool)
        while (gaps := gaps * stays).any():
            worst = np.argmax(gaps * ~keep if (gaps * ~keep).any() else gaps)
            stays[worst] = False
            gaps -= is_undefined[worst]
        return np.flatnonzero(stays)
