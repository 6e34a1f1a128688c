"""In a tree of several families, infer and root each from its own words.

Joining hangs a family from the point that is nearest to the other languages. If those are
unrelated, that point is an accident: mostly, the members that have changed most are drawn
towards the strangers and towards each other.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from cldfasr.distances.additive import additive
from cldfasr.phylogeny.from_similarities import AveragedJoining
from cldfasr.phylogeny.from_words import WordJoining
from cldfasr.phylogeny.root_places import RootClues, rooted_where_likely
from cldfasr.phylogeny.rooting import rooted_by_variance
from cldfasr.trees.tree import Tree

UNRELATED = 0.04  # Languages that are less similar than this tell nothing of each other's roots.
LEAST_STEM = 0.03  # A group with a shorter one may be no group.
LEAST_MEMBERS = 10
CORE = 0.95  # the least share of a group that is not stray


@dataclass(frozen=True, eq=False)
class FamilyJoining:
    whole: AveragedJoining | WordJoining
    clues: RootClues

    def tree(self, workers: int | None) -> Tree:
        return self._regrown(lambda joining: joining.tree(workers))

    def reweighted(self, weights: np.ndarray) -> Tree:
        return self._regrown(lambda joining: joining.reweighted(weights))

    def _regrown(self, tree_of: Callable[[AveragedJoining | WordJoining], Tree]) -> Tree:
        return with_families_regrown(
            tree_of(self.whole), lambda ids: tree_of(self.whole.among(ids)), self.clues
        )


def with_families_regrown(
    tree: Tree, own_tree: Callable[[list[str]], Tree], clues: RootClues
) -> Tree:
    """The trees are unrooted and binary, and have the lengths of `additive` distances."""
    rooted = rooted_by_variance(tree.sorted())
    heights = _heights(rooted)
    if not (families := _families(rooted, heights)):
        return tree
    parent, length, labels = rooted.parent.copy(), rooted.length.copy(), list(rooted.labels)
    for top in families:
        own = rooted_where_likely(own_tree(rooted.members(top)), clues)[0]
        below = slice(first := rooted.first[top], top)
        parent[below], length[below] = own.parent[:-1] + first, own.length[:-1]
        labels[below] = own.labels[:-1]
        length[top] = max(length[top] + heights[top] - _heights(own)[-1], LEAST_STEM)
    return replace(rooted, parent=parent, length=length, labels=labels, rooted=False)


def _families(tree: Tree, heights: np.ndarray) -> list[int]:
    """The largest clades of related languages, where they stand apart from the rest."""
    is_related = heights <= additive(np.array([UNRELATED]))[0][0] / 2
    is_top = is_related & (tree.with_lengths(is_related * 1.0).depths() == 1) & ~is_related[-1]
    sizes, families = tree.subtree_sums(tree.is_tip), []
    for top in np.flatnonzero(is_top & (sizes >= LEAST_MEMBERS)).tolist():
        # A few stray lists often hang from a family's stem, and cut it into pieces.
        below = np.arange(tree.first[top], top + 1)
        core = below[sizes[below] >= max(CORE * sizes[top], LEAST_MEMBERS)]
        if tree.length[core].sum() >= LEAST_STEM and tree.length[core].max() >= LEAST_STEM / 2:
            is_clear = tree.length[top] >= LEAST_STEM
            families.append(top if is_clear else int(core[tree.length[core].argmax()]))
    return families


def _heights(tree: Tree) -> np.ndarray:
    """For each node, the mean over its daughters of the distance down to their tips."""
    heights, share = np.zeros(len(tree)), 1 / tree.child_count[tree.parent]
    for node, parent in enumerate(tree.parent[:-1].tolist()):
        heights[parent] += (heights[node] + tree.length[node]) * share[node]
    return heights
