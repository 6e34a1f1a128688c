"""Trees from cognate judgments."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cldfasr.characters.matrix import Characters
from cldfasr.distances.cognate import cognate_counts
from cldfasr.phylogeny.joining import join
from cldfasr.phylogeny.rooting import rooted_on_outgroup
from cldfasr.trees.groups import Path
from cldfasr.trees.tree import Tree


def tree_from_cognates(
    characters: Characters, concept_weights: np.ndarray | None = None, paths: Sequence[Path] = ()
) -> Tree:
    """Minimum variance reduction on `-ln(share of cognates)`, which grows in step with time.

    Each pair counts by the inverse of its sampling variance, so short lists disturb little. The
    tree is unrooted; but with each language's `paths` in a classification it keeps those groups,
    has the widest of them at its root, and has no lengths.
    """
    shared, compared = cognate_counts(characters, concept_weights)
    share = (shared + 0.5) / (compared + 0.5)
    distances = -np.log(share)
    variances = (1 - share + 1 / (compared + 1)) / (share * (compared + 0.1))
    _bridge(distances, compared > 0)
    if paths:
        groups = _groups(paths, distances)
        # Each group gets a stem so long that no joining can break it up.
        stem = 2 * distances.max() + 1
        for level in groups.T:
            distances += stem * (level[:, None] != level)
    # In the order of their IDs, so that ties do not depend on the order of the rows.
    order = np.argsort(characters.languages)
    square, labels = np.ix_(order, order), [characters.languages[i] for i in order]
    tree = join(distances[square], labels, "mvr", variances[square])
    if paths:
        return _with_groups_at_root(
            tree, dict(zip(characters.languages, groups[:, 0], strict=True))
        )
    return tree


@dataclass(frozen=True, eq=False)
class CognateJoining:
    characters: Characters
    paths: Sequence[Path] = ()

    def tree(self, workers: int | None) -> Tree:
        return tree_from_cognates(self.characters, paths=self.paths)

    def reweighted(self, weights: np.ndarray) -> Tree:
        return tree_from_cognates(self.characters, weights, self.paths)


def _groups(paths: Sequence[Path], distances: np.ndarray) -> np.ndarray:
    """Languages by levels: the number of the group. One without a path goes with its nearest."""
    known = np.flatnonzero([bool(path) for path in paths])
    filled = [path or paths[known[distances[i, known].argmin()]] for i, path in enumerate(paths)]
    numbers: dict[Path, int] = {}
    levels = range(1, max(map(len, filled)) + 1)
    return np.array(
        [[numbers.setdefault(path[:n], len(numbers)) for n in levels] for path in filled]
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
