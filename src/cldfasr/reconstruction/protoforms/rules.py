"""Sound laws from observations: what a sound becomes, and in which contexts it goes another way.

A context is split off if its commonest outcome differs from that of the rest, and the split makes
the outcomes much likelier (Dirichlet-multinomial evidence). The rest is then tried again.
"""

import math
from dataclasses import dataclass

import numpy as np

from cldfasr._util.jit import kernel
from cldfasr.reconstruction.protoforms.sets import neighbours
from cldfasr.sounds.inventory import EDGE, NOTHING, Inventory

ELSEWHERE = "elsewhere"
_BOTH_SIDES = ("V _ V", "V _ #", "C _ #", "V _ C", "C _ C", "# _ C")
_SINGLE_SOUNDS = 12  # the commonest, which are contexts too
_EVIDENCE = 5.0  # in nats: about what the best of some 60 contexts gains by chance


class Contexts:
    """Each is a bit. A tone's contexts are the classes of its morpheme's first sound."""

    def __init__(self, inventory: Inventory, counts: np.ndarray) -> None:
        self.is_tone, classes = inventory.is_tone, dict(inventory.classes)
        is_sound = (np.arange(len(inventory)) > EDGE) & ~self.is_tone & (counts > 0)
        for sound in np.argsort(-counts * is_sound, kind="stable")[
            : min(_SINGLE_SOUNDS, is_sound.sum())
        ]:
            classes.setdefault(inventory.sounds[sound], np.arange(len(inventory)) == sound)
        sides = [side for name in classes for side in (("", name), (name, ""))]
        sides[6:6] = [(text[0], text[-1]) for text in _BOTH_SIDES]
        onsets = {
            "voiced": inventory.feature("is_voiced"),
            "voiced C": classes["voiced C"],
            "aspirated": inventory.marked("aspirated"),
            "glottalized": inventory.marked("glottalized"),
        }
        self.names = [f"{left} _ {right}".strip() for left, right in sides]
        self.names += [f"{name} onset" for name in onsets]
        classes[""] = np.ones(len(inventory), bool)

        def bits(members: list[np.ndarray], first: int = 0) -> np.ndarray:
            return (1 << np.arange(first, first + len(members))) @ np.array(members)

        self.left, self.right = (bits([classes[x[side]] for x in sides]) for side in (0, 1))
        self.onset = bits(list(onsets.values()), len(sides))

    def of(self, owner: np.ndarray, sound: np.ndarray) -> np.ndarray:
        """For the sites of words that are laid end to end."""
        counts, sounds = (sound != NOTHING) & ~self.is_tone[sound], np.append(sound, EDGE)
        before, after = neighbours(owner, counts)
        first = np.flatnonzero(counts & (before < 0))
        onset = np.full(owner.max(initial=0) + 1, EDGE)
        onset[owner[first]] = sound[first]
        around = self.left[sounds[before]] & self.right[sounds[after]]
        return np.where(self.is_tone[sound], self.onset[onset[owner]], around)


@dataclass(frozen=True, eq=False)
class Laws:
    """A law is a place, an old sound and a context. Those of one sound are in the order in which
    they apply. An outcome is a law and a new sound; a law's outcomes go from the commonest down."""

    outcome_of: np.ndarray  # for each observation
    # For each outcome:
    law: np.ndarray
    place: np.ndarray
    old: np.ndarray
    new: np.ndarray
    context: list[str]
    count: np.ndarray
    total: np.ndarray  # of its law

    @classmethod
    def of(
        cls,
        contexts: Contexts,
        place: np.ndarray,
        old: np.ndarray,
        new: np.ndarray,
        bits: np.ndarray,
        counts: np.ndarray,
    ) -> "Laws":
        """The observations that do not count are only sorted under the laws of the others."""
        size = len(contexts.left)
        order = np.argsort(group := place * size + old, kind="stable")
        starts = np.append(np.flatnonzero(np.diff(group[order], prepend=-1)), len(order))
        step, context = np.empty((2, len(order)), np.int64)
        step[order], context[order] = _split(starts, new[order], bits[order], counts[order], size)
        keys = (group * 64 + step) * size + new
        _, first, outcome = np.unique(keys, return_index=True, return_inverse=True)
        count = np.bincount(outcome, counts).astype(int)
        ranked = np.lexsort((-count, keys[first] // size))
        first, count = first[ranked], count[ranked]
        law = np.unique(keys[first] // size, return_inverse=True)[1]
        names = np.array([*contexts.names, ELSEWHERE, ""], dtype=object)
        text = names[np.where(context[first] < 0, -1 - (step[first] > 0), context[first])].tolist()
        about = place[first], old[first], new[first], text, count
        return cls(
            np.argsort(ranked)[outcome], law, *about, np.bincount(law, count).astype(int)[law]
        )

    @property
    def usual(self) -> np.ndarray:
        """For each outcome, the commonest one of its law."""
        return np.searchsorted(self.law, self.law)

    @property
    def is_regular(self) -> np.ndarray:
        """The commonest if it recurs, and any other that a good share of the examples show."""
        is_usual = self.usual == np.arange(len(self.law))
        return np.where(
            is_usual, self.count >= 2, (self.count >= 3) & (4 * self.count >= self.total)
        )


@kernel
def _split(
    starts: np.ndarray, new: np.ndarray, bits: np.ndarray, counts: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray]:
    """For each observation, the place of its law among those of its group, and its context."""
    step, context, column = np.zeros(len(new), np.int64), np.full(len(new), -1), np.full(size, -1)
    for group in range(len(starts) - 1):
        own, kinds = range(starts[group], starts[group + 1]), 0
        for at in own:
            if counts[at] and column[new[at]] < 0:
                column[new[at]], kinds = kinds, kinds + 1
        while kinds > 1:
            inside, whole = np.zeros((63, kinds)), np.zeros(kinds)
            for at in own:
                if counts[at] and context[at] < 0:
                    whole[column[new[at]]] += 1
                    for bit in range(63):
                        inside[bit, column[new[at]]] += bits[at] >> bit & 1
            best, most = -1, _EVIDENCE + _evidence(whole)
            for bit in range(63):
                if (
                    inside[bit].max() >= 3
                    and inside[bit].argmax() != (whole - inside[bit]).argmax()
                ):
                    # Of two contexts that do equally well, the broader class is named first.
                    value = _evidence(inside[bit]) + _evidence(whole - inside[bit]) - 0.01 * bit
                    if value > most:
                        best, most = bit, value
            if best < 0:
                break
            for at in own:
                if context[at] < 0:
                    if bits[at] >> best & 1:
                        context[at] = best
                    else:
                        step[at] += 1
        for at in own:
            column[new[at]] = -1
    return step, context


@kernel
def _evidence(counts: np.ndarray) -> float:
    prior = 1 / len(counts)
    value = -math.lgamma(counts.sum() + 1)
    for count in counts:
        if count:
            value += math.lgamma(count + prior) - math.lgamma(prior)
    return value
