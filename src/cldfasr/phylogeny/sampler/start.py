"""Where a run starts: a given tree, disturbed at random, and made to keep all constraints."""

import numpy as np
from numpy.random import Generator
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from cldfasr.phylogeny.priors import YEARS_PER_UNIT, Priors
from cldfasr.phylogeny.sampler.nodes import NODE
from cldfasr.trees.tree import Tree

_NOISE = 0.15  # of the log of a distance
_MARGIN = 0.02  # of the room that an age has


def clock_distances(tree: Tree, languages: list[str]) -> np.ndarray:
    """For each two languages, the mean distance from their ancestor to its tips."""
    depth, tips = tree.depths(), tree.is_tip
    count = tree.subtree_sums(tips)
    height = tree.subtree_sums(depth * tips) / count - depth
    end = np.cumsum(tips)
    distances = np.zeros((len(languages), len(languages)))
    for node in tree.inner[::-1]:
        own = slice(end[node] - count[node], end[node])
        distances[own, own] = height[node]
    order = end[tree.tips_of(languages)] - 1
    return distances[np.ix_(order, order)].clip(1e-3 * distances.max() + 1e-6)


def start_nodes(distances: np.ndarray, priors: Priors, rng: Generator) -> tuple[np.ndarray, float]:
    """Nodes without lengths, and the distance that a unit of their ages stands for."""
    size = len(distances)
    noisy = squareform(distances, checks=False)
    noisy = noisy * np.exp(_NOISE * rng.standard_normal(len(noisy)))
    # Each pair is kept apart by the size of its least clade, so these join in the order of size.
    clades, apart = priors.groups(size), np.full((size, size), size)
    for clade in sorted(clades, key=len, reverse=True):
        apart[np.ix_(list(clade), list(clade))] = len(clade)
    gap = 2 * noisy.max()
    joins = linkage(noisy + gap * squareform(apart, checks=False), "average")
    nodes, members = np.zeros(2 * size - 1, NODE), [frozenset([tip]) for tip in range(size)]
    nodes["parent"] = nodes["left"] = nodes["right"] = -1
    nodes["greatest"][size:], nodes["age"][size:] = np.inf, joins[:, 2] % gap
    for v, (left, right) in enumerate(joins[:, :2].astype(int), start=size):
        nodes["left"][v], nodes["right"][v], nodes["parent"][[left, right]] = left, right, v
        members.append(members[left] | members[right])
    node_of = {group: v for v, group in enumerate(members)}
    nodes["is_clade"][[-1, *(node_of[clade] for clade in clades)]] = True
    for group, age in priors.ages.items():
        v = node_of[group]
        nodes["least"][v], nodes["greatest"][v] = np.divide(age, YEARS_PER_UNIT)
    height = nodes["age"].max()
    if priors.ages:
        nodes["age"] *= priors.root_guess[1] / height
    _fit_ages(nodes, rng)
    return nodes, height / nodes["age"][-1]


def _fit_ages(nodes: np.ndarray, rng: Generator) -> None:
    """Move each age between its limits and its parent's, leaving room for its descendants."""
    age, parent, floor = nodes["age"], nodes["parent"], nodes["least"].copy()
    for v in range(len(nodes) - 1):
        floor[parent[v]] = max(floor[parent[v]], floor[v])
    for v in reversed(range(len(nodes))):
        above = age[parent[v]] if parent[v] >= 0 else 2 * max(age.max(), floor[v])
        low, high = floor[v], min(nodes["greatest"][v], above)
        share = (age[v] - low) / (high - low) if low < age[v] < high else rng.uniform(0.7, 1)
        age[v] = low + (high - low) * np.clip(share, _MARGIN, 1 - _MARGIN)
