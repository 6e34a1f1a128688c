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
from cldfasr._util.vectors import aligned, maximum, minimum, store
from cldfasr.alignment.lanes import LANES, load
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


# In a row of alignments: the best score, and the best with which a gap goes on to the next row.
_BEST, _GAPPED = range(2)
EDIT_DISTANCE = Scoring(np.eye(len(SOUNDS), dtype=np.int64) - 1, -1, -1)


def score_table(
    lists: SoundLists,
    words: np.ndarray,
    lane_words: np.ndarray,
    scoring: Scoring,
    trie: np.ndarray | None = None,
    room: np.ndarray | None = None,
) -> np.ndarray:
    """`table[k // LANES, i, k % LANES]` is the score of `words[i]` and `lane_words[k]`.

    `words` rise, and `lane_words` fill whole vectors. To save time, their `trie_of` may be
    given, and bytes of `room` for the table.
    """
    lengths, lane_lengths = lists.lengths[words], lists.lengths[lane_words]
    height, width = int(lengths.max()), int(lane_lengths.max())
    # Scores are counted as if every sound had paid for extending a gap, which is then free.
    matrix, opening = scoring.matrix - 2 * scoring.gap_extend, scoring.gap_open - scoring.gap_extend
    limit = max(scoring.limit(height, width), int(matrix.max()) * min(height, width))
    dtype = np.int16 if limit < 2**15 else np.int32
    table = aligned((len(lane_words) // LANES, len(words), LANES), dtype, room)
    profile = aligned((len(SOUNDS), width + 1, LANES), dtype)
    rows = aligned((height + 1, width + 1, 2, LANES), dtype)
    rows[0, :, _GAPPED], rows[0, :, _BEST], rows[:, 0, _BEST] = 2 * opening, opening, opening
    rows[0, 0, _BEST] = 0
    ends, paid = aligned((width + 1, LANES), dtype), aligned((height + 1, LANES), dtype)
    trie = trie_of(lists.spelling, words) if trie is None else trie
    groups, gaps = lane_words.reshape(-1, LANES), (opening, scoring.gap_extend)
    _align(
        lists.spelling, trie, groups, matrix.astype(dtype), gaps, profile, rows, ends, paid, table
    )
    if scoring.per_length:
        _divide(table, lengths.astype("f4"), lane_lengths.astype("f4"), scoring.per_length)
    return table


@kernel
def trie_of(spelling: Spelling, words: np.ndarray) -> np.ndarray:
    """For each sound that a word does not share with the one before: place, sound and word."""
    sounds, starts = spelling
    count = 0
    for word in words:
        count += starts[word + 1] - starts[word]
    trie, count = np.empty((count, 3), np.uint32), 0
    before = before_length = 0
    for w in range(len(words)):
        first, length, shared = starts[words[w]], starts[words[w] + 1] - starts[words[w]], 0
        most = min(length - 1, before_length)
        while shared < most and sounds[first + shared] == sounds[before + shared]:
            shared += 1
        for i in range(shared, length):
            trie[count, 0], trie[count, 1], trie[count, 2] = i, sounds[first + i], w
            count += 1
        before, before_length = first, length
    return trie[:count]


@kernel
def _align(
    spelling: Spelling,
    trie: np.ndarray,
    groups: np.ndarray,
    matrix: np.ndarray,
    gaps: tuple[int, int],
    profile: np.ndarray,
    rows: np.ndarray,
    ends: np.ndarray,
    paid: np.ndarray,
    table: np.ndarray,
) -> None:
    """Score every sound against each place of each lane's word, and walk the trie with that.

    `ends[j, lane]` is highest where the word has j sounds, and lowest elsewhere.
    """
    (sounds, starts), extremes = spelling, np.iinfo(table.dtype)
    for group in range(len(groups)):
        shortest, longest = len(ends), 0
        for word in groups[group]:
            length = starts[word + 1] - starts[word]
            shortest, longest = min(shortest, length), max(longest, length)
        for lane in range(LANES):
            first = starts[groups[group, lane]]
            length = starts[groups[group, lane] + 1] - first
            for i in range(len(paid)):
                paid[i, lane] = gaps[1] * (i + length)
            for j in range(1, longest + 1):
                ends[j, lane] = extremes.max if j == length else extremes.min
                sound = sounds[first + min(j, length) - 1]
                for other in range(len(matrix)):
                    profile[other, j, lane] = matrix[sound, other]
        _walk(trie, profile, ends, paid, shortest, longest, gaps[0], rows, table[group])


@kernel
def _walk(
    trie: np.ndarray,
    profile: np.ndarray,
    ends: np.ndarray,
    paid: np.ndarray,
    shortest: int,
    longest: int,
    opening: int,
    rows: np.ndarray,
    scores: np.ndarray,
) -> None:
    """Align all words with one vector of words. Row i is for the first i sounds.

    Where gaps in both words meet, their order does not matter, so only one order is tried.
    """
    start = load(rows, (0, 1, _GAPPED))
    for step in range(len(trie)):
        i, sound, from_left = trie[step, 0], trie[step, 1], start
        for j in range(1, longest + 1):
            from_above = load(rows, (i, j, _GAPPED))
            best = maximum(load(rows, (i, j - 1, _BEST)) + load(profile, (sound, j)), from_above)
            store(rows, (i + 1, j, _BEST), maximum(best, from_left))
            store(rows, (i + 1, j, _GAPPED), maximum(best + opening, from_above))
            from_left = maximum(best + opening, from_left)
        # A word's last sound overwrites what its others wrote, which beats an unforeseen branch.
        score = minimum(load(rows, (i + 1, shortest, _BEST)), load(ends, (shortest,)))
        for j in range(shortest + 1, longest + 1):
            score = maximum(score, minimum(load(rows, (i + 1, j, _BEST)), load(ends, (j,))))
        store(scores, (trie[step, 2],), score + load(paid, (i + 1,)))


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
