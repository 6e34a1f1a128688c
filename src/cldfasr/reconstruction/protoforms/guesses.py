"""From the likeliest sounds at each site to forms, their rivals, and honest probabilities."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from cldfasr._util.jit import kernel
from cldfasr._util.runs import runs_of
from cldfasr.reconstruction.protoforms.branches import Candidates
from cldfasr.reconstruction.protoforms.calibration import Calibration
from cldfasr.reconstruction.protoforms.evidence import Evidence
from cldfasr.sounds.features import GAP
from cldfasr.sounds.inventory import NOTHING

RANKS = 3  # of the sounds kept for a site, and of the forms for a set
PLACES = 4  # of a probability
_CLOSE = 0.25  # a rival's odds against the best form
_SURE_GAP = 0.9  # Large sets have dozens of sites for stray affixes, and those cost a form nothing.
_HUNDREDTHS = np.array([f"{x / 100:.2f} " for x in range(101)], dtype=object)


class Spelling(NamedTuple):
    """One form."""

    segments: str
    probability: float
    alignment: str = ""  # of the best form: its sound or a gap at each site
    sound_probabilities: str = ""  # of the best form: one for each segment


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
    ) -> list[list[Spelling]]:
        """Each form and its close rivals, which differ from it at one site."""
        best, chance = self.sound[:, 0], of_forms(self.stated(of_sounds, counts), self.witnesses)
        # One long text of each kind is cut into forms, which is far quicker than joining each.
        pieces = np.array([f"{segments_of([x])} ".lstrip() for x in sounds], dtype=object)
        text, at = _laid_out(pieces, best)
        rows, row_at = _laid_out(np.array([f"{x} " for x in sounds], dtype=object), best)
        parts = np.array([x.count(" ") for x in pieces])[best]
        hundredths = np.repeat(np.rint(100 * self.sure(of_sounds)).astype(int), parts)
        sure, sure_at = _laid_out(_HUNDREDTHS, hundredths)
        sure_at = sure_at[np.append(0, np.cumsum(parts))]

        def cut(whole: str, places: np.ndarray) -> list[str]:
            return [whole[begin : end - 1] for begin, end in pairwise(places[self.start].tolist())]

        columns = cut(text, at), _floored(chance), cut(rows, row_at), cut(sure, sure_at)
        found = [[form] for form in map(Spelling, *columns)]
        form, site, other, theirs = self._rivals(chance, counts)
        bounds = at[np.array([self.start[form], site, site + 1, self.start[form + 1]])].tolist()
        rivals = zip(form.tolist(), *bounds, pieces[other], _floored(theirs), strict=True)
        for k, begin, before, after, end, piece, own in rivals:
            segments = (text[begin:before] + piece + text[after:end]).rstrip()
            if segments not in ("", found[k][0].segments, found[k][-1].segments):
                found[k].append(Spelling(segments, own))
        return found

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


def _laid_out(texts: np.ndarray, chosen: np.ndarray) -> tuple[str, np.ndarray]:
    """The chosen texts joined, and where each begins."""
    lengths = np.array(list(map(len, texts)))[chosen]
    return "".join(texts[chosen].tolist()), np.append(0, np.cumsum(lengths))


def segments_of(row: list[str]) -> str:
    return " ".join([sound for sound in row if sound != GAP]).replace(".", " ")


def _floored(chances: np.ndarray) -> list[float]:
    """So that those of one set never sum to more than 1."""
    return (np.floor(chances * 10**PLACES) / 10**PLACES).tolist()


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
