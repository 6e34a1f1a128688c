"""The attested forms and the ancestors' as one list of words, for CLDF and for LingPy."""

from dataclasses import dataclass, replace

import numpy as np

from cldfasr.io.tables import blank_array, text_array
from cldfasr.lexicon.model import Forms, Judgments
from cldfasr.reconstruction.history import History


@dataclass(frozen=True)
class WordsAtNodes:
    forms: Forms  # `language` is a node of the summary tree; the ancestors' have no IDs yet
    judgments: Judgments
    observed_class: np.ndarray
    attested: int  # the number of forms before the ancestors'
    state_rows: np.ndarray  # of the ancestors' forms
    reflexes: np.ndarray  # the form that stands in for each of those, or -1

    def cogids(self) -> np.ndarray:
        """One number for each form, as LingPy wants: its first class from 1, or 0 for none."""
        cogids = np.zeros(len(self.forms), dtype=int)
        cogids[self.judgments.form[::-1]] = self.observed_class[::-1] + 1
        return cogids


def all_words(history: History) -> WordsAtNodes:
    forms, judgments, states = history.lexicon.forms, history.lexicon.judgments, history.states
    rows = np.flatnonzero(states.selected)
    classes, (words, segments, reflexes) = states.of_class[rows], history.selected_words
    blank, no = blank_array(len(rows)), np.zeros(len(rows), dtype=bool)
    new_forms = Forms(
        id=blank,
        language=states.node[rows],
        concept=history.characters.class_character[classes],
        form=words,
        value=blank,
        segments=segments,
        loan=no,
        comment=blank,
        source=blank,
    )
    new_judgments = Judgments(
        id=blank,
        form=np.arange(len(rows)) + len(forms),
        cognateset=history.characters.class_label[classes],
        doubt=no,
        segment_slice=blank,
        alignment=blank,
        method=text_array(["cldfasr"] * len(rows)),
        source=blank,
    )
    on_tree = replace(forms, language=history.tip_of_language[forms.language])
    in_class = np.concatenate([history.characters.observed_class, classes])
    return WordsAtNodes(
        on_tree + new_forms, judgments + new_judgments, in_class, len(forms), rows, reflexes
    )
