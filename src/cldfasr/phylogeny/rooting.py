"""Root a tree: on an outgroup, at the midpoint, or where root-to-tip distances vary least.

>>> from cldfasr.trees.newick import format_newick, parse_newick
>>> format_newick(rooted_by_variance(parse_newick("(a:1,b:1,c:5);")))
'(c:3,(a:1,b:1):2);'
"""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from cldfasr.trees.tree import Tree

_LEAST_SIDE = 0.2  # of the branch on which a root lies


def rooted_on_branch(tree: Tree, node: int, height: float) -> Tree:
    """Put the root on the branch above `node`, `height` away from it."""
    parent, length = [*tree.parent.tolist(), -1], [*tree.length.tolist(), 0.0]
    labels = [*tree.labels, ""]
    below, above, span = len(tree), parent[node], length[node] - height
    parent[node], length[node] = below, height
    while above >= 0:
        # Nodes on the way to the old root now head other clades, so their names no longer hold.
        labels[above] = ""
        next_above, next_span = parent[above], length[above]
        parent[above], length[above] = below, span
        below, above, span = above, next_above, next_span
    turned = Tree.from_parents(parent, length, labels, rooted=True, name=tree.name)
    return turned.pruned(tree.tip_labels)


def rooted_on_outgroup(tree: Tree, outgroup: Collection[str]) -> Tree:
    """Root on the branch that best parts the outgroup from the rest, at its least variance."""
    wanted = set(outgroup)
    is_outgroup = tree.is_tip & np.array([label in wanted for label in tree.labels])
    outside, tips = tree.subtree_sums(is_outgroup), tree.subtree_sums(tree.is_tip)
    misplaced = (outside[-1] - outside) + (tips - outside)
    node = int(np.argmin(np.minimum(misplaced, tips[-1] - misplaced)[:-1]))
    if tree.parent[node] == tree.root and tree.child_count[-1] == 2 and tree.rooted is not False:
        return replace(tree, rooted=True)
    height = _least_variances(tree)[0][node] if tree.has_lengths else tree.length[node] / 2
    return rooted_on_branch(tree, node, height)


def rooted_at_midpoint(tree: Tree) -> Tree:
    """Root halfway along the longest path between two tips."""
    farthest = tree.tips[np.argmax(tree.depths()[tree.tips])]
    from_farthest = rooted_on_branch(tree, int(farthest), 0.0)
    depth = from_farthest.depths()
    node = from_farthest.tips[np.argmax(depth[from_farthest.tips])]
    middle = depth[node] / 2
    while depth[from_farthest.parent[node]] > middle:
        node = from_farthest.parent[node]
    return rooted_on_branch(from_farthest, int(node), depth[node] - middle)


def rooted_by_variance(tree: Tree) -> Tree:
    """Root where the distances to the tips vary least (Mai, Sayyari & Mirarab 2017). O(n)."""
    height, variance = _least_variances(tree)
    node = int(np.argmin(variance))
    return rooted_on_branch(tree, node, height[node])


def unrooted(tree: Tree) -> Tree:
    """With the two branches at its root as one."""
    pair = tree.children[-1]
    if len(pair) != 2 or len(tree) == 3:
        return tree
    other, top = sorted(pair, key=lambda child: tree.child_count[child] > 0)
    parent, length = tree.parent[:-1].copy(), tree.length[:-1].copy()
    parent[[other, top]], length[[other, top]] = (top, -1), (length[pair].sum(), 0)
    labels = [label * (node != top) for node, label in enumerate(tree.labels[:-1])]
    return Tree.from_parents(parent, length, labels, False, tree.name)


def with_root_centred(tree: Tree, ages: np.ndarray | None = None) -> Tree:
    """Slide a root with two children along their joint branch, to the least variance.

    With the nodes' `ages`, it is the variance that is left when ancient languages may be nearer.
    """
    if tree.child_count[-1] != 2:
        return tree
    pair, length = tree.children[-1], tree.length.copy()
    depth, side = tree.depths()[tree.tips], np.where(tree.tips <= pair[0], -1.0, 1.0)
    terms = [side, np.ones(len(side))]
    shift = _least_squares(terms, depth)[0]
    if ages is not None and ages.any():
        dated, _, rate = _least_squares([*terms, -ages[tree.tips] / ages.max()], depth)
        shift = dated if rate > 0 else shift
    length[pair] += np.clip(shift, -length[pair[0]], length[pair[1]]) * np.array([1, -1])
    return with_root_apart(tree.with_lengths(length))


def _least_squares(terms: list[np.ndarray], values: np.ndarray) -> np.ndarray:
    return np.linalg.lstsq(np.column_stack(terms), values)[0]


def with_root_apart(tree: Tree) -> Tree:
    """Keep a root with two children off the ends of their joint branch, where it would be one."""
    if tree.child_count[-1] != 2 or not tree.has_lengths:
        return tree
    length, pair = tree.length.copy(), tree.children[-1]
    length[pair] = length[pair].clip(*length[pair].sum() * np.array([_LEAST_SIDE, 1 - _LEAST_SIDE]))
    return tree.with_lengths(length)


def depth_moments(
    tree: Tree, shares: np.ndarray, added: np.ndarray | float = 0
) -> tuple[np.ndarray, np.ndarray]:
    """Shares by branches: the mean distance of the tips from a root that far up the branch, and
    the mean square. A tip is further away by what is `added` to it."""
    longer, count = tree.with_lengths(tree.length + added), len(tree.tips)
    height = ((longer.length - tree.length) + shares[:, None] * tree.length)[:, :-1]
    all_tips, squares, balance, slope = _sums_on_branches(longer)
    return (all_tips - balance * height) / count, (squares + slope * height) / count + height**2


def _distance_sums(tree: Tree) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each node, sums of distances: to the tips below it, to all tips, and their squares."""
    depth, tips_below, count = tree.depths(), tree.subtree_sums(tree.is_tip), len(tree.tips)
    below = tree.subtree_sums(depth * tree.is_tip) - tips_below * depth

    def down_from_root(at_root: float, steps: np.ndarray) -> np.ndarray:
        return at_root + tree.with_lengths(steps).depths()

    total = down_from_root(depth[tree.tips].sum(), (count - 2 * tips_below) * tree.length)
    steps = (2 * (total - 2 * below) - count * tree.length) * tree.length
    return below, total, down_from_root((depth[tree.tips] ** 2).sum(), steps)


def _sums_on_branches(tree: Tree) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """At height x on a branch, the distances to the n tips add up to `all_tips - balance * x`, and
    their squares to `squares + slope * x + n * x²`."""
    below, all_tips, squares = (sums[:-1] for sums in _distance_sums(tree))
    balance = len(tree.tips) - 2 * tree.subtree_sums(tree.is_tip)[:-1]
    return all_tips, squares, balance, 2 * (2 * below - all_tips)


def _least_variances(tree: Tree) -> tuple[np.ndarray, np.ndarray]:
    """For each branch: the best place for a root, as height above its node, and the variance."""
    length, total = tree.length[:-1], len(tree.tips)
    all_tips, squares, balance, slope = _sums_on_branches(tree)
    curvature = total - balance**2 / total
    gradient = slope + 2 * all_tips * balance / total
    best = np.divide(-gradient, 2 * curvature, out=np.zeros(len(length)), where=curvature > 0)
    height = np.clip(best, 0, np.maximum(length, 0))
    variance = squares - all_tips**2 / total + gradient * height + curvature * height**2
    return height, variance / total
