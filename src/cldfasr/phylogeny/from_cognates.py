"""Trees from cognate judgments."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cldfasr.characters.matrix import Characters
from cldfasr.distances.cognate import cognate_counts
from cldfasr.phylogeny.joining import join
from cldfasr.phylogeny.rooting import rooted_on_outgroup
from cldfasr.trees.groups import Path
from cldfasr.trees.tree import Tree

_LEAST_CHANGES = 0.5  # on a branch, in the whole list


@dataclass(frozen=True, eq=False)
class CognateJoining:
    """Minimum variance reduction on `-ln(share of cognates)`, which grows in step with time.

    Each pair counts by the inverse of its sampling variance, so short lists disturb little. The
    tree is unrooted; but with each language's `paths` in a classification it keeps those groups,
    has the widest of them at its root, and has no lengths.
    """

    characters: Characters
    paths: Sequence[Path] = ()

    def tree(self, workers: int | None) -> Tree:
        return self.reweighted(np.ones(len(self.characters.coded_characters)))

    def reweighted(self, weights: np.ndarray) -> Tree:
        # In the order of their IDs, so that ties do not depend on the order of the rows.
        order = np.argsort(self.characters.languages)
        labels = [self.characters.languages[at] for at in order]
        counts = cognate_counts(self.characters.in_fixed_order, weights)
        # Rounded, as the last digits of a product of matrices depend on the order of its rows.
        shared, compared = (count[np.ix_(order, order)].round(6) for count in counts)
        share = (shared + 0.5) / (compared + 0.5)
        distances = -np.log(share)
        variances = (1 - share + 1 / (compared + 1)) / (share * (compared + 0.1))
        _bridge(distances, compared > 0)
        if not self.paths:
            tree = join(distances, labels, "mvr", variances)
            # On a branch of no length an ancestor would be its daughter, beyond all doubt.
            least = _LEAST_CHANGES / len(weights)
            return tree.with_lengths(np.append(tree.length[:-1].clip(least), 0))
        groups = _groups([self.paths[at] for at in order], distances)
        # Each group gets a stem so long that no joining can break it up.
        stem = 2 * distances.max() + 1
        for level in groups.T:
            distances += stem * (level[:, None] != level)
        tree = join(distances, labels, "mvr", variances)
        return _with_groups_at_root(tree, dict(zip(labels, groups[:, 0], strict=True)))


def _groups(paths: list[Path], distances: np.ndarray) -> np.ndarray:
    """Languages by levels: the number of the group.

    Where a language's path ends early, it goes on as that of the nearest one in its last group.
    """
    levels = range(max(map(len, paths)))
    for level in levels:
        longer = defaultdict(list)
        for at, path in enumerate(paths):
            if len(path) > level:
                longer[path[:level]].append(at)
        for at, path in enumerate(paths):
            if len(path) == level and (known := longer.get(path)):
                paths[at] = paths[known[distances[at, known].argmin()]][: level + 1]
    numbers: dict[Path, int] = {}
    return np.array(
        [[numbers.setdefault(path[: n + 1], len(numbers)) for n in levels] for path in paths]
    )


def _with_groups_at_root(tree: Tree, group_of: dict[str, int]) -> Tree:
    first = group_of[tree.tip_labels[0]]
    tree = rooted_on_outgroup(tree, [id for id, group in group_of.items() if group == first])
    group = np.array([group_of.get(label, -1) for label in tree.labels])
    for node, children in enumerate(tree.children):
        if children and len(set(group[children])) == 1:
            group[node] = group[children[0]]
    parent = np.where(group[tree.parent] < 0, tree.root, tree.parent)
    parent[-1] = -1
    no_lengths = np.full(len(tree), np.nan)
    return Tree.from_parents(parent, no_lengths, tree.labels, rooted=True).pruned(group_of)


def _bridge(distances: np.ndarray, is_known: np.ndarray) -> None:
    """Lists without a common concept get the least distance that a clock allows by a third."""
    longest = distances[is_known].max()
    known = np.where(is_known, distances, np.inf)
    for one in np.flatnonzero(~is_known.all(axis=1)):
        others = np.flatnonzero(~is_known[one])
        distances[one, others] = np.minimum(
            np.maximum(known[one], known[others]).min(axis=1), longest
        )
    np.fill_diagonal(distances, 0)
