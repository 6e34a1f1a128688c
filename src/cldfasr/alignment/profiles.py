"""Multiple alignments of many sets at once. Each word is aligned with the profile of the others.

The scores start from phonetic distances. They are then learned from the sounds that share sites,
and the words are aligned again.

>>> inventory = Inventory.of("hant")
>>> words = Words.of([[list("hant"), list("ant")]], inventory)
>>> aligned(words, inventory).tolist()
[0, 1, 2, 3, 1, 2, 3]
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cldfasr._util.jit import kernel
from cldfasr.sounds.change import IMPOSSIBLE, distances, weakness
from cldfasr.sounds.inventory import NOTHING, Inventory

UNPLACED = -1
FIXED = np.inf  # the hold of a word that stays as it is given
_AT_EDGE = 0.65  # of a gap's cost, before and after a word
_PRIOR_PAIRS = 3.0  # what the prior weighs against the pairs seen


class Words(NamedTuple):
    """Set `k` has the words from `set_start[k]`, and word `w` the sounds from `start[w]`."""

    sounds: np.ndarray
    start: np.ndarray
    set_start: np.ndarray
    weight: np.ndarray  # of each word

    @classmethod
    def of(cls, sets: Sequence[Sequence[Sequence[str]]], inventory: Inventory) -> "Words":
        words, number = [word for own in sets for word in own], inventory.number
        sounds = np.array([number[sound] for word in words for sound in word], dtype=np.int64)
        start, set_start = (np.cumsum([0, *map(len, items)]) for items in (words, sets))
        return cls(sounds, start, set_start, np.ones(len(words)))

    def word_of_sound(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.weight)), np.diff(self.start))

    def set_of_word(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.set_start) - 1), np.diff(self.set_start))


class Given(NamedTuple):
    """An alignment to start from."""

    sites: np.ndarray  # of each sound; all UNPLACED in a word that has none
    hold: np.ndarray  # for each word: what each of its sounds must gain by leaving its site

    @classmethod
    def none(cls, words: Words) -> "Given":
        return cls(np.full(len(words.sounds), UNPLACED), np.zeros(len(words.weight)))


def aligned(words: Words, inventory: Inventory, given: Given | None = None) -> np.ndarray:
    """The site of each sound within its set."""
    given, prior = given or Given.none(words), _prior_scores(inventory)
    sites, hold = given.sites.copy(), given.hold
    _align_sets(words, sites, np.where(hold > 0, FIXED, 0), prior)
    scores = _learned_scores(prior, _pairs(words, sites, words, sites, len(inventory), True))
    _align_sets(words, sites := given.sites.copy(), hold, scores)
    return sites


def fitted_in(guests: Words, words: Words, sites: np.ndarray, inventory: Inventory) -> np.ndarray:
    """The sites of one more word for each set, or none, that leave the alignment as it is.

    A sound that matches no site is UNPLACED.
    """
    prior = _prior_scores(inventory)
    found = _fit_in(guests, words, sites, prior)
    for _ in range(2):
        scores = _learned_scores(prior, _pairs(guests, found, words, sites, len(inventory), False))
        found = _fit_in(guests, words, sites, scores)
    return found


def _prior_scores(inventory: Inventory) -> np.ndarray:
    """Log odds that two sounds correspond. The gap has its row and column."""
    apart = distances(inventory)
    scores = np.where(apart < IMPOSSIBLE, 2.7 - 0.7 * apart, -IMPOSSIBLE)
    scores[NOTHING] = scores[:, NOTHING] = -1.7 + 0.4 * weakness(inventory)
    return scores


def _learned_scores(prior: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """Pointwise mutual information, drawn towards the prior where the sounds are rare."""
    expected = np.outer(pairs.sum(axis=1), pairs.sum(axis=0)) / max(pairs.sum(), 1)
    scores = np.log((pairs + _PRIOR_PAIRS * np.exp(prior)) / (expected + _PRIOR_PAIRS))
    readiness = 0.7 * np.log((pairs + _PRIOR_PAIRS) / (expected + _PRIOR_PAIRS))
    for gaps in (np.s_[NOTHING, :], np.s_[:, NOTHING]):
        scores[gaps] = np.minimum(prior[gaps] + readiness[gaps], -0.1)
    return scores


@kernel
def _pairs(
    guests: Words, at: np.ndarray, words: Words, sites: np.ndarray, size: int, is_same: bool
) -> np.ndarray:
    """How often each sound of the guests shares a site with each of the words, gaps included."""
    pairs = np.zeros((size, size))
    for k in range(len(words.set_start) - 1):
        first, after = words.set_start[k], words.set_start[k + 1]
        width = sites[words.start[first] : words.start[after]].max() + 1
        for guest in range(guests.set_start[k], guests.set_start[k + 1]):
            own = np.zeros(width, np.int64)
            for i in range(guests.start[guest], guests.start[guest + 1]):
                if at[i] != UNPLACED:
                    own[at[i]] = guests.sounds[i]
                else:
                    pairs[guests.sounds[i], NOTHING] += 1
            share = 1 / max(after - first - is_same, 1)
            for word in range(first, after):
                if is_same and word == guest:
                    continue
                i = words.start[word]
                for site in range(width):
                    has = i < words.start[word + 1] and sites[i] == site
                    pairs[own[site], words.sounds[i] if has else NOTHING] += share
                    i += has
    pairs[NOTHING, NOTHING] = 0
    return pairs


@kernel
def _align_sets(words: Words, sites: np.ndarray, hold: np.ndarray, scores: np.ndarray) -> None:
    """The words are added in their order. Then each is taken out and aligned anew."""
    for k in range(len(words.set_start) - 1):
        first, after = words.set_start[k], words.set_start[k + 1]
        begin, end = words.start[first], words.start[after]
        for turn in range(after - first if after - first < 3 else 2 * (after - first)):
            word = first + turn % (after - first)
            if hold[word] == FIXED:
                continue
            own = slice(words.start[word], words.start[word + 1])
            held = sites[own].copy()
            sites[own] = UNPLACED
            moved, placed = _path(words.sounds[own], held, hold[word], words, k, sites, scores)
            for i in range(begin, end):
                if sites[i] != UNPLACED:
                    sites[i] = moved[sites[i]]
            sites[own] = placed


@kernel
def _fit_in(guests: Words, words: Words, sites: np.ndarray, scores: np.ndarray) -> np.ndarray:
    found = np.full(len(guests.sounds), UNPLACED)
    for k in range(len(words.set_start) - 1):
        for guest in range(guests.set_start[k], guests.set_start[k + 1]):
            begin, end = guests.start[guest], guests.start[guest + 1]
            word, held = guests.sounds[begin:end], found[begin:end]
            moved, placed = _path(word, held, 0.0, words, k, sites, scores)
            for i in range(end - begin):
                for site in range(len(moved)):
                    if moved[site] == placed[i]:
                        found[begin + i] = site
    return found


@kernel
def _path(
    word: np.ndarray,
    held: np.ndarray,
    hold: float,
    words: Words,
    k: int,
    sites: np.ndarray,
    scores: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Align a word with the placed words of set k: the new number of each site, and the word's.

    Gaps before and after a word cost less, since affixes and compounds are common. Sites that
    have become empty go. Each sound gains `hold` at the site where it is `held`.
    """
    first, after, length = words.set_start[k], words.set_start[k + 1], len(word)
    width, edge = (held[-1] + 1) * (hold > 0), _AT_EDGE
    for i in range(words.start[first], words.start[after]):
        width = max(width, sites[i] + 1)
    # For each site: the score of each sound of the word there, and of a gap in the word.
    match, skip = np.zeros((width, length)), np.zeros(width)
    filled, spanned, total = np.zeros(width), np.zeros((2, width + 1)), 0.0
    for other in range(first, after):
        begin, end, weight = words.start[other], words.start[other + 1], words.weight[other]
        if sites[begin] == UNPLACED:
            continue
        total += weight
        for site in range(sites[begin], sites[end - 1] + 1):
            spanned[0, site] += weight
            spanned[1, site] += weight * (site > sites[begin])
        for i in range(begin, end):
            filled[sites[i]] += weight
            skip[sites[i]] += weight * scores[NOTHING, words.sounds[i]]
            for j in range(length):
                match[sites[i], j] += weight * scores[word[j], words.sounds[i]]
    # A sound that had a site to itself keeps it by getting a new one there.
    own_site, bonus = np.full(length, UNPLACED), hold * total
    for j in range(length * (hold > 0)):
        match[held[j], j] += bonus
        own_site[j] = held[j] if not filled[held[j]] else UNPLACED

    best, step = np.zeros((width + 1, length + 1)), np.zeros((width + 1, length + 1), np.int8)
    for site in range(width + 1):
        beside = edge * total + (1 - edge) * spanned[1, site]
        for j in range(length + 1):
            top, move = -np.inf, 0
            if site and j and filled[site - 1]:
                gaps = edge * total + (1 - edge) * spanned[0, site - 1] - filled[site - 1]
                top = best[site - 1, j - 1] + match[site - 1, j - 1]
                top += gaps * scores[word[j - 1], NOTHING]
            if site:
                value = best[site - 1, j] + skip[site - 1] * (1 if 0 < j < length else edge)
                if value > top + 1e-9:
                    top, move = value, 1
            if j:
                value = best[site, j - 1] + beside * scores[word[j - 1], NOTHING]
                value += bonus * (own_site[j - 1] == site)
                if value > top + 1e-9:
                    top, move = value, 2
            best[site, j], step[site, j] = top if site or j else 0.0, move

    moved, placed = np.full(width, -1 - length - width), np.empty(length, np.int64)
    site, j, count = width, length, 0
    while site or j:
        move = step[site, j]
        site, j = site - (move != 2), j - (move != 1)
        count += move == 2 or filled[site] > 0
        if move != 2:
            moved[site] = -count
        if move != 1:
            placed[j] = -count
    return moved + count, placed + count
