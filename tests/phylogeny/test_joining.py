import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cldfasr.phylogeny.joining import join

METHODS = ["nj", "bionj", "mvr"]


def additive(n, rng):
    """Path lengths on a random binary tree."""
    distances, depth, groups = np.zeros((n, n)), np.zeros(n), [[i] for i in range(n)]
    while len(groups) > 1:
        left, right = (groups.pop(rng.integers(len(groups))) for _ in range(2))
        depth[left] += rng.uniform(0.1, 1)
        depth[right] += rng.uniform(0.1, 1)
        distances[np.ix_(left, right)] = depth[left, None] + depth[right]
        groups.append(left + right)
    return distances + distances.T


def path_lengths(tree, length):
    tips = sorted(tree.tips, key=lambda tip: int(tree.labels[tip]))
    below = tree.subtree_sums(np.eye(len(tree))[:, tips])
    return (below.T * length) @ (1 - below) + ((1 - below).T * length) @ below


def numbered(n):
    return [str(i + 1) for i in range(n)]


@pytest.mark.parametrize("method", METHODS)
@given(n=st.integers(2, 40), seed=st.integers(0, 10**6))
def test_additive_distances_give_their_tree(method, n, seed):
    distances = additive(n, np.random.default_rng(seed))
    tree = join(distances, numbered(n), method)
    assert path_lengths(tree, tree.length) == pytest.approx(distances)
    assert tree.child_count[tree.root] == min(n, 3) and tree.rooted is False


@pytest.mark.parametrize("method", METHODS)
def test_noisy_distances_give_the_tree_of_ape(method, rscript, tmp_path):
    rng, n = np.random.default_rng(1), 250
    noise = np.triu(rng.normal(0, 0.03, (n, n)), 1)
    distances = 1 - np.exp(-additive(n, rng) / 4) + noise + noise.T + 0.2 * (1 - np.eye(n))
    variances = np.exp(3 * distances)
    np.savetxt(tmp_path / "d", distances)
    np.savetxt(tmp_path / "v", variances)
    arguments = "as.dist(m('d'))" + (", as.dist(m('v'))" if method == "mvr" else "")
    printed = rscript(
        f"m <- function(f) unname(as.matrix(read.table(file.path('{tmp_path}', f))));"
        f"t <- {method}({arguments});"
        f"o <- as.character(1:{n}); t$edge.length <- pmax(t$edge.length, 0);"
        "write.table(rbind(cophenetic(t)[o, o], cophenetic(compute.brlen(t, 1))[o, o]),"
        "row.names = FALSE, col.names = FALSE)"
    )
    lengths, steps = np.split(np.loadtxt(io.StringIO(printed)), 2)
    tree = join(distances, numbered(n), method, variances if method == "mvr" else None)
    assert np.array_equal(path_lengths(tree, np.ones(len(tree))), steps)
    # Of the last four taxa either pair may be joined, which moves their branches a little.
    assert np.abs(path_lengths(tree, tree.length) - lengths).max() < 0.01
    assert np.median(np.abs(path_lengths(tree, tree.length) - lengths)) < 1e-3


@pytest.mark.parametrize("method", METHODS)
def test_identical_taxa_give_zero_lengths(method):
    tree = join(np.zeros((6, 6)), numbered(6), method)
    assert tree.length.tolist() == [0] * 10


def test_missing_distances_are_refused():
    with pytest.raises(ValueError, match="complete"):
        join(np.full((3, 3), np.nan), "abc", "nj")
