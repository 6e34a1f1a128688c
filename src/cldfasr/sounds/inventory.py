"""The sounds of a dataset by number, with their features as arrays and their natural classes.

>>> inventory = Inventory.of(["k", "i", "a"])
>>> [inventory.sounds[at] for at in np.flatnonzero(inventory.classes["front V"])]
['i']
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cldfasr.sounds.features import GAP, Sound, features

NOTHING, EDGE = 0, 1  # the numbers of the gap, and of the edge of a word


@dataclass(frozen=True, eq=False)
class Inventory:
    sounds: list[str]

    @classmethod
    def of(cls, sounds: Iterable[str]) -> "Inventory":
        return cls([GAP, "#", *sorted(set(sounds) - {GAP, "#"})])

    def __len__(self) -> int:
        return len(self.sounds)

    def extended(self, sounds: Iterable[str]) -> "Inventory":
        """The sounds that it has keep their numbers."""
        return Inventory([*self.sounds, *sorted(set(sounds) - set(self.sounds))])

    @cached_property
    def number(self) -> dict[str, int]:
        return {sound: at for at, sound in enumerate(self.sounds)}

    @cached_property
    def described(self) -> list[Sound]:
        return list(map(features, self.sounds))

    def feature(self, name: str) -> np.ndarray:
        return np.array([getattr(sound, name) for sound in self.described])

    def has(self, name: str, *values: str) -> np.ndarray:
        return np.array([getattr(sound, name) in values for sound in self.described])

    def marked(self, mark: str) -> np.ndarray:
        return np.array([mark in sound.marks for sound in self.described])

    @cached_property
    def is_tone(self) -> np.ndarray:
        return self.has("kind", "tone")

    @cached_property
    def classes(self) -> dict[str, np.ndarray]:
        """The members of each class that can condition a change, from the broadest down."""
        vowel, consonant = self.has("kind", "vowel"), self.has("kind", "consonant")
        height, backness, rounding = self.feature("start").T
        obstruent = self.has("manner", "stop", "affricate", "fricative")
        palatal = self.has("place", "postalveolar", "alveolopalatal", "palatal")
        return {
            "#": np.arange(len(self)) == EDGE,
            "V": vowel,
            "C": consonant,
            "front V": vowel & (backness < 0.5),
            "back V": vowel & (backness > 1.5),
            "high V": vowel & (height >= 2.5),
            "round V": vowel & (rounding > 0),
            "nasal": self.has("manner", "nasal"),
            "stop": self.has("manner", "stop"),
            "voiced C": obstruent & self.feature("is_voiced"),
            "labial": self.has("place", "labial", "labiodental"),
            "coronal": self.has("place", "dental", "alveolar", "retroflex"),
            "palatal": palatal,
            "velar": self.has("place", "velar", "uvular"),
        }
