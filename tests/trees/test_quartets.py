import itertools

import numpy as np
import pytest
from builders import clades, random_tree, seeds
from hypothesis import given

from cldfasr.trees import quartets
from cldfasr.trees.clades import split_support
from cldfasr.trees.families import family_scores, split_paths, tree_of_paths
from cldfasr.trees.newick import parse_newick
from cldfasr.trees.quartets import quartet_distance


def splits(tree):
    """For each resolved quartet, the partner of its first tip."""
    groups = clades(tree)
    return {
        four: min(pair - {four[0]} if four[0] in pair else set(four[1:]) - pair)
        for four in itertools.combinations(sorted(tree.tip_labels), 4)
        for group in groups
        if len(pair := group.intersection(four)) == 2
    }


def random_classification(rng, labels):
    """With polytomies, and groups of one."""
    return tree_of_paths({id: [*map(str, rng.integers(0, 3, rng.integers(1, 4)))] for id in labels})


@given(seeds)
def test_exact_counts_equal_brute_force(rng):
    tree = random_tree(rng, rng.integers(4, 15), rng.integers(2, 7))
    classification = random_classification(rng, tree.tip_labels)
    found, expected = splits(tree), splits(classification)
    result = quartet_distance(tree, classification)
    assert result.count == len(expected) and result.standard_error is None
    if expected:
        different = sum(found.get(four, split) != split for four, split in expected.items())
        assert result.distance == different / len(expected)
        assert result.unresolved == len(expected.keys() - found.keys()) / len(expected)


def test_sampling_takes_over_and_keeps_to_its_standard_error(monkeypatch):
    rng = np.random.default_rng(0)
    tree = random_tree(rng, 300, 5)
    classification = random_classification(rng, tree.tip_labels)
    exact = quartet_distance(tree, classification)
    sampled = [quartet_distance(tree, classification, 20_000, seed) for seed in range(30)]
    errors = [(each.distance - exact.distance) / each.standard_error for each in sampled]
    assert abs(np.mean(errors)) < 0.6 and 0.6 < np.std(errors) < 1.4
    monkeypatch.setattr(quartets, "_EXACT_STEPS", 10)
    fallback = quartet_distance(tree, classification)
    assert fallback.standard_error > 0
    assert fallback.unresolved == pytest.approx(exact.unresolved, abs=0.003)


@given(seeds)
def test_family_scores_equal_brute_force(rng):
    tree = random_tree(rng, 15)
    family_of = {
        id: "ABC"[i] if i < 3 else rng.choice([*"ABC"]) for i, id in enumerate(tree.tip_labels)
    }
    sides = [*clades(tree), *({id} for id in family_of)]
    sides += [set(family_of) - side for side in sides]
    scores = family_scores(tree, tree_of_paths({id: [name] for id, name in family_of.items()}))
    assert {f.name for f in scores} == {n for n in "ABC" if [*family_of.values()].count(n) > 1}
    for family in scores:
        members = {id for id in family_of if family_of[id] == family.name}
        assert family.f == max(2 * len(members & s) / (len(members) + len(s)) for s in sides)
        assert family.f == pytest.approx(2 / (1 / family.precision + 1 / family.recall))


def test_paths_split_at_the_mark_that_most_cells_have():
    cells = {"a": "NC,Sotho(S.30)", "b": "NC, Zulu", "c": ""}
    assert split_paths(cells) == {"a": ["NC", "Sotho(S.30)"], "b": ["NC", "Zulu"], "c": []}
    assert split_paths({"a": "St. Lucia", "b": "Uralic", "c": "Turkic"})["a"] == ["St. Lucia"]


def test_support_of_a_split_does_not_depend_on_the_root():
    tree = parse_newick("((a,b),(c,(d,e)));")
    sample = [parse_newick("(a,(b,(c,(d,e))));"), parse_newick("(d,(e,(b,(a,c))));")]
    support = split_support(tree, sample)
    assert [support[tree.ancestor_of(group)] for group in ("ab", "de")] == [0.5, 1]
