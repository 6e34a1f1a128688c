"""The super distance matrix of Criscuolo et al. (2006), for complete matrices, in O(n²)."""

from collections.abc import Sequence

import numpy as np

from cldfasr.distances.pairs import chunks


def sdm(matrices: Sequence[np.ndarray], weights: Sequence[float]) -> tuple[np.ndarray, np.ndarray]:
    """The merged distances and their variances.

    Each matrix is deformed to `alpha * d[i, j] + a[i] + a[j]` so that the weighted variance
    among them is least. The best `a` give all matrices the same taxon effects, which leaves a
    small linear system for `alpha`.
    """
    n, share = len(matrices[0]), np.divide(weights, sum(weights))
    sums = np.array([matrix.sum(axis=1, dtype=float) for matrix in matrices])
    effects = (sums - sums.mean(axis=1, keepdims=True)) / max(n - 2, 1)
    products = np.array(
        [[np.einsum("ij,ij", p, q, dtype=float) for p in matrices] for q in matrices]
    )
    alpha = _scales((products - 2 * (n - 2) * effects @ effects.T) / n**2, share)
    shift = (alpha / len(alpha) - share * alpha) @ effects
    merged, variances = np.empty((2, n, n), dtype=np.result_type(*matrices))
    for rows in chunks(n, 16):
        scaled = np.array([scale * m[rows] for scale, m in zip(alpha, matrices, strict=True)])
        merged[rows] = np.einsum("p,pij->ij", share, scaled) + shift[rows, None] + shift
        variances[rows] = np.einsum("p,pij->ij", share / sum(weights), scaled**2)
    np.fill_diagonal(merged, 0)
    return merged, variances


def _scales(products: np.ndarray, share: np.ndarray) -> np.ndarray:
    """Minimise the variance, a quadratic form in alpha, subject to `sum(alpha) = k`."""
    k = len(share)
    system = np.ones((k + 1, k + 1))
    system[:k, :k], system[k, k] = (np.diag(share) - np.outer(share, share)) * products, 0
    return np.linalg.lstsq(system, np.append(np.zeros(k), k))[0][:k]
