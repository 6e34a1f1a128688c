"""A finished reconstruction as plain data, and the run of a method that makes one."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cldfasr._util.plugins import function_at
from cldfasr.characters.matrix import Characters
from cldfasr.lexicon.model import Lexicon
from cldfasr.phylogeny.inference import WordsOnTrees
from cldfasr.reconstruction.methods import Method, MethodSettings
from cldfasr.reconstruction.states import Events, Scorer, States, collect
from cldfasr.reconstruction.typical import AncestralWords, TypicalWords
from cldfasr.trees.ancestors import Node
from cldfasr.trees.tree import Tree


@dataclass(frozen=True, eq=False)
class History:
    lexicon: Lexicon  # the languages used
    characters: Characters
    tree: Tree  # the summary
    nodes: list[Node]  # one for each of its nodes
    tree_count: int
    method: Method
    parameters: Mapping[str, object]
    score_meaning: str
    states: States
    events: Events
    stored_words: AncestralWords | None = None

    @cached_property
    def tip_of_language(self) -> np.ndarray:
        return self.tree.tips_of(self.lexicon.language_ids)

    @cached_property
    def selected_words(self) -> AncestralWords:
        """One for each selected row of the states."""
        return self.stored_words or self.typical_words(np.flatnonzero(self.states.selected))

    def forms(self, rows: np.ndarray) -> np.ndarray:
        """The word that stands for each of these rows of the states."""
        forms, is_selected = np.empty(len(rows), dtype=object), self.states.selected[rows]
        forms[is_selected] = self.selected_words.form[self._selected_before[rows[is_selected]]]
        forms[~is_selected] = self.typical_words(rows[~is_selected]).form
        return forms

    def class_ids(self, classes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The IDs of their concepts, and of their cognate sets."""
        concepts = np.array([concept.id for concept in self.lexicon.concepts], dtype=object)
        of_concept = self.characters.class_character[classes]
        return concepts[of_concept], self.characters.class_label[classes]

    @cached_property
    def _selected_before(self) -> np.ndarray:
        return np.cumsum(self.states.selected) - 1

    @cached_property
    def _typical(self) -> TypicalWords:
        return TypicalWords(self.lexicon, self.characters, self.tree, self.nodes)

    def typical_words(self, rows: np.ndarray) -> AncestralWords:
        return self._typical.at(self.states.node[rows], self.states.of_class[rows])


def run_method(
    data: WordsOnTrees, method: Method, settings: MethodSettings, workers: int | None = None
) -> History:
    offered = vars(settings) | {"workers": workers}
    make = function_at(f"reconstruction.{method.scorer}")
    scorer: Scorer = make(data, **{name: offered[name] for name in method.settings})
    least = settings.min_probability if method.has_probabilities else None
    states, events = collect(scorer, data, least, workers)
    trees = data.forest.summary, data.nodes, len(data.forest.sample)
    how = method, scorer.parameters, scorer.meaning
    return History(data.lexicon, data.characters, *trees, *how, states, events)
