from itertools import pairwise

import numpy as np
import pytest
from builders import seeds
from hypothesis import given
from sound_lists import biopython, random_word

from cldfasr import PMIScores
from cldfasr._util.quiet_lingpy import lingpy
from cldfasr.alignment.lanes import LANES
from cldfasr.alignment.pairwise import EDIT_DISTANCE, Scoring, score_table
from cldfasr.alignment.pmi import STEPS, published
from cldfasr.sounds.lists import SoundLists
from cldfasr.sounds.transcription import SOUNDS


def kernel_scores(words, scoring):
    """All words against all, with lanes in no order of length."""
    lists = SoundLists.of(range(len(words)), [0] * len(words), words, (len(words), 1))
    lanes = np.resize(lists.word, -(-len(words) // LANES) * LANES)
    table = score_table(lists, np.arange(len(lists.words)), lanes, scoring)
    return np.concatenate(table, axis=1)[lists.word, : len(words)]


def all_pairs(words, score):
    return np.array([[score(a, b) for b in words] for a in words])


@given(seeds)
def test_any_scoring_gives_the_scores_of_biopython(rng):
    matrix = rng.integers(-600, 400, (len(SOUNDS),) * 2)
    extend = -int(rng.integers(0, 300))
    scoring = Scoring(matrix + matrix.T, extend - int(rng.integers(0, 300)), extend)
    words = [random_word(rng, SOUNDS[: rng.integers(2, 42)]) for _ in range(rng.integers(1, 70))]
    expected = all_pairs(words, biopython(scoring.matrix, scoring.gap_open, extend).score)
    assert np.array_equal(kernel_scores(words, scoring), expected)


def test_rounding_moves_a_score_by_half_a_step_a_column_at_most():
    rng, exact = np.random.default_rng(0), published()
    words = [random_word(rng) for _ in range(80)]
    expected = all_pairs(words, biopython(exact.matrix, exact.gap_open, exact.gap_extend).score)
    error = np.abs(kernel_scores(words, exact.scoring()) / STEPS - expected)
    assert (error <= all_pairs(words, lambda a, b: len(a + b)) / (2 * STEPS)).all()


@pytest.mark.parametrize("length", [*range(30, 80, 3), 150, 1000])
def test_long_words_do_not_overflow(length):
    scoring = published().scoring()
    best = SOUNDS[np.argmax(scoring.matrix.diagonal())]
    words = [best * length, "3" * length, "m" * length, "a"]
    aligner = biopython(scoring.matrix, scoring.gap_open, scoring.gap_extend)
    assert np.array_equal(kernel_scores(words, scoring), all_pairs(words, aligner.score))


def test_linear_gaps_give_the_scores_of_lingpy():
    rng = np.random.default_rng(1)
    words, matrix = [random_word(rng) for _ in range(25)], published().scoring().matrix
    scorer = {(a, b): matrix[i, j] for i, a in enumerate(SOUNDS) for j, b in enumerate(SOUNDS)}
    expected = all_pairs(words, lambda a, b: lingpy.nw_align(a, b, scorer, -300)[2])
    assert np.array_equal(kernel_scores(words, Scoring(matrix, -300, -300)), expected)
    assert np.array_equal(kernel_scores(words, EDIT_DISTANCE), -all_pairs(words, lingpy.edit_dist))


def test_lingpys_alignments_have_the_kernels_score():
    """LingPy keeps one matrix for affine gaps, so now and then it misses the best alignment."""
    rng, scores, shortfalls = np.random.default_rng(2), PMIScores(), []
    for _ in range(300):
        words = random_word(rng, "ptkmnsaeiou"), random_word(rng, "ptkmnsaeiou")
        rows = scores.align(*words)
        total = sum(scores.scorer.get(column, 0) for column in zip(*rows, strict=True))
        for row in map("".join, rows):
            openings = row.count("-") - sum(a == b == "-" for a, b in pairwise(row))
            total += scores.gop * (openings + scores.scale * (row.count("-") - openings))
        assert tuple("".join(row).replace("-", "") for row in rows) == words
        shortfalls.append(scores.score(*words) - total)
    assert min(shortfalls) > -0.05 and np.mean(np.abs(shortfalls) < 0.05) > 0.9


@pytest.mark.parametrize(
    ("one", "other", "score"),
    [("fiS", "fiS", 10.922), ("star", "StErn", 5.204), ("hEnd", "hant", 4.804)],
)
def test_published_word_scores(one, other, score):
    assert PMIScores().score(one, other) == pytest.approx(score, abs=0.003)
