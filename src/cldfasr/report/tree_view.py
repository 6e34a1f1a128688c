"""A distance tree, with its families."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from cldfasr.distances.matrix import DistanceMatrix
from cldfasr.io.provenance import Run
from cldfasr.report.layout import MOST_ROWS
from cldfasr.report.view import View
from cldfasr.trees.ancestors import Node
from cldfasr.trees.comparison import expected_tree
from cldfasr.trees.expert import classifying_columns
from cldfasr.trees.families import Family, family_scores
from cldfasr.trees.groups import Group
from cldfasr.trees.source import TreeSpec
from cldfasr.trees.tree import Tree

MOST_IN_HEAT_MAP = 150
MANY_LANGUAGES = 500
LARGE_FAMILY = 10  # Among many languages, smaller families start hidden.
LEAST_FIT = 0.5  # A clade that fits a family worse than this does not take its name.


def name_and_code(label: str) -> tuple[str, str]:
    """
    >>> name_and_code("Germanic [germ1287]"), name_and_code("Germanic")
    (('Germanic', 'germ1287'), ('Germanic', ''))
    """
    group = Group.titled(label, (), frozenset())
    return group.name, group.glottocode


class TreeView(View):
    """`classification` names the families; by default, the languages' columns do."""

    def __init__(
        self,
        tree: Tree,
        nodes: Sequence[Node],
        method: str,
        matrix: DistanceMatrix,
        run: Run,
        classification: TreeSpec | None = None,
    ) -> None:
        super().__init__(tree, nodes, matrix.lexicon.languages, method, run)
        self.matrix = matrix
        self.classification = classification or ",".join(classifying_columns(self.languages))
        given = str(self.classification)
        is_named = isinstance(self.classification, str | Path) and "(" not in given
        self.classified_by = Path(given).name if is_named else "the tree given"

    @cached_property
    def expected(self) -> Tree | None:
        if not self.classification:
            return None
        expected = expected_tree(self.classification, self.languages, [])
        return expected if len(expected.tips) > 1 else None

    @cached_property
    def families(self) -> list[tuple[Family, int]]:
        """Each with the clade that fits it best."""
        if not self.expected:
            return []
        scores = family_scores(self.tree.pruned(self.expected.tip_labels), self.expected)
        ends = ([self._node_of[id] for id in family.clade_ends] for family in scores)
        return list(zip(scores, map(self.tree.common_ancestor, ends), strict=True))

    @cached_property
    def family_at(self) -> dict[int, Family]:
        """The clades that take the name of a family."""
        return {
            node: family
            for family, node in sorted(self.families, key=lambda pair: pair[0].f)
            if family.f >= LEAST_FIT and self.layout.children[node] and node != self.tree.root
        }

    def family_numbers(self) -> list[int]:
        """For each language's node, its place in `families`; else -1."""
        of_id = {id: at for at, (family, _) in enumerate(self.families) for id in family.members}
        return [of_id.get(label, -1) for label in self.tree.labels]

    def aliases(self) -> list[list[str]]:
        """With the names that the classification has for a language and its groups."""
        aliases = super().aliases()
        if expected := self.expected:
            paths: dict[int, list[str]] = {expected.root: []}
            for node, above in reversed(list(enumerate(expected.parent[:-1].tolist()))):
                if expected.children[node]:
                    paths[node] = [*paths[above], *name_and_code(expected.labels[node])]
                else:
                    aliases[self._node_of[expected.labels[node]]] += paths[above]
        return aliases

    def large_families(self) -> list[int]:
        """Their clades."""
        least = LARGE_FAMILY if len(self.tree.tips) >= MANY_LANGUAGES else 2
        return [node for node, family in self.family_at.items() if family.size >= least]

    def opened(self) -> set[int]:
        """A small tree shows whole, and a large one down to its families."""
        if len(self.tree.tips) <= MOST_ROWS or not (clades := self.large_families()):
            return self.layout.opened()
        # A family whose clade lies inside another's stays hidden in it.
        first = self.tree.first
        outer = [v for v in clades if not any(first[w] <= v < w for w in clades)]
        return self.layout.opened_to(outer)

    def distances(self) -> tuple[list[int], np.ndarray] | None:
        """For a heat map: the tips from the top of the drawing down, and their matrix."""
        if len(self.tree.tips) > MOST_IN_HEAT_MAP:
            return None
        tips = list(self.layout.unfolded())[: len(self.tree.tips)]
        row_of = {id: row for row, id in enumerate(self.matrix.lexicon.language_ids)}
        rows = [row_of[self.tree.labels[tip]] for tip in tips]
        return tips, self.matrix.values[np.ix_(rows, rows)].astype(float)

    @cached_property
    def _node_of(self) -> dict[str, int]:
        return {label: node for node, label in enumerate(self.tree.labels)}
