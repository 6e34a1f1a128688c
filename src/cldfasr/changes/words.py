"""The ancestors' words that differ between two reconstructions."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from cldfasr.changes.matching import Class, KeyedWords
from cldfasr.changes.trees import LEAST_SHIFT
from cldfasr.io.result_table import ResultTable
from cldfasr.reconstruction.history import History
from cldfasr.tabulation.wordlists import score_text

# From the weightiest down: another class, another form for the same class, a shift in confidence.
CHANGES = ("word", "form", "probability")


class Choice(NamedTuple):
    cognateset: str
    form: str
    score: float


def word_table(
    histories: tuple[History, History],
    words: tuple[KeyedWords, KeyedWords],
    matches: Mapping[Class, Class],
    ancestors: Sequence[tuple[int, int]],
) -> ResultTable:
    """`ancestors` has the old and the new node of each."""
    (old, new), rows = histories, list[list[Any]]()
    has_probabilities = old.method.has_probabilities and new.method.has_probabilities
    shared = {x: name for x, name in words[1].concept_names.items() if x in words[0].concept_names}
    for before, after in ancestors:
        old_choices, new_choices = _choices(old, words[0], before), _choices(new, words[1], after)
        for concept, name in shared.items():
            was, now = old_choices[concept], new_choices[concept]
            twins = {matches.get((concept, x.cognateset), ("", ""))[1]: x for x in was}
            if change := _change(twins, now, has_probabilities):
                texts = _text(old, was), _text(new, now)
                rows.append([change, new.nodes[after].name, name, *texts])
    rows.sort(key=lambda row: CHANGES.index(row[0]))
    note = f"Ancestors compared: {len(ancestors):,}. Concepts compared: {len(shared):,}."
    header = ["Change", "Ancestor", "Concept", "Old", "New"]
    return ResultTable("Ancestors' words", header, rows, [note])


def _choices(history: History, words: KeyedWords, node: int) -> dict[str, list[Choice]]:
    """By the key of the concept."""
    states, characters, found = history.states, history.characters, defaultdict(list)
    rows = np.flatnonzero((states.node == node) & states.selected)
    classes = states.of_class[rows]
    columns = characters.class_label[classes], history.forms(rows), states.score[rows].tolist()
    for concept, *cells in zip(characters.class_character[classes].tolist(), *columns, strict=True):
        found[words.concept_keys[concept]].append(Choice(*cells))
    return found


def _change(was: Mapping[str, Choice], now: Sequence[Choice], has_probabilities: bool) -> str:
    """`was` has the old choices under the new names of their sets."""
    if set(was) != {x.cognateset for x in now}:
        return CHANGES[0]
    if any(was[x.cognateset].form != x.form for x in now):
        return CHANGES[1]
    shift = max((abs(was[x.cognateset].score - x.score) for x in now), default=0)
    return CHANGES[2] if has_probabilities and shift >= LEAST_SHIFT else ""


def _text(history: History, choices: Sequence[Choice]) -> str:
    return "; ".join(f"{x.form} [{x.cognateset}] {score_text(history, x.score)}" for x in choices)
