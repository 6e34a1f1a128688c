import dendropy
import numpy as np
import pytest
from builders import clades, random_tree, seeds
from hypothesis import given

from cldfasr.phylogeny import rooting
from cldfasr.trees.clades import clade_support, common_ancestors, most_credible
from cldfasr.trees.newick import format_newick, parse_newick


def path_lengths(tree):
    read = dendropy.Tree.get(data=format_newick(tree), schema="newick")
    matrix, taxa = read.phylogenetic_distance_matrix(), read.taxon_namespace
    return {(a.label, b.label): matrix(a, b) for a in taxa for b in taxa}


def spread_of_depths(tree):
    return tree.depths()[tree.tips].var()


@given(seeds)
def test_pruning_keeps_paths_and_clades(rng):
    tree = random_tree(rng, 10)
    kept = set(rng.choice(tree.tip_labels, rng.integers(2, 10), replace=False))
    pruned = tree.pruned(kept)
    paths = {pair: x for pair, x in path_lengths(tree).items() if set(pair) <= kept}
    assert path_lengths(pruned) == pytest.approx(paths)
    assert clades(pruned) == {c & kept for c in clades(tree) if len(c & kept) > 1}
    assert (pruned.child_count != 1).all()


@given(seeds)
def test_rooting_keeps_paths_and_finds_the_best_place(rng):
    tree = random_tree(rng, rng.integers(2, 9))
    paths, by_variance = path_lengths(tree), rooting.rooted_by_variance(tree)
    assert path_lengths(by_variance) == pytest.approx(paths)
    places = [
        (v, share * tree.length[v]) for v in range(tree.root) for share in np.linspace(0, 1, 9)
    ]
    least = min(spread_of_depths(rooting.rooted_on_branch(tree, *place)) for place in places)
    assert spread_of_depths(by_variance) <= least + 1e-12
    at_midpoint = rooting.rooted_at_midpoint(tree)
    assert path_lengths(at_midpoint) == pytest.approx(paths)
    assert at_midpoint.depths().max() == pytest.approx(max(paths.values()) / 2)


def test_an_outgroup_may_span_the_old_root():
    tree = parse_newick("(o1:1,(o2:1,(a:1,(b:1,c:1):1):1):1,o3:1);")
    rooted = rooting.rooted_on_outgroup(tree, ["o1", "o2", "o3"])
    sides = {frozenset(rooted.members(child)) for child in rooted.children[-1]}
    assert sides == {frozenset("abc"), frozenset(["o1", "o2", "o3"])}


@given(seeds)
def test_support_and_ancestors_in_a_sample(rng):
    summary, *sample = (random_tree(rng, 5) for _ in range(8))
    for node, share in zip(
        summary.inner, clade_support(summary, sample)[summary.inner], strict=True
    ):
        members = frozenset(summary.members(node))
        assert share == np.mean([members in clades(tree) for tree in sample])
        found = sample[0].members(common_ancestors(summary, sample[0])[node])
        assert set(found) == min((c for c in clades(sample[0]) if members <= c), key=len)

    def credibility(tree):
        return np.prod([np.mean([c in clades(other) for other in sample]) for c in clades(tree)])

    assert credibility(most_credible(sample)) == pytest.approx(max(map(credibility, sample)))
