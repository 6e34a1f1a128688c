"""PMI scores: to store, and to align words with."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cldfasr._util.errors import InputError
from cldfasr.alignment.pmi import PMIParameters, published
from cldfasr.alignment.pmi_file import read_parameters, write_parameters
from cldfasr.alignment.words import aligned_pair, pair_score
from cldfasr.report import plots


@dataclass(frozen=True, eq=False, repr=False)
class PMIScores:
    """Scores of pairs of ASJP sounds, and gap penalties. `PMIScores()` has the published ones.

    >>> round(PMIScores().score("hEnd", "hant"), 1)
    4.8
    """

    parameters: PMIParameters = field(default_factory=published)
    notes: list[str] = field(default_factory=list)
    about: dict[str, object] = field(default_factory=dict)  # how they were trained

    @classmethod
    def read(cls, path: str | Path) -> "PMIScores":
        return cls(read_parameters(path))

    @classmethod
    def given(cls, scores: object = None) -> "PMIScores":
        """Themselves, those in a file, or by default the published ones."""
        if isinstance(scores, str | Path):
            return cls.read(scores)
        if not isinstance(scores, PMIScores | None):
            raise InputError(
                f"A {type(scores).__name__} will not do. Give PMIScores or their file."
            )
        return scores or cls()

    def write(self, path: str | Path) -> None:
        write_parameters(path, self.parameters, self.about)

    def plot(self, output: str | Path | None = None) -> Any:
        """The matrix as a matplotlib Figure."""
        return plots.pmi(self.parameters.matrix, output)

    @property
    def scorer(self) -> dict[tuple[str, str], float]:
        """For LingPy's aligners, with `gop` and `scale`, which are its terms for the gaps."""
        return self.parameters.by_pair

    @property
    def gop(self) -> float:
        return self.parameters.gap_open

    @property
    def scale(self) -> float:
        return self.parameters.gap_ratio

    def score(self, one: str, other: str) -> float:
        """Of two words in ASJP code."""
        return pair_score(one, other, self.parameters)

    def align(self, one: str, other: str) -> tuple[list[str], list[str]]:
        """LingPy's alignment of two words in ASJP code."""
        return aligned_pair(one, other, self.parameters)
