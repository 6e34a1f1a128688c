"""A stored reconstruction, arranged by concept."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np

from cldfasr.io.tables import text_array
from cldfasr.lexicon.model import Concept
from cldfasr.lexicon.morphemes import sliced
from cldfasr.reconstruction.lateral import Links, attested_origins, joined_origins
from cldfasr.reconstruction.states import Events, States
from cldfasr.report.view import View
from cldfasr.results.stored import Stored

UNCODED = -1


class Words(NamedTuple):
    """A row for each form and each class that it is in. Ancestors have forms too."""

    node: np.ndarray
    of_class: np.ndarray  # or UNCODED
    concept: np.ndarray
    text: np.ndarray
    loan: np.ndarray


Rows = TypeVar("Rows", Words, States, Events)


@dataclass(frozen=True)
class Story:
    """One concept. Its classes are numbered from 0, which is also the order of their colours."""

    concept: Concept
    sets: list[str]
    labels: list[str]  # a typical word of each class
    sizes: list[int]  # the number of languages with each
    words: Words
    states: States
    events: Events


class HistoryView(View):
    """Classes are numbered by concept; then those selected at the root; then by falling size."""

    def __init__(self, stored: Stored) -> None:
        super().__init__(stored)
        self._stored = stored
        ids, names = (stored.column("parameters.csv", name) for name in ("ID", "Name"))
        self.concepts = [Concept(id, name) for id, name in zip(ids, names, strict=True)]
        self._concept_of, self._set_of = _numbered(ids), _numbered(self._sets())
        self.is_probability = any(stored.column("states.csv", "Probability")[:1])
        self._forms = stored.places("cognates.csv", "Form_ID", self._row_of_form())
        concept = stored.places("forms.csv", "Parameter_ID", self._concept_of)
        keys = concept[self._forms] * len(self._set_of) + self._set_numbers("cognates.csv")
        self._keys, judged = np.unique(keys, return_inverse=True)
        self._rank = np.arange(len(self._keys))
        words, states = self._words(concept, judged), self._states()
        self._order_classes(words, states)
        of_class = np.append(self._rank, UNCODED)[words.of_class]
        self.words = words._replace(of_class=of_class)
        self.states = states._replace(of_class=self._rank[states.of_class])
        is_gain = stored.places("events.csv", "Event", {"loss": 0, "gain": 1}) > 0
        self.events = Events(self._nodes("events.csv"), self._classes("events.csv"), is_gain)
        self.errors = self._errors() if "errors.csv" in stored.files else None

    @cached_property
    def stories(self) -> list[Story]:
        """By concept."""
        start, labels = self.class_start, self._labels()
        words = self._by_concept(self.words, self.words.concept)
        states = self._by_concept(self.states, self.class_concept[self.states.of_class])
        events = self._by_concept(self.events, self.class_concept[self.events.of_class])
        columns = (self.class_set, labels, self.class_size)
        sets, names, sizes = ([part.tolist() for part in np.split(c, start[1:-1])] for c in columns)
        return list(map(Story, self.concepts, sets, names, sizes, words, states, events))

    @cached_property
    def origins(self) -> tuple[np.ndarray, np.ndarray]:
        """Class and node of each."""
        rows = self._attested(self.words)
        attested = self.words.of_class[rows], self.words.node[rows]
        return attested_origins(self.tree, self.states, self.events, *attested)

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

    def transcriptions(self) -> list[tuple[int, int, str]]:
        """Class, node and segments of each attested form that has some."""
        segments = self._stored.column("forms.csv", "Segments")
        if not any(segments):
            return []
        rows = np.flatnonzero(self._attested(self.words))
        words = text_array(segments)[self._forms[rows]]
        if slices := list(self._stored.table("cognates.csv").get("Segment_Slice", ())):
            words = text_array(sliced(words, text_array(slices)[rows], range(len(rows))))
        columns = self.words.of_class[rows].tolist(), self.words.node[rows].tolist(), words
        return [row for row in zip(*columns, strict=True) if row[2]]

    def _sets(self) -> list[str]:
        return sorted(set(self._stored.column("cognates.csv", "Cognateset_ID")))

    def _row_of_form(self) -> dict[str, int]:
        return _numbered(self._stored.column("forms.csv", "ID"))

    def _set_numbers(self, file: str) -> np.ndarray:
        return self._stored.places(file, "Cognateset_ID", self._set_of)

    def _nodes(self, file: str) -> np.ndarray:
        return self._stored.places(file, "Language_ID", self._stored.node_of)

    def _classes(self, file: str) -> np.ndarray:
        concept = self._stored.places(file, "Parameter_ID", self._concept_of)
        keys = concept * len(self._set_of) + self._set_numbers(file)
        places = np.searchsorted(self._keys, keys)
        if (np.append(self._keys, -1)[places] != keys).any():
            raise self._stored.changed(file, "it has a class that cognates.csv lacks")
        return self._rank[places]

    def _words(self, concept: np.ndarray, judged: np.ndarray) -> Words:
        """The judgments in their order, then the forms without any."""
        uncoded = np.flatnonzero(np.bincount(self._forms, minlength=len(concept)) == 0)
        forms, stored = np.append(self._forms, uncoded), self._stored
        return Words(
            self._nodes("forms.csv")[forms],
            np.append(judged, np.full(len(uncoded), UNCODED)),
            concept[forms],
            text_array(stored.column("forms.csv", "Form"))[forms],
            stored.flags("forms.csv", "Loan")[forms],
        )

    def _states(self) -> States:
        file, stored = "states.csv", self._stored
        scores = stored.numbers(file, "Probability" if self.is_probability else "Score")
        flags = stored.flags(file, "Selected"), stored.flags(file, "Present")
        states = States(self._nodes(file), self._classes(file), np.nan_to_num(scores), *flags)
        order = np.argsort(-states.node, kind="stable")  # in case the file was sorted otherwise
        return States(*(column[order] for column in states))

    def _attested(self, words: Words) -> np.ndarray:
        return self.tree.is_tip[words.node] & (words.of_class != UNCODED)

    def _order_classes(self, words: Words, states: States) -> None:
        rows, count = self._attested(words), len(self._keys)
        pairs = np.sort(words.of_class[rows] * len(self.tree) + words.node[rows])
        pairs = pairs[np.diff(pairs, prepend=-1) > 0]
        size = np.bincount(pairs // len(self.tree), minlength=count)
        at_root = states.of_class[states.selected & (states.node == self.tree.root)]
        concept, of_set = np.divmod(self._keys, len(self._set_of))
        order = np.lexsort((-size, -np.bincount(at_root, minlength=count), concept))
        self._rank = np.argsort(order)
        self.class_concept, self.class_size = concept[order], size[order]
        self.class_set = text_array(self._set_of)[of_set[order]]
        self.class_start = np.searchsorted(self.class_concept, np.arange(len(self.concepts) + 1))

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

    def _errors(self) -> list[dict[str, Any]]:
        kinds, causes = (self._stored.column("errors.csv", name) for name in ("Error", "Causes"))
        return [
            {"class": k, "kind": kind, "causes": cell.split(";") if cell else []}
            for k, kind, cell in zip(
                self._classes("errors.csv").tolist(), kinds, causes, strict=True
            )
        ]


def _numbered(ids: Sequence[str]) -> dict[str, int]:
    return dict(zip(ids, range(len(ids)), strict=True))
