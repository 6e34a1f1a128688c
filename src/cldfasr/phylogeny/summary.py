"""The summary of a posterior sample: a tree, with each node's support and age."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cldfasr.phylogeny.convergence import Convergence
from cldfasr.phylogeny.posterior import Posterior
from cldfasr.trees.ancestors import Node, described_nodes
from cldfasr.trees.clades import clade_support, most_credible
from cldfasr.trees.dates import YEARS, NodeAge, node_ages
from cldfasr.trees.groups import Groups
from cldfasr.trees.source import spread
from cldfasr.trees.tree import Tree


@dataclass(frozen=True, eq=False)
class SampledTrees:
    summary: Tree
    nodes: list[Node]
    sample: Sequence[Tree]
    unit: str
    generations: int
    convergence: Convergence
    ages: Sequence[NodeAge] = ()  # of the nodes; format 1 has none

    @staticmethod
    def of(found: Posterior, groups: Groups, is_dated: bool, size: int | None) -> "SampledTrees":
        """The maximum clade credibility tree, with its nodes at their median ages."""
        trees, summary = found.trees, most_credible(found.trees).sorted()
        unit = YEARS if is_dated else "change"
        ages = node_ages(summary, trees, found.root_ages, unit)
        median = np.array([age.median for age in ages])
        return SampledTrees(
            summary.with_lengths(median[summary.parent] - median),
            described_nodes(summary, groups, clade_support(summary, trees)),
            spread(trees, size or len(trees)),
            unit,
            found.generations,
            found.convergence,
            ages,
        )
