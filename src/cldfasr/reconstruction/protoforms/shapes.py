"""An ancestor's word should have a shape that its daughters' words can have.

Sites are otherwise settled one by one, and a form may gather a consonant from each of several
words. The shapes are a trigram model over the kinds of sounds, with 0 for the edge of a word.
"""

import numpy as np

from cldfasr._util.jit import kernel
from cldfasr.reconstruction.protoforms.branches import Candidates
from cldfasr.reconstruction.protoforms.sets import AlignedSets
from cldfasr.sounds.inventory import NOTHING, Inventory

_MANNERS = [("nasal",), ("lateral", "rhotic"), ("glide",), ("fricative",)]
KINDS = len(_MANNERS) + 3  # with the edge, vowels, and all other sounds
_PAIRS, _TRIPLES = 3, 5  # what the shorter context weighs, in observations


def well_shaped(
    sets: AlignedSets, candidates: Candidates, chances: np.ndarray, power: float
) -> np.ndarray:
    """The candidates' odds when each form is weighed by this power of the odds of its shape."""
    kinds = kinds_of(sets.inventory)
    return _reweighed(candidates, chances, kinds, shape_odds(sets, kinds) ** power)


def kinds_of(inventory: Inventory) -> np.ndarray:
    """-1 for tones and the gap, which take no place in a shape."""
    members = [inventory.classes["V"], *(inventory.has("manner", *own) for own in _MANNERS)]
    kinds = np.select(members, range(1, KINDS - 1), KINDS - 1)
    kinds[inventory.is_tone], kinds[NOTHING] = -1, -1
    return kinds


def shape_odds(sets: AlignedSets, kinds: np.ndarray) -> np.ndarray:
    """How much likelier two kinds make a third. On average by 1, so no length is favoured."""
    words, kind = sets.words, kinds[sets.words.sounds]
    word = words.word_of_sound()[kind >= 0]
    # All words in a row, each after two edges.
    row, every = np.zeros(len(word) + 2 * len(words.weight) + 1, int), np.arange(len(words.weight))
    weight, places = np.zeros(len(row)), np.arange(len(word)) + 2 * word + 2
    row[places], weight[places] = kind[kind >= 0], words.weight[word]
    weight[np.searchsorted(word, every, "right") + 2 * every + 2] = words.weight
    keys = (row[:-2] * KINDS + row[1:-1]) * KINDS + row[2:]
    counts = np.bincount(keys, weight[2:], KINDS**3).reshape(KINDS, KINDS, KINDS)
    alone = (counts.sum(axis=(0, 1)) + 1) / (counts.sum() + KINDS)
    after_one = (counts.sum(axis=0) + _PAIRS * alone) / (counts.sum(axis=(0, 2))[:, None] + _PAIRS)
    odds = (counts + _TRIPLES * after_one) / (counts.sum(axis=2, keepdims=True) + _TRIPLES) / alone
    return odds / np.exp(np.average(np.log(odds), weights=counts))


@kernel
def _reweighed(
    candidates: Candidates, chances: np.ndarray, kinds: np.ndarray, odds: np.ndarray
) -> np.ndarray:
    """Forwards and backwards through each set. A state is the kinds of the last two sounds."""
    sounds, start, site_start = candidates
    found = np.zeros(len(chances))
    for k in range(len(site_start) - 1):
        first, width = site_start[k], site_start[k + 1] - site_start[k]
        ahead, behind = np.zeros((width + 1, KINDS, KINDS)), np.zeros((width + 1, KINDS, KINDS))
        ahead[0, 0, 0] = 1
        for a in range(KINDS):
            for b in range(KINDS):
                behind[width, a, b] = odds[a, b, 0]
        for turn in range(2 * width):
            i = min(turn, 2 * width - 1 - turn)
            for at in range(start[first + i], start[first + i + 1]):
                c = kinds[sounds[at]]
                for a in range(KINDS):
                    for b in range(KINDS):
                        step = chances[at] * (odds[a, b, c] if c >= 0 else 1.0)
                        one, other = (b, c) if c >= 0 else (a, b)
                        if turn < width:
                            ahead[i + 1, one, other] += ahead[i, a, b] * step
                        else:
                            behind[i, a, b] += step * behind[i + 1, one, other]
                            found[at] += ahead[i, a, b] * step * behind[i + 1, one, other]
    return found
