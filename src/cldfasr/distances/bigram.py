"""The Jaccard distance between the sets of sound bigrams in two lists."""

import numpy as np

from cldfasr._util.jit import kernel
from cldfasr._util.parallel import run_tasks
from cldfasr._util.vectors import bit_count
from cldfasr.distances.pairs import Block, Pairs
from cldfasr.sounds.lists import SoundLists
from cldfasr.sounds.transcription import SOUNDS


def bigram(
    pairs: Pairs, weights: np.ndarray | None = None, workers: int | None = None
) -> np.ndarray:
    """Concepts of weight 0 are left out. Two lists without any bigram are at distance 0."""
    own = _bit_sets(pairs.rows, weights)
    other = own if pairs.symmetric else _bit_sets(pairs.columns, weights)
    own_sizes, other_sizes = (np.bitwise_count(b).sum(axis=0, dtype="u2") for b in (own, other))

    def compute(strip: tuple[slice, slice]) -> Block:
        rows, columns = strip
        common = _common_bits(own[:, rows].T.copy(), other, columns.stop)
        sizes = own_sizes[rows, None] + other_sizes[columns]
        return rows, columns, (sizes - 2 * common) / np.maximum(sizes - common, 1)

    return pairs.matrix(run_tasks(compute, pairs.strips(32), workers, "Bigrams"))


@kernel
def _common_bits(own: np.ndarray, other: np.ndarray, count: int) -> np.ndarray:
    common = np.zeros((len(own), count), np.uint16)
    for k in range(len(other)):
        for i in range(len(own)):
            bits = own[i, k]
            for j in range(count if bits else 0):
                common[i, j] += bit_count(bits & other[k, j])
    return common


def _bit_sets(lists: SoundLists, weights: np.ndarray | None) -> np.ndarray:
    """A column of 64-bit integers for each language, with a bit for each bigram."""
    sounds, starts = lists.spelling
    counts = lists.lengths[lists.word] - 1
    if weights is not None:
        counts *= weights[lists.concept] > 0
    at = np.repeat(starts[lists.word] - (np.cumsum(counts) - counts), counts)
    at += np.arange(len(at))
    present = np.zeros((len(lists), (len(SOUNDS) ** 2 // 64 + 1) * 64), dtype=bool)
    bigrams = sounds[at].astype(int) * len(SOUNDS) + sounds[at + 1]
    present[np.repeat(lists.language, counts), bigrams] = True
    return np.packbits(present, axis=1).view(np.uint64).T.copy()
