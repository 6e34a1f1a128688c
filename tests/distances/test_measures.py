import io
from dataclasses import replace

import numpy as np
import pytest
from builders import seeds
from hypothesis import given, settings
from sound_lists import as_arrays, biopython, cell_scores, plain_derc, random_lists, square

from cldfasr._util.quiet_lingpy import lingpy
from cldfasr.alignment.pairwise import EDIT_DISTANCE
from cldfasr.alignment.pmi import published
from cldfasr.distances import tiles
from cldfasr.distances.bigram import bigram
from cldfasr.distances.derc import ConceptEvidence, derc
from cldfasr.distances.levenshtein import chance_ldn, ldn
from cldfasr.distances.pairs import Pairs
from cldfasr.distances.sdm import sdm

SCORING = published().scoring()
pmi_score = biopython(SCORING.matrix, SCORING.gap_open, SCORING.gap_extend).score


def ldn_score(a, b):
    return -lingpy.edit_dist(a, b, normalized=True)


def all_pairs(lists, concepts):
    arrays = as_arrays(lists, concepts)
    return Pairs(arrays, arrays)


@given(seeds)
@settings(max_examples=20)
def test_derc_follows_its_definition(rng):
    concepts = int(rng.integers(2, 12))
    lists = random_lists(rng, rng.integers(2, 7), concepts)
    pairs = all_pairs(lists, concepts)
    for scoring, score in [
        (SCORING, pmi_score),
        (replace(EDIT_DISTANCE, per_length=840), ldn_score),
    ]:
        expected = square(lists, lambda a, b, score=score: plain_derc(a, b, concepts, score))
        assert derc(pairs, scoring) == pytest.approx(expected, abs=1e-5)


def test_derc_with_more_scores_than_16_bits_count_and_very_long_words():
    lists = [{c: ["pa" if c > 5 else word] for c in range(270)} for word in ("ti", "ta" * 90)]
    lists[0][0] = ["ta" * 90]
    expected = plain_derc(*lists, 270, pmi_score)
    assert derc(all_pairs(lists, 270), SCORING)[0, 1] == pytest.approx(expected, abs=1e-5)


def test_evidence_gives_the_distances_of_resampled_concepts():
    rng = np.random.default_rng(0)
    lists, weights = random_lists(rng, 6, 12), np.array([1, 2, 0, 0, 3, 1, 1, 0, 2, 1, 0, 1])
    evidence = ConceptEvidence.empty(all_pairs(lists, 12))
    derc(evidence.pairs, SCORING, evidence=evidence)
    expected = square(lists, lambda a, b: plain_derc(a, b, 12, pmi_score, weights))
    assert evidence.distances(weights) == pytest.approx(expected, abs=0.002)
    # dERC is linear in the mean evidence, once the root of the shared weight is taken out.
    most, shared = np.log(12 * 11 + 1), evidence.pairs.shared(slice(None), slice(None), weights)
    similar = (most - 1 - expected * most) * np.sqrt(12 / shared) / (most - 1)
    below = np.tril_indices(6, -1)
    found = evidence.similarities(np.arange(6), weights)
    assert found == pytest.approx(similar[below], abs=0.005)


@given(seeds)
@settings(max_examples=10)
def test_ldn_and_its_chance_level_follow_their_definitions(rng):
    lists, weights = random_lists(rng, 4, 6), rng.integers(1, 4, 6)
    pairs = all_pairs(lists, 6)

    def mean(a, b, weights):
        same = cell_scores(a, b, ldn_score)[0]
        return -np.average(list(same.values()), weights=weights[list(same)])

    assert ldn(pairs, weights) == pytest.approx(square(lists, lambda a, b: mean(a, b, weights)))
    assert ldn(pairs) == pytest.approx(square(lists, lambda a, b: mean(a, b, np.ones(6))))
    chance = square(lists, lambda a, b: -np.mean(cell_scores(a, b, ldn_score)[1]))
    assert chance_ldn(pairs, ldn(pairs)) == pytest.approx(chance, abs=1e-5)


@given(seeds)
def test_bigram_distance_follows_its_definition(rng):
    lists, weights = random_lists(rng, 20, 5, "!3az"), rng.integers(0, 3, 5)

    def jaccard(*two):
        a, b = (
            {w[i : i + 2] for c in one if weights[c] for w in one[c] for i in range(len(w) - 1)}
            for one in two
        )
        return len(a ^ b) / max(len(a | b), 1)

    assert bigram(all_pairs(lists, 5), weights) == pytest.approx(square(lists, jaccard))


@pytest.mark.parametrize(
    "measure",
    [
        lambda pairs, workers: derc(pairs, SCORING, workers),
        lambda pairs, workers: chance_ldn(pairs, ldn(pairs, None, workers), workers),
        lambda pairs, workers: bigram(pairs, None, workers),
    ],
)
def test_tiles_workers_and_queries_do_not_change_a_distance(measure, monkeypatch):
    pairs = all_pairs(random_lists(np.random.default_rng(0), 530, 5), 5)
    whole, rows = measure(pairs, 1), np.array([3, 77, 529])
    monkeypatch.setattr(tiles, "_LANE_WORDS", 100)
    monkeypatch.setattr(tiles, "_WORD_PAIRS", 70_000)
    assert np.array_equal(measure(pairs, 3), whole) and np.array_equal(whole, whole.T)
    some = measure(Pairs(pairs.rows.take(rows), pairs.columns), 2)
    some[range(3), rows] = 0
    assert np.array_equal(some, whole[rows])


def test_evidence_is_the_same_in_any_tiling(monkeypatch):
    pairs = all_pairs(random_lists(np.random.default_rng(0), 90, 8), 8)
    monkeypatch.setattr(tiles, "_LANE_WORDS", 60)
    monkeypatch.setattr(tiles, "_WORD_PAIRS", 10_000)
    evidence = ConceptEvidence.empty(pairs)
    distances = derc(pairs, SCORING, 2, evidence=evidence)
    assert evidence.distances(np.ones(8)) == pytest.approx(distances, abs=0.002)


def two_matrices(n):
    rng = np.random.default_rng(0)
    shared = rng.uniform(0.2, 0.8, (n, n))
    halves = [np.triu(shared * scale + rng.uniform(0, 0.1, (n, n)), 1) for scale in (1, 0.6)]
    return [half + half.T for half in halves]


@pytest.mark.parametrize(("weights", "tolerance"), [((1, 1), 1e-9), ((10, 1), 3e-3)])
def test_sdm_agrees_with_ape(weights, tolerance, rscript):
    matrices = two_matrices(12)
    texts = [f"m(c({','.join(map(str, matrix.ravel().tolist()))}))" for matrix in matrices]
    printed = rscript(
        "m <- function(x) matrix(x, 12, dimnames = list(letters[1:12], letters[1:12]));"
        f"r <- SDM({', '.join(texts)}, {weights[0]}, {weights[1]});"
        "write.table(rbind(r[[1]], r[[2]]), row.names = FALSE, col.names = FALSE)"
    )
    expected = np.loadtxt(io.StringIO(printed))
    assert np.concatenate(sdm(matrices, weights)) == pytest.approx(expected, abs=tolerance)


def test_sdm_is_the_constrained_least_squares_solution():
    n, weights = 7, np.array([10, 1])
    matrices, (i, j) = two_matrices(n), np.triu_indices(n, 1)
    taxa = np.eye(n)[i] + np.eye(n)[j]
    # The unknowns: two scales, then each matrix's taxon effects.
    deformed = np.zeros((2, len(i), 2 + 2 * n))
    for p in (0, 1):
        deformed[p, :, p], deformed[p, :, 2 + p * n :][:, :n] = matrices[p][i, j], taxa
    gap = deformed[0] - deformed[1]
    limits = np.zeros((n + 2, 2 + 2 * n))
    limits[0, :2], limits[1, 2 : 2 + n], limits[2:, 2:] = 1, 1, np.tile(np.eye(n), 2)
    system = np.block([[gap.T @ gap, limits.T], [limits, np.zeros((n + 2, n + 2))]])
    best = np.linalg.solve(system, 2 * np.eye(len(system))[2 + 2 * n])[: 2 + 2 * n]
    assert sdm(matrices, weights)[0][i, j] == pytest.approx(weights @ (deformed @ best) / 11)
