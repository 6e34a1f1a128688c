"""What is expected of sound change, and of an ancestor's sounds, before a branch is learned."""

import numpy as np

from cldfasr.reconstruction.protoforms.branches import CLASSES, Prior
from cldfasr.reconstruction.protoforms.sets import AlignedSets
from cldfasr.sounds import change
from cldfasr.sounds.inventory import EDGE, NOTHING

_EDGE, _FRONT, _BACK, _NASAL, _OTHER = range(CLASSES)
_USUAL_FREQUENCY = 1 / 30


def phonetic_prior(sets: AlignedSets) -> Prior:
    """The row of EDGE is the root's: it weighs sounds by their frequency in the family and by
    how usual they are in the world."""
    inventory, words, classes = sets.inventory, sets.words, sets.inventory.classes
    counts = np.bincount(words.sounds, words.weight[words.word_of_sound()], len(inventory)) + 1
    frequency = counts / counts.sum() / _USUAL_FREQUENCY
    frequency[NOTHING] = 1
    odds = np.exp(-change.change_costs(inventory)) * frequency**0.3 * (1 - np.eye(len(inventory)))
    odds[:, NOTHING] *= frequency**0.7
    liking = 0.5 * inventory.has("plain", *"aiu") - 1.1 * change.oddness(inventory)
    at_root = frequency**0.8 * np.exp(liking)
    at_root[[NOTHING, EDGE]] = 0.15 * at_root[EDGE + 1 :].sum(), 0
    odds[:, EDGE] = at_root

    is_front = classes["front V"] | inventory.has("plain", "j")
    kinds = [is_front, classes["V"], classes["nasal"]]
    neighbour = np.select(kinds, [_FRONT, _BACK, _NASAL], _OTHER)
    neighbour[inventory.is_tone], neighbour[NOTHING] = -1, -1
    position = np.full((CLASSES, CLASSES), change.ANYWHERE)
    position[:, _EDGE], position[:, _FRONT] = change.FINALLY, change.BEFORE_FRONT
    position[_FRONT : _BACK + 1, _FRONT : _BACK + 1] = change.BETWEEN_VOWELS
    kind = np.select([classes["C"], classes["V"], inventory.is_tone], [1, 2, 3], 0)
    return Prior(odds.astype(np.float32), odds.sum(axis=2), position, neighbour, kind)
