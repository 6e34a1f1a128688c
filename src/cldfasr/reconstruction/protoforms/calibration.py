"""Turn a model's probabilities into those with which it is right (Platt scaling)."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit


class Calibration(NamedTuple):
    """The corrected log odds are linear in the stated ones, and in the number of witnesses."""

    slope: float = 1.0
    intercept: float = 0.0
    by_witnesses: float = 0.0  # for their logarithm
    if_alone: float = 0.0  # One witness leaves nothing to choose, which is no certainty.

    @classmethod
    def fitted(
        cls,
        stated: np.ndarray,
        witnesses: np.ndarray,
        is_right: np.ndarray,
        weight: np.ndarray | float = 1.0,
    ) -> "Calibration":
        """By Newton's method, drawn a little towards no correction."""
        inputs, line = _inputs(stated, witnesses), np.zeros(len(cls._fields))
        for _ in range(12):
            chance = expit(inputs @ line)
            slope = inputs.T @ (weight * (chance - is_right)) + line - cls()
            curvature = (inputs.T * weight * chance * (1 - chance)) @ inputs + np.eye(len(line))
            line -= np.linalg.solve(curvature, slope)
        return cls(*line.tolist())

    def __call__(self, stated: np.ndarray, witnesses: np.ndarray) -> np.ndarray:
        return expit(_inputs(stated, witnesses) @ self)


def _inputs(stated: np.ndarray, witnesses: np.ndarray) -> np.ndarray:
    # The lines are fitted on small families, and must not promise more for very large ones.
    counted = np.log(np.minimum(witnesses, 20) / 4)
    odds = logit(np.clip(stated, 1e-4, 0.995))
    return np.column_stack([odds, np.ones(len(odds)), counted, witnesses == 1])
