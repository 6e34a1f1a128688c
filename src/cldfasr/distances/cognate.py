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
    shared = np.zeros((len(characters.languages),) * 2)
    for cells, weight in zip(characters.cells, weights, strict=True):
        language = np.repeat(np.arange(len(shared)), np.diff(cells.start))
        order = np.argsort(cells.classes, kind="stable")
        bounds = np.searchsorted(cells.classes[order], np.arange(cells.class_count + 1))
        _add_shared(cells.start, cells.classes, bounds, language[order], float(weight), shared)
    return shared, (known.T * weights) @ known


@kernel
def _add_shared(
    start: np.ndarray,
    classes: np.ndarray,
    bounds: np.ndarray,
    speakers: np.ndarray,
    weight: float,
    shared: np.ndarray,
) -> None:
    counted_for = np.zeros(len(shared), np.int64)
    for one in range(len(shared)):
        for cell in range(start[one], start[one + 1]):
            for place in range(bounds[classes[cell]], bounds[classes[cell] + 1]):
                other = speakers[place]
                if counted_for[other] != one + 1:
                    counted_for[other] = one + 1
                    shared[one, other] += weight
