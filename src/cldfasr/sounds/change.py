"""How unlike two sounds are, and how readily one becomes the other, before any data are seen.

Costs are in nats. A change costs the distance between the sounds, less what it gains in wear:
lenition, palatalization and loss are cheaper than their reverses.

>>> inventory = Inventory.of(["p", "f", "h"])
>>> p, f = inventory.number["p"], inventory.number["f"]
>>> bool(change_costs(inventory)[ANYWHERE, p, f] < change_costs(inventory)[ANYWHERE, f, p])
True
"""

import functools

import numpy as np

from cldfasr.sounds.features import MARKS
from cldfasr.sounds.inventory import EDGE, NOTHING, Inventory

ANYWHERE, BETWEEN_VOWELS, FINALLY, BEFORE_FRONT = range(4)
IMPOSSIBLE = 30.0

_PLACE = {
    "labial": 0, "labiodental": 0.1, "dental": 2.1, "alveolar": 2.3, "retroflex": 2.7,
    "postalveolar": 2.9, "alveolopalatal": 3.0, "palatal": 3.4, "velar": 4.2, "uvular": 4.6,
    "pharyngeal": 5.2, "glottal": 5.6, "": 0,
}  # fmt: skip
_MANNERS = ["stop", "affricate", "fricative", "nasal", "lateral", "rhotic", "glide", ""]
_MANNER_DISTANCE = np.array([
    [0.0, 1.0, 1.6, 2.8, 2.6, 2.2, 2.6, 0],
    [1.0, 0.0, 1.0, 3.5, 3.0, 2.8, 2.4, 0],
    [1.6, 1.0, 0.0, 3.5, 2.6, 1.8, 1.2, 0],
    [2.8, 3.5, 3.5, 0.0, 2.0, 2.6, 2.8, 0],
    [2.6, 3.0, 2.6, 2.0, 0.0, 1.0, 2.0, 0],
    [2.2, 2.8, 1.8, 2.6, 1.0, 0.0, 1.8, 0],
    [2.6, 2.4, 1.2, 2.8, 2.0, 1.8, 0.0, 0],
    [0.0] * 8,
])  # fmt: skip


def _apart(values: np.ndarray) -> np.ndarray:
    values = values.astype(np.float32)
    return np.abs(values[:, None] - values)


def _both(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    return np.outer(one, other) | np.outer(other, one)


@functools.lru_cache(maxsize=2)
def distances(inventory: Inventory) -> np.ndarray:
    """Symmetric, and 0 only from a sound to itself."""
    vowel, consonant, tone = inventory.classes["V"], inventory.classes["C"], inventory.is_tone
    glottal, glide = inventory.has("place", "glottal"), inventory.has("manner", "glide")
    place = _apart(np.array([_PLACE[sound.place] for sound in inventory.described]))
    place = np.minimum(place + 0.6 * (place > 0), np.where(_apart(glottal), 1.5, 2.6))
    manner = [_MANNERS.index(sound.manner) for sound in inventory.described]
    consonants = place + _MANNER_DISTANCE[np.ix_(manner, manner)]
    consonants += 0.8 * _apart(inventory.feature("is_voiced"))
    ends = [*inventory.feature("start").T, *inventory.feature("end").T]
    vowels = sum(w * _apart(x) for w, x in zip((0.5, 0.4, 0.3) * 2, ends, strict=True))

    found = np.full((len(inventory),) * 2, 8.0)
    np.copyto(found, consonants, where=_both(consonant, consonant))
    np.copyto(found, vowels, where=_both(vowel, vowel))
    height, backness, _ = inventory.feature("start").T
    is_front = np.where(vowel, backness < 0.5, inventory.classes["palatal"])
    gliding = 2 + 1.5 * _apart(is_front) + np.add.outer(*[vowel * (3 - height)] * 2)
    np.copyto(found, gliding, where=_both(vowel, glide))
    np.copyto(found, 4.0, where=_both(vowel, consonant & inventory.marked("syllabic")))
    found += 0.6 * sum(_apart(inventory.marked(mark)) for mark in MARKS)
    np.copyto(found, 1 + 0.2 * vowels, where=_both(tone, tone))
    found[_both(tone, ~tone)] = IMPOSSIBLE
    return (found + 0.5) * (1 - np.eye(len(inventory)))


def weakness(inventory: Inventory) -> np.ndarray:
    """From 0 to 1: how readily a sound is lost, or comes from nothing."""
    weak = inventory.has("place", "glottal") | inventory.has("manner", "glide")
    weak |= inventory.has("plain", "ə", "ǝ", "ɣ")
    return np.where(weak, 1, 0.3 * ~inventory.has("manner", "stop", "affricate"))


def oddness(inventory: Inventory) -> np.ndarray:
    """How far a sound is from those that most languages have."""
    usual = inventory.has("plain", *"ptkbdgɡmnŋslrwjhʔaeiou") | inventory.is_tone
    return ~usual + np.array([len(sound.marks) for sound in inventory.described])


def change_costs(inventory: Inventory) -> np.ndarray:
    """By position, old sound and new sound. The gap's row is insertion, and its column loss."""
    has, vowel, height = inventory.has, inventory.classes["V"], inventory.feature("start")[:, 0]
    lenition = has("manner", "fricative") + 0.6 * has("manner", "affricate")
    lenition += 0.5 * has("manner", "rhotic", "lateral", "glide")
    palatal, voiced = inventory.classes["palatal"], inventory.classes["voiced C"]
    wear = 0.6 * lenition + 1.2 * has("place", "glottal") - 0.4 * has("place", "uvular")
    wear += 0.5 * (palatal | has("place", "retroflex"))
    wear += np.where(vowel, 0.5, 0.2) * oddness(inventory)
    wear += vowel * (height / 6 + 0.2 * (height > 0))
    by_position = {
        ANYWHERE: wear - 0.5 * voiced,
        BETWEEN_VOWELS: wear + 0.4 * (voiced + lenition),
        FINALLY: wear - voiced,
        BEFORE_FRONT: wear - 0.5 * voiced + 0.6 * palatal,
    }
    costs = np.array([0.85 * distances(inventory) + x[:, None] - x for x in by_position.values()])
    costs[:, :, NOTHING] = 3 - 1.5 * weakness(inventory)
    costs[FINALLY, :, NOTHING] -= 1.3
    costs[:, NOTHING] = 3.5 - weakness(inventory)
    costs[:, :, EDGE] = IMPOSSIBLE
    return costs
