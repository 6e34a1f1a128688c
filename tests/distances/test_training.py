from collections import Counter

import numpy as np
import pytest
from builders import random_tree, seeds
from hypothesis import given
from sound_lists import CONSONANTS, VOWELS, biopython, evolved_words, random_word, write_words

import cldfasr
from cldfasr.alignment.pairwise import Scoring
from cldfasr.alignment.pmi import published
from cldfasr.distances import training
from cldfasr.lexicon.load import load_lexicon
from cldfasr.sounds.lists import SoundLists
from cldfasr.sounds.transcription import SOUNDS


@given(seeds)
def test_counted_sounds_are_those_of_a_best_alignment(rng):
    words = [random_word(rng, "ptkmaiu"), random_word(rng, "ptkmaiu")]
    lists = SoundLists.of([0, 1], [0, 0], words, (2, 1))
    scoring = Scoring(published().scoring().matrix, -int(rng.integers(200, 900)), -200)
    best = biopython(scoring.matrix, scoring.gap_open, -200).align(*words)
    candidates = np.array([[*lists.word, 3]])
    counts, kept = training._count(lists, candidates, scoring, (best.score, 0.0), 1)
    found = {(SOUNDS[i], SOUNDS[j]): counts[i, j] // 3 for i, j in np.argwhere(counts)}
    columns = [Counter(c for c in zip(*each, strict=True) if "-" not in c) for each in best]
    assert kept == 3 and found in columns
    assert training._count(lists, candidates, scoring, (best.score + 1, 0.0), 1)[1] == 0


def test_candidates_are_all_pairs_of_synonyms():
    lists = SoundLists.of([0, 0, 0, 1, 1, 2], [0, 0, 1, 0, 0, 0], [*"abcade"], (3, 2))
    rows = training._candidates(lists, np.array([1, 2]), np.array([0, 0]))
    found = [lists.words[a] + lists.words[b] for a, b, times in rows for _ in range(times)]
    assert found == ["aa", "ab", "ad", "ae", "bd", "be"]


def test_training_finds_the_sound_changes_of_a_simulation(tmp_path):
    rng = np.random.default_rng(0)
    rows = evolved_words(rng, random_tree(rng, 40), 60)
    rows = [(id, c, word.replace("p", "f") if int(id[1:]) % 2 else word) for id, c, word in rows]
    path = write_words(tmp_path / "words.tsv", rows)
    scorer = cldfasr.train_pmi(path, share=0.2, workers=1).scorer
    assert scorer == cldfasr.train_pmi(path, share=0.2, workers=3).scorer
    assert scorer["p", "f"] > 2 > 0 > max(scorer["p", c] for c in CONSONANTS if c != "p")
    assert min(scorer[a, a] for a in VOWELS) > 0 > max(scorer[a, "t"] for a in VOWELS)
    assert scorer["!", "a"] == pytest.approx(cldfasr.PMIScores().scorer["!", "a"], abs=1e-6)


def test_scores_from_part_of_asjp_are_like_the_published_ones(data):
    lexicon = load_lexicon(data / "asjp" / "cldf")
    lexicon = lexicon.with_languages(lexicon.language_ids[::8])
    counts = Counter("".join(lexicon.forms.form))
    frequency = np.array([counts[sound] for sound in SOUNDS])
    matrices = cldfasr.train_pmi(lexicon).parameters.matrix, published().matrix
    moments = np.cov([m.ravel() for m in matrices], aweights=np.outer(frequency, frequency).ravel())
    assert moments[0, 1] / np.sqrt(moments[0, 0] * moments[1, 1]) > 0.9
