"""A distance tree, with its families."""

from collections.abc import Sequence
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
from cldfasr.trees.source import TreeSpec
from cldfasr.trees.tree import Tree

MOST_IN_HEAT_MAP = 150
MANY_LANGUAGES = 500
LARGE_FAMILY = 10  # Among many languages, smaller families start hidden.
LEAST_FIT = 0.5  # A clade that fits a family worse than this does not take its name.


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
        super().__init__(tree, nodes, method, run)
        self.matrix, languages = matrix, matrix.lexicon.languages
        chosen = classification or ",".join(classifying_columns(languages))
        is_named = isinstance(chosen, str | Path) and "(" not in str(chosen)
        self.classified_by = Path(str(chosen)).name if is_named else "the tree given"
        expected = expected_tree(chosen, languages, []) if chosen else None
        node_of = {label: node for node, label in enumerate(tree.labels)}
        self.families: list[tuple[Family, int]] = []  # each with the clade that fits it best
        self.family_of_tip: dict[int, str] = {}
        if expected and len(classified := expected.tip_labels) > 1:
            for family in family_scores(self.tree.pruned(classified), expected):
                clade = self.tree.common_ancestor(node_of[id] for id in family.clade_ends)
                self.families.append((family, clade))
                self.family_of_tip |= {node_of[id]: family.name for id in family.members}
        self.family_at = {
            node: family
            for family, node in sorted(self.families, key=lambda pair: pair[0].f)
            if family.f >= LEAST_FIT and self.layout.children[node] and node != self.tree.root
        }
        self.distances = self._distances() if len(tree.tips) <= MOST_IN_HEAT_MAP else None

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

    def _distances(self) -> tuple[list[int], np.ndarray]:
        """The tips from the top of the drawing down, and their matrix."""
        tips = list(self.layout.unfolded())[: len(self.tree.tips)]
        row_of = {id: row for row, id in enumerate(self.matrix.lexicon.language_ids)}
        rows = [row_of[self.tree.labels[tip]] for tip in tips]
        return tips, self.matrix.values[np.ix_(rows, rows)].astype(float)
