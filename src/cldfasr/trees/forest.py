"""The trees of one run, in the form that the kernels take."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cldfasr._util.jit import kernel
from cldfasr.trees.clades import clade_support, common_ancestors
from cldfasr.trees.tree import Tree

SHORTEST_BRANCH = 1e-4  # of the tree's height
WIDE = 4  # A product over more children than this may underflow, and is taken in logarithms.


class PlacedTree(NamedTuple):
    parent: np.ndarray
    language: np.ndarray  # the index of each tip's language; -1 for an inner node
    is_wide: np.ndarray
    length: np.ndarray  # scaled to height 1, and above zero
    height: float  # in the tree's own unit
    ancestors: np.ndarray  # the node that stands for each inner node of the summary tree


def placed(tree: Tree, languages: Sequence[str], summary: Tree | None = None) -> PlacedTree:
    index = {id: number for number, id in enumerate(languages)}
    language = np.full(len(tree), -1, dtype=np.int32)
    language[tree.tips] = [index[label] for label in tree.tip_labels]
    length, height = np.ones(len(tree)), 1.0
    if tree.has_lengths:
        height = float(tree.depths().max())
        length = tree.length / height
        # In a very deep tree ordinary branches are short, and must stay well above the floor.
        length = np.maximum(length, min(SHORTEST_BRANCH, np.median(length[length > 0]) / 100))
    summary = summary or tree
    ancestors = common_ancestors(summary, tree)[summary.inner]
    return PlacedTree(tree.parent, language, tree.child_count > WIDE, length, height, ancestors)


@dataclass(frozen=True, eq=False)
class Forest:
    """Rooted trees whose tips are the languages. The ancestors are the summary's inner nodes."""

    summary: Tree
    sample: Sequence[Tree]  # what the methods run on: the summary alone, if there is no sample
    languages: Sequence[str]
    # Where the root is estimated: by node, the probability that it lies on the branch above. The
    # root has that of the branch on which it was put.
    root_chances: np.ndarray | None = None
    sample_root_chances: Sequence[np.ndarray] = ()
    missed: np.ndarray | float = 0  # by node: the change that an ancient language did not live to

    def of_summary(self) -> "Forest":
        chances = [] if self.root_chances is None else [self.root_chances]
        return replace(self, sample=[self.summary], sample_root_chances=chances)

    @property
    def is_sample(self) -> bool:
        return self.sample[0] is not self.summary or len(self.sample) > 1

    @property
    def ancestor_count(self) -> int:
        return len(self.summary.inner)

    @cached_property
    def placed(self) -> list[PlacedTree]:
        return [placed(tree, self.languages, self.summary) for tree in self.sample]

    @cached_property
    def tip_of_language(self) -> np.ndarray:
        """The node of the summary tree for each language."""
        return self.summary.tips_of(self.languages)

    def counts_below(self, has: np.ndarray) -> np.ndarray:
        """From languages by columns to the summary's nodes: how many descendants have each."""
        counts = np.zeros((len(self.summary), has.shape[1]), dtype=np.int32)
        counts[self.tip_of_language] = has
        _add_to_parents(self.summary.parent, counts)
        return counts

    @cached_property
    def support(self) -> np.ndarray | None:
        return clade_support(self.summary, self.sample) if self.is_sample else None


@kernel
def _add_to_parents(parent: np.ndarray, counts: np.ndarray) -> None:
    for v in range(len(parent) - 1):
        own, above = counts[v], counts[parent[v]]
        for k in range(len(own)):
            above[k] += own[k]
