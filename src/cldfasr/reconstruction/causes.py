"""Where a reconstruction differs from the gold language, and what in the data may explain it.

The causes are those of Jäger & List (2018) that can be seen without an etymologist.
"""

from typing import NamedTuple

import numpy as np

from cldfasr.lexicon.model import Lexicon
from cldfasr.reconstruction.derivations import derivations
from cldfasr.reconstruction.history import History
from cldfasr.reconstruction.lateral import origins

ERROR_KINDS = ("false proposal", "miss")


class Errors(NamedTuple):
    of_class: np.ndarray
    is_miss: np.ndarray  # or else a false proposal
    causes: list[list[str]]
    gold_forms: list[str]  # those in a missed class, or else all for the concept


def errors_at(history: History, node: int, is_gold: np.ndarray, gold: Lexicon) -> Errors:
    """In the concepts that are scored, which are those with a gold class."""
    characters, states, lexicon = history.characters, history.states, history.lexicon
    concept, count = characters.class_character, characters.class_count

    def among(classes: np.ndarray) -> np.ndarray:
        return np.bincount(classes, minlength=count) > 0

    chosen = states.selected & (states.node == node)
    is_selected = among(states.of_class[chosen])
    gold_count = np.bincount(concept[is_gold], minlength=characters.character_count)[concept]
    judgment, base = derivations(lexicon, characters).T
    is_loan = lexicon.forms.loan[lexicon.judgments.form]
    shown = {
        "one branch only": _branches_with(history, node) == 1,
        "several origins": np.bincount(origins(history)[0], minlength=count) > 1,
        "compound": np.where(is_gold, among(base), among(characters.observed_class[judgment])),
        "flagged loan": among(characters.observed_class[is_loan]),
        "tie": among(_tied(states.of_class[chosen], states.score[chosen], concept)),
        "synonym in the gold": is_gold & (gold_count > 1),
    }
    wrong = np.flatnonzero((is_selected != is_gold) & (gold_count > 0))
    causes = [[cause for cause, holds in shown.items() if holds[k]] for k in wrong.tolist()]
    return Errors(wrong, is_gold[wrong], causes, _gold_forms(gold, *history.class_ids(wrong)))


def _gold_forms(gold: Lexicon, concepts: np.ndarray, sets: np.ndarray) -> list[str]:
    own_concepts = np.array([concept.id for concept in gold.concepts])[gold.forms.concept]
    forms = []
    for concept, name in zip(concepts, sets, strict=True):
        rows = np.flatnonzero(own_concepts == concept)
        in_class = np.intersect1d(rows, gold.judgments.form[gold.judgments.cognateset == name])
        forms.append(", ".join(sorted(set(gold.forms.form[in_class if len(in_class) else rows]))))
    return forms


def _branches_with(history: History, node: int) -> np.ndarray:
    """For each class, how many of the node's daughters attest it. All else is one more branch."""
    tree, characters = history.tree, history.characters
    branch = np.full(len(tree), node)
    for child in tree.children[node]:
        branch[tree.first[child] : child + 1] = child
    tips = history.tip_of_language[characters.pair_language]
    pairs = np.unique(characters.pair_class * len(tree) + branch[tips])
    return np.bincount(pairs // len(tree), minlength=characters.class_count)


def _tied(classes: np.ndarray, scores: np.ndarray, concept: np.ndarray) -> np.ndarray:
    """Those that share their score with another of their concept."""
    keys = np.column_stack([concept[classes], scores.round(9) + 0.0])
    _, group, sizes = np.unique(keys, axis=0, return_inverse=True, return_counts=True)
    return classes[sizes[group.ravel()] > 1]
