"""What the witnesses show at each site, and the sounds that an ancestor may have had there."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cldfasr._util.jit import kernel
from cldfasr._util.runs import runs_of
from cldfasr.reconstruction.protoforms.branches import Candidates, Prior
from cldfasr.reconstruction.protoforms.prior import phonetic_prior
from cldfasr.reconstruction.protoforms.sets import AlignedSets
from cldfasr.sounds.change import ANYWHERE
from cldfasr.sounds.inventory import EDGE, NOTHING

_ATTESTED, _UNATTESTED = 14, 2  # the most candidates of each kind
_CORE = 0.55  # the share of the witnesses with a sound at a site, at the ends of a stem
_USUAL = "ptkbdgmnŋslrwjaeiou"


@dataclass(frozen=True, eq=False)
class Evidence:
    """Loans and doubtful words are witnesses only in sets that have no others."""

    sets: AlignedSets
    prior: Prior
    witness: np.ndarray  # those of the sets that are used
    # For each site of each: its place among them, the site, and its sound. Affixes are gaps.
    owner: np.ndarray
    site: np.ndarray
    sound: np.ndarray
    candidates: Candidates  # from the commonest down
    count: np.ndarray  # of the witnesses with each candidate

    @classmethod
    def of(cls, sets: AlignedSets, required: np.ndarray | None = None) -> "Evidence":
        """`required` has a sound for each site that is to be among its candidates."""
        # LingPy's and IPA's g are two letters, and a dataset keeps to one.
        usual = _USUAL.replace("g", "ɡ") if "ɡ" in sets.inventory.number else _USUAL
        sets = sets.with_sounds([*usual, *filter(None, sets.inventory.feature("plain").tolist())])
        has_inherited = np.bincount(sets.set_of_witness, sets.is_inherited) > 0
        witness = np.flatnonzero(sets.is_inherited | ~has_inherited[sets.set_of_witness])
        cells, prior = _stems(sets, witness), phonetic_prior(sets)
        return cls(sets, prior, witness, *cells, *_candidates(sets, prior, *cells[1:], required))

    @cached_property
    def site_of_candidate(self) -> np.ndarray:
        return runs_of(np.diff(self.candidates.start))[0]

    @cached_property
    def language(self) -> np.ndarray:
        """Of each cell."""
        return self.sets.language[self.witness][self.owner]


def _stems(sets: AlignedSets, witness: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """An affix is two or more sounds beyond the sites that most witnesses fill."""
    owner, site, sound = sets.cells(sets.witness[witness])
    is_sound = (sound != NOTHING) & ~sets.inventory.is_tone[sound]
    of_set, starts = sets.set_of_site, sets.site_start[:-1]
    share = np.bincount(site, is_sound) / np.bincount(site)
    is_core = share >= np.minimum(np.maximum.reduceat(share, starts), _CORE)[of_set]
    number = np.arange(len(share))
    first = np.minimum.reduceat(np.where(is_core, number, len(share)), starts)[of_set]
    last = np.maximum.reduceat(np.where(is_core, number, -1), starts)[of_set]
    for is_beyond in (number < first, number > last):
        hangs = is_beyond[site] & is_sound
        sound = np.where(hangs & (np.bincount(owner, hangs)[owner] > 1), NOTHING, sound)
    return owner, site, sound


def _candidates(
    sets: AlignedSets,
    prior: Prior,
    site: np.ndarray,
    sound: np.ndarray,
    required: np.ndarray | None,
) -> tuple[Candidates, np.ndarray]:
    size, bounds = len(sets.inventory), np.arange(sets.site_start[-1] + 1)
    keys, counts = np.unique(site * size + sound, return_counts=True)
    order = np.lexsort((-counts, keys // size))
    order = order[runs_of(np.bincount(keys // size))[1] < _ATTESTED]
    keys, counts = keys[order], counts[order]
    start = np.searchsorted(keys // size, bounds)
    likely = _unattested(keys % size, start, np.log(prior.odds[ANYWHERE] + 1e-30))
    more = (bounds[:-1, None] * size + likely)[likely != NOTHING]
    if required is not None:
        more = np.setdiff1d(np.append(more, bounds[:-1] * size + required), keys)
    keys, counts = np.append(keys, more), np.append(counts, 0 * more)
    order = np.argsort(keys // size, kind="stable")
    site, sound = np.divmod(keys[order], size)
    return Candidates(sound, np.searchsorted(site, bounds), sets.site_start), counts[order]


@kernel
def _unattested(sounds: np.ndarray, start: np.ndarray, log_odds: np.ndarray) -> np.ndarray:
    """Where the witnesses differ: the other sounds that would most readily give theirs."""
    found, towards = np.zeros((len(start) - 1, _UNATTESTED), np.int64), log_odds.T.copy()
    score = np.empty(len(log_odds))
    for site in range(len(found)):
        for old in range(len(score)):
            score[old] = log_odds[EDGE, old] if old > EDGE else -np.inf
        seen = 0
        for sound in sounds[start[site] : start[site + 1]]:
            seen += sound != NOTHING
            if sound != NOTHING and seen <= 4:
                for old in range(len(score)):
                    score[old] += towards[sound, old]
            score[sound] = -np.inf
        for at in range(_UNATTESTED * (seen > 1)):
            best = score.argmax()
            if score[best] > -25:
                found[site, at], score[best] = best, -np.inf
    return found
