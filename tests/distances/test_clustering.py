import numpy as np
import pytest
from builders import seeds
from hypothesis import given
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from cldfasr import PMIScores
from cldfasr.alignment.pmi import published
from cldfasr.distances.clustering import clusters, similarities
from cldfasr.sounds.lists import SoundLists


@given(seeds)
def test_clusters_are_scipys_on_the_repeated_words(rng):
    size = rng.integers(2, 25)
    similarity = squareform(rng.uniform(-1, 0.8, size * (size - 1) // 2)) + np.eye(size)
    counts = rng.integers(1, 5, size)
    word = np.repeat(np.arange(size), counts)
    merges = linkage(squareform(1 - similarity[np.ix_(word, word)]), "average")
    theirs, ours = fcluster(merges, 1, "distance"), clusters(similarity, counts * 1.0)[word]
    assert ((theirs[:, None] == theirs) == (ours[:, None] == ours)).all()


def test_ties_end():
    assert clusters(np.ones((5, 5)), np.ones(5)).tolist() == [0] * 5
    assert clusters(np.eye(5), np.ones(5)).tolist() == list(range(5))


def test_similarity_is_the_score_over_the_mean_of_the_own_scores():
    lists, score = SoundLists.of([0, 1], [0, 0], ["hEnd", "hant"], (2, 1)), PMIScores().score
    found = similarities(lists, np.arange(2), np.arange(2), published().scoring())
    expected = 2 * score("hEnd", "hant") / (score("hEnd", "hEnd") + score("hant", "hant"))
    assert found == pytest.approx(np.array([[1, expected], [expected, 1]]), abs=0.005)
