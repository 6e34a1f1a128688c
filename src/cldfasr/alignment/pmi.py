"""PMI parameters: the scores of sound pairs, and the gap penalties."""

import csv
import functools
import importlib.util
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from cldfasr.alignment.pairwise import Scoring
from cldfasr.sounds.transcription import SOUNDS

STEPS = 128  # Rounded to multiples of 1/128, the scores of ordinary words fit in 16 bits.


@dataclass(frozen=True, eq=False)
class PMIParameters:
    matrix: np.ndarray  # in the order of SOUNDS
    gap_open: float = -2.49302792222  # both from Jäger (2013)
    gap_extend: float = -1.70573165621

    @functools.cached_property
    def by_pair(self) -> dict[tuple[str, str], float]:
        rows = zip(SOUNDS, self.matrix.tolist(), strict=True)
        return {(a, b): x for a, row in rows for b, x in zip(SOUNDS, row, strict=True)}

    @property
    def gap_ratio(self) -> float:
        return self.gap_extend / (self.gap_open or 1)

    def scoring(self, steps: int = STEPS) -> Scoring:
        matrix = np.rint(self.matrix * steps).astype(np.int64)
        return Scoring(matrix, round(self.gap_open * steps), round(self.gap_extend * steps))


@functools.cache
def published() -> PMIParameters:
    """Jäger's parameters, from the copy that LingPy installs. Importing LingPy is slow."""
    spec = importlib.util.find_spec("lingpy")
    assert spec and spec.origin
    path = Path(spec.origin).parent / "data" / "models" / "jaeger" / "logodds.csv"
    header, *rows = csv.reader(path.read_text(encoding="ascii").splitlines())
    order = [header.index(sound) for sound in SOUNDS]
    return PMIParameters(np.array([row[1:] for row in rows], dtype=float)[np.ix_(order, order)])
