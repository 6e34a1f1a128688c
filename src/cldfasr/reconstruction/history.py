"""A finished reconstruction as plain data: what the API queries and the writers write."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cldfasr.characters.matrix import Characters
from cldfasr.io.tables import text_array
from cldfasr.lexicon.model import Lexicon
from cldfasr.lexicon.morphemes import coded_segments
from cldfasr.lexicon.typical import atypicality
from cldfasr.reconstruction.states import Events, States
from cldfasr.trees.ancestors import Node, described_nodes
from cldfasr.trees.forest import Forest


@dataclass(frozen=True, eq=False)
class History:
    lexicon: Lexicon  # the languages used
    characters: Characters
    forest: Forest
    states: States
    events: Events
    is_probability: bool
    score_meaning: str
    parameters: Mapping[str, object]

    @cached_property
    def nodes(self) -> list[Node]:
        """One for each node of the summary tree."""
        return described_nodes(self.forest.summary, self.lexicon.languages, self.forest.support)

    def ancestral_forms(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each of these rows of the states: a word, its segments, and the row of the attested
        form that stands in for it; -1 where the input has a root form for the set."""
        classes, lexicon = self.states.of_class[rows], self.lexicon
        judgments = self.reflexes(self.states.node[rows], classes)
        reflexes = lexicon.judgments.form[judgments]
        words, segments = lexicon.forms.form[reflexes], lexicon.forms.segments[reflexes]
        if any(lexicon.judgments.segment_slice):
            parts = text_array(coded_segments(lexicon, judgments))
            words = np.where(
                parts != segments, text_array(p.replace(" ", "") for p in parts), words
            )
            segments = parts
        if lexicon.root_forms:
            sets = self.characters.class_set
            roots = text_array(lexicon.root_forms.get(name, "") for name in sets)[classes]
            has_root = roots != ""
            words[has_root], segments[has_root], reflexes[has_root] = roots[has_root], "", -1
        return words, segments, reflexes

    def reflexes(self, nodes: np.ndarray, classes: np.ndarray) -> np.ndarray:
        """For each pair, the most typical form of the class: among the node's descendants, if
        any has it. Returns rows of the judgments."""
        if not len(nodes):
            return np.empty(0, dtype=int)
        keys, ranks, judgment_of_rank = self._ranked_reflexes
        tree = self.forest.summary
        base = classes * len(tree)
        begin = np.searchsorted(keys, base + tree.first[nodes])
        end = np.searchsorted(keys, base + nodes, side="right")
        has_none = begin == end
        begin[has_none] = np.searchsorted(keys, base[has_none])
        end[has_none] = np.searchsorted(keys, base[has_none] + len(tree))
        # reduceat also reduces the gaps between the ranges, which are short in this order.
        order, best = np.argsort(begin), np.empty(len(nodes), dtype=int)
        bounds = np.column_stack([begin, end])[order].ravel()
        best[order] = np.minimum.reduceat(np.append(ranks, 0), bounds)[::2]
        return judgment_of_rank[best]

    @cached_property
    def _ranked_reflexes(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The judgments in order of class and tip: their keys and ranks; and all by rank."""
        form, of_class = self.lexicon.judgments.form, self.characters.judgment_class
        tips = self.forest.tip_of_language[self.lexicon.forms.language[form]]
        by_rank = np.lexsort((tips, atypicality(self.lexicon, of_class)))
        keys = (of_class * len(self.forest.summary) + tips)[by_rank]
        ranks = np.argsort(keys, kind="stable")
        return keys[ranks], ranks, by_rank
