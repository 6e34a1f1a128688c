"""In a tree of several families, infer and root each from its own words.

Joining hangs a family from the point that is nearest to the other languages. If those are
unrelated, that point is an accident: mostly, the members that have changed most are drawn
towards the strangers and towards each other.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from cldfasr._util.parallel import run_tasks
from cldfasr.distances.additive import additive
from cldfasr.phylogeny.from_similarities import AveragedJoining
from cldfasr.phylogeny.from_words import WordJoining
from cldfasr.phylogeny.root_places import RootClues, rooted_where_likely
from cldfasr.phylogeny.rooting import rooted_by_variance
from cldfasr.trees.tree import Tree

UNRELATED = 0.04  # Languages that are less similar than this tell nothing of each other's roots.
LEAST_STEM = 0.03  # A group with a shorter one may be no group.
LEAST_MEMBERS = 10
_LARGEST_FAMILY = 2500  # in lists
CORE = 0.95  # the least share of a group that is not stray


@dataclass(frozen=True, eq=False)
class FamilyJoining:
    whole: AveragedJoining | WordJoining
    clues: RootClues

    def tree(self, workers: int | None) -> Tree:
        def own_tree(ids: list[str]) -> Tree:
            return self.whole.among(ids).tree(workers if 3 * len(ids) > len(whole.tips) else 1)

        whole = self.whole.tree(workers)
        return with_families_regrown(whole, own_tree, self.clues, workers)

    def reweighted(self, weights: np.ndarray) -> Tree:
        def own_tree(ids: list[str]) -> Tree:
            return self.whole.among(ids).reweighted(weights)

        return with_families_regrown(self.whole.reweighted(weights), own_tree, self.clues)


def with_families_regrown(
    tree: Tree, own_tree: Callable[[list[str]], Tree], clues: RootClues, workers: int | None = 1
) -> Tree:
    """The trees are unrooted and binary, and have the lengths of `additive` distances."""
    if len(tree.tips) <= LEAST_MEMBERS:
        return tree
    rooted = rooted_by_variance(tree.sorted())
    heights = _heights(rooted)
    if not (families := _families(rooted, heights)):
        return tree
    parent, length, labels = rooted.parent.copy(), rooted.length.copy(), list(rooted.labels)
    families.sort(key=lambda top: rooted.first[top] - top)  # the largest first
    members = list(map(rooted.members, families))
    grown = run_tasks(lambda ids: rooted_where_likely(own_tree(ids), clues)[0], members, workers)
    for top, own in zip(families, grown, strict=True):
        below = slice(first := rooted.first[top], top)
        parent[below], length[below] = own.parent[:-1] + first, own.length[:-1]
        labels[below] = own.labels[:-1]
        length[top] = max(length[top] + heights[top] - _heights(own)[-1], LEAST_STEM)
    return replace(rooted, parent=parent, length=length, labels=labels, rooted=False)


def has_many_families(tree: Tree) -> bool:
    """Whether most languages of an inferred tree are unrelated, so that it has no true root."""
    if not 3 * LEAST_MEMBERS <= len(tree.tips) <= _LARGEST_FAMILY:
        return len(tree.tips) > _LARGEST_FAMILY
    rooted = rooted_by_variance(tree.sorted())
    sizes = rooted.subtree_sums(rooted.is_tip)[_families(rooted, _heights(rooted))]
    return len(sizes) > 2 and 2 * sizes.max() < len(tree.tips)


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
