import itertools

import numpy as np
import pytest
from builders import clades, random_tree, seeds
from hypothesis import given

from cldfasr.distances.additive import FLOOR, BigramTerm, additive, with_bigrams
from cldfasr.phylogeny.averaging import average_tree, path_lengths, varied_weights
from cldfasr.phylogeny.rooting import rooted_on_outgroup
from cldfasr.trees.newick import parse_newick


@given(seeds)
def test_path_lengths_are_sums_over_the_branches_between(rng):
    tree = random_tree(rng, rng.integers(2, 12))
    labels = rng.permutation(tree.tip_labels).tolist()
    found = path_lengths([tree], labels)
    for (i, a), (j, b) in itertools.product(enumerate(labels), repeat=2):
        parts = [(a in tree.members(v)) != (b in tree.members(v)) for v in range(len(tree))]
        assert found[i, j] == pytest.approx(tree.length[parts].sum(), abs=1e-5)


def test_the_average_has_what_most_trees_agree_on_though_none_has_it_all():
    texts = ["(((a,c),b),((d,e),f),o)", "(((a,b),c),((d,f),e),o)", "(((a,b),f),((d,e),c),o)"]
    trees = [parse_newick(f"{text};") for text in texts]
    trees = [tree.with_lengths(np.ones(len(tree))) for tree in trees]
    average = rooted_on_outgroup(average_tree(trees, "abcdefo"), ["o"])
    assert clades(average) >= {frozenset(group) for group in ("ab", "abc", "de", "def")}


def test_each_concept_has_the_same_weight_in_all_whatever_its_place():
    weights = varied_weights(["b", "c", "a"])
    assert weights.mean(axis=0) == pytest.approx(1) and len({*map(tuple, weights.T)}) == 3
    assert (varied_weights(["a", "b", "c"])[:, [1, 2, 0]] == weights).all()


@given(seeds)
def test_similarities_that_decay_along_a_tree_give_its_path_lengths(rng):
    tree = random_tree(rng, 6)
    lengths = path_lengths([tree], tree.tip_labels) / 5
    assert additive((1 + FLOOR) * np.exp(-lengths) - FLOOR)[0] == pytest.approx(lengths, abs=1e-5)


def test_similarities_far_below_chance_or_above_one_give_usable_distances():
    distances, variances = additive(np.array([[1, -1, 1.2], [-1, 1, 0], [1.2, 0, 1]]))
    assert 0 == distances[0, 2] < distances[1, 2] < distances[0, 1] < 4 and (variances > 0).all()


def test_a_list_that_is_odd_in_its_bigrams_is_not_pushed_from_all_others():
    oddness = np.array([0.1, 0.4, 0.2])
    lists, distances = np.arange(3), (oddness[:, None] + oddness).astype("f4")
    added = with_bigrams(np.zeros(3, "f4"), lists, BigramTerm.of(distances, lists))
    assert added == pytest.approx(0, abs=1e-7)
