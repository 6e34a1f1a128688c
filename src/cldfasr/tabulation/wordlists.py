"""The wordlists of ancestors, side by side."""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from cldfasr._util.choices import WORD_COLUMNS
from cldfasr._util.errors import some
from cldfasr.io.result_table import ResultTable
from cldfasr.reconstruction.history import History
from cldfasr.tabulation.evidence import Evidence

MOST_RIVALS = 3

Word = dict[str, Any]  # a cell for each of the WORD_COLUMNS


def wordlist_table(evidence: Evidence, nodes: Sequence[int], columns: Sequence[str]) -> ResultTable:
    """A concept has as many rows as an ancestor has words for it."""
    history = evidence.history
    names, lists = [history.nodes[v].name for v in nodes], [_words(evidence, v) for v in nodes]
    score = "Probability" if history.method.has_probabilities else "Score"
    titles = dict(zip(WORD_COLUMNS, ["Form", "Set", score, "Rivals", "Languages"], strict=True))
    header = [
        f"{name}: {titles[column].lower()}" if len(names) > 1 else titles[column]
        for name in names
        for column in columns
    ]
    rows = [
        [history.lexicon.concepts[concept].name, *(word.get(x) for word in line for x in columns)]
        for concept in history.characters.coded_characters
        for line in itertools.zip_longest(*(words[concept] for words in lists), fillvalue=Word())
    ]
    notes = {
        "form": "Unless a form is a root that the dataset gives, it is a typical reflex, "
        "which stands for its cognate set.",
        "probability": f"The score is this: {history.score_meaning}." * (score == "Score"),
        "rivals": "Rivals are the next best sets, which were not selected.",
        "languages": "The languages are descendants that have the set, from different branches.",
    }
    groups = [("", 1), *((name, len(columns)) for name in names)] if len(names) > 1 else []
    about = [note for column in columns if (note := notes.get(column))]
    return ResultTable(f"The words of {some(names, 8)}", ["Concept", *header], rows, about, groups)


def score_text(history: History, score: float) -> str:
    return f"{score:.2f}" if history.method.has_probabilities else f"{score + 0:.3g}"


def _words(evidence: Evidence, node: int) -> dict[int, list[Word]]:
    """By concept. The first has the rivals, and is there even if nothing was selected."""
    history, states = evidence.history, evidence.history.states
    rows = np.flatnonzero(states.node == node)
    words, rivals = defaultdict[int, list[Word]](list), defaultdict[int, list[str]](list)
    for row, form in zip(rows.tolist(), history.forms(rows), strict=True):
        k, score = int(states.of_class[row]), float(states.score[row])
        concept = int(history.characters.class_character[k])
        if states.selected[row]:
            cells = form, history.characters.class_label[k], score, "", evidence.names(node, k)
            words[concept].append(dict(zip(WORD_COLUMNS, cells, strict=True)))
        else:
            rivals[concept].append(f"{form} ({score_text(history, score)})")
    for concept in history.characters.coded_characters:
        words[concept] = words[concept] or [{}]
        words[concept][0]["rivals"] = some(rivals[concept], MOST_RIVALS)
    return words
