"""The binary likelihood of many concepts in one call, so that threads rarely wait for the GIL."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cldfasr._util.jit import kernel
from cldfasr.characters.matrix import Cells
from cldfasr.likelihood.binary import CATEGORIES, LEAST_CHANGE, change_probabilities, log_likelihood


class Batch(NamedTuple):
    """The `Cells` of several concepts, with each one's relative rate and its share of ones."""

    start: np.ndarray
    classes: np.ndarray
    class_count: np.ndarray
    speed: np.ndarray
    ones: np.ndarray

    @classmethod
    def of(cls, concepts: Sequence[Cells], scales: Sequence[tuple[float, float]]) -> "Batch":
        start, classes, counts = zip(*concepts, strict=True)
        speed, ones = np.array(scales).T.copy()
        return cls(np.array(start), np.concatenate(classes), np.array(counts), speed, ones)


@kernel
def batch_log_likelihood(
    tree: tuple[np.ndarray, np.ndarray, np.ndarray],
    amounts: np.ndarray,
    batch: Batch,
    ascertainment: bool,
) -> tuple[float, np.ndarray, np.ndarray]:
    """With its derivatives by each branch's amounts, and by the log of each concept's `ones`."""
    log, first, by_ones = 0.0, 0, np.zeros(len(batch.ones))
    by_amount, change = np.zeros(amounts.shape), np.empty(amounts.shape)
    gradient = np.zeros((len(amounts), 2, CATEGORIES))
    for concept, speed in enumerate(batch.speed):
        start, ones, count = batch.start[concept], batch.ones[concept], batch.class_count[concept]
        if not concept or speed != batch.speed[concept - 1]:
            for v in range(len(amounts)):
                for r in range(CATEGORIES):
                    change[v, r] = amounts[v, r] * speed
            change_probabilities(change)
        classes, first = batch.classes[first : first + start[-1]], first + start[-1]
        branches = (tree[0], tree[1], tree[2], change, ones)
        log += log_likelihood(branches, start, classes, count, ascertainment, gradient)
        if concept + 1 == len(by_ones) or speed != batch.speed[concept + 1]:
            for v in range(len(amounts)):
                for r in range(CATEGORIES):
                    slope = speed * (1 - change[v, r]) * (change[v, r] > LEAST_CHANGE)
                    by_amount[v, r] += gradient[v, 0, r] * slope
                    by_ones[concept] += gradient[v, 1, r] * ones
                    gradient[v, 0, r] = gradient[v, 1, r] = 0
    return log, by_amount, by_ones
