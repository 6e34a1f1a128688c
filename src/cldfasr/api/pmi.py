"""PMI scores: train them, store them, and align words with them."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from cldfasr._util.errors import InputError
from cldfasr.alignment.lanes import LANES
from cldfasr.alignment.pairwise import score_table
from cldfasr.alignment.pmi import PMIParameters, published
from cldfasr.alignment.pmi_file import read_parameters, write_parameters
from cldfasr.api.options import TrainingOptions
from cldfasr.api.plot import plot
from cldfasr.distances.lists import chosen_lists
from cldfasr.distances.training import train
from cldfasr.lexicon.load import Source
from cldfasr.sounds.lists import MAX_WORD_LENGTH, SoundLists
from cldfasr.sounds.transcription import SOUNDS, from_asjp

MIN_COGNATES = 100
ENOUGH_COGNATES = 10_000
_FINE_STEPS = 2**13  # The longest words stay within 32 bits.


@dataclass(frozen=True, eq=False, repr=False)
class PMIScores:
    """Scores of pairs of ASJP sounds, and gap penalties. `PMIScores()` has the published ones.

    >>> PMIScores().align("star", "StErn")
    (['s', 't', 'a', 'r', '-'], ['S', 't', 'E', 'r', 'n'])
    >>> round(PMIScores().score("star", "StErn"), 1)
    5.2
    """

    parameters: PMIParameters = field(default_factory=published)
    notes: list[str] = field(default_factory=list)
    about: dict[str, object] = field(default_factory=dict)  # how they were trained

    @classmethod
    def read(cls, path: str | Path) -> "PMIScores":
        return cls(read_parameters(path))

    def write(self, path: str | Path) -> None:
        write_parameters(path, self.parameters, self.about)

    def plot(self, output: str | Path | None = None) -> Any:
        """The matrix as a matplotlib Figure."""
        return plot("pmi", self, output=output)

    @cached_property
    def scorer(self) -> dict[tuple[str, str], float]:
        """For LingPy's aligners, with `gop` and `scale`, which are its terms for the gaps."""
        rows = zip(SOUNDS, self.parameters.matrix.tolist(), strict=True)
        return {(a, b): x for a, row in rows for b, x in zip(SOUNDS, row, strict=True)}

    @property
    def gop(self) -> float:
        return self.parameters.gap_open

    @property
    def scale(self) -> float:
        return self.parameters.gap_extend / (self.parameters.gap_open or 1)

    def score(self, one: str, other: str) -> float:
        """Of two words in ASJP code."""
        lists = SoundLists.of([0, 1], [0, 0], [_word(one), _word(other)], (2, 1))
        lanes, scoring = np.repeat(lists.word[1], LANES), self.parameters.scoring(_FINE_STEPS)
        return int(score_table(lists, lists.word[:1], lanes, scoring).flat[0]) / _FINE_STEPS

    def align(self, one: str, other: str) -> tuple[list[str], list[str]]:
        """LingPy's alignment of two words in ASJP code."""
        from cldfasr._util.quiet_lingpy import lingpy

        # LingPy charges no opening for a gap at the start, so both words get an anchor there.
        anchors = {pair: -1e9 for sound in SOUNDS for pair in [("^", sound), (sound, "^")]}
        scorer = self.scorer | anchors | {("^", "^"): 1e6}
        words = f"^{_word(one)}", f"^{_word(other)}"
        first, second, _ = lingpy.pw_align(*words, self.gop, self.scale, scorer)
        return first[1:], second[1:]


def train_pmi(source: Source, **options: Any) -> PMIScores:
    """Learn the scores from a wordlist, without cognate judgments.

    `options` are the fields of `cldfasr.api.options.TrainingOptions`.
    """
    chosen = TrainingOptions(**options)
    lists = chosen_lists(source, chosen)
    assert lists.sounds is not None
    done = train(lists.sounds, chosen.share, chosen.rounds, lists.min_shared, chosen.workers)
    origin = lists.lexicon.origin
    if done.cognates < MIN_COGNATES:
        raise InputError(
            f"{origin.location} gives only {done.cognates} probable cognate pairs, and training "
            f"needs {MIN_COGNATES}. Use the published scores, which are the default."
        )
    notes = [
        *lists.notes,
        f"Trained on {done.cognates:,} probable cognate pairs, of {done.candidates:,} candidates "
        f"from the closest {done.list_pairs:,} pairs of {len(lists.sounds):,} lists.",
    ]
    if done.cognates < ENOUGH_COGNATES:
        notes.append("That is little: rare sounds score too high. The published scores are safer.")
    about = {"source": origin.as_provenance(), "options": chosen.as_provenance(), "notes": notes}
    return PMIScores(done.parameters, notes, dict[str, object](about))


def parameters_of(pmi: PMIScores | str | Path | None, measure: str) -> PMIParameters:
    if pmi is None:
        return published()
    if measure != "pmi":
        raise InputError("--pmi has no effect here. It needs --measure pmi.")
    return pmi.parameters if isinstance(pmi, PMIScores) else read_parameters(pmi)


def _word(form: str) -> str:
    words = from_asjp(form)
    if len(words) != 1 or set(words[0]) - set(SOUNDS) or len(words[0]) > MAX_WORD_LENGTH:
        raise InputError(f"{form[:40]!r} is not one word in ASJP code. Use the symbols {SOUNDS}.")
    return words[0]
