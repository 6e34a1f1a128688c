"""A log-linear model that names the sound at each site of a set, from left to right.

A site's clues, and the sounds named before it, select rows of weights. A row has a weight for each
label and for each trait of labels, such as being voiced, so that what is learned of one sound
carries over to its kin. A few more weights favour labels that are like the reflexes.
"""

from typing import NamedTuple

import numpy as np

from cldfasr._util.jit import kernel
from cldfasr.sounds.inventory import NOTHING

_RATE = 0.25
_RECENT = 3  # rows for the labels before


class Clues(NamedTuple):
    """Site `i` has the entries from `start[i]`: one for each witness, and one for all of them."""

    site_start: np.ndarray  # by set
    start: np.ndarray
    rows: np.ndarray  # of the weights, for each entry
    scale: np.ndarray  # of each entry
    sound: np.ndarray
    language: np.ndarray


class Labels(NamedTuple):
    """Label 0 is the gap."""

    traits: np.ndarray  # for each label, its further columns in the weights
    of_sound: np.ndarray  # the label that is the sound itself, or -1
    likeness: np.ndarray  # sounds by labels


class Weights(NamedTuple):
    rows: np.ndarray  # their number is a power of two
    of_copy: np.ndarray  # by language; the last is shared by all
    of_likeness: np.ndarray  # just one


@kernel(fastmath=True)
def _predict(
    clues: Clues,
    labels: Labels,
    weights: Weights,
    site: int,
    recent: np.ndarray,
    scale: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Leaves the probabilities of the labels at the start of `sums`."""
    table, count, first = weights.rows, len(labels.traits), clues.start[site]
    sums[:] = 0
    for row in recent:
        for column in range(len(sums)):
            sums[column] += table[row, column]
    for entry in range(first, clues.start[site + 1]):
        factor, sound = scale[entry - first], clues.sound[entry]
        if factor == 0:
            continue
        for at in range(clues.rows.shape[1]):
            row = clues.rows[entry, at]
            for column in range(len(sums)):
                sums[column] += factor * table[row, column]
        pull = factor * weights.of_likeness[0]
        for label in range(count):
            sums[label] += pull * labels.likeness[sound, label]
        if labels.of_sound[sound] >= 0:
            copy = weights.of_copy[clues.language[entry]] + weights.of_copy[-1]
            sums[labels.of_sound[sound]] += factor * copy
    top, total = np.float32(-1e30), np.float32(0)
    for label in range(count):
        for at in range(labels.traits.shape[1]):
            sums[label] += sums[labels.traits[label, at]]
        top = max(top, sums[label])
    for label in range(count):
        sums[label] = np.exp(sums[label] - top) if sums[label] > top - 12 else 0
        total += sums[label]
    for label in range(count):
        sums[label] /= total


@kernel
def _recall(recent: np.ndarray, last: int, before: int, here: int, size: int) -> None:
    recent[0] = (last * 40503 + 1) & (size - 1)
    recent[1] = ((last * 1009 + before) * 2654435761 >> 7) & (size - 1)
    recent[2] = ((last * 4001 + here) * 2246822519 >> 7) & (size - 1)


@kernel(fastmath=True)
def train(
    clues: Clues,
    labels: Labels,
    weights: Weights,
    truth: np.ndarray,
    order: np.ndarray,
    coins: np.ndarray,
) -> None:
    """AdaGrad over the sets in this order. An entry is hidden where its next coin is false."""
    table, count = weights.rows, len(labels.traits)
    sums, slope = np.empty(table.shape[1], np.float32), np.zeros(table.shape[1], np.float32)
    recent, columns = np.empty(_RECENT, np.int64), np.empty(table.shape[1], np.int64)
    scale, tossed = np.empty(len(weights.of_copy), np.float32), 0
    used = np.full(len(table) + len(weights.of_copy) + 1, 1, np.float32)
    for k in order:
        last = before = count
        for site in range(clues.site_start[k], clues.site_start[k + 1]):
            first, after = clues.start[site], clues.start[site + 1]
            for entry in range(first, after):
                tossed = (tossed + 1) % len(coins)
                scale[entry - first] = clues.scale[entry] * coins[tossed]
            _recall(recent, last, before, clues.sound[after - 1], len(table))
            _predict(clues, labels, weights, site, recent, scale, sums)
            if truth[site] != NOTHING:
                last, before = truth[site], last
            sums[truth[site]] -= 1
            if sums[truth[site]] > -0.01:
                continue
            size, moved = np.float32(0), 0
            for label in range(count):
                if abs(sums[label]) > 0.004:
                    slope[label], size = sums[label], size + sums[label] ** 2
                    for at in range(labels.traits.shape[1]):
                        slope[labels.traits[label, at]] += sums[label] * np.float32(0.3)
            for column in range(len(slope)):
                if slope[column] != 0:
                    columns[moved], moved = column, moved + 1

            def step(at: int, factor: float) -> float:
                used[at] += factor * factor * size  # noqa: B023
                return _RATE * factor / np.sqrt(used[at])

            for clue in range(_RECENT):
                row = recent[clue]
                length = step(row, 1.0)
                for at in range(moved):
                    table[row, columns[at]] -= length * slope[columns[at]]
            for entry in range(first, after):
                factor, sound = scale[entry - first], clues.sound[entry]
                if factor == 0:
                    continue
                for clue in range(clues.rows.shape[1]):
                    row = clues.rows[entry, clue]
                    length = step(row, factor)
                    for at in range(moved):
                        table[row, columns[at]] -= length * slope[columns[at]]
                length = 4 * step(len(used) - 1, factor)
                for at in range(moved):
                    if columns[at] < count:
                        change = slope[columns[at]] * labels.likeness[sound, columns[at]]
                        weights.of_likeness[0] -= length * change
                if labels.of_sound[sound] >= 0:
                    own, change = clues.language[entry], slope[labels.of_sound[sound]]
                    weights.of_copy[own] -= 2 * step(len(table) + own, factor) * change
                    weights.of_copy[-1] -= length * change
            slope[:] = 0


@kernel
def name_sites(
    clues: Clues,
    labels: Labels,
    weights: Weights,
    sets: np.ndarray,
    best: np.ndarray,
    chance: np.ndarray,
) -> None:
    """Fill in the likeliest labels of each site of these sets, and their probabilities."""
    sums, recent = np.empty(weights.rows.shape[1], np.float32), np.empty(_RECENT, np.int64)
    count = len(labels.traits)
    for k in sets:
        last = before = count
        for site in range(clues.site_start[k], clues.site_start[k + 1]):
            first, after = clues.start[site], clues.start[site + 1]
            _recall(recent, last, before, clues.sound[after - 1], len(weights.rows))
            _predict(clues, labels, weights, site, recent, clues.scale[first:after], sums)
            for rank in range(best.shape[1]):
                label = sums[:count].argmax()
                best[site, rank], chance[site, rank], sums[label] = label, sums[label], 0
            if best[site, 0] != NOTHING:
                last, before = best[site, 0], last
