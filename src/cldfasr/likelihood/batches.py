"""The binary likelihood of many concepts in one call, so that threads rarely wait for the GIL."""

import numpy as np

from cldfasr._util.jit import kernel
from cldfasr.characters.blocks import Batch
from cldfasr.likelihood.binary import CATEGORIES, LEAST_CHANGE, change_probabilities, log_likelihood


@kernel
def batch_log_likelihood(
    tree: tuple[np.ndarray, np.ndarray, np.ndarray],
    amounts: np.ndarray,
    batch: Batch,
    repeats: np.ndarray,
    scales: tuple[np.ndarray, np.ndarray],
    ascertainment: bool,
) -> tuple[float, np.ndarray, np.ndarray]:
    """With its derivatives by each branch's amounts, and by the log of each concept's `ones`.

    `scales` has each concept's relative rate and its `ones`.
    """
    log, first, speeds, by_ones = 0.0, 0, scales[0], np.zeros(len(repeats))
    by_amount, change = np.zeros(amounts.shape), np.empty(amounts.shape)
    gradient = np.zeros((len(amounts), 2, CATEGORIES))
    for concept, speed in enumerate(speeds):
        start, ones, count = batch.start[concept], scales[1][concept], batch.class_count[concept]
        if not concept or speed != speeds[concept - 1]:
            for v in range(len(amounts)):
                for r in range(CATEGORIES):
                    change[v, r] = amounts[v, r] * speed
            change_probabilities(change)
        classes, first = batch.classes[first : first + start[-1]], first + start[-1]
        branches, times = (tree[0], tree[1], tree[2], change, ones), repeats[concept]
        log += times * log_likelihood(branches, start, classes, count, ascertainment, gradient)
        after = concept + 1
        if after == len(speeds) or speed != speeds[after] or times != repeats[after]:
            for v in range(len(amounts)):
                for r in range(CATEGORIES):
                    slope = speed * (1 - change[v, r]) * (change[v, r] > LEAST_CHANGE)
                    by_amount[v, r] += times * gradient[v, 0, r] * slope
                    by_ones[concept] += times * gradient[v, 1, r] * ones
                    gradient[v, 0, r] = gradient[v, 1, r] = 0
    return log, by_amount, by_ones
