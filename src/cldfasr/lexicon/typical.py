"""How alike words are, by the pairs of letters that they share.

>>> LetterPairs.of(["hand", "Hant", "mano"]).likeness(np.array([0, 0, 0])).tolist()
[0.4, 0.4, 0.2]
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cldfasr._util.jit import kernel


class LetterPairs(NamedTuple):
    """Word w has the distinct pairs `pair[start[w]:start[w + 1]]`, with a space at either end."""

    pair: np.ndarray
    start: np.ndarray
    code: np.ndarray  # of each kind of pair: a number that depends on its letters alone
    kinds: int

    @classmethod
    def of(cls, words: Sequence[str] | np.ndarray) -> "LetterPairs":
        text = "".join([" ", " \0 ".join(words).lower(), " \0"] if len(words) else [])
        if text.count("\0") != len(words):
            return cls.of([word.replace("\0", "") for word in words])
        letters = np.frombuffer(text.encode("utf-32-le", "replace"), dtype=np.uint32)
        return cls(*_distinct_pairs(letters, len(words)))

    def likeness(self, group: np.ndarray) -> np.ndarray:
        """For each word, from 0 to 1: its mean Dice coefficient with the others of its group,
        taking them all as of average length. A group's words must stand together."""
        return _likeness(self, np.flatnonzero(np.diff(group, prepend=-1, append=-1)))

    def checksums(self) -> np.ndarray:
        """For each word, a number from 0 to 1 that tells it from others."""
        return np.add.reduceat(np.sin(self.code)[self.pair], self.start[:-1]) % 1


def likeness(forms: Sequence[str] | np.ndarray, group: np.ndarray) -> np.ndarray:
    """As `LetterPairs.likeness`, for words in any order."""
    order, alike = np.argsort(group, kind="stable"), np.empty(len(group))
    alike[order] = LetterPairs.of(np.asarray(forms, dtype=object)[order]).likeness(group[order])
    return alike


@kernel
def _distinct_pairs(
    letters: np.ndarray, words: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, int]:
    """Each word ends in a 0. Kinds are numbered as they are met, in a hash table."""
    size = 2 * len(letters) + 1
    slots, code, last_word = (
        np.zeros(size, np.int32),
        np.empty(size, np.int64),
        np.zeros(size, np.int32),
    )
    pair, start = np.empty(len(letters), np.int64), np.zeros(words + 1, np.int64)
    word = count = kinds = 0
    for at in range(len(letters) - 1):
        if not letters[at + 1]:
            word += 1
            start[word] = count
        elif letters[at]:
            key = (np.int64(letters[at]) << 21) + letters[at + 1]
            slot = key * 40503 % size
            while slots[slot] and code[slots[slot] - 1] != key:
                slot = (slot + 1) % size
            if not slots[slot]:
                code[kinds], slots[slot], kinds = key, kinds + 1, kinds + 1
            if last_word[slots[slot] - 1] <= word:
                pair[count], last_word[slots[slot] - 1] = slots[slot] - 1, word + 1
                count += 1
    return pair[:count], start, code[:kinds], kinds


@kernel
def _likeness(pairs: LetterPairs, bounds: np.ndarray) -> np.ndarray:
    counts, alike = np.zeros(pairs.kinds, np.int64), np.empty(len(pairs.start) - 1)
    for group in range(len(bounds) - 1):
        likeness_within(pairs, bounds[group], bounds[group + 1], counts, alike)
    return alike


@kernel
def likeness_within(
    pairs: LetterPairs, begin: int, end: int, counts: np.ndarray, alike: np.ndarray
) -> None:
    """Fill `alike[begin:end]`. `counts` is room for each kind of pair, all 0 before and after."""
    pair, start = pairs.pair, pairs.start
    for at in range(start[begin], start[end]):
        counts[pair[at]] += 1
    usual = (start[end] - start[begin]) / (end - begin)
    for word in range(begin, end):
        shared = 0
        for at in range(start[word], start[word + 1]):
            shared += counts[pair[at]] - 1
        alike[word] = 2 * shared / max(end - begin - 1, 1) / (start[word + 1] - start[word] + usual)
    for at in range(start[begin], start[end]):
        counts[pair[at]] = 0
