"""The cognate distance: the share of common concepts for which two languages share no class."""

import numpy as np

from cldfasr._util.jit import kernel
from cldfasr.characters.matrix import Characters


def cognate_counts(
    characters: Characters, concept_weights: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """For each pair of languages: the concepts with a shared class, and those coded in both."""
    weights = np.ones(characters.character_count) if concept_weights is None else concept_weights
    known = characters.known.astype(float)
    language, of_class = characters.pair_language, characters.pair_class
    cell = characters.class_character[of_class] * len(characters.languages) + language
    bounds = np.append(0, np.bincount(of_class, minlength=characters.class_count).cumsum())
    speakers = language[np.argsort(of_class, kind="stable")]
    shared = np.zeros((len(characters.languages),) * 2)
    _add_shared(cell, of_class, bounds, speakers, weights.astype(float), shared)
    return shared, (known.T * weights) @ known


@kernel
def _add_shared(
    cells: np.ndarray,
    classes: np.ndarray,
    bounds: np.ndarray,
    speakers: np.ndarray,
    weights: np.ndarray,
    shared: np.ndarray,
) -> None:
    """A cell is a concept in a language. Its synonyms stand together, and count once."""
    counted_for = np.full(len(shared), -1)
    for pair, cell in enumerate(cells):
        concept, one = divmod(cell, len(shared))
        for other in speakers[bounds[classes[pair]] : bounds[classes[pair] + 1]]:
            if counted_for[other] != cell:
                counted_for[other] = cell
                shared[one, other] += weights[concept]
