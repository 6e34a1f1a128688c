"""The summary of a posterior sample: a tree, with each node's support and age."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cldfasr.phylogeny.convergence import Convergence
from cldfasr.phylogeny.posterior import Posterior
from cldfasr.trees.ancestors import Node, described_nodes
from cldfasr.trees.clades import clade_support, most_credible
from cldfasr.trees.dates import YEARS, node_ages
from cldfasr.trees.groups import Groups
from cldfasr.trees.source import spread
from cldfasr.trees.tree import Tree

SAMPLE_SIZE = 100


@dataclass(frozen=True, eq=False)
class SampledTrees:
    summary: Tree
    nodes: list[Node]
    sample: Sequence[Tree]
    unit: str
    generations: int
    convergence: Convergence

    @staticmethod
    def of(found: Posterior, groups: Groups, is_dated: bool, size: int | None) -> "SampledTrees":
        """The maximum clade credibility tree, with its nodes at their median ages."""
        trees, summary = found.trees, most_credible(found.trees).sorted()
        unit = YEARS if is_dated else "change"
        ages = node_ages(summary, trees, found.root_ages, unit)
        median = np.array([age.median for age in ages])
        nodes = described_nodes(summary, groups, clade_support(summary, trees))
        return SampledTrees(
            summary.with_lengths(median[summary.parent] - median),
            [replace(node, age=age) for node, age in zip(nodes, ages, strict=True)],
            spread(trees, size or len(trees)),
            unit,
            found.generations,
            found.convergence,
        )
