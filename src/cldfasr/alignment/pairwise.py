"""Global alignment scores with affine gaps (Gotoh 1982), for all pairs of two sets of words.

One set lies across vector lanes, sorted by length. The other is walked in alphabetical order, as
a trie: a word reuses the rows of the beginning that it shares with the word before it.
Scores are integers, in 16 bits wherever they cannot overflow and otherwise in 32.

>>> from cldfasr.sounds.lists import SoundLists
>>> lists = SoundLists.of([0, 1], [0, 0], ["hEnd", "hant"], shape=(2, 1))
>>> table = score_table(lists, np.array([0, 1]), np.repeat([0, 1], 32), EDIT_DISTANCE)
>>> table[0, :, 0].tolist()
[0, -2]
"""

from dataclasses import dataclass

import numpy as np

from cldfasr._util.jit import kernel
from cldfasr.alignment.lanes import LANES, add, aligned, load, maximum, minimum, splat, store
from cldfasr.sounds.lists import SoundLists, Spelling
from cldfasr.sounds.transcription import SOUNDS


@dataclass(frozen=True, eq=False)
class Scoring:
    """A gap of k sounds scores `gap_open + gap_extend * (k - 1)`, at the ends of words too."""

    matrix: np.ndarray  # int64, symmetric
    gap_open: int  # at most gap_extend
    gap_extend: int  # at most 0
    per_length: int = 0  # if set, a score is multiplied by this over the longer word's length

    def limit(self, longest: int, other_longest: int) -> int:
        """More than the size of any value met in aligning words of up to these lengths."""
        gaps = -self.gap_extend * (longest + other_longest)
        matches = max(int(self.matrix.max()), 0) * min(longest, other_longest)
        step = int(np.abs(self.matrix).max()) - 4 * self.gap_open
        return max(gaps + step, matches + step, self.per_length) + 1


EDIT_DISTANCE = Scoring(np.eye(len(SOUNDS), dtype=np.int64) - 1, -1, -1)


def score_table(
    lists: SoundLists, words: np.ndarray, lane_words: np.ndarray, scoring: Scoring
) -> np.ndarray:
    """`table[k // LANES, i, k % LANES]` is the score of `words[i]` and `lane_words[k]`.

    `words` rise, and `lane_words` fill whole vectors.
    """
    lengths, lane_lengths = lists.lengths[words], lists.lengths[lane_words]
    height, width = int(lengths.max()), int(lane_lengths.max())
    limit = scoring.limit(height, width)
    dtype = np.int16 if limit < 2**15 else np.int32
    table = aligned((len(lane_words) // LANES, len(words), LANES), dtype)
    profile = aligned((len(SOUNDS), width + 1, LANES), dtype)
    ends = aligned((width + 1, LANES), dtype)
    best, gapped = aligned((2, height + 1, width + 1, LANES), dtype)
    gaps = scoring.gap_open, scoring.gap_extend
    # `best` holds scores with a gap already opened, which saves an addition in every cell.
    matrix = (scoring.matrix - scoring.gap_open).astype(dtype)
    best[:, 0] = (2 * gaps[0] + gaps[1] * np.arange(-1, height))[:, None]
    best[0] = gapped[0] = (2 * gaps[0] + gaps[1] * np.arange(-1, width))[:, None]
    best[0, 0] = gaps[0]
    shared = _shared_beginnings(lists.spelling, words)
    for scores, group in zip(table, lane_words.reshape(-1, LANES), strict=True):
        span = _fill_profile(lists.spelling, group, matrix, limit, profile, ends)
        _walk(lists.spelling, words, shared, profile, ends, span, gaps, best, gapped, scores)
    if scoring.per_length:
        _divide(table, lengths.astype("f4"), lane_lengths.astype("f4"), scoring.per_length)
    return table


@kernel
def _shared_beginnings(spelling: Spelling, words: np.ndarray) -> np.ndarray:
    """How many first sounds each word has in common with the one before."""
    sounds, starts = spelling
    shared = np.empty_like(words)
    shared[0] = 0
    for i in range(1, len(words)):
        a, b, k = starts[words[i - 1]], starts[words[i]], 0
        most = min(starts[words[i - 1] + 1] - a, starts[words[i] + 1] - b)
        while k < most and sounds[a + k] == sounds[b + k]:
            k += 1
        shared[i] = k
    return shared


@kernel
def _fill_profile(
    spelling: Spelling,
    group: np.ndarray,
    matrix: np.ndarray,
    limit: int,
    profile: np.ndarray,
    ends: np.ndarray,
) -> tuple[int, int]:
    """Score every sound against each place of each lane's word. Return the range of lengths.

    `ends[j, lane]` becomes `limit` where the word has j sounds, and `-limit` elsewhere.
    """
    sounds, starts = spelling
    shortest, longest = len(ends), 0
    for lane in range(LANES):
        length = starts[group[lane] + 1] - starts[group[lane]]
        shortest, longest = min(shortest, length), max(longest, length)
    for lane in range(LANES):
        first = starts[group[lane]]
        length = starts[group[lane] + 1] - first
        for j in range(1, longest + 1):
            ends[j, lane] = limit if j == length else -limit
            sound = sounds[first + min(j, length) - 1]
            for other in range(len(matrix)):
                profile[other, j, lane] = matrix[sound, other]
    return shortest, longest


@kernel
def _walk(
    spelling: Spelling,
    words: np.ndarray,
    shared: np.ndarray,
    profile: np.ndarray,
    ends: np.ndarray,
    span: tuple[int, int],
    gaps: tuple[int, int],
    best: np.ndarray,
    gapped: np.ndarray,
    scores: np.ndarray,
) -> None:
    """Align all words with one vector of words. Row i of `best` is for the first i sounds."""
    sounds, starts = spelling
    shortest, longest = span
    opening, extension = splat(best, gaps[0]), splat(best, gaps[1])
    for w in range(len(words)):
        first = starts[words[w]]
        length = starts[words[w] + 1] - first
        for i in range(shared[w], length):
            sound = sounds[first + i]
            from_left = load(best, (i + 1, 0, 0))
            for j in range(1, longest + 1):
                from_above = maximum(add(load(gapped, (i, j, 0)), extension), load(best, (i, j, 0)))
                store(gapped, (i + 1, j, 0), from_above)
                match = add(load(best, (i, j - 1, 0)), load(profile, (sound, j, 0)))
                cell = add(maximum(maximum(match, from_above), from_left), opening)
                store(best, (i + 1, j, 0), cell)
                from_left = maximum(add(from_left, extension), cell)
        score = minimum(load(best, (length, shortest, 0)), load(ends, (shortest, 0)))
        for j in range(shortest + 1, longest + 1):
            score = maximum(score, minimum(load(best, (length, j, 0)), load(ends, (j, 0))))
        store(scores, (w, 0), add(score, splat(best, -gaps[0])))


@kernel
def _divide(table: np.ndarray, lengths: np.ndarray, lane_lengths: np.ndarray, unit: int) -> None:
    """Scores, which are at most 0, become the nearest `unit`ths of the longer length."""
    for group in range(len(table)):
        others = lane_lengths[group * LANES :]
        for w in range(len(lengths)):
            length = lengths[w]
            for lane in range(table.shape[2]):
                score = np.float32(table[group, w, lane]) * np.float32(unit)
                table[group, w, lane] = np.int32(
                    score / max(length, others[lane]) - np.float32(0.5)
                )
