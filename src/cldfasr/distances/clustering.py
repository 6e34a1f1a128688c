"""Cluster the words for one concept into likely cognate sets, by their PMI scores.

Two words' similarity is their score over the mean of their scores with themselves.
PMI scores are log odds of relatedness, so the line between alike and unlike is 0, and
clusters merge while their mean similarity is above it.

>>> from cldfasr.alignment.pmi import published
>>> lists = SoundLists.of(range(4), [0] * 4, ["hEnd", "hant", "mano", "mau"], shape=(4, 1))
>>> words = np.arange(4)
>>> clusters(similarities(lists, words, words, published().scoring()), np.ones(4)).tolist()
[0, 0, 2, 2]
"""

import numpy as np

from cldfasr._util.jit import kernel
from cldfasr.alignment.lanes import LANES
from cldfasr.alignment.pairwise import Scoring, score_table
from cldfasr.sounds.lists import SoundLists


def similarities(
    lists: SoundLists, words: np.ndarray, others: np.ndarray, scoring: Scoring
) -> np.ndarray:
    """`words` by `others`; both are rising indices into `lists.words`."""
    lanes = np.resize(others, len(others) + -len(others) % LANES)
    table = score_table(lists, words, lanes, scoring)
    scores = table.transpose(1, 0, 2).reshape(len(words), -1)[:, : len(others)].astype("f4")
    sounds, starts = lists.spelling
    running = np.append(0, scoring.matrix.diagonal()[sounds].cumsum())
    halves = np.diff(running[starts]).astype("f4") / 2
    scores /= halves[words, None] + halves[others]
    return scores


@kernel
def clusters(similarity: np.ndarray, counts: np.ndarray, threshold: float = 0.0) -> np.ndarray:
    """Average linkage of words that occur `counts` times each. It overwrites both arrays.

    Returns the first word of each word's cluster. A chain of nearest neighbours makes it O(n²).
    """
    n = len(counts)
    head, is_open, chain, depth = np.arange(n), np.ones(n, np.bool_), np.empty(n, np.int64), 0
    for start in range(n):
        while depth or is_open[start]:
            if not depth:
                chain[0], depth = start, 1
            a = chain[depth - 1]
            before = chain[depth - 2] if depth > 1 else -1
            b, best = before, similarity[a, before] if depth > 1 else threshold
            for k in range(n):
                if is_open[k] and k != a and similarity[a, k] > best:
                    b, best = k, similarity[a, k]
            if b < 0:
                is_open[a], depth = False, 0
            elif b != before:
                chain[depth], depth = b, depth + 1
            else:
                a, b, depth = min(a, b), max(a, b), depth - 2
                share = counts[b] / (counts[a] + counts[b])
                for k in range(n):
                    if is_open[k]:
                        similarity[a, k] += share * (similarity[b, k] - similarity[a, k])
                        similarity[k, a] = similarity[a, k]
                counts[a] += counts[b]
                head[b], is_open[b] = a, False
    for word in range(n):
        head[word] = head[head[word]]
    return head
