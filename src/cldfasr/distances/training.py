"""Training PMI scores by the iteration of Jäger (2013) and Jäger & Wichmann (2016).

The closest lists supply candidate cognates: their words for the same concept. Aligning these gives
counts of sound pairs, the counts give scores, and the scores give better alignments.
"""

from dataclasses import dataclass, replace

import numpy as np

from cldfasr._util.errors import InputError
from cldfasr._util.jit import kernel
from cldfasr._util.parallel import run_tasks
from cldfasr._util.progress import track
from cldfasr.alignment.pairwise import EDIT_DISTANCE, Scoring
from cldfasr.alignment.pmi import STEPS, PMIParameters, published
from cldfasr.distances.derc import derc
from cldfasr.distances.lists import Lists
from cldfasr.distances.pairs import Pairs, chunks
from cldfasr.sounds.lists import SoundLists, Spelling
from cldfasr.sounds.transcription import SOUNDS

THRESHOLD = 4.4451  # the least score of a probable cognate pair
_FIRST_LDN = 0.5  # before there are scores, the highest LDN of one
_RANKED_LDN = replace(EDIT_DISTANCE, per_length=840)  # few steps keep dERC's histogram short
MIN_COGNATES = 100
ENOUGH_COGNATES = 10_000


@dataclass(frozen=True)
class Training:
    parameters: PMIParameters
    list_pairs: int
    candidates: int
    cognates: int  # the candidates that the last round kept


def trained(
    lists: Lists, share: float, rounds: int, workers: int | None
) -> tuple[PMIParameters, list[str]]:
    """With notes on how much there was to learn from. Too little is refused."""
    assert lists.sounds is not None
    done = train(lists.sounds, share, rounds, lists.min_shared, workers)
    if done.cognates < MIN_COGNATES:
        raise InputError(
            f"{lists.lexicon.origin.location} gives only {done.cognates} probable cognate pairs, "
            f"and training needs {MIN_COGNATES}. Use the published scores, which are the default."
        )
    notes = [
        f"Trained on {done.cognates:,} probable cognate pairs, of {done.candidates:,} candidates "
        f"from the closest {done.list_pairs:,} pairs of {len(lists.sounds):,} lists.",
    ]
    if done.cognates < ENOUGH_COGNATES:
        notes.append("That is little: rare sounds score too high. The published scores are safer.")
    return done.parameters, notes


def train(
    lists: SoundLists, share: float, rounds: int, min_shared: int, workers: int | None = None
) -> Training:
    """Learn from the closest `share` of the pairs of lists, and from no fewer pairs than lists.

    The gap penalties, and the scores of sounds that the lists lack, stay the published ones.
    """
    first, second = _closest(lists, share, min_shared, workers)
    candidates = _candidates(lists, first, second)
    sounds, _ = lists.spelling
    uses = np.repeat(np.bincount(lists.word, minlength=len(lists.words)), lists.lengths)
    frequencies = np.bincount(sounds, uses, len(SOUNDS)) / uses.sum()
    scoring, cut = EDIT_DISTANCE, (0.0, -_FIRST_LDN)
    for _ in track(range(rounds + 1), "Training"):
        counts, cognates = _count(lists, candidates, scoring, cut, workers)
        parameters = _estimate(counts, frequencies)
        scoring, cut = parameters.scoring(), (THRESHOLD * STEPS, 0.0)
    return Training(parameters, len(first), int(candidates[:, 2].sum()), cognates)


def _closest(
    lists: SoundLists, share: float, min_shared: int, workers: int | None
) -> tuple[np.ndarray, np.ndarray]:
    pairs, n = Pairs(lists, lists), len(lists)
    distances = derc(pairs, _RANKED_LDN, workers, "Finding related lists")
    pairs.blank_out(distances, min_shared)
    usable = np.tri(n, k=-1, dtype=bool) & ~np.isnan(distances)
    values = distances[usable]
    wanted = min(max(round(share * len(values)), n), len(values))
    if wanted:
        usable &= distances <= np.partition(values, wanted - 1)[wanted - 1]
    first, second = np.nonzero(usable)
    return first, second


def _candidates(lists: SoundLists, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Rows of two words for one concept in a close pair of lists, and how often they are met."""
    cell = lists.language * lists.shape[1] + lists.concept
    sizes = np.bincount(cell, minlength=np.prod(lists.shape)).reshape(lists.shape)
    starts = np.cumsum(sizes).reshape(lists.shape) - sizes
    keys = []
    for concept in range(lists.shape[1]):
        size, start = sizes[:, concept], starts[:, concept]
        counts = size[first] * size[second]
        pair = np.repeat(np.arange(len(first)), counts)
        i, j = np.divmod(
            np.arange(len(pair)) - (np.cumsum(counts) - counts)[pair], size[second[pair]]
        )
        a, b = lists.word[start[first[pair]] + i], lists.word[start[second[pair]] + j]
        keys.append(np.minimum(a, b) * len(lists.words) + np.maximum(a, b))
    distinct, counts = np.unique(np.concatenate(keys), return_counts=True)
    return np.column_stack([*np.divmod(distinct, len(lists.words)), counts])


def _count(
    lists: SoundLists,
    candidates: np.ndarray,
    scoring: Scoring,
    cut: tuple[float, float],
    workers: int | None,
) -> tuple[np.ndarray, int]:
    """Aligned sounds in the pairs that score `cut[0] + cut[1] * longer length` or more."""
    gaps, size = (scoring.gap_open, scoring.gap_extend), int(lists.lengths.max()) + 1

    def compute(part: slice) -> tuple[np.ndarray, int]:
        counts, room = np.zeros_like(scoring.matrix), np.empty((size, size, 3), dtype=np.int64)
        arguments = lists.spelling, candidates[part], scoring.matrix, gaps, cut
        return counts, _count_aligned(*arguments, room, counts)

    parts = list(run_tasks(compute, chunks(len(candidates), 100_000), workers))
    counts = sum((counts for counts, _ in parts), np.zeros_like(scoring.matrix))
    return counts, sum(kept for _, kept in parts)


def _estimate(counts: np.ndarray, frequencies: np.ndarray) -> PMIParameters:
    seen = np.ix_(frequencies > 0, frequencies > 0)
    joint = (counts + counts.T + 1)[seen]
    matrix = published().matrix.copy()
    matrix[seen] = np.log(joint / joint.sum() / np.outer(frequencies, frequencies)[seen])
    return replace(published(), matrix=matrix.round(6))


@kernel
def _count_aligned(
    spelling: Spelling,
    candidates: np.ndarray,
    matrix: np.ndarray,
    gaps: tuple[int, int],
    cut: tuple[float, float],
    room: np.ndarray,
    counts: np.ndarray,
) -> int:
    """Unlike the vector kernel, this keeps each cell, to trace the alignment back."""
    sounds, starts = spelling
    kept = 0
    for row in range(len(candidates)):
        first, second, times = candidates[row, 0], candidates[row, 1], candidates[row, 2]
        a, b = (
            sounds[starts[first] : starts[first + 1]],
            sounds[starts[second] : starts[second + 1]],
        )
        i, j = len(a), len(b)
        if _fill(a, b, matrix, gaps, room) < cut[0] + cut[1] * max(i, j):
            continue
        kept += times
        state = 0
        while i and j:
            if state == 0 and room[i, j, 0] == room[i - 1, j - 1, 0] + matrix[a[i - 1], b[j - 1]]:
                i, j = i - 1, j - 1
                counts[a[i], b[j]] += times
                continue
            state = state or (1 if room[i, j, 0] == room[i, j, 1] else 2)
            score = room[i, j, state]
            i, j = (i - 1, j) if state == 1 else (i, j - 1)
            if score == room[i, j, 0] + gaps[0]:
                state = 0
    return kept


@kernel
def _fill(
    a: np.ndarray, b: np.ndarray, matrix: np.ndarray, gaps: tuple[int, int], room: np.ndarray
) -> int:
    """`room[i, j]`: the best score, and the best that ends in a gap in b, and in a."""
    opening, extension = gaps
    room[0, 0, 0] = cell = 0
    for j in range(len(b)):
        room[0, j + 1, 0] = opening + extension * j
        room[0, j + 1, 1] = 2 * opening + extension * j
    for i in range(len(a)):
        room[i + 1, 0, 0] = cell = opening + extension * i
        from_left = cell + opening
        for j in range(len(b)):
            from_above = max(room[i, j + 1, 1] + extension, room[i, j + 1, 0] + opening)
            from_left = max(from_left + extension, cell + opening)
            cell = max(room[i, j, 0] + matrix[a[i], b[j]], from_above, from_left)
            room[i + 1, j + 1, 0] = cell
            room[i + 1, j + 1, 1] = from_above
            room[i + 1, j + 1, 2] = from_left
    return cell
