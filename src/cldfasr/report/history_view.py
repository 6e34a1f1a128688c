"""A reconstruction, arranged by concept."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from cldfasr.alignment.multiple import alignments
from cldfasr.io.provenance import Run
from cldfasr.lexicon.model import Concept
from cldfasr.reconstruction.gold import GoldScores
from cldfasr.reconstruction.history import History
from cldfasr.reconstruction.lateral import Links, joined_origins, origins
from cldfasr.reconstruction.protoforms.model import ProtoForms
from cldfasr.reconstruction.states import Events, States
from cldfasr.reconstruction.words import all_words
from cldfasr.report.view import View

UNCODED = -1
MOST_ALIGNED = 12


class ShownWords(NamedTuple):
    """A row for each form and each class that it is in. Ancestors have forms too."""

    node: np.ndarray
    of_class: np.ndarray  # or UNCODED
    concept: np.ndarray
    text: np.ndarray
    loan: np.ndarray


Rows = TypeVar("Rows", ShownWords, States, Events)


@dataclass(frozen=True)
class Story:
    """One concept. Its classes are numbered from 0, which is also the order of their colours."""

    concept: Concept
    sets: list[str]
    labels: list[str]  # a typical word of each class
    sizes: list[int]  # the number of languages with each
    words: ShownWords
    states: States
    events: Events


class HistoryView(View):
    """Classes are numbered by concept; then those selected at the root; then by falling size."""

    protoforms: ProtoForms | None = None

    def __init__(
        self, history: History, run: Run, scores: GoldScores | None = None, unit: str = ""
    ) -> None:
        languages, method = history.lexicon.languages, history.method.title
        super().__init__(history.tree, history.nodes, languages, method, run, unit)
        self.history, self.scores, self.concepts = history, scores, history.lexicon.concepts
        self.is_probability = history.method.has_probabilities
        characters, states, events = history.characters, history.states, history.events
        size = np.bincount(characters.pair_class)
        at_root = states.of_class[states.selected & (states.node == self.tree.root)]
        order = np.lexsort(
            (-size, -np.bincount(at_root, minlength=len(size)), characters.class_character)
        )
        self.rank = np.argsort(order)  # our number for each class of the History
        self.class_character, self.class_start = characters.class_character, characters.class_start
        self.class_label, self.class_size = characters.class_label[order], size[order]
        self.states = states._replace(of_class=self.rank[states.of_class])
        self.events = events._replace(of_class=self.rank[events.of_class])

    @cached_property
    def stories(self) -> list[Story]:
        """By concept."""
        start, labels = self.class_start, self._labels()
        words = self._by_concept(self.words, self.words.concept)
        states = self._by_concept(self.states, self.class_character[self.states.of_class])
        events = self._by_concept(self.events, self.class_character[self.events.of_class])
        columns = (self.class_label, labels, self.class_size)
        sets, names, sizes = ([part.tolist() for part in np.split(c, start[1:-1])] for c in columns)
        return list(map(Story, self.concepts, sets, names, sizes, words, states, events))

    @cached_property
    def origins(self) -> tuple[np.ndarray, np.ndarray]:
        """Class and node of each."""
        classes, nodes = origins(self.history)
        order = np.lexsort((nodes, self.rank[classes]))
        return self.rank[classes][order], nodes[order]

    @cached_property
    def links(self) -> Links:
        return joined_origins(self.tree, *self.origins)

    def heaviest_links(self, count: int) -> list[tuple[int, int, list[int]]]:
        """The two nodes and the classes of each."""
        links, found, row = self.links, list[tuple[int, int, list[int]]](), 0
        while row < len(links.weight) and len(found) < count:
            classes = links.of_class[row : row + links.weight[row]].tolist()
            found.append((int(links.one[row]), int(links.other[row]), classes))
            row += len(classes)
        return found

    def alignments(self) -> dict[int, list[tuple[list[str], list[int]]]]:
        """By class: its commonest reflexes, aligned, each with the nodes that have it."""
        lexicon, classes = self.history.lexicon, self.rank[self.history.characters.observed_class]
        nodes = self.history.tip_of_language[lexicon.forms.language[lexicon.judgments.form]]
        return {
            k: [(row, nodes[own].tolist()) for row, own in zip(x.rows, x.judgments, strict=True)]
            for k, x in alignments(lexicon, classes, MOST_ALIGNED).items()
        }

    @cached_property
    def words(self) -> ShownWords:
        """The judgments in their order, then the forms without any."""
        words = all_words(self.history)
        forms, judged = words.forms, words.judgments.form
        uncoded = np.flatnonzero(np.bincount(judged, minlength=len(forms)) == 0)
        rows = np.append(judged, uncoded)
        of_class = np.append(self.rank[words.observed_class], np.full(len(uncoded), UNCODED))
        return ShownWords(
            forms.language[rows], of_class, forms.concept[rows], forms.form[rows], forms.loan[rows]
        )

    def _labels(self) -> np.ndarray:
        """The word of each class's highest ancestor, or else of one of its languages."""
        rows = np.flatnonzero(self.words.of_class != UNCODED)
        height = np.array(self.layout.size)[self.words.node[rows]]
        rows = rows[np.argsort(self.words.of_class[rows] * len(self.tree) - height, kind="stable")]
        return self.words.text[rows[np.diff(self.words.of_class[rows], prepend=-1) > 0]]

    def _by_concept(self, rows: Rows, concept: np.ndarray) -> list[Rows]:
        local = np.maximum(rows.of_class - self.class_start[concept], UNCODED)
        order = np.argsort(concept, kind="stable")
        bounds = np.searchsorted(concept[order], np.arange(1, len(self.concepts)))
        columns = (np.split(column[order], bounds) for column in rows._replace(of_class=local))
        return [type(rows)(*part) for part in zip(*columns, strict=True)]
