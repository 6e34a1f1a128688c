"""From the likeliest sounds at each site to forms, their rivals, and honest probabilities."""

from typing import NamedTuple

import numpy as np

from cldfasr._util.jit import kernel
from cldfasr._util.runs import joined_runs, runs_of, taken_runs
from cldfasr.io.tables import text_array
from cldfasr.reconstruction.protoforms.branches import Candidates
from cldfasr.reconstruction.protoforms.calibration import Calibration
from cldfasr.reconstruction.protoforms.evidence import Evidence
from cldfasr.sounds.features import GAP
from cldfasr.sounds.inventory import NOTHING

RANKS = 3  # of the sounds kept for a site, and of the forms for a set
PLACES = 4  # of a probability
_CLOSE = 0.25  # a rival's odds against the best form
_SURE_GAP = 0.9  # Large sets have dozens of sites for stray affixes, and those cost a form nothing.
_HUNDREDTHS = [f"{x / 100:.2f}" for x in range(101)]


class Spellings(NamedTuple):
    """Some forms. Form `i` has the rows from `start[i]`: the best spelling, and then its rivals."""

    start: np.ndarray
    segments: np.ndarray
    probability: np.ndarray
    alignment: np.ndarray  # of a best spelling: its sound or a gap at each site
    sound_probabilities: np.ndarray  # of a best spelling: one for each segment

    @property
    def best(self) -> "Spellings":
        return Spellings(np.arange(len(self.start)), *(x[self.start[:-1]] for x in self[1:]))

    def take(self, forms: np.ndarray) -> "Spellings":
        rows, start = taken_runs(self.start, forms)
        return Spellings(start, *(column[rows] for column in self[1:]))

    def followed_by(self, other: "Spellings") -> "Spellings":
        start = np.append(self.start[:-1], self.start[-1] + other.start)
        return Spellings(start, *map(np.append, self[1:], other[1:]))


class Guesses(NamedTuple):
    """For the sites of some forms, laid end to end: the likeliest sounds, from the best down."""

    sound: np.ndarray
    chance: np.ndarray
    start: np.ndarray  # of each form
    witnesses: np.ndarray  # their number, for each form

    @classmethod
    def among(
        cls, evidence: Evidence, sets: np.ndarray, values: np.ndarray, value_start: np.ndarray
    ) -> "Guesses":
        """The probabilities of the candidates of `sets[i]` begin at `value_start[i]`."""
        start = np.append(0, np.cumsum(evidence.sets.width[sets]))
        sound, chance = np.zeros((start[-1], RANKS), np.int16), np.zeros((start[-1], RANKS))
        _rank(evidence.candidates, sets, values, value_start, sound, chance)
        witnesses = np.bincount(evidence.sets.set_of_witness[evidence.witness])
        return cls(sound, chance, start, witnesses[sets]).never_empty()

    @property
    def owner(self) -> np.ndarray:
        return runs_of(np.diff(self.start))[0]

    def never_empty(self) -> "Guesses":
        """A form of nothing but gaps gets the likeliest of its sounds."""
        sound, chance = self.sound.copy(), self.chance.copy()
        for form in np.flatnonzero(np.bincount(self.owner, sound[:, 0] != NOTHING) == 0):
            site = self.start[form] + chance[self.start[form] : self.start[form + 1], 1].argmax()
            sound[site, :2], chance[site, :2] = sound[site, [1, 0]], chance[site, [1, 0]]
        return self._replace(sound=sound, chance=chance)

    def sure(self, of_sounds: Calibration) -> np.ndarray:
        """The corrected probability of the best sound at each site."""
        return of_sounds(self.chance[:, 0], self.witnesses[self.owner])

    def stated(self, of_sounds: Calibration, counts: np.ndarray) -> np.ndarray:
        """For each form, the product over the sites whose best sound `counts`."""
        best, of_gaps = self.sound[:, 0], np.minimum(self.chance[:, 0] / _SURE_GAP, 1)
        chance = np.where(best == NOTHING, of_gaps, self.sure(of_sounds))
        return np.exp(np.bincount(self.owner, np.log(chance + 1e-12) * counts[best]))

    def spelled(
        self, sounds: list[str], of_sounds: Calibration, of_forms: Calibration, counts: np.ndarray
    ) -> Spellings:
        """Each form and its close rivals, which differ from it at one site."""
        best, chance = self.sound[:, 0], of_forms(self.stated(of_sounds, counts), self.witnesses)
        pieces, count = [segments_of([sound]) for sound in sounds], len(chance)
        parts = np.array([len(piece.split()) for piece in pieces])[best]
        hundredths = np.repeat(np.rint(100 * self.sure(of_sounds)).astype(int), parts)
        sure = joined_runs(_HUNDREDTHS, hundredths, np.append(0, np.cumsum(parts))[self.start])

        form, site, other, theirs = self._rivals(chance, counts)
        forms = np.append(np.arange(count), form)
        cells, start = taken_runs(self.start, forms)
        chosen = best[cells]
        chosen[start[count:-1] + site - self.start[form]] = other
        segments, blank = text_array(joined_runs(pieces, chosen, start)), [""] * len(form)
        alignment = joined_runs(sounds, best, self.start)
        # A rival may differ only in where its gap is.
        own = segments[count:]
        is_same = (own == "") | (own == segments[form])
        is_same[1:] |= (own[1:] == own[:-1]) & (form[1:] == form[:-1])
        rows = np.append(np.arange(count), count + np.flatnonzero(~is_same))
        rows = rows[np.argsort(forms[rows], stable=True)]
        texts = text_array(alignment + blank), text_array(sure + blank)
        columns = segments, _floored(np.append(chance, theirs)), *texts
        start = np.searchsorted(forms[rows], np.arange(count + 1))
        return Spellings(start, *(column[rows] for column in columns))

    def _rivals(self, chance: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, ...]:
        """The form, site, sound and probability of each. They share what the best form leaves."""
        odds, owner = np.minimum(self.chance[:, 1:] / (self.chance[:, :1] + 1e-12), 1), self.owner
        is_close = (odds >= _CLOSE) & counts[self.sound[:, 1:]] & counts[self.sound[:, :1]]
        site, rank = np.nonzero(is_close)
        order = np.lexsort((-odds[site, rank], owner[site]))
        order = order[runs_of(np.bincount(owner[site]))[1] < RANKS - 1]
        site, rank, form = site[order], rank[order], owner[site[order]]
        theirs = odds[site, rank] * chance[form]
        theirs *= np.minimum(1, (1 - chance[form]) / np.bincount(form, theirs)[form])
        return form, site, self.sound[site, rank + 1], theirs


def segments_of(row: list[str]) -> str:
    return " ".join([sound for sound in row if sound != GAP]).replace(".", " ")


def _floored(chances: np.ndarray) -> np.ndarray:
    """So that those of one set never sum to more than 1."""
    return np.floor(chances * 10**PLACES) / 10**PLACES


@kernel
def _rank(
    candidates: Candidates,
    sets: np.ndarray,
    values: np.ndarray,
    value_start: np.ndarray,
    sound: np.ndarray,
    chance: np.ndarray,
) -> None:
    cell = 0
    for form in range(len(sets)):
        first, after = candidates.site_start[sets[form]], candidates.site_start[sets[form] + 1]
        shift = value_start[form] - candidates.start[first]
        for site in range(first, after):
            for at in range(candidates.start[site], candidates.start[site + 1]):
                new, value = candidates.sounds[at], values[shift + at] + 1e-12
                for rank in range(RANKS):
                    if value > chance[cell, rank]:
                        new, sound[cell, rank] = sound[cell, rank], new
                        value, chance[cell, rank] = chance[cell, rank], value
            cell += 1
