"""Clades across a sample of trees with the same tips: support, and the summary tree."""

import hashlib
from collections.abc import Mapping, Sequence

import numpy as np

from cldfasr._util.jit import kernel
from cldfasr.trees.tree import Tree


def tip_keys(labels: Sequence[str]) -> dict[str, int]:
    return {
        label: int.from_bytes(hashlib.blake2b(label.encode(), digest_size=8).digest())
        for label in labels
    }


def clade_keys(tree: Tree, key_of_tip: Mapping[str, int] | None = None) -> np.ndarray:
    """For each node, a 64-bit number that depends only on the tips below it."""
    labels = tree.tip_labels
    key_of_tip = key_of_tip or tip_keys(labels)
    keys = np.zeros(len(tree), dtype=np.uint64)
    keys[tree.tips] = np.array([key_of_tip[label] for label in labels], dtype=np.uint64)
    return tree.subtree_sums(keys)


def split_keys(tree: Tree, key_of_tip: Mapping[str, int] | None = None) -> np.ndarray:
    """For the branch above each node, a number that is the same wherever the root is."""
    keys = clade_keys(tree, key_of_tip)
    return np.minimum(keys, keys[-1] - keys)


def clade_support(summary: Tree, sample: Sequence[Tree]) -> np.ndarray:
    """For each node of the summary tree, the share of the sample that has its clade."""
    key_of_tip = tip_keys(summary.tip_labels)
    return _shares(clade_keys(summary, key_of_tip), [clade_keys(t, key_of_tip) for t in sample])


def split_support(summary: Tree, sample: Sequence[Tree]) -> np.ndarray:
    """For each node, the share of the sample that has the branch above it, wherever the root is."""
    key_of_tip = tip_keys(summary.tip_labels)
    return _shares(split_keys(summary, key_of_tip), [split_keys(t, key_of_tip) for t in sample])


def _shares(keys: np.ndarray, sample: Sequence[np.ndarray]) -> np.ndarray:
    seen = np.sort(np.concatenate([np.unique(own) for own in sample]))
    return (np.searchsorted(seen, keys, "right") - np.searchsorted(seen, keys)) / len(sample)


def most_credible(sample: Sequence[Tree]) -> Tree:
    """The maximum clade credibility tree: the first with the greatest product of supports."""
    key_of_tip = tip_keys(sample[0].tip_labels)
    keys = [clade_keys(tree, key_of_tip)[tree.inner] for tree in sample]
    clades, counts = np.unique(np.concatenate(keys), return_counts=True)
    log_support = np.log(counts / len(sample))
    credibility = [np.sort(log_support[np.searchsorted(clades, own)]).sum() for own in keys]
    return sample[int(np.argmax(credibility))]


def common_ancestors(summary: Tree, tree: Tree) -> np.ndarray:
    """For each node of the summary tree, the last common ancestor of its tips in another tree."""
    if tree is summary:
        return np.arange(len(tree))
    node_of = dict(zip(tree.tip_labels, tree.tips.tolist(), strict=True))
    ancestor = np.full(len(summary), -1)
    ancestor[summary.tips] = [node_of[label] for label in summary.tip_labels]
    _join_ancestors(summary.parent, tree.parent, tree.first, ancestor)
    return ancestor


@kernel
def _join_ancestors(
    summary_parent: np.ndarray, parent: np.ndarray, first: np.ndarray, ancestor: np.ndarray
) -> None:
    for node in range(len(summary_parent) - 1):
        above = summary_parent[node]
        joint = max(ancestor[node], ancestor[above])
        if ancestor[above] >= 0:
            while first[joint] > min(ancestor[node], ancestor[above]):
                joint = parent[joint]
        ancestor[above] = joint
