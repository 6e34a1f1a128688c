"""Score the classes selected for an ancestor against a gold language."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from cldfasr._util.errors import InputError
from cldfasr.characters.matrix import Characters
from cldfasr.lexicon.model import Lexicon

BOOTSTRAP_REPLICATES = 2000


@dataclass(frozen=True)
class Evaluation:
    precision: float
    recall: float
    f_score: float
    f_interval: tuple[float, float]  # 95%, by resampling concepts
    concepts: int
    gold_classes: int

    @classmethod
    def of(cls, stored: Mapping[str, Any]) -> "Evaluation":
        values = {field.name: stored[field.name] for field in fields(cls)}
        values["f_interval"] = tuple(values["f_interval"])
        return cls(**values)


def gold_classes(gold: Lexicon, lexicon: Lexicon, characters: Characters) -> np.ndarray:
    """For each class of the languages used, whether the gold language has it."""
    concepts = [gold.concepts[concept].id for concept in gold.forms.concept[gold.judgments.form]]
    pairs = set(zip(concepts, gold.judgments.cognateset, strict=True))
    classes = zip(characters.class_character.tolist(), characters.class_label, strict=True)
    is_gold = np.array([(lexicon.concepts[concept].id, name) in pairs for concept, name in classes])
    if not is_gold.any():
        raise InputError(
            f"{gold.languages[0].name} shares no cognate set with the languages used, so nothing "
            "can be scored. Choose another gold language."
        )
    return is_gold


def score(
    selected: np.ndarray, is_gold: np.ndarray, characters: Characters, seed: int = 0
) -> Evaluation:
    """`selected` holds class numbers. Only concepts with a gold class count."""

    def by_concept(classes: np.ndarray) -> np.ndarray:
        return np.bincount(
            characters.class_character[classes], minlength=characters.character_count
        )

    counts = np.array([by_concept(c) for c in (selected[is_gold[selected]], selected, is_gold)])
    counts = counts[:, counts[2] > 0]
    counts = counts[:, np.lexsort(counts)]  # The order of the rows must not move the interval.
    hits, proposed, gold = counts.sum(axis=1).tolist()
    concepts = counts.shape[1]
    draws = np.random.default_rng(seed).multinomial(
        concepts, np.full(concepts, 1 / concepts), BOOTSTRAP_REPLICATES
    )
    resampled = counts @ draws.T
    low, high = np.quantile(2 * resampled[0] / (resampled[1] + resampled[2]), [0.025, 0.975])
    f_score = 2 * hits / (proposed + gold)
    return Evaluation(
        hits / max(proposed, 1), hits / gold, f_score, (float(low), float(high)), concepts, gold
    )
