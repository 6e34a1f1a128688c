"""One concept as a character whose K states are its classes, all equally frequent.

A branch redraws the state with probability `change`, so a child's message is
`change / K * (1 + gain * partial)` with `gain = K * (1 - change) / change`: O(K), not O(K²).
"""

import math

import numpy as np

from cldfasr._util.jit import kernel


@kernel
def prune(
    parent: np.ndarray,
    language: np.ndarray,
    is_wide: np.ndarray,
    change: np.ndarray,
    start: np.ndarray,
    classes: np.ndarray,
    class_count: int,
) -> tuple[float, np.ndarray]:
    """The log likelihood, and the normalised partial likelihoods of the inner nodes."""
    partial, total = np.empty((len(parent), class_count)), 0.0
    for v in range(len(parent)):
        if language[v] < 0:
            row, neutral = partial[v], 0.0 if is_wide[v] else 1.0
            for k in range(class_count):
                row[k] = neutral
    for v in range(len(parent) - 1):
        above, in_logs = partial[parent[v]], is_wide[parent[v]]
        gain = class_count * (1 - change[v]) / change[v]
        if language[v] < 0:
            row = partial[v]
            total += _normalise(row, is_wide[v]) + math.log(change[v] / class_count)
            if in_logs:
                for k in range(class_count):
                    above[k] += math.log1p(gain * row[k])
            else:
                for k in range(class_count):
                    above[k] *= 1 + gain * row[k]
        elif start[language[v] + 1] > start[language[v]]:
            synonyms = start[language[v] + 1] - start[language[v]]
            total += math.log(change[v] * synonyms / class_count)
            for cell in range(start[language[v]], start[language[v] + 1]):
                if in_logs:
                    above[classes[cell]] += math.log1p(gain / synonyms)
                else:
                    above[classes[cell]] *= 1 + gain / synonyms
    total += _normalise(partial[len(parent) - 1], is_wide[-1]) - math.log(class_count)
    return total, partial


@kernel(fastmath={"reassoc"})
def descend(
    parent: np.ndarray, language: np.ndarray, change: np.ndarray, partial: np.ndarray
) -> None:
    """Turn `partial` into posteriors, from the root down."""
    class_count = partial.shape[1]
    ratio = np.empty(class_count)
    for v in range(len(parent) - 2, -1, -1):
        if language[v] < 0:
            row, above, redrawn = partial[v], partial[parent[v]], 0.0
            gain = class_count * (1 - change[v]) / change[v]
            for k in range(class_count):
                ratio[k] = above[k] / (1 + gain * row[k])
                redrawn += ratio[k]
            for k in range(class_count):
                row[k] *= gain * ratio[k] + redrawn


@kernel(fastmath={"reassoc"})
def _normalise(row: np.ndarray, in_logs: bool) -> float:
    """Scale to sum 1, and return the log of the factor taken out."""
    top = total = 0.0
    if in_logs:
        for k in range(len(row)):
            top = max(top, row[k])
        for k in range(len(row)):
            row[k] = math.exp(row[k] - top)
    for k in range(len(row)):
        total += row[k]
    inverse = 1 / total
    for k in range(len(row)):
        row[k] *= inverse
    return top + math.log(total)
