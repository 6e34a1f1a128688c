"""A stored distance tree, with its families."""

import numpy as np

from cldfasr.report.layout import MOST_ROWS
from cldfasr.report.view import View
from cldfasr.results.stored import Stored
from cldfasr.trees.families import Family, family_scores
from cldfasr.trees.tree import Tree

MOST_IN_HEAT_MAP = 150
MANY_LANGUAGES = 500
LARGE_FAMILY = 10  # Among many languages, smaller families start hidden.
LEAST_FIT = 0.5  # A clade that fits a family worse than this does not take its name.


class TreeView(View):
    """`classification` has language IDs on its tips, and `classified_by` says where it is from."""

    def __init__(self, stored: Stored, classification: Tree | None, classified_by: str) -> None:
        super().__init__(stored)
        self.classified_by = classified_by
        self.families: list[tuple[Family, int]] = []  # each with the clade that fits it best
        self.family_of_tip: dict[int, str] = {}
        if classification and len(classified := classification.tip_labels) > 1:
            for family in family_scores(self.tree.pruned(classified), classification):
                clade = self.tree.common_ancestor(stored.node_of[id] for id in family.clade_ends)
                self.families.append((family, clade))
                self.family_of_tip |= {stored.node_of[id]: family.name for id in family.members}
        self.family_at = {
            node: family
            for family, node in sorted(self.families, key=lambda pair: pair[0].f)
            if family.f >= LEAST_FIT and self.layout.children[node] and node != self.tree.root
        }
        is_small = len(self.tree.tips) <= MOST_IN_HEAT_MAP and "distances.csv" in stored.files
        self.distances = self._distances(stored) if is_small else None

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

    def _distances(self, stored: Stored) -> tuple[list[int], np.ndarray]:
        """The tips from the top of the drawing down, and their matrix."""
        tips = list(self.layout.rows(set(self.tree.inner.tolist())))[: len(self.tree.tips)]
        place_of = {self.tree.labels[tip]: place for place, tip in enumerate(tips)}
        a, b = (stored.places("distances.csv", f"Language_{x}_ID", place_of) for x in "AB")
        values = np.where(np.eye(len(tips)), 0.0, np.nan)
        values[a, b] = values[b, a] = stored.numbers("distances.csv", "Distance")
        return tips, values
